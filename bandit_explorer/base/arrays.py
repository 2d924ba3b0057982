"""Names for the array types that the engine passes around, and a few operations on them."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
_Values = TypeVar("_Values", float, Floats)

_MANY_ROWS = 100


def running_sums(rows: Floats) -> Floats:
    """`cumsum` along each row. It rounds alike however the rows are stored, as `sum` does not."""
    if len(rows) < _MANY_ROWS:
        return rows.cumsum(axis=1)
    # On many short rows, numpy's own `cumsum` is several times slower than this loop.
    sums = rows.copy(order="F")
    for column in range(1, rows.shape[1]):
        sums[:, column] += sums[:, column - 1]
    return sums


def between(start: _Values, end: _Values, share: float) -> _Values:
    """The values that are this `share` of the way from `start` to `end`."""
    return start + share * (end - start)


def distinct(numbers: Ints) -> Ints:
    """The distinct numbers, sorted. `np.unique` would import numpy.ma, adding 20 ms to launch."""
    return np.array(sorted(set(numbers.tolist())), np.int64)


def log_spaced(first: int, last: int, count: int) -> Ints:
    """At most `count` distinct whole numbers from `first` to `last`, even on a log scale."""
    return distinct(np.geomspace(first, last, count).round().astype(np.int64))
