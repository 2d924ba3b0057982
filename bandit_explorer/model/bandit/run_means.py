"""The true means of one run, with any round's at hand."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.limits import MAX_FEATURES
from bandit_explorer.model.bandit import drift
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.arrivals import Arrivals, context_lanes
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.contexts.means import means_at
from bandit_explorer.model.bandit.environment import Environment

_BLOCK = 2**16  # rounds handled at once, which bounds memory and the time of a numpy call
_COORDINATES_AT_ONCE = 2**18
_SAMPLED_ROUNDS = 4000  # of a walk, to find its lowest and highest mean
_NEARNESS_WEIGHT = 1e-6  # It only decides between two starts that serve equally well.


class RunMeans:
    """The means of one run's arms, which must already have the first means that the run drew.

    It stores the whole walk of each arm that drifts. An arm is given by its position, from 0.
    """

    def __init__(self, environment: Environment, seed: int, run: int) -> None:
        self._environment = environment
        self._arms = arms = environment.arms
        self._horizon = environment.horizon
        self._context = environment.context
        if self._context:
            self._context_lanes = context_lanes(self._context, seed, run)
        self._walks = {
            position: self._walk(seed, run, position + 1)
            for position, arm in enumerate(arms)
            if arm.drift
        }

    def _walk(self, seed: int, run: int, arm_number: int) -> NDArray[np.int32]:
        """An array whose entry t is the sum of the steps before round t."""
        walk = np.zeros(self._horizon + 1, np.int32)
        lane = drift.lanes(seed, run, arm_number)
        for first in range(1, self._horizon, _BLOCK):
            stretch = walk[first : first + _BLOCK + 1]
            stretch[1:] = drift.steps(lane, np.arange(first, first + len(stretch) - 1))
            np.cumsum(stretch, out=stretch)
        return walk

    def arrivals(self, rounds: Ints) -> Arrivals | None:
        """The contexts of some rounds; None if there is no context."""
        if self._context is None:
            return None
        return Arrivals(self._context, self._context_lanes, rounds)

    def at(self, rounds: Ints) -> Floats:
        """A row of means for each of some rounds."""
        if self._context:
            return self._in_context(self._context, self._arms, rounds).T
        return np.array([self.of_arm(arm, rounds) for arm in range(len(self._arms))]).T

    def of_arm(self, position: int, rounds: Ints) -> Floats:
        """One arm's mean in each of some rounds."""
        arm = self._arms[position]
        if self._context:
            return self._in_context(self._context, [arm], rounds.ravel()).reshape(rounds.shape)
        change_rounds, set_means = arm.schedule
        latest = change_rounds.searchsorted(rounds, side="right") - 1
        if not arm.drift:
            return set_means[latest]
        walk = self._walks[position]
        walked = walk[rounds] - walk[change_rounds[latest]]
        free = drift.drifted(set_means[latest], drift.unit(arm.drift), walked)
        return drift.reflected(free) if arm.is_bounded else free

    def _in_context(self, context: Context, arms: Sequence[Arm], rounds: Ints) -> Floats:
        """Some arms' means, of shape (arms, rounds). Only a block of contexts is held at a time."""
        block = _COORDINATES_AT_ONCE // min(context.dimension, MAX_FEATURES)
        means = np.empty((len(arms), len(rounds)))
        for start in range(0, len(rounds), block):
            arrivals = Arrivals(context, self._context_lanes, rounds[start : start + block])
            means[:, start : start + block] = means_at(arms, arrivals)[:, :, 0]
        return means

    def start_for(self, position: int, round: int, mean: float) -> float:
        """The value that an arm's mean must last be set to, to drift nearest to `mean` by then."""
        arm = self._arms[position]
        if not arm.drift:
            return mean
        walk = self._walks[position]
        change = arm.change_at(round)
        since, present_start = change.round, change.mean
        shift = drift.unit(arm.drift) * int(walk[round] - walk[since])
        if not arm.is_bounded:
            return mean - shift
        # Reflection takes both mean and −mean to the mean, and repeats with a period of 2. Each
        # candidate is moved into the period from −0.5 to 1.5, which has [0, 1] in its middle.
        candidates = np.array([mean, -mean]) - shift
        starts = np.clip((candidates + 0.5) % 2 - 0.5, 0, 1)
        misses = np.abs(drift.reflected(starts + shift) - mean)
        misses += _NEARNESS_WEIGHT * np.abs(starts - present_start)
        return float(starts[misses.argmin()])

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest mean; of a long walk, as a few thousand rounds show them."""
        if self._context:
            return self._environment.mean_limits
        count = min(self._horizon, _SAMPLED_ROUNDS)
        sampled = np.linspace(1, self._horizon, count).astype(np.int64)
        extremes: list[float] = []
        for position, arm in enumerate(self._arms):
            _, set_means = arm.schedule
            extremes += set_means.tolist()
            if arm.drift:
                means = self.of_arm(position, sampled)
                extremes += [float(means.min()), float(means.max())]
        return min(extremes), max(extremes)
