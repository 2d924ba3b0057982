"""The view state that follows from opening a scenario, choosing a chart, or showing a departure."""

from dataclasses import replace
from typing import Any

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS, on_its_policy, on_opening
from bandit_explorer.presentation.view.state import ViewState

# These fields of the view state stay as they are when another scenario is opened.
_KEPT_ON_OPENING: tuple[str, ...] = ("means_hidden", "widen", "realised", "detail")
_AXES_KEPT_ON_OPENING = ("scales", "follow")


def for_new_scenario(view: ViewState, scenario: Scenario, *, keep_axes: bool) -> ViewState:
    """The view state in which a scenario opens, with a few of the choices made in `view`."""
    names = _KEPT_ON_OPENING
    if keep_axes:
        names += _AXES_KEPT_ON_OPENING
    kept = {name: getattr(view, name) for name in names}
    # The chart stays only if it has a counterpart, and so can serve one run or many.
    chart = view.chart if CHARTS[view.chart].counterpart else "regret"
    return on_opening(scenario, ViewState(chart=chart, **kept))


def with_chart(view: ViewState, scenario: Scenario, key: str, **changes: Any) -> ViewState:
    """The view state on the chart with this key, and with any other `changes` of its fields.

    A chart in which the arms have no part takes their place, and later gives it back.
    """
    old, new = CHARTS[view.chart], CHARTS[key]
    if new.replaces_arms or old.replaces_arms or not new.suits_every_policy():
        changes["enlarged"] = new.replaces_arms
    if not new.suits_every_policy():
        changes["beside"] = None
    if new.subject is not old.subject:  # Their ε are on different scales.
        changes["epsilon"] = None
    view = replace(view, chart=key, arms_alone=False, ranges={}, **changes)
    return on_its_policy(scenario, view.without_game())


def on_departure(view: ViewState, candidate: int, reference: int, run: int) -> ViewState:
    """The view state that sets a user's class beside a built-in policy, in one run.

    `candidate` and `reference` are their positions. The policy's numbers are worked out on the
    class's own history.
    """
    chart = CHARTS[view.chart]
    allows_two_policies = chart.suits_every_policy() and not chart.replaces_arms
    return replace(
        view,
        policy=candidate,
        beside=reference,
        same_history=True,
        run=run,
        chart=view.chart if allows_two_policies else "regret",
        enlarged=False,
        activity=None,
    )
