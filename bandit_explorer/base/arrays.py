"""Names for the array types that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]


def running_sums(rows: Floats) -> Floats:
    """`cumsum` along each row. It rounds alike however the rows are stored, as `sum` does not."""
    if len(rows) < 100:
        return rows.cumsum(axis=1)
    sums = rows.copy(order="F")  # numpy's own is several times slower down many short rows
    for column in range(1, rows.shape[1]):
        sums[:, column] += sums[:, column - 1]
    return sums


def distinct(numbers: Ints) -> Ints:
    """The distinct numbers, sorted. `np.unique` would import numpy.ma, adding 20 ms to launch."""
    return np.array(sorted(set(numbers.tolist())), np.int64)
