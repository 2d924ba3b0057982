"""Which scenes a web page holds, and so which secrets it keeps. Nothing is computed here.

A page of a lesson has a step for each click. From a step, the student can scrub along the run,
and can try other values of one number.
"""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bandit_explorer.base.cursor import START, USUAL_PHASES, Cursor, Phase, Phases, end
from bandit_explorer.base.errors import BanditError
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.charts.traits import ChartData, Timing
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState

_ROUNDS_IN_A_RUN = 36  # A scrubber stops at so many rounds, and at those of the page's beats.
_FEWEST_MOMENTS = 30  # A run with fewer rounds than this is shown phase by phase.
_OTHER_VALUES = 3  # A what-if number offers so many values besides the page's own.
_STRIDES_IN_A_SLIDER = 4
_LONGEST_HORIZON_RATIO = 2  # A longer horizon would make the export much slower.

_RunKey = tuple[Scenario, int]  # This is a scenario, and the number of one of its runs.


class WebStep(NamedTuple):
    """What is on show after one click.

    Attributes:
        reach: The last cursor that the file holds of this step's run, in this step's view.
        has_what_if: Whether other values of the main what-if number are offered.
        secret_runs: The lesson's secret runs, to which no such value may lead.
    """

    scene: Scene
    reach: Cursor
    has_what_if: bool
    secret_runs: Collection[_RunKey] = ()


class WhatIf(NamedTuple):
    """A number's name, and the scene for each of its values. The step's own value has None."""

    title: str
    scenes: dict[str, Scene | None]


def steps_of_scene(scene: Scene) -> list[WebStep]:
    """The one step of a scenario. While anything is hidden, it has no rounds after its cursor."""
    if scene.view.game:
        raise BanditError("A game that is under way cannot be put on a web page; end it first")
    scene = replace(scene, view=scene.view.without_guesses().pointing_at(None))
    if scene.view.hides_future:
        return [WebStep(scene, scene.cursor, has_what_if=False)]
    return [WebStep(scene, end(scene.scenario.horizon), _suits_what_if(scene))]


def steps_of_lesson(lesson: Lesson) -> list[list[WebStep]]:
    """The steps of each of a lesson's pages."""
    limits = _limits_of_secret_runs(lesson)
    return [_steps_of_page(page, lesson.notation, limits) for page in lesson.pages]


def _steps_of_page(page: Page, notation: str, limits: dict[_RunKey, Cursor]) -> list[WebStep]:
    scenes = [page.scene(stop).viewed(notation=notation) for stop in page.stops]
    steps = []
    for position, scene in enumerate(scenes):
        finish = end(scene.scenario.horizon)
        if scene.view.hides_future:
            reach = max(each.cursor for each in scenes if scrubbed(each) == scrubbed(scene))
        else:
            reach = min([finish, *(limits[key] for key in _runs_in(scene) if key in limits)])
        is_due = scene.view.strip or position == len(scenes) - 1
        is_open = not scene.view.hides_future and (reach == finish or not moves(scene.view))
        has_what_if = is_due and is_open and _suits_what_if(scene)
        steps.append(WebStep(scene, reach, has_what_if, secret_runs=limits.keys()))
    return steps


def _limits_of_secret_runs(lesson: Lesson) -> dict[_RunKey, Cursor]:
    """For each run that a page leaves as a secret, the last cursor that any page shows of it."""
    pages = [page for page in lesson.pages if page.has_plot and not page.opening.view.game]
    secrets = [page.scenes[-1] for page in pages if _ends_on_a_secret(page)]
    limits = {_run_key(scene.scenario, scene.view): START for scene in secrets}
    for page in pages:
        for scene in page.scenes:
            for key in _runs_in(scene):
                if key in limits and moves(scene.view):
                    limits[key] = max(limits[key], scene.cursor)
    return limits


def _ends_on_a_secret(page: Page) -> bool:
    """Whether a page ends with something hidden, or with a question that it does not answer."""
    view = page.scenes[-1].view
    return moves(view) and (view.hides_future or bool(page.question and not page.answer))


def _run_key(scenario: Scenario, view: ViewState) -> _RunKey:
    """What tells a scenario's run in a view from other runs. A title changes no run."""
    return replace(scenario, title=""), view.run


def _runs_in(scene: Scene) -> list[_RunKey]:
    """A scene's own run, and its ghost's."""
    scenarios = filter(None, (scene.scenario, scene.view.ghost))
    return [_run_key(scenario, scene.view) for scenario in scenarios]


def _suits_what_if(scene: Scene) -> bool:
    """A sweep varies a number already, so it has a what-if only if its page names one."""
    if CHARTS[scene.view.chart].needs is ChartData.GRADES:  # No number would change it.
        return False
    return bool(scene.view.what_if) or CHARTS[scene.view.chart].needs is not ChartData.SWEEP


def chart_moves(view: ViewState) -> bool:
    """Whether the view's chart changes with the cursor."""
    chart = CHARTS[view.chart]
    return chart.timing in (Timing.AT_CURSOR, Timing.UNFOLDING) or chart.follows(view)


def moves(view: ViewState) -> bool:
    """Whether any of the view's plots changes with the cursor."""
    return not view.enlarged or chart_moves(view)


def shows_one_run(view: ViewState) -> bool:
    """Whether any of the view's plots is of the run that is open, rather than of many runs."""
    chart = CHARTS[view.chart]
    return not view.enlarged or not chart.needs_experiment() or chart.ends_at_cursor()


def scrubbed(scene: Scene) -> Scene:
    """The scene along which a step is scrubbed. Steps that differ only by a highlight share it."""
    if not moves(scene.view):
        return scene
    plain = scene.viewed(
        highlight_arm=None, highlight_curve=None, highlight_column=None, strip=False
    )
    return replace(plain, cursor=START)


def moments(reach: Cursor, own: Sequence[Cursor], phases: Phases = USUAL_PHASES) -> list[Cursor]:
    """The cursors at which a scrubber stops, up to `reach`, among which are a page's `own`.

    They are closest in the first rounds, where most changes. A short run stops at every phase.
    """
    if reach.round <= _ROUNDS_IN_A_RUN:
        rounds = range(1, reach.round + 1)
        if reach.round >= _FEWEST_MOMENTS:
            phases = (Phase.DRAW,)
        cursors = {Cursor(round, phase) for round in rounds for phase in phases}
    else:
        spare_rounds = reach.round - _ROUNDS_IN_A_RUN
        cursors = {
            Cursor(1 + count + round(spare_rounds * (count / (_ROUNDS_IN_A_RUN - 1)) ** 2))
            for count in range(_ROUNDS_IN_A_RUN - 1)
        }
    return sorted(cursor for cursor in {*cursors, *own, reach} if cursor <= reach)


def rough_frame_count(steps: Sequence[WebStep]) -> int:
    """About how many frames a page's steps have, if they all move."""
    own_runs = len({scrubbed(step.scene) for step in steps})
    other_runs = _OTHER_VALUES * sum(step.has_what_if for step in steps)
    return _ROUNDS_IN_A_RUN * (own_runs + other_runs) + len(steps)


def what_if_of(
    scene: Scene, earlier: Sequence[Scene], secret_runs: Collection[_RunKey] = ()
) -> WhatIf:
    """A few values of a scene's main what-if number, with those that it had in `earlier` scenes.

    A value that would show one of the `secret_runs` is left out.
    """
    control = what_if.offered(scene)[0]
    former = []
    for each in earlier:
        with contextlib.suppress(BanditError):  # An earlier scene may lack the number.
            former.append(what_if.control(each, control.path).value)

    changed: dict[Any, Scene | None] = {control.value: None}
    for value in (*former, *_values_to_try(control)):
        if value not in changed and len(changed) <= _OTHER_VALUES:
            with contextlib.suppress(BanditError):  # The other numbers may rule this value out.
                other = control.with_value(value)
                if not (moves(other.view) and _run_key(other.scenario, other.view) in secret_runs):
                    changed[value] = other
    in_order = sorted(changed, key=_order_of_value)
    scenes = {control._replace(value=value).text: changed[value] for value in in_order}
    has_one_policy = len(scene.scenario.policies) == 1
    return WhatIf(control.label if has_one_policy else control.title(scene), scenes)


def _order_of_value(value: object) -> tuple[bool, float]:
    """Numbers go by size, after the formulas and "automatic"."""
    return (True, value) if isinstance(value, int | float) else (False, 0)


def _values_to_try(control: what_if.Control) -> list[Any]:
    """Stops of a control's slider on both sides of its value, the nearest first."""
    if control.path == "seed":
        return [control.value + count for count in range(1, _OTHER_VALUES + 1)]
    stops = list(control.stops)
    stride = max(len(stops) // _STRIDES_IN_A_SLIDER, 1)
    if control.path == "horizon":
        stops = [stop for stop in stops if stop <= _LONGEST_HORIZON_RATIO * control.value]
        stride = 1
    own = stops.index(control.value) if control.value in stops else 0
    positions = [
        own + side * count * stride for count in range(1, _OTHER_VALUES + 1) for side in (1, -1)
    ]
    return [stops[position] for position in positions if 0 <= position < len(stops)]
