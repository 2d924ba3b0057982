"""A scene as the keys of a lesson's page, and back. A figure's metadata is such a page too."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from bandit_explorer.base.cursor import PHASE, Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.parameters import Choice, Number, Numbers, Parameter
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import ROUNDS_GROUP
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS, for_runs, with_scale
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view.activity import Game, Quiz
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.axes.scales import MOST_DECADES, SCALE
from bandit_explorer.presentation.view.scene import Scene, phase_named
from bandit_explorer.presentation.view.shown_bounds import BoundIds, drawn_ids, with_bounds
from bandit_explorer.presentation.view.state import OPTIONS, ViewState

_AXES = ("reward", "x", "y")
# The ends of a range must differ by this share of their size, or floats cannot tell ticks apart.
_NARROWEST_RANGE = 1e-11
_SMALLEST_SIZE = 1e-80  # Ends that are nearer to zero count as being of this size.


class _Key(NamedTuple):
    parameter: Parameter
    default: Any


# These keys match no single field of the view state. The others are declared as `OPTIONS`.
_COMPOUND_KEYS = {
    "view": _Key(Choice("", "", VIEWS), "dashboard"),
    # This is the chart of a view that is not itself a chart.
    "chart": _Key(Choice("", "", dict.fromkeys(CHARTS, "")), "regret"),
    # With no round, the run is finished.
    "round": _Key(Number("", "", 1, whole=True, optional=True), None),
    "phase": _Key(PHASE, "draw"),
    "activity": _Key(Choice("", "", dict.fromkeys(("none", "predict", "game"), "")), "none"),
    "scale": _Key(SCALE, "auto"),
    # With no list of bounds, the usual ones are drawn.
    "bounds": _Key(BoundIds("", ""), None),
    **{f"{axis}_range": _Key(Numbers("", ""), ()) for axis in _AXES},
}
# A page with no keys has this view state. It must not change, or stored pages and figures would
# look different. Where the window starts otherwise, a captured page writes that out.
_DEFAULT_VIEW = ViewState(
    spread=True, fit_axes=False, follow=False, tightest=False, scales={ROUNDS_GROUP: "linear"}
)
# A page that opens on one of these charts has these options too, unless it says otherwise.
_CHART_DEFAULTS: dict[str, dict[str, Any]] = {
    "mean-reward": {"smooth": 1},
    "best-arm-now": {"smooth": 1},
    "arm-shares": {"smooth": 1},
    "decomposition": {"all_policies": False},
}
SCENE_KEYS = (*_COMPOUND_KEYS, "ghost", *(option.key for option in OPTIONS.values() if option.key))


def read_scene(scenario: Scenario, table: Mapping[str, Any]) -> Scene:
    """The scene that a page's keys describe, or a `BanditError` that names the key at fault.

    In `table`, a ghost is a scenario and not its name. Keys outside `SCENE_KEYS` are ignored.
    """
    keys = _read_compound_keys(table)
    options = _read_options(scenario, table)
    view = replace(_DEFAULT_VIEW, chart=keys["chart"], ghost=table.get("ghost"), **options)
    view = view.laid_out(keys["view"])
    view.check_beside()
    if view.enlarged and CHARTS[view.chart].needs is ChartData.COMPARISON and scenario.runs < 2:
        raise BanditError("needs many runs; give the scenario a line such as: runs = 1000", "view")
    view = for_runs(view, scenario.runs)
    if keys["scale"] != "auto":
        view = with_scale(view, keys["scale"])
    for name, default in _CHART_DEFAULTS.get(view.chart, {}).items():
        view = replace(view, **{name: options.get(name, default)})
    view = replace(view, ranges=_read_ranges(scenario, view, keys))
    if keys["bounds"] is not None:
        view = with_bounds(scenario, view, keys["bounds"])
    elif _hides_usual_bounds(scenario, view):  # A page that lists none still has them all.
        usual_bounds = drawn_ids(scenario, replace(view, spread=True, ticks={}))
        view = with_bounds(scenario, view, usual_bounds)
    if keys["activity"] == "game":
        view = replace(view, activity=Game(), means_hidden=True)
    elif keys["activity"] == "predict":
        view = replace(view, activity=Quiz())
    if keys["round"] is None:
        return Scene(scenario, end(scenario.horizon), view)
    with inside("phase"):
        phase = Phase.COMPARE if view.quiz else phase_named(keys["phase"], scenario)
    return Scene(scenario, Cursor(scenario.environment.check_round(keys["round"]), phase), view)


def _read_compound_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """The checked value of each compound key, or its default."""
    values = {}
    for key, (parameter, default) in _COMPOUND_KEYS.items():
        with inside(key):
            values[key] = parameter.clean(table.get(key, default))
    return values


def _read_options(scenario: Scenario, table: Mapping[str, Any]) -> dict[str, Any]:
    """The options that the table sets, by their fields in the view state."""
    values = {}
    for name, option in OPTIONS.items():
        if option.key in table:
            with inside(option.key):
                values[name] = option.read(table[option.key], scenario)
    return values


def _hides_usual_bounds(scenario: Scenario, view: ViewState) -> bool:
    """Whether some usual bounds are left off, as they are for many runs without their spread."""
    return scenario.runs > 1 and not view.spread and not view.tightest


def _read_ranges(scenario: Scenario, view: ViewState, keys: Mapping[str, Any]) -> dict[str, Span]:
    ranges = {}
    for axis in _AXES:
        key = f"{axis}_range"
        ends = keys[key]
        if not ends:
            continue
        size = max(abs(each) for each in ends)
        if len(ends) != 2 or not ends[1] - ends[0] > _NARROWEST_RANGE * max(size, _SMALLEST_SIZE):
            raise BanditError("must be two numbers, the lower first", key)
        if size > MOST_DECADES and _is_log_axis(scenario, view, axis):
            raise BanditError(f"is in powers of ten on a log axis, so at most {MOST_DECADES}", key)
        ranges[axis] = Span(*ends)
    return ranges


def _is_log_axis(scenario: Scenario, view: ViewState, axis: str) -> bool:
    if axis == "reward":
        return False
    scale = CHARTS[view.chart].scale_for(scenario, view)
    return scale.log_x if axis == "x" else scale.log_y


def scene_table(scene: Scene) -> dict[str, Any]:
    """A scene as a page's keys: only those that differ from their defaults."""
    view = scene.view
    table = {
        key: value
        for key, value in _compound_values(scene).items()
        if value != _COMPOUND_KEYS[key].default
    }
    default_view = replace(_DEFAULT_VIEW, **_CHART_DEFAULTS.get(view.chart, {}))
    for name, option in OPTIONS.items():
        if option.key and getattr(view, name) != getattr(default_view, name):
            table[option.key] = option.written(getattr(view, name))
    if view.ghost:
        table["ghost"] = view.ghost
    if view.game:  # A game hides the means by itself.
        table.pop("means_hidden", None)
    return table


def _compound_values(scene: Scene) -> dict[str, Any]:
    """The values of the compound keys that bear on a scene, in the order of a file."""
    scenario, view = scene.scenario, scene.view
    values: dict[str, Any] = {"view": view.layout}
    if not view.enlarged:
        values["chart"] = view.chart
    if scene.cursor != end(scenario.horizon):
        values["round"] = scene.cursor.round
        values["phase"] = scene.cursor.phase.name.lower()
    if view.activity:
        values["activity"] = "game" if view.game else "predict"
    chart = CHARTS[view.chart]
    if chart.scale_in(view) != chart.scale_in(_DEFAULT_VIEW):
        values["scale"] = chart.scale_in(view)
    policy_kind = scenario.policies[view.policy].kind
    has_ticked_bounds = any(kind == policy_kind for kind, _ in view.ticks)
    if has_ticked_bounds or _hides_usual_bounds(scenario, view):
        values["bounds"] = drawn_ids(scenario, view, in_any_round=chart.is_read_at_cursor(view))
    for axis, span in view.ranges.items():
        values[f"{axis}_range"] = span
    return values
