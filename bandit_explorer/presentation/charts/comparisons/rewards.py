"""What many runs have earned so far, and what all the charts of reward have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.presentation.charts.comparisons.comparison import ComparisonOverRounds
from bandit_explorer.presentation.charts.digits import MeasuredMean
from bandit_explorer.presentation.charts.marks import Axis, Mark, Role, text_by_stop
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span, in_percent
from bandit_explorer.presentation.view.snapshot import Snapshot

_PADDING = 0.06


def best_arm_marks(chart: ComparisonOverRounds, rounds_counted: Floats) -> list[Mark]:
    """The line of what the best arm would earn; none if the means change.

    With a context, the line is of each round's best arm, averaged over the contexts.

    Args:
        chart: A chart of reward.
        rounds_counted: How many rounds' reward the chart shows at each of its rounds.
    """
    environment = chart.scenario.environment
    if environment.means_move:
        return []
    # Reward plus realised regret is the best mean, even if each run draws its own means.
    regret_per_round = chart.selected.final_realised_regret.mean() / chart.scenario.horizon
    best = (chart.selected.reward_mean + regret_per_round) * rounds_counted

    def as_text(reward: float) -> str:
        return MeasuredMean(reward, 0).text(percent=chart.y_axis.percent)

    value = text_by_stop(best, as_text)
    label = "Best arm"
    if environment.has_context:
        label = "Best fixed arm" if environment.best_fixed else "Best for each context"
    return [Mark(label, Role.LIMIT, 0, x=chart.rounds, y=best, value=value)]


def span_around(marks: list[Mark]) -> Span:
    """The y axis for some curves of reward, which need not reach 0."""
    values = np.concatenate([mark.y for mark in marks])
    return Span.of(values).padded(_PADDING)


def value_table(
    chart: ComparisonOverRounds, measure: Callable[[Summary], tuple[Floats, Floats]]
) -> Iterator[tables.Row]:
    """The table of a `measure` and its standard error, for each policy and round of a chart."""
    yield ["policy", "round", "value", "se"]
    for position, summary in chart.summaries.items():
        name = tables.policy_name(chart.scenario, position)
        columns = map(tables.cells, measure(summary))
        for row in zip(chart.rounds.tolist(), *columns, strict=True):
            yield [name, *row]


class _RewardSoFar(ComparisonOverRounds):
    """A chart of each policy's reward up to round t, with a line for the best arm's."""

    counterpart = "regret"
    scales: ClassVar[tuple[str, ...]] = ("linear", "log-t")

    def add_curves(self, rounds_counted: Floats) -> None:
        """Add the curves. `rounds_counted` is as for `best_arm_marks`."""
        for position, summary in self.summaries.items():
            self.curves.append(self.mean_mark(position, *self.measure(summary)))
        self.curves += best_arm_marks(self, rounds_counted)

    @abstractmethod
    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        """A policy's measure at each of the chart's rounds, and its standard error."""

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), span_around(self.curves + self.ghosts))

    def table(self) -> Iterator[tables.Row]:
        return value_table(self, self.measure)


class RunningReward(_RewardSoFar):
    key = "running-reward"
    name = title = "Running mean reward"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        percent = in_percent(self.scenario.environment)
        self.y_axis = Axis("mean of rounds 1 to t, ± s.e. shaded", percent=percent)
        self.add_curves(np.ones(len(self.rounds)))

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return summary.total_reward_curve / self.rounds, summary.total_reward_se_curve / self.rounds


class TotalReward(_RewardSoFar):
    key = "total-reward"
    name = title = "Total reward"
    y_axis = Axis("total reward, ± s.e. shaded")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.add_curves(self.rounds.astype(np.float64))

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return summary.total_reward_curve, summary.total_reward_se_curve
