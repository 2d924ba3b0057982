"""A scene as the keys of a lesson's page, and back. A figure's metadata is such a page too."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from bandit_explorer.base.cursor import PHASE, Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Choice, Number, Numbers, Parameter
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS, for_runs
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.shown_bounds import drawn_bounds
from bandit_explorer.presentation.view.state import OPTIONS, ViewState
from bandit_explorer.theory.bounds import BOUNDS

_AXES = ("reward", "x", "y")


@dataclass(frozen=True)
class _BoundIds(Parameter):
    def clean(self, value: object) -> tuple[str, ...] | None:
        if value is not None and not isinstance(value, list | tuple):
            raise BanditError(f'must be a list such as ["slides"], not {quoted(value)}')
        known = Choice("", "", {bound.id: bound.title for bound in BOUNDS})
        return None if value is None else tuple(map(known.clean, value))


# The keys that are no single field of the view state, each with its check and its default.
_COMPOUND: dict[str, tuple[Parameter, Any]] = {
    "view": (Choice("", "", VIEWS), "dashboard"),
    "chart": (Choice("", "", dict.fromkeys(CHARTS, "")), "regret"),  # where the view is no chart
    "round": (Number("", "", 1, whole=True, optional=True), None),  # None for the finished run
    "phase": (PHASE, "draw"),
    "activity": (Choice("", "", dict.fromkeys(("none", "predict", "game"), "")), "none"),
    "scale": (Choice("", "", dict.fromkeys(SCALES, "")), "auto"),
    "bounds": (_BoundIds("", ""), None),  # None for the usual ones
    **{f"{axis}_range": (Numbers("", ""), ()) for axis in _AXES},
}
SCENE_KEYS = (*_COMPOUND, *(option.key for option in OPTIONS.values() if option.key))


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
    view = ViewState(chart=keys["chart"], **options).laid_out(keys["view"])
    view.check_beside()
    if view.enlarged and CHARTS[view.chart].needs == "comparison" and scenario.runs < 2:
        raise BanditError("needs many runs; give the scenario a line such as: runs = 1000", "view")
    view = _with_axes(for_runs(view, scenario.runs), keys)
    if keys["bounds"] is not None:
        kind = scenario.policies[view.policy].kind
        view = replace(view, ticks={(kind, b.id): b.id in keys["bounds"] for b in BOUNDS})
    phase = Phase[keys["phase"].upper()]
    if keys["activity"] == "game":
        view = replace(view, game=True, means_hidden=True)
    elif keys["activity"] == "predict":
        view, phase = replace(view, guesses={}), Phase.COMPARE
    if keys["round"] is None:
        return Scene(scenario, end(scenario.horizon), view)
    return Scene(scenario, Cursor(scenario.environment.check_round(keys["round"]), phase), view)


def _with_axes(view: ViewState, keys: Mapping[str, Any]) -> ViewState:
    chart = CHARTS[view.chart]
    if keys["scale"] not in (scales := ("auto", *chart.scales)):
        raise BanditError(f"must be one of {', '.join(scales)} for this chart", "scale")
    if keys["scale"] not in scales[:2]:
        view = replace(view, scales={chart.scale_group(): keys["scale"]})
    scale, ranges = SCALES[chart.scale_in(view)], {}
    may_be_log = scale.log_x or scale.log_y or "auto" in chart.scales
    for axis in _AXES:
        if not (ends := keys[key := f"{axis}_range"]):
            continue
        if not (len(ends) == 2 and ends[1] - ends[0] > 1e-11 * max(map(abs, (*ends, 1e-80)))):
            raise BanditError("must be two numbers, the lower first", key)
        if axis != "reward" and may_be_log and max(map(abs, ends)) > 250:
            raise BanditError("is in powers of ten on a log axis, so at most 250", key)
        ranges[axis] = Span(*ends)
    return replace(view, ranges=ranges)


def scene_table(scene: Scene) -> dict[str, Any]:
    """A scene as a page's keys: only those that differ from their defaults."""
    scenario, view, usual = scene.scenario, scene.view, ViewState()
    chart, table = CHARTS[view.chart], dict[str, Any](view=view.layout)
    if not view.enlarged:
        table["chart"] = view.chart
    if scene.cursor != end(scenario.horizon):
        table |= {"round": scene.cursor.round, "phase": scene.cursor.phase.name.lower()}
    table["activity"] = "game" if view.game else "none" if view.guesses is None else "predict"
    if chart.scale_in(view) != chart.scales[0]:
        table["scale"] = chart.scale_in(view)
    if any(kind == scenario.policies[view.policy].kind for kind, _ in view.ticks):
        drawn = drawn_bounds(scenario, replace(view, means_hidden=False))
        table["bounds"] = [evaluation.bound.id for evaluation in drawn]
    table |= {f"{axis}_range": span for axis, span in view.ranges.items()}
    table = {key: value for key, value in table.items() if value != _COMPOUND[key][1]}
    for name, option in OPTIONS.items():
        if option.key and getattr(view, name) != getattr(usual, name):
            table[option.key] = option.written(getattr(view, name))
    if view.game:  # which hides the means by itself
        table.pop("means_hidden", None)
    return table
