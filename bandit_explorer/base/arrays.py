"""Names for the array types that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]


def distinct(numbers: Ints) -> Ints:
    """The distinct numbers, sorted. `np.unique` would import numpy.ma, adding 20 ms to launch."""
    return np.array(sorted(set(numbers.tolist())), np.int64)
