"""The coming rewards of many runs, drawn ahead in blocks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Ints

_ONE = np.array(1)  # numpy would turn a Python number into an array at every use.
_REWARDS_AT_ONCE = 2**15  # So many, drawn in one go, stay in the processor's cache.
_MOST_REWARDS = 2**20  # The whole stock then takes 8 MB.
_SHORTEST_BLOCK = 16  # Shorter blocks save nothing.
_LONGEST_BLOCK = 128
_BLOCKS_FOR_EACH_ARM = 12  # An arm's share of the horizon has at least so many. Two go unused.


def block_length(rows: int, arm_count: int, horizon: int) -> int:
    """The length of a block that suits some runs; 0 if it does not pay to draw ahead."""
    by_waste = horizon // (arm_count * _BLOCKS_FOR_EACH_ARM)
    by_memory = _MOST_REWARDS // (2 * rows * arm_count)
    length = min(_REWARDS_AT_ONCE // rows, by_memory, by_waste, _LONGEST_BLOCK)
    return length if length >= _SHORTEST_BLOCK else 0


class Stock:
    """Two blocks of rewards for each place, which is one arm in one run.

    Drawing a round's rewards takes some twenty calls of numpy, and taking them from here takes
    four. After every block's length of rounds, each place that has used up its first block gets a
    new one. So no place runs out, even if it is pulled in every round.
    """

    def __init__(
        self, draw: Callable[[Ints, int], NDArray[Any]], place_count: int, length: int
    ) -> None:
        """`draw(places, length)` gives a row of so many further rewards for each of the places."""
        self._draw = draw
        self._length = length
        places = np.arange(place_count)
        # These are drawn a piece at a time, which keeps the temporary arrays small.
        pieces = np.array_split(places, 1 + 2 * length * place_count // _REWARDS_AT_ONCE)
        self._rewards = np.concatenate([draw(piece, 2 * length).ravel() for piece in pieces])
        self._blocks = self._rewards.reshape(place_count, 2, length)
        # These are positions in `_rewards`: of each place's next reward, and of its second block.
        self._next = places * 2 * length
        self._second_block = self._next + length
        self._rounds_in_stock = length

    def take(self, places: Ints) -> NDArray[Any]:
        """The next reward of each of some distinct places."""
        if self._rounds_in_stock == 0:
            self._refill()
        self._rounds_in_stock -= 1
        positions = self._next[places]
        self._next[places] = positions + _ONE
        return self._rewards[positions]

    def _refill(self) -> None:
        (places,) = (self._next >= self._second_block).nonzero()
        self._blocks[places, 0] = self._blocks[places, 1]
        self._blocks[places, 1] = self._draw(places, self._length)
        self._next[places] -= self._length
        self._rounds_in_stock = self._length
