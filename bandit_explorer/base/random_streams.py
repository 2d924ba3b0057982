"""Seeded random numbers, each found from its coordinates without drawing those before it.

Saved scenarios replay through `lanes` and `cells`, so their arithmetic must never change. It is
SplitMix64 used as a counter-based hash, because numpy's generators do not promise the same draws in
every release.

A lane is one endless list of random numbers, such as the rewards of one arm in one run, and is held
as the generator's state at its start. A cell is one number of a lane.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base.arrays import Floats, Ints

# These are SplitMix64's constants.
_INCREMENT = 0x9E3779B97F4A7C15
_FIRST_FACTOR = 0xBF58476D1CE4E5B9
_SECOND_FACTOR = 0x94D049BB133111EB

# The operands are kept as arrays, since numpy would turn a scalar into one at every use.
_INCREMENT_ARRAY = np.array(_INCREMENT, np.uint64)
_FIRST_FACTOR_ARRAY = np.array(_FIRST_FACTOR, np.uint64)
_SECOND_FACTOR_ARRAY = np.array(_SECOND_FACTOR, np.uint64)
_FIRST_SHIFT = np.array(30, np.uint64)
_SECOND_SHIFT = np.array(27, np.uint64)
_THIRD_SHIFT = np.array(31, np.uint64)
_SPARE_BITS = np.array(12, np.uint64)  # An output has 64 bits, and a float's fraction takes 52.
_BITS_OF_ONE = np.array(0x3FF << 52, np.uint64)  # These are the bits of the float 1.0.
_NEARLY_ONE = np.array(1 - 2.0**-53)

States = NDArray[np.uint64]


class Stream(IntEnum):
    """The independent streams of random numbers in a run."""

    REWARDS = 0
    TIES = 1
    POLICY = 2
    MEANS = 3
    DRIFT = 4
    CONTEXT = 5


def _advanced(state: States, steps: ArrayLike) -> States:
    """The generator's state so many steps later."""
    if isinstance(steps, int):
        return state + np.array(steps * _INCREMENT % 2**64, np.uint64)
    # Arrays wrap round silently; numpy's scalars would warn.
    offsets = np.array(steps, np.uint64, ndmin=1)
    offsets *= _INCREMENT_ARRAY
    return state + offsets


def _mixed(z: States) -> States:
    """SplitMix64's output for a state, in place."""
    z ^= z >> _FIRST_SHIFT
    z *= _FIRST_FACTOR_ARRAY
    z ^= z >> _SECOND_SHIFT
    z *= _SECOND_FACTOR_ARRAY
    z ^= z >> _THIRD_SHIFT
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
    """The numbers at position `cell` of some lanes. The two broadcast.

    Each is (n + ½) / 2^52, where n is the top 52 bits of an output. So it is never 0 or 1.
    """
    return as_cells(_output(lanes, cell))


def top_bits(lanes: States, cell: ArrayLike, count: int) -> Ints:
    """The first so many bits of each cell, as a whole number."""
    outputs = _output(lanes, cell)
    outputs >>= np.array(64 - count, np.uint64)
    return outputs.view(np.int64)


def as_cells(outputs: States) -> Floats:
    """Turn outputs into cells, in place."""
    outputs >>= _SPARE_BITS
    outputs |= _BITS_OF_ONE  # Each now has the bits of a float between 1 and 2.
    numbers = outputs.view(np.float64)
    numbers -= _NEARLY_ONE
    return numbers


def one_cell(lane: int, cell: int) -> float:
    """One of the `cells`, in Python's integers, which are ten times as fast for a single one."""
    z = (lane + cell * _INCREMENT) % 2**64
    z = (z ^ (z >> 30)) * _FIRST_FACTOR % 2**64
    z = (z ^ (z >> 27)) * _SECOND_FACTOR % 2**64
    z ^= z >> 31
    return ((z >> 12) + 0.5) / 2**52


def next_outputs(lanes: States, which: Ints) -> States:
    """The output behind the next cell of some distinct lanes, each of which moves on by a cell."""
    states = lanes[which]
    states += _INCREMENT_ARRAY
    lanes[which] = states
    return _mixed(states)


def thresholds(levels: Floats) -> Ints:
    """For `exceed`: the largest 52 bits whose cell is not above each level."""
    return np.floor(levels * 2.0**52 - 0.5).astype(np.int64)


def exceed(outputs: States, thresholds: Ints) -> NDArray[np.bool_]:
    """Which outputs' cells are above their levels, without making those cells."""
    outputs >>= _SPARE_BITS
    return outputs.view(np.int64) > thresholds


class Draws(NamedTuple):
    """A randomised policy's own numbers: for each row and arm, as many in a round as it wants."""

    keys: States

    @classmethod
    def of(cls, lanes: States, rounds: ArrayLike) -> "Draws":
        """The draws of some lanes in some rounds. The two broadcast."""
        return cls(_advanced(lanes, rounds))

    def __call__(self, number: int | Ints = 0) -> Floats:
        """The round's draw with this number, from 0, for each row and arm."""
        cell = number << 32  # No horizon is this long, so the draws of two rounds never overlap.
        if self.keys.size == 1 and isinstance(cell, int):
            return np.full(self.keys.shape, one_cell(self.keys.item(), cell))
        return cells(self.keys, cell)


NO_DRAWS = Draws(np.empty((0, 0), np.uint64))
