"""Shuffled rows, of which any one is found without a list of the others.

Saved scenarios replay through this arithmetic, so it must never change.
"""

import math

import numpy as np

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Ints
from bandit_explorer.base.random_streams import States

_MOST_SORTED = 32  # The network mixes fewer rows than this poorly, and sorting them is cheap.
_NETWORK_STEPS = 6
_RANDOM_BITS = 40


def shuffled_rows(lanes: States, rounds: Ints, count: int) -> Ints:
    """The row (from 0) of some rounds of some runs, of shape (rounds, runs).

    Each pass of `count` rounds takes every row once, in a new random order.

    Args:
        lanes: Each run's lane of random numbers.
        rounds: The rounds, from 1.
        count: The number of rows.
    """
    passes, positions = np.divmod(rounds.astype(np.int64) - 1, count)
    if count <= _MOST_SORTED:
        return _by_sorting(lanes, passes, positions, count)
    return _by_network(lanes, passes, positions, count)


def _by_sorting(lanes: States, passes: Ints, positions: Ints, count: int) -> Ints:
    """In each pass, give every row a random number, and take the rows in the order of those."""
    distinct_passes, which = np.unique(passes, return_inverse=True)
    cells = distinct_passes[:, None, None] * count + np.arange(1, count + 1)
    orders = random_streams.cells(lanes[:, None], cells).argsort(axis=2, kind="stable")
    return np.asarray(orders[which, :, positions])


def _by_network(lanes: States, passes: Ints, positions: Ints, count: int) -> Ints:
    """Permute the positions in a square of at least `count` cells, until each lands on a row.

    This is Black and Rogaway's Feistel network with cycle walking.
    """
    side = math.isqrt(count - 1) + 1
    shape = len(passes), len(lanes)
    all_lanes = np.tile(lanes, len(passes))
    first_cells = np.repeat(passes * (_NETWORK_STEPS * side) + 1, len(lanes))
    rows = _permuted(np.repeat(positions, len(lanes)), all_lanes, first_cells, side)
    (outside,) = np.nonzero(rows >= count)
    while len(outside):
        rows[outside] = _permuted(rows[outside], all_lanes[outside], first_cells[outside], side)
        outside = outside[rows[outside] >= count]
    return rows.reshape(shape)


def _permuted(numbers: Ints, lanes: States, first_cells: Ints, side: int) -> Ints:
    """A random permutation of the numbers below side². Each step can be undone, so none is lost."""
    left, right = np.divmod(numbers, side)
    for step in range(_NETWORK_STEPS):
        shift = random_streams.top_bits(lanes, first_cells + step * side + right, _RANDOM_BITS)
        left, right = right, (left + shift) % side
    return np.asarray(left * side + right)
