"""Some runs of a bandit, with their luck drawn: the true means and the rewards, round by round."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import States, Stream
from bandit_explorer.model.bandit.arms import Arm, Bernoulli

_SMALLEST_GAP = 1e-100  # keeps σ²/Δ finite in every bound
_ROUNDING = 4 * np.finfo(np.float64).eps


def gaps_of(means: Floats, scale: Floats | float) -> Floats:
    """Each arm's distance below the best mean of its row.

    A gap within rounding error is none: a two-point mean of 0.19999999999999996 ties with 0.2.
    """
    gaps = means.max(axis=-1, keepdims=True) - means
    noise = _ROUNDING * np.maximum(np.abs(means).max(axis=-1, keepdims=True), scale)
    return np.where(gaps > np.maximum(noise, _SMALLEST_GAP), gaps, 0.0)


def first_means(arms: Sequence[Arm], seed: int, runs: range) -> list[Floats]:
    """For each arm, the mean with which each run starts."""
    lanes = random_streams.lanes(seed, runs, Stream.MEANS, np.arange(1, len(arms) + 1)[:, None])
    luck = random_streams.cells(lanes, 1)
    return [arm.first_means(own) for arm, own in zip(arms, luck, strict=True)]


class Instance:
    """The true means and rewards of some runs, with a row for each run of each set of arms.

    A sweep plays several sets at once. A place names an arm of a row, as arm × rows + row. So
    arrays are stored arm by arm, and numpy's inner loops run along the rows.
    """

    def __init__(self, arm_sets: Sequence[Sequence[Arm]], seed: int, runs: range) -> None:
        self._arm_sets, self._run_count = arm_sets, len(runs)
        self.runs, lanes = np.tile(runs, len(arm_sets)), np.arange(1, len(arm_sets[0]) + 1)[:, None]
        self._lanes = random_streams.lanes(seed, self.runs, Stream.REWARDS, lanes).ravel()
        self._first = [first_means(arms, seed, runs) for arms in arm_sets]
        self._scales = np.repeat([max(a.scale for a in s) for s in arm_sets], len(runs))[:, None]
        self._starts = sorted({c.round for arms in arm_sets for arm in arms for c in arm.changes})
        self._epoch: _Epoch | None = None

    def means(self, t: int | Ints) -> Floats:
        """The true means in round t, as (rows, arms). For one run, t may be rounds, a row each."""
        sets = zip(self._arm_sets, self._first, strict=True)
        blocks = [[a.means_at(t, m) for a, m in zip(*pair, strict=True)] for pair in sets]
        return np.concatenate(blocks, axis=1).T

    def arm_means(self, arm: int, rounds: Ints) -> Floats:
        """One column of `means`, for an instance of one run."""
        return self._arm_sets[0][arm].means_at(rounds, self._first[0][arm])

    def best_total(self, horizon: int) -> Floats:
        """Each row's sum of the best mean of every round."""
        edges = [1, *(start for start in self._starts if 1 < start <= horizon), horizon + 1]
        return np.asarray(
            np.sum([(end - t) * self.means(t).max(axis=1) for t, end in pairwise(edges)], axis=0)
        )

    def rewards(self, t: int, places: Ints, pulls: Floats) -> Floats | NDArray[np.bool_]:
        """What each place pays at its given pull: that cell, through round t's distribution."""
        lanes = self._lanes.take(places, mode="clip")
        return self._at(t).rewards(places, random_streams.outputs(lanes, pulls))

    def gaps(self, t: int, places: Ints) -> Floats:
        """What a pull of each place adds to the regret in round t."""
        return self._at(t).gaps[places]

    def _at(self, t: int) -> "_Epoch":
        number = bisect_right(self._starts, t)
        if self._epoch is None or self._epoch.number != number:
            arms = [arm for column in zip(*self._arm_sets, strict=True) for arm in column]
            self._epoch = _Epoch(number, arms, self._run_count, self.means(t), self._scales)
        return self._epoch


class _Epoch:
    """The arms' distributions between two changes, by place."""

    def __init__(
        self, number: int, arms: Sequence[Arm], runs: int, means: Floats, scales: Floats
    ) -> None:
        self.number, self.gaps, flat = number, gaps_of(means, scales).T.ravel(), means.T.ravel()
        self._coins = None  # the commonest case has a shorter way
        if all(type(arm) is Bernoulli for arm in arms):
            self._coins = random_streams.thresholds(1 - flat)
        self._kinds: list[tuple[type[Arm], NDArray[np.bool_], list[Floats | float]]] = []
        for kind in dict.fromkeys(type(arm) for arm in arms):
            model = next(arm for arm in arms if type(arm) is kind)
            table = np.array([(arm if type(arm) is kind else model).numbers for arm in arms])
            columns = [c[0] if (c == c[0]).all() else c.repeat(runs) for c in table.T]
            columns[0] = flat if kind.can_vary else columns[0]
            self._kinds.append((kind, np.repeat([type(a) is kind for a in arms], runs), columns))

    def rewards(self, places: Ints, outputs: States) -> Floats | NDArray[np.bool_]:
        if self._coins is not None:
            return random_streams.exceed(outputs, self._coins.take(places, mode="clip"))
        cells = random_streams.as_cells(outputs)
        if len(self._kinds) == 1:
            kind, _, columns = self._kinds[0]
            return kind.inverse_cdf(cells, *_taken(columns, places))
        for kind, holds, columns in self._kinds:
            (own,) = holds.take(places).nonzero()
            cells[own] = kind.inverse_cdf(cells[own], *_taken(columns, places[own]))
        return cells


def _taken(columns: list[Floats | float], places: Ints) -> list[Floats | float]:
    return [c.take(places, mode="clip") if isinstance(c, np.ndarray) else c for c in columns]
