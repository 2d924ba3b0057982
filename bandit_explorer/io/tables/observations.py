"""Each arm's rewards, as distinct values with their counts."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints

_BLOCK = 2**18  # rewards that are sorted at a time, which keeps that quick and their memory small


class Observed(NamedTuple):
    values: Floats  # rising
    counts: Floats  # whole, and above 0

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        return float((self.values * self.counts).sum() / self.counts.sum())

    @property
    def deviation(self) -> float:
        return Observed((self.values - self.mean) ** 2, self.counts).mean ** 0.5  # type: ignore[no-any-return]

    def condensed(self, most: int) -> "Observed":
        """At most so many values with the same mean and range: neighbours become their mean.

        A group ends wherever either an equal share of the observations or an equal part of the
        range does. So a common value stays as it is, and so does a long tail's shape.
        """
        if len(self.values) <= most:
            return self
        values, counts, parts = *self, (most - 2) // 2
        by_share = (counts.cumsum() - counts / 2) * parts // counts.sum()
        by_size = (values - values[0]) / (values[-1] - values[0]) * parts // 1
        is_start = np.diff(by_share + by_size, prepend=-1) > 0
        is_start[[1, -1]] = True
        (starts,) = is_start.nonzero()
        sizes = np.add.reduceat(counts, starts)
        # Measured from each group's lowest, so that a value on its own keeps its every digit.
        above = (values - values[starts][is_start.cumsum() - 1]) * counts
        return Observed(values[starts] + np.add.reduceat(above, starts) / sizes, sizes)


class Observations:
    """Gathers rewards for arms that are numbered from 0."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Ints, Floats, Floats]] = []
        self._waiting_count = 0
        self._blocks: list[tuple[Ints, Floats, Floats]] = []  # each sorted by arm, then by value

    def add(self, arms: Ints, values: Floats, counts: Floats) -> None:
        self._waiting.append((arms, values, counts))
        self._waiting_count += len(arms)
        if self._waiting_count >= _BLOCK:
            self._sort()

    def totals(self, arm_count: int) -> Floats:
        self._sort()
        totals = np.zeros(arm_count)
        for arms, _, counts in self._blocks:
            totals += np.bincount(arms, counts, arm_count)
        return totals

    def of(self, arm: int) -> Observed:
        self._sort()
        own = [(slice(*a.searchsorted([arm, arm + 1])), v, c) for a, v, c in self._blocks]
        values = np.concatenate([values[part] for part, values, _ in own])
        counts = np.concatenate([counts[part] for part, _, counts in own])
        order = values.argsort()
        _, values, counts = _merged(np.zeros(len(order), np.uint8), values[order], counts[order])
        return Observed(values[counts > 0] + 0.0, counts[counts > 0])

    def _sort(self) -> None:
        if self._waiting_count:
            arms, values, counts = map(np.concatenate, zip(*self._waiting, strict=True))
            arms = arms.astype(np.min_scalar_type(arms.max()))  # small ones get a radix sort
            order = values.argsort()
            order = order[arms[order].argsort(kind="stable")]
            arms, values, counts = _merged(arms[order], values[order], counts[order])
            self._blocks.append((arms.astype(np.int32), values, counts))
        self._waiting, self._waiting_count = [], 0


def _merged(arms: Ints, values: Floats, counts: Floats) -> tuple[Ints, Floats, Floats]:
    """Sorted rewards, with those that are the same made one."""
    is_start = np.ones(len(arms), bool)
    is_start[1:] = (arms[1:] != arms[:-1]) | (values[1:] != values[:-1])
    (starts,) = is_start.nonzero()
    return arms[starts], values[starts], np.add.reduceat(counts, starts)
