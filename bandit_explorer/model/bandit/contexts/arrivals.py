"""The context that each round of each run brings, from a random stream of its own."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import States, Stream
from bandit_explorer.model.bandit.contexts.context import AS_GIVEN, CONSTANT, SHUFFLED, Context
from bandit_explorer.model.bandit.contexts.shuffle import shuffled_rows


class Seen(NamedTuple):
    """Some contexts, as `ArmStatistics` holds them in `context` and `context_row`."""

    vectors: Floats | None = None
    rows: Ints | None = None


def context_lanes(context: Context, seed: int, runs: ArrayLike) -> States:
    """The luck of some runs' contexts: a row of lanes for each coordinate, or one for the rows."""
    numbers = np.arange(1, len(context.draw) + 1) if context.draw else np.zeros(1, np.int64)
    return random_streams.lanes(seed, runs, Stream.CONTEXT, numbers[:, None])


class Arrivals:
    """The contexts of any rounds (from 1) of the runs whose `context_lanes` are given.

    Each is computed when it is first read, and in a time that does not depend on the round.
    """

    def __init__(self, context: Context, lanes: States, rounds: Ints) -> None:
        self.context = context
        self._lanes = lanes
        self._rounds = rounds
        self.shape = len(rounds), lanes.shape[1]

    @cached_property
    def rows(self) -> Ints | None:
        """The rows (from 0), of shape (rounds, runs); None if the context is drawn."""
        count = self.context.row_count
        lanes = self._lanes[0]
        if not count:
            return None
        if self.context.order == AS_GIVEN:
            return np.repeat((self._rounds[:, None] - 1) % count, len(lanes), axis=1)
        if self.context.order == SHUFFLED:
            return shuffled_rows(lanes, self._rounds, count)
        return (random_streams.cells(lanes, self._rounds[:, None]) * count).astype(np.int64)

    @cached_property
    def vectors(self) -> Floats:
        """The contexts, of shape (coordinates, rounds, runs). Bare rows give their indicators."""
        if self.rows is None:
            return self._drawn()
        if self.context.table:
            return np.moveaxis(self.context.table.array[self.rows], 2, 0)
        return np.equal.outer(np.arange(self.context.row_count), self.rows).astype(np.float64)

    def seen(self, rounds: int | slice, runs: int | slice) -> Seen:
        """What a policy sees in one round of some runs, or in some rounds of one run.

        Both are positions among those of these arrivals.
        """
        return Seen(
            vectors=self.vectors[:, rounds, runs].T if self.context.has_features else None,
            rows=None if self.rows is None else self.rows[rounds, runs],
        )

    def _drawn(self) -> Floats:
        vectors = np.empty((self.context.dimension, *self.shape))
        for positions, family in self.context.families:
            if family.family == CONSTANT:
                vectors[positions] = family.first
            else:
                chances = random_streams.cells(self._lanes[positions, None], self._rounds[:, None])
                vectors[positions] = family.quantile(chances)
        return vectors
