"""Each arm's rewards, as distinct values with their counts."""

import math
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints

_BLOCK = 2**15  # rewards that are packed at a time
_FEW = 200  # different values in a sample of 1,000

_Rewards = tuple[Ints, Floats, Floats]  # arms, values and counts


class Observed(NamedTuple):
    values: Floats  # rising
    counts: Floats  # whole, and above 0

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        if len(self.values) == 1:  # which then keeps its every digit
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
        parts = (most - 2) // 2
        by_share = np.floor((counts.cumsum() - counts / 2) * (parts / counts.sum()))
        by_size = np.floor((values - values[0]) / (values[-1] - values[0]) * parts)
        is_start = np.diff(by_share + by_size, prepend=-1) > 0
        is_start[[1, -1]] = True
        (starts,) = is_start.nonzero()
        sizes = np.add.reduceat(counts, starts)
        # Measured from each group's lowest, so that a value on its own keeps its every digit.
        above = (values - values[starts].repeat(np.diff(starts, append=len(values)))) * counts
        return Observed(values[starts] + np.add.reduceat(above, starts) / sizes, sizes)


class Observations:
    """Gathers rewards for arms that are numbered from 0. A negative count takes some back."""

    def __init__(self) -> None:
        self._waiting: list[_Rewards] = []
        self._waiting_count = 0
        self._blocks: list[_Rewards] = []  # each sorted by arm

    def add(self, arms: Ints, values: Floats, counts: Floats) -> None:
        self._waiting.append((arms, values, counts))
        self._waiting_count += len(arms)
        if self._waiting_count >= _BLOCK:
            self._pack()

    def totals(self, arm_count: int) -> Floats:
        self._pack()
        totals = np.zeros(arm_count)
        for arms, _, counts in self._blocks:
            totals += np.bincount(arms, counts, arm_count)
        return totals

    def sum_of(self, arm: int) -> float:
        values, counts = self._unmerged(arm)
        return float(values @ counts)

    def of(self, arm: int) -> Observed:
        values, counts = self._unmerged(arm)
        if (counts == 1).all():  # a plain sort is several times as fast
            values, times = np.unique(values, return_counts=True)
            return Observed(values, times.astype(float))
        values, places = np.unique(values, return_inverse=True)
        counts = np.bincount(places, counts).astype(float)
        return Observed(values[counts > 0], counts[counts > 0])

    def _unmerged(self, arm: int) -> tuple[Floats, Floats]:
        self._pack()
        own = [(slice(*a.searchsorted([arm, arm + 1])), v, c) for a, v, c in self._blocks]
        values = np.concatenate([values[part] for part, values, _ in own]) + 0.0  # no minus zero
        return values, np.concatenate([counts[part] for part, _, counts in own])

    def _pack(self) -> None:
        if self._waiting_count:
            self._blocks.append(_packed(*map(np.concatenate, zip(*self._waiting, strict=True))))
        self._waiting, self._waiting_count = [], 0


def _packed(arms: Ints, values: Floats, counts: Floats) -> _Rewards:
    """Rewards in the order of their arms; and, if they have few values, each pair only once."""
    kinds = np.unique(values[:: max(1, len(values) // 1000)])
    if len(kinds) < _FEW and len(kinds := np.unique(values)) * (arms.max() + 1.0) <= 8 * _BLOCK:
        sums = np.bincount(arms * len(kinds) + kinds.searchsorted(values), counts).astype(float)
        (pairs,) = sums.nonzero()
        return pairs // len(kinds), kinds[pairs % len(kinds)], sums[pairs]
    arms = arms.astype(np.min_scalar_type(arms.max()))  # small integers get a radix sort
    order = arms.argsort(kind="stable")
    return arms[order], values[order], counts[order]
