"""The base classes of the charts of a comparison, which is many runs of every policy."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import percent, so_many_runs
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.presentation.charts.contract import RUNNING
from bandit_explorer.presentation.charts.digits import MeasuredMean
from bandit_explorer.presentation.charts.experiment_chart import ExperimentChart
from bandit_explorer.presentation.charts.marks import Axis, Mark, Role, Stop, fixed_text, stop_index
from bandit_explorer.presentation.charts.notes import (
    change_marks,
    first_pulls_note,
    unfinished_runs,
)
from bandit_explorer.presentation.charts.traits import ChartData, Timing
from bandit_explorer.presentation.view import shown_bounds
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import rough_ratio
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.theory.bounds import BoundEvaluation, Kind

_ROUNDING = 1e-9
_COMPARED_ROLES = (Role.POLICY, Role.LIMIT)  # A mean's digits tell it from these curves.


class ComparisonChart(ExperimentChart):
    """A chart of a comparison.

    Attributes:
        scenario: The comparison's scenario, which may be older than the snapshot's.
        summaries: The summary of each policy that has some runs, by the policy's position.
        policy: The position of the selected policy, or of the first if that has no runs yet.
        selected: That policy's summary.
        label: That policy's name.
    """

    needs = ChartData.COMPARISON

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        comparison = snapshot.found(Comparison)
        self.scenario = comparison.scenario
        self.summaries = comparison.summaries
        self.policy = snapshot.policy if snapshot.policy in self.summaries else min(self.summaries)
        self.selected = self.summaries[self.policy]
        self.label = self.scenario.policy_labels[self.policy]
        self.bounds_heading = shown_bounds.heading(self.scenario, self.policy)
        self.unfinished = unfinished_runs(self._fewest_runs(snapshot), self.scenario.runs)

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        scenario, windows = request.scenario, request.windows
        conclude = partial(Comparison.of, scenario, windows=windows)
        return Plan(Comparison.specs(scenario, windows), conclude)

    @classmethod
    def why_empty(cls, snapshot: Snapshot) -> str:
        reason = super().why_empty(snapshot)
        comparison = snapshot.comparison
        if reason or comparison is None:
            return reason
        if comparison.scenario.policies == snapshot.scenario.policies:
            can_draw = snapshot.policy in comparison.summaries
        else:
            # An outdated comparison may lack the selected policy for good, so any other serves.
            can_draw = len(comparison) > 0
        return "" if can_draw else RUNNING

    def _fewest_runs(self, snapshot: Snapshot) -> int:
        """The runs made by the policy that is furthest behind, of those that can run."""
        for position, policy in enumerate(self.scenario.policies):
            if position not in self.summaries and policy not in snapshot.idle_policies:
                return 0
        return min(summary.runs for summary in self.summaries.values())

    def open_run_to_mark(self, snapshot: Snapshot) -> Trace | None:
        """The run on screen, if the chart should mark it among the many."""
        was_asked_for = self.view.spread or snapshot.run.number > 1
        if not was_asked_for or snapshot.leader is not None or snapshot.policy != self.policy:
            return None
        # While either is being computed, the run on screen may not be one of these runs.
        on_screen = replace(snapshot.scenario, runs=self.scenario.runs, title=self.scenario.title)
        return snapshot.trace if on_screen == self.scenario else None

    def runs_text(self, done: int) -> str:
        """A number of runs in words, with the number wanted if that is more."""
        return so_many_runs(done, self.scenario.runs)

    def drawn_bounds(self) -> list[BoundEvaluation]:
        return shown_bounds.drawn_bounds(self.scenario, replace(self.view, policy=self.policy))

    def quantile_label(self) -> str:
        return f"{shown_bounds.confidence(self.selected.delta)} quantile"

    def quantile_remark(self) -> str:
        """A warning if there are fewer than 1/δ runs, so that the quantile is the worst run."""
        if self.selected.runs * self.selected.delta < 1 - _ROUNDING:
            return "too few runs: it is the worst"
        return ""

    def bound_remark(
        self, evaluation: BoundEvaluation, round: int, mean: float, quantile: float
    ) -> str:
        """A bound's remark: its kind, how far it lies above the runs, and how many crossed it.

        Args:
            evaluation: The bound.
            round: The round at which it is read.
            mean: The selected policy's mean regret in that round.
            quantile: The 1 − δ quantile of its regret in that round.
        """
        kind = evaluation.bound.kind
        parts = [shown_bounds.tag(evaluation)]
        if evaluation.applies and kind.is_guarantee:
            value = float(evaluation.after(np.array([round]))[0])
            if kind is Kind.HIGH_PROBABILITY:
                bounded, name = quantile, "quantile"
            else:
                bounded, name = mean, "mean"
            if evaluation.is_vacuous(value, round):
                parts.append(shown_bounds.VACUOUS)
            elif bounded > 0:
                parts.append(f"{rough_ratio(value, bounded)}× the {name}")
        share = self.selected.crossed.get(evaluation.bound.id)
        if share is not None:
            crossed = f"{percent(share)} crossed" if share else "no run crossed"
            if evaluation.applies:
                parts.append(crossed)
            else:  # The reason why it does not apply is long, and may be cut short.
                parts.insert(0, crossed)
        return ", ".join(parts)


class ComparisonOverRounds(ComparisonChart):
    """A chart of a comparison against the round."""

    timing = Timing.ALL_ROUNDS
    ghost_role: ClassVar[Role | None] = Role.POLICY
    x_axis = Axis("round t", whole=True)
    preposition = "of"  # This word joins the title to the count of runs.

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.stops = self.rounds = self.selected.rounds
        self.note = first_pulls_note(self.scenario)
        self.unlisted += change_marks(self.scenario, self.view)
        self._runs_of_all = min(summary.runs for summary in self.summaries.values())

    def subtitle(self, stop: Stop) -> str:
        return f"{self.runs_subtitle()}, at t = {self.rounds[stop_index(stop)]:,}"

    def runs_subtitle(self) -> str:
        """The start of the subtitle, which says how many runs are shown."""
        return f"{self.preposition} {self.runs_text(self._runs_of_all)}"

    def runs_remark(self, summary: Summary) -> str:
        """A policy's count of runs, while it has more than the subtitle says; otherwise empty."""
        return f"{summary.runs:,} runs" if summary.runs > self._runs_of_all else ""

    def mean_mark(self, position: int, mean: Floats, error: Floats) -> Mark:
        """The curve of the policy at a position, shaded by its standard error."""

        def value(stop: Stop) -> str:
            index = stop_index(stop)
            others = [mark.y[index] for mark in self.curves if mark.role in _COMPARED_ROLES]
            return MeasuredMean(mean[index], error[index]).text(others, percent=self.y_axis.percent)

        return Mark(
            self.scenario.policy_labels[position],
            Role.POLICY,
            position,
            x=self.rounds,
            y=mean,
            low=mean - error,
            high=mean + error,
            value=value,
            remark=fixed_text(self.runs_remark(self.summaries[position])),
        )

    def x_span(self) -> Span:
        return self.scale.round_span(self.scenario.horizon)
