"""Charts of what many runs do in each single round, raw or smoothed over the last N rounds."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.experiments.each_round import EachRound, counted_rounds
from bandit_explorer.experiments.moving_means import MovingMeans, MovingWindow, Quantity
from bandit_explorer.experiments.request import ChartRequest
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.comparisons.comparison import ComparisonOverRounds
from bandit_explorer.presentation.charts.comparisons.rewards import (
    best_arm_marks,
    span_around,
    value_table,
)
from bandit_explorer.presentation.charts.contract import RUNNING, Chart
from bandit_explorer.presentation.charts.digits import MeasuredMean
from bandit_explorer.presentation.charts.framing import SHARE_SPAN, frame_around_marks
from bandit_explorer.presentation.charts.marks import Axis, Mark, Role, Stop, stop_index
from bandit_explorer.presentation.charts.notes import regret_note, regret_title
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, in_percent
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.presentation.wording import joined

# A curve's jitter is its standard error in one round, as a share of the height of the plot.
_MOST_RAW_JITTER = 0.015  # A curve with more is smoothed, unless the user says otherwise.
_SMOOTHED_JITTER = 0.008  # The smoothing then aims at this.
_SHARE_DEVIATION = 0.5  # A choice between yes and no has at most this standard deviation.
# The automatic window fits so many times into the horizon. A longer one would hide the curve's
# shape, and a shorter one would span too few pixels to calm it.
_FEWEST_WINDOWS, _MOST_WINDOWS = 10, 100
_SHORTEST_WINDOW = 5  # rounds
_LABELLED_PART = 20  # A jagged curve's label gives the mean of the last twentieth of the rounds.
_UNDRAWN_PART = 5  # A smoothed curve starts once its window is a fifth full.


class PerRoundChart(ComparisonOverRounds):
    """A chart of a quantity in each round, which can be smoothed.

    Attributes:
        length: Each point is the mean of so many last rounds. It is 1 if the curves are raw.
    """

    scales: ClassVar[tuple[str, ...]] = ("linear", "log-t")
    quantity: ClassVar[Quantity]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.title = self.name
        self.stops = self.rounds = counted_rounds(self.scenario.horizon)
        # While new runs are under way, the result may still have an earlier length.
        self.length = max(self._measured_lengths(self.selected), default=1)
        self._table_length = 1 if self.view.smooth == "auto" else self.length
        self._resting_length = self.length  # The labels give a mean of so many last rounds.

    @abstractmethod
    def raw(self, summary: Summary) -> MovingMeans:
        """A policy's means in single rounds."""

    @classmethod
    def noise(cls, environment: Environment) -> float:
        """The standard deviation of one run in one round, as a share of the plot's height."""
        return _SHARE_DEVIATION

    @classmethod
    def automatic_length(cls, scenario: Scenario) -> int:
        """Over how many rounds the curves must be smoothed to be read, if the user does not say.

        It is found before the runs, so that it holds still while their results come in.
        """
        jitter = cls.noise(scenario.environment) / math.sqrt(scenario.runs)
        longest = scenario.horizon // _FEWEST_WINDOWS
        if jitter <= _MOST_RAW_JITTER or longest < _SHORTEST_WINDOW:
            return 1
        shortest = max(scenario.horizon / _MOST_WINDOWS, _SHORTEST_WINDOW)
        needed = max((jitter / _SMOOTHED_JITTER) ** 2, shortest)
        return min(round(rounded_up(min(needed, longest))), longest)

    @classmethod
    def length_for(cls, scenario: Scenario, view: ViewState) -> int:
        """Over how many rounds the view's curves are smoothed."""
        if view.smooth == "auto":
            return cls.automatic_length(scenario)
        return min(view.smooth, scenario.horizon)

    @classmethod
    def windows(cls, length: int) -> tuple[MovingWindow, ...]:
        """What must be measured for curves of this length, beyond what every comparison has."""
        return (MovingWindow(cls.quantity, length),) if length > 1 else ()

    @classmethod
    def request(cls, scenario: Scenario, view: ViewState) -> ChartRequest:
        windows = cls.windows(cls.length_for(scenario, view))
        return super().request(scenario, view)._replace(windows=windows)

    @classmethod
    def _measured_lengths(cls, summary: Summary) -> list[int]:
        return [window.length for window in summary.moving_means if window.quantity is cls.quantity]

    @classmethod
    def why_empty(cls, snapshot: Snapshot) -> str:
        reason = super().why_empty(snapshot)
        if reason or snapshot.comparison is None:
            return reason
        # The result may still be that of another chart.
        needs_windows = bool(cls.request(snapshot.scenario, snapshot.view).windows)
        if needs_windows and not cls._measured_lengths(snapshot.comparison[0]):
            return RUNNING
        return ""

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        return super().export_keywords(as_table=as_table) | {"smooth"}

    def means(self, summary: Summary, length: int) -> MovingMeans:
        """A policy's means over so many last rounds."""
        if length == 1:
            return self.raw(summary)
        return summary.moving_means[MovingWindow(self.quantity, length)]

    def is_jagged(self) -> bool:
        """Whether the curves are raw, or their window is too short to calm them."""
        return self.length == 1 or self.length < self.automatic_length(self.scenario)

    def drawn(self, values: Floats) -> Floats:
        """A curve without the first rounds, which on a linear axis would be one upright streak."""
        if self.scale.log_x:
            return values
        return np.where(self.rounds >= self.length // _UNDRAWN_PART, values, np.nan)

    def name_y_axis(self, quantity: str, *, percent: bool, is_shaded: bool) -> None:
        """Name the y axis, and say there and in the note if the curves are smoothed."""
        if self.length == 1:
            self.y_axis = Axis(f"{quantity} in round t", percent=percent)
            return
        self.y_axis = Axis(f"{quantity}, smoothed", percent=percent)
        smoothing = f"Mean of the last {self.length:,} rounds"
        if is_shaded:
            smoothing += ", ± s.e. shaded"
        self.note = joined(". ", smoothing, self.note)

    def subtitle(self, stop: Stop) -> str:
        length = self._resting_length if stop is None else self.length
        last = int(self.rounds[stop_index(stop)])
        first = max(last - length + 1, 1)
        if first == last:
            return super().subtitle(stop)
        return f"{self.runs_subtitle()}, t = {first:,} to {last:,}"

    def ghost_of(self, mark: Mark, earlier: Chart) -> Mark:
        ghost = super().ghost_of(mark, earlier)
        if earlier.stops[-1] != self.stops[-1]:
            return ghost
        return replace(ghost, value=mark.value, level=mark.level)


class _PolicyCurves(PerRoundChart):
    """A chart of single rounds that has a curve for each policy."""

    counterpart = "regret"

    @abstractmethod
    def totals(self, summary: Summary) -> Floats:
        """The mean of the quantity's running total, at each of the summary's rounds."""

    def add_curves(self, quantity: str, *, percent: bool) -> None:
        """Name the y axis for the quantity, and add each policy's curve."""
        self.name_y_axis(quantity, percent=percent, is_shaded=True)
        marks = {}
        for position, summary in self.summaries.items():
            mean, error = self.means(summary, self.length)
            mark = self.mean_mark(position, mean[:, 0], error[:, 0])
            drawn = self.drawn(mark.y)
            mark = replace(mark, y=drawn, low=drawn - error[:, 0], high=drawn + error[:, 0])
            if self.length == 1:
                # The noise of a raw curve is its standard error, and a shade would only blur it.
                mark = replace(mark, low=None, high=None)
            marks[position] = replace(mark, is_noisy=self.is_jagged())
        self.curves += self._resting_on_last_rounds(marks)

    def _resting_on_last_rounds(self, marks: dict[int, Mark]) -> list[Mark]:
        """The marks, with labels that give the mean of enough last rounds to rank them rightly."""
        horizon, checkpoints = self.scenario.horizon, self.selected.rounds
        start = int(checkpoints.searchsorted(horizon - horizon // _LABELLED_PART))
        length = horizon - int(checkpoints[start])
        if length <= self.length or not self.is_jagged():
            return list(marks.values())
        self._resting_length = length
        last_means = {}
        for position, summary in self.summaries.items():
            totals = self.totals(summary)
            # This mean's own error is not known. That of the curve's end only sets its digits.
            error = self.means(summary, self.length).error[-1, 0]
            last_means[position] = MeasuredMean((totals[-1] - totals[start]) / length, error)

        others = [each.mean for each in last_means.values()]

        def resting(mark: Mark) -> Mark:
            own = last_means[mark.position]
            text = own.bare_text(others, percent=self.y_axis.percent)
            return replace(
                mark, value=lambda stop: text if stop is None else mark.value(stop), level=own.mean
            )

        return [resting(mark) for mark in marks.values()]

    def table(self) -> Iterator[tables.Row]:
        def measure(summary: Summary) -> tuple[Floats, Floats]:
            mean, error = self.means(summary, self._table_length)
            return mean[:, 0], error[:, 0]

        return value_table(self, measure)


class MeanReward(_PolicyCurves):
    key = "mean-reward"
    name = "Mean reward"
    quantity = Quantity.REWARD

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.add_curves("mean reward", percent=in_percent(self.scenario.environment))
        self.curves += best_arm_marks(self, np.ones(len(self.rounds)))

    @classmethod
    def noise(cls, environment: Environment) -> float:
        # The curves rise from about the arms' average, which is halfway to the best mean.
        lowest, highest = environment.mean_limits
        height = (highest - lowest) / 2
        deviation = float(environment.deviations.max())
        if deviation == 0:  # All the noise is then in the choice of arm.
            return _SHARE_DEVIATION
        return deviation / height if height > 0 else math.inf

    def raw(self, summary: Summary) -> MovingMeans:
        each_round = _each_round(summary)
        return MovingMeans(each_round.reward[:, None], each_round.reward_se[:, None])

    def totals(self, summary: Summary) -> Floats:
        return summary.total_reward_curve

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), span_around(self.curves + self.ghosts))


class RegretNow(_PolicyCurves):
    """The chart of the mean regret in round t, which is how much the mean regret rises in it."""

    key = "regret-now"
    name = "Regret in each round"
    preposition = "over"
    quantity = Quantity.REGRET
    scales = ("linear", "log", "log-log", "log-t")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.note = regret_note(self.scenario, self.scale)
        quantity = regret_title("mean regret", self.scenario)
        self.add_curves(quantity, percent=in_percent(self.scenario.environment))
        self.y_axis = self.y_axis._replace(signed=True)

    @classmethod
    def windows(cls, length: int) -> tuple[MovingWindow, ...]:
        """No comparison has the regret of single rounds unless it is asked for, as it is here."""
        return (MovingWindow(cls.quantity, 1), *super().windows(length))

    def raw(self, summary: Summary) -> MovingMeans:
        return summary.moving_means[MovingWindow(self.quantity, 1)]

    def totals(self, summary: Summary) -> Floats:
        return summary.mean_curve

    def frame(self, *, every_bound: bool = False) -> Frame:
        return frame_around_marks(self, every_bound=every_bound)


class BestArmNow(_PolicyCurves):
    key = "best-arm-now"
    name = "Best arm in each round"
    preposition = "over"
    quantity = Quantity.BEST_PULLS

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.add_curves("runs that pull a best arm", percent=True)

    def raw(self, summary: Summary) -> MovingMeans:
        return _shares(_each_round(summary).best_arm_share[:, None], summary.runs)

    def totals(self, summary: Summary) -> Floats:
        return summary.best_arm_curve * summary.rounds

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), SHARE_SPAN)


class ArmShares(PerRoundChart):
    """The chart of the share of one policy's runs that pull each arm, in each round."""

    key = "arm-shares"
    name = "Each arm's share"
    counterpart = "pulls"
    ghost_role = Role.ARM
    quantity = Quantity.PULLS

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        if any(arm.mean_from for arm in self.scenario.arms):
            # The arms' shares then stay level, which would puzzle a reader who is not told why.
            self.note = joined(". ", "Each run draws its own means", self.note)
        self.name_y_axis(f"runs of {self.label} that pull it", percent=True, is_shaded=False)
        self._shares = self.means(self.selected, self.length)
        self.curves += [self._curve(arm) for arm in range(len(self.scenario.arms))]

    def _curve(self, arm: int) -> Mark:
        shares, errors = self._shares.mean[:, arm], self._shares.error[:, arm]

        def value(stop: Stop) -> str:
            index = stop_index(stop)
            return MeasuredMean(shares[index], errors[index]).bare_text(percent=True)

        label = self.scenario.arm_labels[arm]
        y = self.drawn(shares)
        return Mark(
            label, Role.ARM, arm, x=self.rounds, y=y, value=value, is_noisy=self.is_jagged()
        )

    def raw(self, summary: Summary) -> MovingMeans:
        return _shares(_each_round(summary).arm_shares, summary.runs)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), SHARE_SPAN)

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "round", "arm", "name", "value", "se"]
        arm_names = [tables.inert(label) for label in self.scenario.arm_labels]
        for position, summary in self.summaries.items():
            policy = tables.policy_name(self.scenario, position)
            by_round = self.means(summary, self._table_length)
            for round, shares, errors in zip(self.rounds.tolist(), *by_round, strict=True):
                rows = zip(arm_names, tables.cells(shares), tables.cells(errors), strict=True)
                for arm_number, row in enumerate(rows, 1):
                    yield [policy, round, arm_number, *row]


def _each_round(summary: Summary) -> EachRound:
    assert summary.each_round is not None
    return summary.each_round


def _shares(shares: Floats, runs: int) -> MovingMeans:
    """Shares of so many runs with their standard errors, which are NaN for a single run."""
    if runs <= 1:
        return MovingMeans(shares, np.full_like(shares, np.nan))
    return MovingMeans(shares, np.sqrt(shares * (1 - shares) / (runs - 1)))
