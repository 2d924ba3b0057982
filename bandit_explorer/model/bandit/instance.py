"""Some runs of a bandit, with their luck drawn: the true means and the rewards, round by round."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import States, Stream
from bandit_explorer.model.bandit import drift
from bandit_explorer.model.bandit.arms import Arm, Bernoulli, Sampler

_SMALLEST_GAP = 1e-100  # keeps σ²/Δ finite in every bound
_ROUNDING = 4 * np.finfo(np.float64).eps


def gaps_of(means: Floats, scale: Floats | float) -> Floats:
    """Each arm's distance below the best mean of its row.

    A gap within rounding error is none: a two-point mean of 0.19999999999999996 ties with 0.2.
    """
    best, worst = means.max(axis=-1, keepdims=True), means.min(axis=-1, keepdims=True)
    gaps: Floats = best - means
    noise = _ROUNDING * np.maximum(np.maximum(best, -worst), scale)
    gaps *= gaps > np.maximum(noise, _SMALLEST_GAP)
    return gaps


def first_means(arms: Sequence[Arm], seed: int, runs: range) -> list[Floats]:
    """For each arm, the mean with which each run starts."""
    lanes = random_streams.lanes(seed, runs, Stream.MEANS, np.arange(1, len(arms) + 1)[:, None])
    luck = random_streams.cells(lanes, 1)
    return [arm.first_means(own) for arm, own in zip(arms, luck, strict=True)]


class Instance:
    """The true means and rewards of some runs, with a row for each run of each set of arms.

    It is read forwards, a round at a time. A sweep plays several sets at once. A place names an arm
    of a row, as arm × rows + row. So arrays are stored arm by arm, and numpy's inner loops run
    along the rows.
    """

    def __init__(self, arm_sets: Sequence[Sequence[Arm]], seed: int, runs: range) -> None:
        self.runs, lanes = np.tile(runs, len(arm_sets)), np.arange(1, len(arm_sets[0]) + 1)[:, None]
        self._lanes = random_streams.lanes(seed, self.runs, Stream.REWARDS, lanes).ravel()
        self._scales = np.repeat([max(a.scale for a in s) for s in arm_sets], len(runs))[:, None]
        arms = [arm for column in zip(*arm_sets, strict=True) for arm in column]
        self._samplers = _samplers(arms, len(runs))
        # By place: the mean as it was drawn, or as the latest change set it.
        self._set = np.concatenate([first_means(s, seed, runs) for s in arm_sets], axis=1).ravel()
        self._changes: dict[int, list[tuple[slice, float]]] = {}
        for at, arm in enumerate(arms):
            for round, mean in arm.changes:
                places = slice(at * len(runs), (at + 1) * len(runs))
                self._changes.setdefault(round, []).append((places, mean))
        self._walks = None
        if any(arm.drift for arm in arms):
            self._walks = _Walks(arms, len(runs), drift.lanes(seed, self.runs, lanes).ravel())
        # The commonest case has a shorter way.
        self._are_coins = all(type(arm) is Bernoulli for arm in arms) and not self._walks
        self._best_totals, self._gap_totals = np.zeros(len(self.runs)), np.zeros(len(self._set))
        self._since = 1  # the round from which the means have stood, and which the totals precede
        self._move(1)

    def rewards(self, t: int, places: Ints) -> Floats | NDArray[np.bool_]:
        """Pull a place of each row. It pays its next cell, through round t's distribution."""
        if t > self._since and (self._walks or t in self._changes):
            self._best_totals, self._gap_totals = self.best_total(t - 1), self._lost(t - 1)
            self._move(t)
        outputs = random_streams.next_outputs(self._lanes, places)
        if self._are_coins:
            return random_streams.exceed(outputs, self._thresholds.take(places, mode="clip"))
        cells = random_streams.as_cells(outputs)
        if len(self._samplers) == 1:
            return self._samplers[0][1](cells, places, self._means)
        for holds, sample in self._samplers:
            (own,) = holds.take(places).nonzero()
            cells[own] = sample(cells[own], places[own], self._means)
        return cells

    def gaps(self, places: Ints) -> Floats:
        """What a pull of each place adds to the regret, in the latest round."""
        return self._gaps[places]

    def best_total(self, t: int) -> Floats:
        """Each row's sum of the best mean of every round up to the latest, t."""
        return self._best_totals + (t + 1 - self._since) * self._best

    def best_fixed_regret(self, t: int) -> Floats:
        """What each row's best fixed arm has lost to each round's best, up to the latest round."""
        return np.asarray(self._lost(t).reshape(-1, len(self.runs)).min(axis=0))

    def _lost(self, t: int) -> Floats:
        rounds = t + 1 - self._since
        return self._gap_totals + (self._gaps if rounds == 1 else rounds * self._gaps)

    def _move(self, t: int) -> None:
        if self._walks and t > 1:
            self._walks.step(t - 1)
        for places, mean in self._changes.get(t, ()):
            self._set[places] = mean
            if self._walks:
                self._walks.restart(places)
        self._since, self._means = t, self._walks.means(self._set) if self._walks else self._set
        rows = self._means.reshape(-1, len(self.runs)).T
        self._best: Floats = rows.max(axis=1)
        self._gaps = gaps_of(rows, self._scales).T.ravel()
        if self._are_coins:
            self._thresholds = random_streams.thresholds(1 - self._means)


class _Walks:
    """How far each place's mean has drifted since it was last set."""

    def __init__(self, arms: Sequence[Arm], runs: int, lanes: States) -> None:
        self._lanes, self._walked = lanes, np.zeros(len(lanes), np.int32)
        self._drifts = np.repeat([arm.drift for arm in arms], runs)
        self._is_bounded = np.repeat([arm.is_bounded for arm in arms], runs)
        self._bounded_count = int(self._is_bounded.sum())

    def step(self, after: int) -> None:
        self._walked += drift.steps(self._lanes, after)

    def restart(self, places: slice) -> None:
        self._walked[places] = 0

    def means(self, starts: Floats) -> Floats:
        free = drift.drifted(starts, self._drifts, self._walked)
        if 0 < self._bounded_count < len(free):
            return np.where(self._is_bounded, drift.reflected(free), free)
        return drift.reflected(free) if self._bounded_count else free


def _samplers(arms: Sequence[Arm], runs: int) -> list[tuple[NDArray[np.bool_], Sampler]]:
    """For each kind among the arms: which places are of it, and what they pay."""
    found = []
    for kind, model in {type(arm): arm for arm in arms}.items():
        holds = np.repeat([type(arm) is kind for arm in arms], runs)
        found.append((holds, kind.sampler([a if type(a) is kind else model for a in arms], runs)))
    return found
