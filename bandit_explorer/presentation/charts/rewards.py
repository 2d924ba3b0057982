"""Many runs as Sutton and Barto plot them: what each round earns, and which arms it pulls."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.experiments.each_round import EachRound
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.presentation.charts.comparison import ComparisonOverRounds
from bandit_explorer.presentation.charts.framing import SHARE_SPAN
from bandit_explorer.presentation.charts.marks import Axis, Mark, Role, text_by_stop
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import joined


def _each_round(summary: Summary) -> EachRound:
    assert summary.each_round is not None
    return summary.each_round


def _error_of_share(share: Floats, runs: int) -> Floats:
    """The standard error of a share of so many runs; NaN for a single run."""
    if runs <= 1:
        return np.full_like(share, np.nan)
    return np.sqrt(share * (1 - share) / (runs - 1))


def _as_percentage(share: float) -> str:
    """A share to a tenth of a percent at most."""
    return percent(round(share, 3))


class _MeasureChart(ComparisonOverRounds):
    """A chart with one measure of each policy, and its standard error."""

    counterpart = "regret"
    scales: ClassVar[tuple[str, ...]] = ("linear", "log-t")
    is_per_round = False  # The measure is of round t alone, not of all rounds up to it.

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.title = self.name
        if self.is_per_round:
            self.stops = self.rounds = _each_round(self.selected).rounds
        for position, summary in self.summaries.items():
            mean, error = self.measure(summary)
            mark = self.mean_mark(position, mean, error)
            if self.is_per_round:
                # The noise of such a curve is its standard error, and a shade would only blur it.
                mark = replace(mark, low=None, high=None, is_noisy=True)
            if self.y_axis.percent:
                mark = replace(mark, value=text_by_stop(mean, _as_percentage))
            self.curves.append(mark)

    @abstractmethod
    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        """A policy's measure at each of the chart's rounds, and its standard error."""

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "round", "value", "se"]
        for position, summary in self.summaries.items():
            name = tables.policy_name(self.scenario, position)
            columns = map(tables.cells, self.measure(summary))
            for row in zip(self.rounds.tolist(), *columns, strict=True):
                yield [name, *row]


class _RewardChart(_MeasureChart):
    """A chart of a measure of reward, with a line for what the best arm would earn."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        if not self.scenario.environment.is_stationary:
            return
        # Reward plus realised regret is the best mean, even if each run draws its own means.
        regret_per_round = self.selected.final_realised_regret.mean() / self.scenario.horizon
        best = self.measure_of_best_arm(self.selected.reward_mean + regret_per_round)
        self.curves.append(
            Mark("Best arm", Role.LIMIT, 0, x=self.rounds, y=best, value=text_by_stop(best))
        )

    def measure_of_best_arm(self, mean: float) -> Floats:
        """The measure of a policy that always pulls an arm with this mean."""
        return np.full(len(self.rounds), mean)

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame for the rewards, which need not reach 0."""
        values = np.concatenate([mark.y for mark in self.curves + self.ghosts])
        return Frame(self.x_span(), Span(float(values.min()), float(values.max())).padded(0.06))


class MeanReward(_RewardChart):
    key = "mean-reward"
    name = "Mean reward"
    is_per_round = True
    y_axis = Axis("mean reward in round t")

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return _each_round(summary).reward, _each_round(summary).reward_se


class RunningReward(_RewardChart):
    key = "running-reward"
    name = "Running mean reward"
    y_axis = Axis("mean of rounds 1 to t, ± s.e. shaded")

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return summary.total_reward_curve / self.rounds, summary.total_reward_se_curve / self.rounds


class TotalReward(_RewardChart):
    key = "total-reward"
    name = "Total reward"
    y_axis = Axis("total reward, ± s.e. shaded")

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return summary.total_reward_curve, summary.total_reward_se_curve

    def measure_of_best_arm(self, mean: float) -> Floats:
        return mean * self.rounds.astype(np.float64)


class BestArmNow(_MeasureChart):
    key = "best-arm-now"
    name = "Best arm in each round"
    is_per_round = True
    preposition = "over"
    y_axis = Axis("runs that pull a best arm in round t", percent=True)

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        share = _each_round(summary).best_arm_share
        return share, _error_of_share(share, summary.runs)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), SHARE_SPAN)


class ArmShares(ComparisonOverRounds):
    """The chart of the share of one policy's runs that pull each arm, in each round."""

    key = "arm-shares"
    name = title = "Each arm's share"
    counterpart = "pulls"
    scales = ("linear", "log-t")
    ghost_role = Role.ARM

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.y_axis = Axis(f"runs of {self.label} that pull it", percent=True)
        if any(arm.mean_from for arm in self.scenario.arms):
            # The arms' shares then stay level, which would puzzle a reader who is not told why.
            self.note = joined(". ", "Each run draws its own means", self.note)
        each_round = _each_round(self.selected)
        self.stops = self.rounds = each_round.rounds
        for arm, label in enumerate(self.scenario.arm_labels):
            shares = each_round.arm_shares[:, arm]
            value = text_by_stop(shares, _as_percentage)
            self.curves.append(
                Mark(label, Role.ARM, arm, x=self.rounds, y=shares, value=value, is_noisy=True)
            )

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), SHARE_SPAN)

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "round", "arm", "name", "value", "se"]
        arm_names = [tables.inert(label) for label in self.scenario.arm_labels]
        for position, summary in self.summaries.items():
            policy = tables.policy_name(self.scenario, position)
            shares_by_round = _each_round(summary).arm_shares
            for round, shares in zip(self.rounds.tolist(), shares_by_round, strict=True):
                errors = _error_of_share(shares, summary.runs)
                rows = zip(arm_names, tables.cells(shares), tables.cells(errors), strict=True)
                for arm_number, row in enumerate(rows, 1):
                    yield [policy, round, arm_number, *row]
