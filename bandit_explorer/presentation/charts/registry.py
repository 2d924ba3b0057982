"""The charts by key. A new one is a subclass of `Chart`, listed in `_GROUPS`."""

from dataclasses import replace

from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.request import ChartRequest
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.comparisons.histogram import Histogram
from bandit_explorer.presentation.charts.comparisons.many_runs import BestArmShare, MeanRegret
from bandit_explorer.presentation.charts.comparisons.per_round import (
    ArmShares,
    BestArmNow,
    MeanReward,
    PerRoundChart,
    RegretNow,
)
from bandit_explorer.presentation.charts.comparisons.pulls_per_arm import PullsPerArm
from bandit_explorer.presentation.charts.comparisons.rewards import RunningReward, TotalReward
from bandit_explorer.presentation.charts.contract import Chart, EmptyChart, Overlay
from bandit_explorer.presentation.charts.ellipse.chart import EllipseChart
from bandit_explorer.presentation.charts.emphasis import add_ghost, add_highlight
from bandit_explorer.presentation.charts.experiment_chart import ExperimentChart
from bandit_explorer.presentation.charts.history import Bonuses, History
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.charts.lines.chart import Lines
from bandit_explorer.presentation.charts.proofs.counts import Counts
from bandit_explorer.presentation.charts.proofs.coverage import Coverage
from bandit_explorer.presentation.charts.proofs.ledger import LedgerChart
from bandit_explorer.presentation.charts.proofs.lemmas import Bias, Kappa, SumOfF, Tail
from bandit_explorer.presentation.charts.proofs.reward_tape import RewardTape
from bandit_explorer.presentation.charts.regret_and_pulls import GameChart, PullsChart, RegretChart
from bandit_explorer.presentation.charts.subject import ChartSubject
from bandit_explorer.presentation.charts.sweeps.sweep_measures import (
    DeviationSweep,
    RegretSweep,
    RewardSweep,
)
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.charts.wrong_choices import MeanWrongChoices, WrongChoices
from bandit_explorer.presentation.view.options.smoothing import Smoothing
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import LAYOUTS, ViewState
from bandit_explorer.presentation.wording import joined

_PROOF_GROUP: tuple[type[Chart], ...] = (
    RewardTape,
    Coverage,
    Bias,
    LedgerChart,
    Counts,
    Tail,
    Kappa,
    SumOfF,
)
# A menu lists the charts in this order, with a separator between groups.
_GROUPS: tuple[tuple[type[Chart], ...], ...] = (
    (RegretChart, PullsChart, MeanRegret, Histogram, BestArmShare, PullsPerArm, RegretNow),
    (MeanReward, RunningReward, TotalReward, BestArmNow, ArmShares),
    (WrongChoices, MeanWrongChoices),
    (RegretSweep, RewardSweep, DeviationSweep),
    (EllipseChart, Lines, History, Bonuses, LeaderboardChart),
    _PROOF_GROUP,
)
CHARTS = {chart.key: chart for group in _GROUPS for chart in group}
GROUP_STARTS = {group[0] for group in _GROUPS[1:]}
PROOFS = {chart.key: chart for chart in _PROOF_GROUP}
VIEWS = LAYOUTS | {key: chart.name for key, chart in CHARTS.items()}  # A figure holds one of these.


def chart_of(snapshot: Snapshot) -> Chart:
    """The snapshot's chart with its ghost and highlight, or an `EmptyChart` that says why not."""
    if notice := notice_for(snapshot):
        return EmptyChart(snapshot, notice)
    chart_type = CHARTS[snapshot.view.chart].variant_for(snapshot.scenario, snapshot.view)
    if snapshot.game and chart_type is RegretChart:
        chart_type = GameChart
    chart = chart_type(snapshot)
    if chart.ghost_role and (earlier := snapshot.earlier):
        earlier = earlier.viewed(smooth=_ghosts_smoothing(snapshot.scenario, snapshot.view))
        if not notice_for(earlier):
            add_ghost(chart, snapshot.scenario, chart_type(earlier), earlier.scenario)
    add_highlight(chart)
    traces = zip(snapshot.scenario.policy_labels, snapshot.run.traces, strict=True)
    not_run = [label for label, trace in traces if trace.notice]
    if not_run and chart.needs is not ChartData.GRADES:
        chart.note = joined(". ", f"Not run: {', '.join(not_run)}", chart.note)
    return chart


def notice_for(snapshot: Snapshot) -> str:
    """Why the snapshot's chart cannot be drawn; empty if it can."""
    chart = CHARTS[snapshot.view.chart]
    if snapshot.trace.notice and chart.needs is not ChartData.GRADES:
        return f"{snapshot.scenario.policy_labels[snapshot.policy]} has not run"
    return chart.why_empty(snapshot)


def overlay_of(snapshot: Snapshot) -> Overlay:
    """What the snapshot's chart adds to the arms view."""
    chart = CHARTS[snapshot.view.chart]
    if snapshot.trace.notice or chart.why_not(snapshot.scenario, snapshot.view):
        return Overlay(snapshot)
    return chart.overlay_type(snapshot)


def request_for(scenario: Scenario, view: ViewState) -> ChartRequest | None:
    """The experiment that the view's chart needs; None if it needs none or cannot be drawn."""
    chart = CHARTS[view.chart]
    if not issubclass(chart, ExperimentChart) or view.game or chart.why_not(scenario, view):
        return None
    if scenario.policies[view.policy].held_back:
        return None
    return chart.request(scenario, view)


def ghost_request(scenario: Scenario, view: ViewState) -> ChartRequest | None:
    """The request for the ghost's curves: the same experiment, on the scenario before the edit."""
    if view.ghost is None or not CHARTS[view.chart].ghost_role:
        return None
    ghost = replace(view.ghost, runs=scenario.runs, sweep=scenario.sweep)
    view = replace(view, smooth=_ghosts_smoothing(scenario, view))
    return request_for(ghost, view.following(scenario, ghost))


def _ghosts_smoothing(scenario: Scenario, view: ViewState) -> Smoothing:
    """The smoothing of the view's own curves, which the ghost's must have too."""
    chart = CHARTS[view.chart]
    return chart.length_for(scenario, view) if issubclass(chart, PerRoundChart) else view.smooth


def subject_of(scenario: Scenario, view: ViewState) -> ChartSubject:
    """The arm and the ε that the view's chart is about."""
    return CHARTS[view.chart].subject(scenario.environment, view)


def charts_needing(needs: ChartData) -> list[str]:
    """The keys of the charts that are drawn from one kind of `ChartData`."""
    return [key for key, chart in CHARTS.items() if chart.needs == needs]


def for_runs(view: ViewState, runs: int) -> ViewState:
    """The view state, with its chart's counterpart if the chart does not suit so many runs."""
    chart = CHARTS[view.chart]
    if chart.suits_runs(runs):
        return view
    return replace(view, chart=chart.counterpart)


def with_scale(view: ViewState, scale: str) -> ViewState:
    """The view state with its chart on a scale ("auto" is the usual one), or a `BanditError`."""
    chart = CHARTS[view.chart]
    allowed = dict.fromkeys(("auto", *chart.scales))
    if scale not in allowed:
        raise BanditError(f"must be one of {', '.join(allowed)} for this chart", "scale")
    if scale == chart.scale_in(view):
        return view
    scales = dict(view.scales)
    scales.pop(chart.scale_group(), None)
    if scale not in ("auto", chart.scales[0]):
        scales[chart.scale_group()] = scale
    return replace(view, scales=scales)


def on_opening(scenario: Scenario, view: ViewState) -> ViewState:
    """The view state on the first chart that a new scenario opens on, or on one that suits it."""
    for key, chart in CHARTS.items():
        if (policy := chart.opening_policy(scenario)) is not None:
            return replace(view, chart=key, policy=policy)
    return view if CHARTS[view.chart].suits(scenario) else replace(view, chart="regret")


def on_its_policy(scenario: Scenario, view: ViewState) -> ViewState:
    """The view state, with a policy selected that its chart is about, if the scenario has one."""
    policy_type = CHARTS[view.chart].about
    for position in (view.policy, *range(len(scenario.policies))):
        if isinstance(scenario.policies[position], policy_type):
            return view.selecting(position)
    return view
