"""Seeded random numbers, each found from its coordinates without drawing those before it.

Saved scenarios replay through `lanes` and `cells`, so their arithmetic must never change. It is
SplitMix64 used as a counter-based hash, because numpy's generators do not promise the same draws in
every release.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base.arrays import Floats, Ints

_STEP, _FACTORS = 0x9E3779B97F4A7C15, (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
# Arrays, since numpy would turn a scalar into one at every use.
_GOLDEN, _FIRST_FACTOR, _SECOND_FACTOR, _ONE, _30, _27, _31, _12 = (
    np.array(number, np.uint64) for number in (_STEP, *_FACTORS, 0x3FF << 52, 30, 27, 31, 12)
)
_NEARLY_ONE = np.array(1 - 2.0**-53)

States = NDArray[np.uint64]


class Stream(IntEnum):
    """The independent streams of random numbers in a run."""

    REWARDS = 0
    TIES = 1
    POLICY = 2
    MEANS = 3
    DRIFT = 4


def _advanced(state: States, steps: ArrayLike) -> States:
    if isinstance(steps, int):
        return state + np.array(steps * _STEP % 2**64, np.uint64)
    # Arrays wrap round silently; numpy's scalars would warn.
    offsets = np.array(steps, np.uint64, ndmin=1)
    offsets *= _GOLDEN
    return state + offsets


def _mixed(z: States) -> States:
    """SplitMix64's output for a state, in place."""
    z ^= z >> _30
    z *= _FIRST_FACTOR
    z ^= z >> _27
    z *= _SECOND_FACTOR
    z ^= z >> _31
    return z


def _output(state: States, position: ArrayLike) -> States:
    """The `position`-th output of SplitMix64 started at `state`."""
    return _mixed(_advanced(state, position))


def lanes(seed: int, run: ArrayLike, stream: Stream, lane: ArrayLike) -> States:
    """The starts of endless lists of `cells`, each fixed by four coordinates, which broadcast."""
    state = _output(np.array([seed], np.uint64), 1)
    for coordinate in (run, int(stream), lane):
        state = _output(state, coordinate)
    return state


def cells(lanes: States, cell: ArrayLike) -> Floats:
    """Numbers strictly inside (0, 1): the top 52 bits of an output, and a half."""
    return as_cells(_output(lanes, cell))


def top_bits(lanes: States, cell: ArrayLike, count: int) -> Ints:
    """The first so many bits of each cell, as a whole number."""
    outputs = _output(lanes, cell)
    outputs >>= np.array(64 - count, np.uint64)
    return outputs.view(np.int64)


def as_cells(outputs: States) -> Floats:
    """Turn outputs into cells, in place."""
    outputs >>= _12
    outputs |= _ONE  # now the bits of a float between 1 and 2
    numbers = outputs.view(np.float64)
    numbers -= _NEARLY_ONE
    return numbers


def one_cell(lane: int, cell: int) -> float:
    """One of the `cells`, in Python's integers, which are ten times as fast for a single one."""
    z = (lane + cell * _STEP) % 2**64
    z = (z ^ z >> 30) * _FACTORS[0] % 2**64
    z = (z ^ z >> 27) * _FACTORS[1] % 2**64
    return (((z ^ z >> 31) >> 12) + 0.5) / 2**52


def next_outputs(lanes: States, which: Ints) -> States:
    """The output behind the next cell of some distinct lanes, each of which moves on by a cell."""
    states = lanes.take(which, mode="clip")
    states += _GOLDEN
    lanes[which] = states
    return _mixed(states)


def thresholds(levels: Floats) -> Ints:
    """For `exceed`: the largest 52 bits whose cell is not above each level."""
    return np.floor(levels * 2.0**52 - 0.5).astype(np.int64)


def exceed(outputs: States, thresholds: Ints) -> NDArray[np.bool_]:
    """Which outputs' cells are above their levels, without making those cells."""
    outputs >>= _12
    return outputs.view(np.int64) > thresholds


class Draws(NamedTuple):
    """A randomised policy's own numbers: for each row and arm, as many in a round as it wants."""

    keys: States

    @classmethod
    def of(cls, lanes: States, rounds: ArrayLike) -> "Draws":
        return cls(_advanced(lanes, rounds))

    def __call__(self, number: int | Ints = 0) -> Floats:
        cell = number << 32  # far beyond that of any round
        if self.keys.size == 1 and isinstance(cell, int):
            return np.full(self.keys.shape, one_cell(self.keys.item(), cell))
        return cells(self.keys, cell)


NO_DRAWS = Draws(np.empty((0, 0), np.uint64))
