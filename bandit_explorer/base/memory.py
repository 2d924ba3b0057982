"""Estimating the memory of frozen values that share most of their parts."""

import sys
from enum import Enum
from itertools import zip_longest

import numpy as np


def bytes_beyond(value: object, other: object) -> int:
    """Roughly the bytes of `value` that `other` does not share. Only what differs is walked."""
    seen: set[int] = set()

    def walk(value: object, other: object) -> int:
        if value is other or id(value) in seen:
            return 0
        seen.add(id(value))
        if isinstance(value, np.ndarray):
            return value.nbytes
        size, parts, others = sys.getsizeof(value), _parts(value), _parts(other)
        if isinstance(value, tuple) and {type(part) for part in parts} <= {int, float}:
            return size + len(parts) * sys.getsizeof(0.0)
        seen.update(map(id, others))
        return size + sum(walk(*two) for two in zip_longest(parts, others[: len(parts)]))

    return walk(value, other)


def _parts(value: object) -> tuple[object, ...]:
    if isinstance(value, tuple | list):
        return tuple(value)
    if type(value).__module__.startswith("bandit_explorer.") and not isinstance(value, Enum):
        value = getattr(value, "__dict__", {})
    return tuple(value.values()) if isinstance(value, dict) else ()
