"""The true means of one run, with any round's at hand."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.bandit import drift
from bandit_explorer.model.bandit.arms import Arm

_BLOCK = 2**16  # rounds handled at once, which bounds memory and the time of a numpy call


class RunMeans:
    """The means of arms whose first ones are drawn. It keeps the walk of each that drifts."""

    def __init__(self, arms: Sequence[Arm], horizon: int, seed: int, run: int) -> None:
        self._arms, self._horizon = arms, horizon
        self._walks = {
            position: self._walk(seed, run, position + 1)
            for position, arm in enumerate(arms)
            if arm.drift
        }

    def _walk(self, seed: int, run: int, arm: int) -> NDArray[np.int32]:
        """An array whose entry t is the sum of the steps before round t."""
        walk, lane = np.zeros(self._horizon + 1, np.int32), drift.lanes(seed, run, arm)
        for first in range(1, self._horizon, _BLOCK):
            stretch = walk[first : first + _BLOCK + 1]
            stretch[1:] = drift.steps(lane, np.arange(first, first + len(stretch) - 1))
            np.cumsum(stretch, out=stretch)
        return walk

    def at(self, rounds: Ints) -> Floats:
        """A row of means for each of some rounds."""
        return np.array([self.of_arm(arm, rounds) for arm in range(len(self._arms))]).T

    def of_arm(self, position: int, rounds: Ints) -> Floats:
        arm = self._arms[position]
        starts, means = arm.schedule
        stretch = starts.searchsorted(rounds, side="right") - 1
        if (walk := self._walks.get(position)) is None:
            return means[stretch]
        free = drift.drifted(means[stretch], arm.drift, walk[rounds] - walk[starts[stretch]])
        return drift.reflected(free) if arm.is_bounded else free

    def start_for(self, position: int, round: int, mean: float) -> float:
        """What an arm's mean must last have been set to, to have drifted nearest to this one."""
        arm = self._arms[position]
        if (walk := self._walks.get(position)) is None:
            return mean
        since, start = arm.change_at(round)
        way = float(drift.drifted(np.zeros(1), arm.drift, walk[[round]] - walk[[since]])[0])
        if not arm.is_bounded:
            return mean - way
        starts = np.clip((np.array([mean, -mean]) - way + 0.5) % 2 - 0.5, 0, 1)
        misses = np.abs(drift.reflected(starts + way) - mean) + 1e-6 * np.abs(starts - start)
        return float(starts[misses.argmin()])

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest mean; of a long walk, as a few thousand rounds show them."""
        sampled = np.linspace(1, self._horizon, min(self._horizon, 4000)).astype(np.int64)
        ends: list[float] = []
        for position, arm in enumerate(self._arms):
            ends += arm.schedule[1].tolist()
            if arm.drift:
                means = self.of_arm(position, sampled)
                ends += float(means.min()), float(means.max())
        return min(ends), max(ends)
