"""A scene as the keys of a lesson's page, and back. A figure's metadata is such a page too."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bandit_explorer.base.cursor import PHASE, Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.parameters import Choice, Number, Numbers, Parameter
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS, for_runs, with_scale
from bandit_explorer.presentation.view.activity import Game, Quiz
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.scales import MOST_DECADES, SCALE
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.shown_bounds import (
    BoundIds,
    drawn_ids,
    with_bounds,
)
from bandit_explorer.presentation.view.state import OPTIONS, ViewState

_AXES = ("reward", "x", "y")


# The keys that are no single field of the view state, each with its check and its default.
_COMPOUND: dict[str, tuple[Parameter, Any]] = {
    "view": (Choice("", "", VIEWS), "dashboard"),
    "chart": (Choice("", "", dict.fromkeys(CHARTS, "")), "regret"),  # where the view is no chart
    "round": (Number("", "", 1, whole=True, optional=True), None),  # None for the finished run
    "phase": (PHASE, "draw"),
    "activity": (Choice("", "", dict.fromkeys(("none", "predict", "game"), "")), "none"),
    "scale": (SCALE, "auto"),
    "bounds": (BoundIds("", ""), None),  # None for the usual ones
    **{f"{axis}_range": (Numbers("", ""), ()) for axis in _AXES},
}
_USUAL = ViewState(spread=True)  # what a page's keys default to
SCENE_KEYS = (*_COMPOUND, "ghost", *(option.key for option in OPTIONS.values() if option.key))


def read_scene(scenario: Scenario, table: Mapping[str, Any]) -> Scene:
    keys: dict[str, Any] = {}
    options = {}
    for key, (parameter, default) in _COMPOUND.items():
        with inside(key):
            keys[key] = parameter.clean(table.get(key, default))
    for name, option in OPTIONS.items():
        if option.key in table:
            with inside(option.key):
                options[name] = option.read(table[option.key], scenario)
    view = replace(_USUAL, chart=keys["chart"], ghost=table.get("ghost"), **options).laid_out(
        keys["view"]
    )
    view.check_beside()
    if view.enlarged and CHARTS[view.chart].needs == "comparison" and scenario.runs < 2:
        raise BanditError("needs many runs; give the scenario a line such as: runs = 1000", "view")
    view = _with_axes(scenario, for_runs(view, scenario.runs), keys)
    if keys["bounds"] is not None:
        view = with_bounds(scenario, view, keys["bounds"])
    elif scenario.runs > 1 and not view.spread:
        view = with_bounds(scenario, view, _usual_bounds(scenario, view))
    phase = Phase[keys["phase"].upper()]
    if keys["activity"] == "game":
        view = replace(view, activity=Game(), means_hidden=True)
    elif keys["activity"] == "predict":
        view, phase = replace(view, activity=Quiz()), Phase.COMPARE
    if keys["round"] is None:
        return Scene(scenario, end(scenario.horizon), view)
    return Scene(scenario, Cursor(scenario.environment.check_round(keys["round"]), phase), view)


def _usual_bounds(scenario: Scenario, view: ViewState) -> list[str]:
    """The bounds of a page that lists none: all the usual ones, with or without the spread."""
    return drawn_ids(scenario, replace(view, spread=True, ticks={}))


def _with_axes(scenario: Scenario, view: ViewState, keys: Mapping[str, Any]) -> ViewState:
    view, ranges = with_scale(view, keys["scale"]), {}
    for axis in _AXES:
        if not (ends := keys[key := f"{axis}_range"]):
            continue
        if not (len(ends) == 2 and ends[1] - ends[0] > 1e-11 * max(map(abs, (*ends, 1e-80)))):
            raise BanditError("must be two numbers, the lower first", key)
        if axis != "reward" and max(map(abs, ends)) > MOST_DECADES:
            scale = CHARTS[view.chart].scale_for(scenario, view)
            if scale.log_x if axis == "x" else scale.log_y:
                problem = f"is in powers of ten on a log axis, so at most {MOST_DECADES}"
                raise BanditError(problem, key)
        ranges[axis] = Span(*ends)
    return replace(view, ranges=ranges)


def scene_table(scene: Scene) -> dict[str, Any]:
    """A scene as a page's keys: only those that differ from their defaults."""
    scenario, view = scene.scenario, scene.view
    chart, table = CHARTS[view.chart], dict[str, Any](view=view.layout)
    if not view.enlarged:
        table["chart"] = view.chart
    if scene.cursor != end(scenario.horizon):
        table |= {"round": scene.cursor.round, "phase": scene.cursor.phase.name.lower()}
    table["activity"] = "game" if view.game else "none" if view.quiz is None else "predict"
    if chart.scale_in(view) != chart.scales[0]:
        table["scale"] = chart.scale_in(view)
    is_ticked = any(kind == scenario.policies[view.policy].kind for kind, _ in view.ticks)
    if is_ticked or (scenario.runs > 1 and not view.spread):
        table["bounds"] = drawn_ids(scenario, view)
    table |= {f"{axis}_range": span for axis, span in view.ranges.items()}
    table = {key: value for key, value in table.items() if value != _COMPOUND[key][1]}
    for name, option in OPTIONS.items():
        if option.key and getattr(view, name) != getattr(_USUAL, name):
            table[option.key] = option.written(getattr(view, name))
    if view.ghost:
        table["ghost"] = view.ghost
    if view.game:  # which hides the means by itself
        table.pop("means_hidden", None)
    return table
