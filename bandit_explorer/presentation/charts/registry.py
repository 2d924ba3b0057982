"""The charts by key. A new one is a subclass of `Chart`, listed in `_GROUPS`."""

from dataclasses import replace

from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.request import ChartRequest
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.at_horizon import Decomposition, Histogram
from bandit_explorer.presentation.charts.contract import Chart, EmptyChart, Overlay
from bandit_explorer.presentation.charts.counts import Counts
from bandit_explorer.presentation.charts.coverage import Coverage
from bandit_explorer.presentation.charts.emphasis import add_ghost, add_highlight
from bandit_explorer.presentation.charts.history import Bonuses, History
from bandit_explorer.presentation.charts.ledger import LedgerChart
from bandit_explorer.presentation.charts.many_runs import BestArmShare, MeanRegret
from bandit_explorer.presentation.charts.one_run import GameChart, PullCounts, Regret
from bandit_explorer.presentation.charts.proofs import Bias, Kappa, ProofChart, SumOfF, Tail
from bandit_explorer.presentation.charts.reward_tape import RewardTape
from bandit_explorer.presentation.charts.rewards import (
    ArmShares,
    BestArmNow,
    MeanReward,
    RunningReward,
    TotalReward,
)
from bandit_explorer.presentation.charts.subject import Subject
from bandit_explorer.presentation.charts.sweep import RewardSweep, SweepChart
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import LAYOUTS, ViewState

_GROUPS: tuple[tuple[type[Chart], ...], ...] = (
    (Regret, PullCounts, MeanRegret, Histogram, BestArmShare, Decomposition),
    (MeanReward, RunningReward, TotalReward, BestArmNow, ArmShares),
    (SweepChart, RewardSweep),
    (History, Bonuses),
    (RewardTape, Coverage, Bias, LedgerChart, Counts, Tail, Kappa, SumOfF),
)
CHARTS = {chart.key: chart for group in _GROUPS for chart in group}
GROUP_STARTS = {group[0] for group in _GROUPS[1:]}
PROOFS = {key: chart for key, chart in CHARTS.items() if issubclass(chart, ProofChart)}
VIEWS = LAYOUTS | {key: chart.name for key, chart in CHARTS.items()}  # what a figure may hold


def chart_of(snapshot: Snapshot) -> Chart:
    if notice := notice_for(snapshot):
        return EmptyChart(snapshot, notice)
    chart = (GameChart if snapshot.play else CHARTS[snapshot.view.chart])(snapshot)
    if chart.ghost_role and (earlier := snapshot.earlier) and not notice_for(earlier):
        add_ghost(chart, snapshot, type(chart)(earlier), earlier.scenario)
    add_highlight(chart)
    traces = zip(snapshot.scenario.policy_labels, snapshot.run.traces, strict=True)
    if absent := [label for label, trace in traces if trace.notice]:
        chart.note = ". ".join(filter(None, (f"Not run: {', '.join(absent)}", chart.note)))
    return chart


def notice_for(snapshot: Snapshot) -> str:
    if snapshot.trace.notice:
        return f"{snapshot.scenario.policy_labels[snapshot.policy]} has not run"
    return CHARTS[snapshot.view.chart].why_empty(snapshot)


def overlay_of(snapshot: Snapshot) -> Overlay:
    chart = CHARTS[snapshot.view.chart]
    is_idle = snapshot.trace.notice or chart.why_not(snapshot.scenario, snapshot.view)
    return Overlay() if is_idle else chart.overlay(snapshot)


def request_for(scenario: Scenario, view: ViewState) -> ChartRequest | None:
    chart = CHARTS[view.chart]
    if chart.needs == "run" or view.game or chart.why_not(scenario, view):
        return None
    return None if scenario.policies[view.policy].held_back else chart.request(scenario, view)


def ghost_request(scenario: Scenario, view: ViewState) -> ChartRequest | None:
    """The request for the ghost's curves: the same experiment, on the scenario before the edit."""
    if view.ghost is None or not CHARTS[view.chart].ghost_role:
        return None
    ghost = replace(view.ghost, runs=scenario.runs, sweep=scenario.sweep)
    return request_for(ghost, view.following(scenario, ghost))


def subject_of(scenario: Scenario, view: ViewState) -> Subject:
    return CHARTS[view.chart].subject(scenario.environment, view)


def charts_needing(needs: str) -> list[str]:
    return [key for key, chart in CHARTS.items() if chart.needs == needs]


def for_runs(view: ViewState, runs: int) -> ViewState:
    """The view state, with its chart's counterpart if the chart does not suit so many runs."""
    chart = CHARTS[view.chart]
    if not chart.counterpart or chart.needs == ("comparison" if runs > 1 else "run"):
        return view
    return replace(view, chart=chart.counterpart)


def with_scale(view: ViewState, scale: str) -> ViewState:
    """The view state with its chart on a scale ("auto" is the usual one), or a `BanditError`."""
    chart = CHARTS[view.chart]
    if scale not in (allowed := dict.fromkeys(("auto", *chart.scales))):
        raise BanditError(f"must be one of {', '.join(allowed)} for this chart", "scale")
    others = {group: key for group, key in view.scales.items() if group != chart.scale_group()}
    own = {} if scale in ("auto", chart.scales[0]) else {chart.scale_group(): scale}
    return replace(view, scales=others | own)


def on_its_policy(scenario: Scenario, view: ViewState) -> ViewState:
    """The view state, with a policy selected that its chart is about, if the scenario has one."""
    about, positions = CHARTS[view.chart].about, [view.policy, *range(len(scenario.policies))]
    suited = (k for k in positions if isinstance(scenario.policies[k], about))
    return view.selecting(next(suited, view.policy))
