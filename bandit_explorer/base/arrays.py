"""Names for the array types that the engine passes around, and a few operations on them."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
_Values = TypeVar("_Values", float, Floats)
_Block = TypeVar("_Block", bound=NDArray[Any])

_MANY_ROWS = 100
# numpy sums a short row in so many interleaved parts. It halves a longer one first.
_INTERLEAVED_SUMS = 8
_LONGEST_UNHALVED_ROW = 128


def running_sums(rows: Floats) -> Floats:
    """`cumsum` along each row. It rounds alike however the rows are stored, as `sum` does not."""
    if len(rows) < _MANY_ROWS:
        return rows.cumsum(axis=1)
    # On many short rows, numpy's own `cumsum` is several times slower than this loop.
    sums = rows.copy(order="F")
    for column in range(1, rows.shape[1]):
        sums[:, column] += sums[:, column - 1]
    return sums


def row_sums(rows: Floats) -> Floats:
    """The sum of each row. However the rows are stored, it rounds as numpy's `sum` of one row."""
    column_count = rows.shape[1]
    if len(rows) < _MANY_ROWS or column_count > _LONGEST_UNHALVED_ROW:
        return np.asarray(np.ascontiguousarray(rows).sum(axis=1))
    # Adding whole columns is several times as fast as summing row by row. This copies numpy's own
    # order of additions, so that a run's digits do not depend on the size of its batch. numpy does
    # not promise that order: `test_rows_are_summed_as_numpy_sums_one_row` fails if it changes.
    interleaved_count = column_count - column_count % _INTERLEAVED_SUMS
    sums = np.zeros(len(rows))
    if interleaved_count:
        parts = rows[:, :_INTERLEAVED_SUMS]
        for first in range(_INTERLEAVED_SUMS, interleaved_count, _INTERLEAVED_SUMS):
            parts = parts + rows[:, first : first + _INTERLEAVED_SUMS]
        while parts.shape[1] > 1:
            parts = parts[:, ::2] + parts[:, 1::2]
        sums += parts[:, 0]
    for column in range(interleaved_count, column_count):
        sums += rows[:, column]
    return sums


class RoundBlocks(Generic[_Block]):
    """Something that depends on the round alone, computed for a block of rounds at a time.

    A call of numpy costs as much as a thousand additions, so this pays where the arrays are short.
    """

    def __init__(self, compute: Callable[[Ints], _Block], length: int) -> None:
        """`compute(rounds)` gives an array whose first axis is those rounds, `length` at a time."""
        self._compute = compute
        self._length = length
        self._rounds = range(0)

    def at(self, round: int) -> _Block:
        """One round's part of the block. The caller must not change it."""
        if round not in self._rounds:
            self._rounds = range(round, round + self._length)
            self._block = self._compute(np.arange(round, round + self._length))
        part: _Block = self._block[round - self._rounds.start]
        return part


def between(start: _Values, end: _Values, share: float) -> _Values:
    """The values that are this `share` of the way from `start` to `end`."""
    return start + share * (end - start)


def distinct(numbers: Ints) -> Ints:
    """The distinct numbers, sorted. `np.unique` would import numpy.ma, adding 20 ms to launch."""
    return np.array(sorted(set(numbers.tolist())), np.int64)


def log_spaced(first: int, last: int, count: int) -> Ints:
    """At most `count` distinct whole numbers from `first` to `last`, even on a log scale."""
    return distinct(np.geomspace(first, last, count).round().astype(np.int64))
