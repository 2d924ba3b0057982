"""The regret of many runs after any round, though most of it is measured only at checkpoints."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.presentation.charts.digits import MeasuredMean


class BracketedValue(NamedTuple):
    """A value, which may be interpolated, and the limits between which the true one lies."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "BracketedValue":
        return BracketedValue(factor * self.value, factor * self.low, factor * self.high)

    def text(self, as_text: Callable[[float], str] = brief) -> str:
        """The value, marked as approximate if the true one might have other digits."""
        text = as_text(self.value)
        return text if as_text(self.low) == as_text(self.high) else f"≈{text}"


class RegretInAnyRound:
    """Reads one policy's summary of many runs after any number of rounds."""

    def __init__(self, summary: Summary, environment: Environment) -> None:
        self._summary = summary
        self._rounds = np.concatenate([[0], summary.rounds])
        self._can_fall = environment.best_fixed and not environment.is_stationary
        self._exact_means = _exact_means(summary, environment)

    def mean(self, completed: int) -> BracketedValue:
        """The mean regret. It is exact at a checkpoint, and wherever every round was counted."""
        if completed < len(self._exact_means) and completed not in self._rounds:
            mean = float(self._exact_means[completed])
            return BracketedValue(mean, mean, mean)
        return self.read(self._summary.mean_curve, completed)

    def mean_text(self, completed: int, factor: float = 1) -> str:
        """The mean and its standard error, both multiplied by `factor`, such as "101.7 ± 0.4"."""
        error = factor * self.read(self._summary.se_curve, completed).value
        reading = self.mean(completed).times(factor)
        return reading.text(lambda mean: MeasuredMean(mean, error).text_with_error())

    def read(self, curve: Floats, completed: int) -> BracketedValue:
        """A curve of regret that has a value at each checkpoint. Before any round it is 0."""
        values = np.concatenate([[0], curve])
        later = int(self._rounds.searchsorted(completed))
        if self._rounds[later] == completed:
            value = float(values[later])
            return BracketedValue(value, value, value)
        value = float(np.interp(completed, self._rounds, values))
        if self._can_fall:  # The checkpoints on either side then set no limits.
            return BracketedValue(value, -np.inf, np.inf)
        return BracketedValue(value, float(values[later - 1]), float(values[later]))


def _exact_means(summary: Summary, environment: Environment) -> Floats:
    """The mean regret after 0, 1, 2, ... rounds, as far as every round's pulls were counted."""
    counted = summary.each_round
    if counted is None or not environment.has_fixed_means:
        return np.zeros(1)
    is_unbroken = counted.rounds == np.arange(1, len(counted.rounds) + 1)
    losses = counted.arm_shares[is_unbroken] @ environment.gaps
    return np.concatenate([[0], np.cumsum(losses)])
