"""From a script's or a command's choices to a figure's scene and `FigureSpec`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from bandit_explorer.base.cursor import PHASE, Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import listed
from bandit_explorer.experiments.request import usual_runs
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import ignored_choices
from bandit_explorer.presentation.charts.registry import (
    CHARTS,
    for_runs,
    on_its_policy,
    subject_of,
    with_scale,
)
from bandit_explorer.presentation.figure_spec import PRESETS, FigureSpec, pane_count
from bandit_explorer.presentation.view.ranges import of_arms_only
from bandit_explorer.presentation.view.scales import SCALE
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.shown_bounds import BoundIds, with_bounds
from bandit_explorer.presentation.view.state import OPTIONS, ViewState

# The options of `export`, which are also the keywords of `save_figure`.
CHOICES = {"round", "rounds", "phase", "size", "scale", "bounds"}
CHOICES |= FigureSpec.parameters().keys() - {"width", "height"}
CHOICES |= {option.keyword for option in OPTIONS.values() if option.flag}


class UnknownKeyword(BanditError, TypeError):
    """A mistake in the input that is also what Python raises for any other function."""


def given(choices: Mapping[str, Any]) -> dict[str, Any]:
    """The choices that are not None. For the others, the figure's own or the usual value holds."""
    if unknown := set(choices) - CHOICES:
        raise UnknownKeyword(
            f"is unknown; {suggestion(min(unknown), sorted(CHOICES))}", min(unknown)
        )
    return {key: value for key, value in choices.items() if value is not None}


def usual_scene(scenario: Scenario) -> Scene:
    return Scene(scenario, end(scenario.horizon), for_runs(ViewState(), scenario.runs))


class Request(NamedTuple):
    """A figure as it is asked for, checked and ready to compute."""

    scene: Scene
    spec: FigureSpec


def request(base: Scene, choices: dict[str, Any], usual_view: str, format: str) -> Request:
    """The figure that some choices make of a scene, or a `BanditError` that names a bad choice.

    Args:
        base: The scene before the choices.
        choices: The keywords of `save_figure` that were given.
        usual_view: The view, unless the choices name one.
        format: The suffix of the file to be written, such as "png".
    """
    paired = choices.get("beside", base.view.beside) is not None
    spec = form_for(choices, usual_view, paired)
    scene = scene_for(base, choices, spec.view)
    ignored_choices.refuse_for_format(choices, format)
    ignored_choices.refuse_for_scene(choices, base.view, scene, spec, format)
    return Request(scene, spec)


def form_for(choices: dict[str, Any], view: str, paired: bool = False) -> FigureSpec:
    own = {key: value for key, value in choices.items() if key in FigureSpec.parameters()}
    own.setdefault("view", view)
    spec = FigureSpec(**own)
    size = choices.get("size", (spec.width, spec.height))
    with inside("size"):
        if not isinstance(size, str):
            wanted = f"a pair such as (800, 600), or one of {', '.join(PRESETS)}"
            if len(sides := list(islice(listed(size, wanted), 3))) != 2:
                raise BanditError(f"must be {wanted}, not {quoted(size)}")
            return replace(spec, width=sides[0], height=sides[1])
        spec = spec.sized(size, pane_count(spec.view, paired), choices.get("dpi"))
    return replace(
        spec, text_size=choices.get("text_size", PRESETS[size.strip().lower()].text_size)
    )


def scene_for(base: Scene, choices: dict[str, Any], layout: str) -> Scene:
    scenario, cursor, view = base.scenario, base.cursor, _view_for(base, choices, layout)
    if CHARTS[view.chart].needs == "comparison":
        scenario = replace(scenario, runs=usual_runs(scenario))
    if "round" in choices and "rounds" in choices:
        raise BanditError("cannot go with a single round", "rounds")
    if "round" in choices:
        cursor = Cursor(scenario.environment.check_round(choices["round"]))
    if "phase" in choices:
        with inside("phase"):
            cursor = Cursor(cursor.round, Phase[PHASE.clean(choices["phase"]).upper()])
    return Scene(scenario, cursor, view)


def _view_for(base: Scene, choices: dict[str, Any], layout: str) -> ViewState:
    scenario, changes = base.scenario, dict[str, Any]()
    for name, option in OPTIONS.items():
        if option.keyword in choices:
            with inside(option.keyword):
                value = option.read(choices[option.keyword], scenario)
            changes[name] = not value if option.negated else value
    view = replace(base.view.selecting(changes.get("policy", base.view.policy)), **changes)
    view.check_beside()
    if layout in CHARTS:
        view = replace(view, chart=layout)
    elif layout == "arms" and not CHARTS[view.chart].overlay_margin:
        view = replace(view, chart="regret")  # so that no experiment is run for nothing
    if "epsilon" in choices:
        subject_of(scenario, view).check_epsilon()
    if view.chart != base.view.chart:  # a chart's range is in that chart's own units
        view = replace(view, ranges=of_arms_only(view.ranges))
    view = on_its_policy(scenario, view)
    if "scale" in choices:
        with inside("scale"):
            scaled = with_scale(view, SCALE.clean(choices["scale"]))
        view = view if scaled == view else replace(scaled, ranges=of_arms_only(view.ranges))
    if (ids := choices.get("bounds")) is not None:
        if isinstance(ids, str):
            ids = ids.replace(",", " ").split()
        with inside("bounds"):
            ids = BoundIds("", "").clean(() if isinstance(ids, list) and ids == ["none"] else ids)
        view = with_bounds(scenario, view, ids or ())
    return view
