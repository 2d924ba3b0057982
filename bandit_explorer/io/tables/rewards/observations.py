"""Each arm's rewards, as distinct values with their counts."""

import math
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints

_BLOCK = 2**15  # So many rewards are packed at a time.
# Rewards have few values if a sample of this size has fewer different ones than this.
_SAMPLE_SIZE = 1000
_FEW_VALUES = 200
_BINS_PER_REWARD = 8  # Counting by bins pays while there are no more than so many for each reward.

_Rewards = tuple[Ints, Floats, Floats]  # These are arms, values and counts.


class Observed(NamedTuple):
    """One arm's different rewards in rising order, each with a whole count above 0."""

    values: Floats
    counts: Floats

    @property
    def observation_count(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        if len(self.values) == 1:  # A single value keeps its every digit.
            return float(self.values[0])
        return float((self.values * self.counts).sum() / self.counts.sum())

    @property
    def deviation(self) -> float:
        return math.sqrt(Observed((self.values - self.mean) ** 2, self.counts).mean)

    def condensed(self, most: int) -> "Observed":
        """At most so many values with the same mean and range: neighbours become their mean.

        A group ends wherever either an equal share of the observations or an equal part of the
        range does. So a common value stays as it is, and so does a long tail's shape.
        """
        if len(self.values) <= most:
            return self
        values, counts = self
        # The two ends stay on their own, and the two ways of cutting share the other groups.
        parts = (most - 2) // 2
        by_share = np.floor((counts.cumsum() - counts / 2) * (parts / counts.sum()))
        by_size = np.floor((values - values[0]) / (values[-1] - values[0]) * parts)
        is_start = np.diff(by_share + by_size, prepend=-1) > 0
        is_start[[1, -1]] = True
        (starts,) = is_start.nonzero()
        sizes = np.add.reduceat(counts, starts)
        # Measured from each group's lowest, so that a value on its own keeps its every digit.
        lowest = values[starts].repeat(np.diff(starts, append=len(values)))
        above = (values - lowest) * counts
        return Observed(values[starts] + np.add.reduceat(above, starts) / sizes, sizes)


class Observations:
    """Gathers rewards for arms that are numbered from 0. A negative count takes some back."""

    def __init__(self) -> None:
        self._waiting: list[_Rewards] = []
        self._waiting_count = 0
        self._blocks: list[_Rewards] = []  # Each block is sorted by arm.

    def add(self, arms: Ints, values: Floats, counts: Floats) -> None:
        self._waiting.append((arms, values, counts))
        self._waiting_count += len(arms)
        if self._waiting_count >= _BLOCK:
            self._pack()

    def observation_counts(self, arm_count: int) -> Floats:
        """Each arm's number of observations."""
        self._pack()
        by_arm = np.zeros(arm_count)
        for arms, _, counts in self._blocks:
            by_arm += np.bincount(arms, counts, arm_count)
        return by_arm

    def sum_of(self, arm: int) -> float:
        values, counts = self._unmerged(arm)
        return float(values @ counts)

    def of(self, arm: int) -> Observed:
        values, counts = self._unmerged(arm)
        if (counts == 1).all():  # A plain sort is then several times as fast.
            values, times = np.unique(values, return_counts=True)
            return Observed(values, times.astype(float))
        values, places = np.unique(values, return_inverse=True)
        counts = np.bincount(places, counts).astype(float)
        return Observed(values[counts > 0], counts[counts > 0])

    def _unmerged(self, arm: int) -> tuple[Floats, Floats]:
        self._pack()
        own_values = []
        own_counts = []
        for arms, values, counts in self._blocks:
            start, end = arms.searchsorted([arm, arm + 1])
            own_values.append(values[start:end])
            own_counts.append(counts[start:end])
        # Adding 0.0 turns a minus zero into zero.
        return np.concatenate(own_values) + 0.0, np.concatenate(own_counts)

    def _pack(self) -> None:
        if self._waiting_count:
            arms, values, counts = map(np.concatenate, zip(*self._waiting, strict=True))
            self._blocks.append(_packed(arms, values, counts))
        self._waiting = []
        self._waiting_count = 0


def _packed(arms: Ints, values: Floats, counts: Floats) -> _Rewards:
    """Rewards in the order of their arms; and, if they have few values, each pair only once."""
    sample = values[:: max(1, len(values) // _SAMPLE_SIZE)]
    if len(np.unique(sample)) < _FEW_VALUES:
        distinct = np.unique(values)
        if len(distinct) * (arms.max() + 1.0) <= _BINS_PER_REWARD * _BLOCK:
            # Each pair of an arm and a value has a bin.
            bins = arms * len(distinct) + distinct.searchsorted(values)
            sums = np.bincount(bins, counts).astype(float)
            (used,) = sums.nonzero()
            return used // len(distinct), distinct[used % len(distinct)], sums[used]
    arms = arms.astype(np.min_scalar_type(arms.max()))  # Small integers get a radix sort.
    order = arms.argsort(kind="stable")
    return arms[order], values[order], counts[order]
