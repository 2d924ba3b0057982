"""Seeded random numbers, each found from its coordinates without drawing those before it.

Saved scenarios replay through `lanes` and `cells`, so their arithmetic must never change. It is
SplitMix64 used as a counter-based hash, because numpy's generators do not promise the same draws in
every release.

A lane is one endless list of random numbers, such as the rewards of one arm in one run, and is held
as the generator's state at its start. A cell is one number of a lane.
"""

from collections.abc import Callable
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base.arrays import Floats, Ints, RoundBlocks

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
_SETTLED_BITS = 31  # The last step of the mixing leaves so many top bits as they are.
_DRAWS_AT_ONCE = 2**13  # A block of so many stays in the processor's cache.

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


def _nearly_mixed(z: States) -> States:
    """SplitMix64's output for a state without its last step, in place."""
    z ^= z >> _FIRST_SHIFT
    z *= _FIRST_FACTOR_ARRAY
    z ^= z >> _SECOND_SHIFT
    z *= _SECOND_FACTOR_ARRAY
    return z


def _mixed(z: States) -> States:
    """SplitMix64's output for a state, in place."""
    z = _nearly_mixed(z)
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
    mix = _nearly_mixed if count <= _SETTLED_BITS else _mixed
    outputs = mix(_advanced(lanes, cell))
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


def next_block(lanes: States, which: Ints, length: int) -> States:
    """As `next_outputs`, with a column of so many outputs for each lane, which moves past them."""
    states = _advanced(lanes[which], np.arange(1, length + 1)[:, None])
    lanes[which] = states[-1]
    return _mixed(states)


def thresholds(levels: Floats) -> Ints:
    """For `exceed`: the largest 52 bits whose cell is not above each level."""
    return np.floor(levels * 2.0**52 - 0.5).astype(np.int64)


def exceed(outputs: States, thresholds: Ints) -> NDArray[np.bool_]:
    """Which outputs' cells are above their levels, without making those cells."""
    outputs >>= _SPARE_BITS
    return outputs.view(np.int64) > thresholds


class Draws:
    """A randomised policy's own numbers: for each row and arm, as many in a round as it wants."""

    def __init__(self, keys: States) -> None:
        self._keys = keys
        self.shape = keys.shape

    @staticmethod
    def of(lanes: States, rounds: ArrayLike) -> "Draws":
        """The draws of some lanes in some rounds. The two broadcast."""
        return Draws(_advanced(lanes, rounds))

    @property
    def keys(self) -> States:
        """For each row and arm, the lane that holds its draws of the round."""
        return self._keys

    def __call__(self, number: int | Ints = 0) -> Floats:
        """The round's draw with this number, from 0, for each row and arm."""
        cell = number << 32  # No horizon is this long, so the draws of two rounds never overlap.
        keys = self.keys
        if keys.size == 1 and isinstance(cell, int):
            return np.full(keys.shape, one_cell(keys.item(), cell))
        return cells(keys, cell)

    def column(self, number: int) -> Floats:
        """The first arm's draw with this number in each row. The caller must not change it."""
        return Draws(self.keys[:, :1])(number)

    def derived(self, function: Callable[["Draws"], Floats]) -> Floats:
        """`function(self)`, which an engine may have computed ahead. The caller must not change it.

        The function must treat each key by itself, and may add axes in front of those of the keys.
        It must be the same object in every round.
        """
        return function(self)


class DrawsAhead(Draws):
    """The draws of many runs in the round `round`, which an engine moves on.

    Draws do not depend on what is pulled, so they are computed for a block of rounds at a time.
    """

    def __init__(self, lanes_by_arm: States) -> None:
        """`lanes_by_arm` is of shape (arms, rows)."""
        self.round = 0
        self.shape = lanes_by_arm.T.shape
        self._lanes_by_arm = lanes_by_arm
        self._columns: dict[int, RoundBlocks[Floats]] = {}
        self._derived: dict[Callable[[Draws], Floats], RoundBlocks[Floats]] = {}

    @property
    def keys(self) -> States:
        return _advanced(self._lanes_by_arm.T, self.round)

    def column(self, number: int) -> Floats:
        if number not in self._columns:
            self._columns[number] = _ahead(self._lanes_by_arm[:1], lambda draws: draws(number))
        return self._columns[number].at(self.round)

    def derived(self, function: Callable[[Draws], Floats]) -> Floats:
        if function not in self._derived:
            self._derived[function] = _ahead(self._lanes_by_arm, function)
        return self._derived[function].at(self.round)


def _ahead(lanes_by_arm: States, function: Callable[[Draws], Floats]) -> RoundBlocks[Floats]:
    """A function of each round's draws, of shape (rows, arms), and stored arm by arm."""

    def compute(rounds: Ints) -> Floats:
        values = function(Draws.of(lanes_by_arm, rounds[:, None, None]))
        # The last three axes are the rounds, the arms and the rows.
        *own_axes, round_axis, arm_axis, row_axis = range(values.ndim)
        return values.transpose(round_axis, *own_axes, row_axis, arm_axis)

    return RoundBlocks(compute, max(_DRAWS_AT_ONCE // lanes_by_arm.size, 1))


NO_DRAWS = Draws(np.empty((0, 0), np.uint64))
