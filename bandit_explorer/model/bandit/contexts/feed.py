"""The contexts of many runs, and the means that follow, read forwards a round at a time."""

from collections.abc import Sequence

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.arrivals import Arrivals, Seen, context_lanes
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.contexts.means import means_at

_NUMBERS_AT_ONCE = 2**17  # A block this large saves many small calls of numpy, and fits the cache.


class ContextFeed:
    """The contexts of an `Instance`, which has a row for each run of each set of arms.

    It holds one block of rounds at a time, so its memory does not grow with the horizon.
    """

    def __init__(
        self, context: Context, arm_sets: Sequence[Sequence[Arm]], seed: int, runs: range
    ) -> None:
        self._context = context
        self._arm_sets = arm_sets
        self._lanes = context_lanes(context, seed, runs)
        numbers_per_run = len(arm_sets) * len(arm_sets[0])
        if context.has_features:
            numbers_per_run += context.dimension
        self._block_length = max(_NUMBERS_AT_ONCE // (len(runs) * numbers_per_run), 1)
        self._compute_block(1)

    def means(self, t: int) -> Floats:
        """The mean of each of the instance's places in round t."""
        offset = self._offset(t)
        return self._means[:, offset].ravel()

    def seen(self, t: int) -> Seen:
        """The context of each of the instance's rows in round t."""
        offset = self._offset(t)
        vectors, rows = self._arrivals.seen(offset, slice(None))
        copies = len(self._arm_sets)
        if copies == 1:
            return Seen(vectors, rows)
        return Seen(
            vectors=None if vectors is None else np.tile(vectors.T, copies).T,
            rows=None if rows is None else np.tile(rows, copies),
        )

    def _offset(self, t: int) -> int:
        """The position of round t in the block, which moves on if the round is past it."""
        if t >= self._first + self._block_length:
            self._compute_block(t)
        return t - self._first

    def _compute_block(self, first: int) -> None:
        self._first = first
        rounds = np.arange(first, first + self._block_length)
        self._arrivals = Arrivals(self._context, self._lanes, rounds)
        means = [means_at(arms, self._arrivals) for arms in self._arm_sets]
        self._means: Floats = np.concatenate(means, axis=2)
