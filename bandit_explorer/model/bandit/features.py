"""The declared fields of linear bandits, and the product that gives their means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.limits import MAX_FEATURES
from bandit_explorer.base.number_table import LongList
from bandit_explorer.base.parameters import Number, Numbers
from bandit_explorer.base.typed_numbers import as_typed

ROUNDING = 1e-12  # A product may pass the end of an arm's range by this much, and is put back.

_COORDINATE = Number("", "", step=0.1)
_WEIGHT = Number("", "", step=0.1, reveals_mean=True)


@dataclass(frozen=True)
class Vector(Numbers):
    """A parameter that holds a number for each feature. It is empty if there is no such vector."""

    most: int = MAX_FEATURES
    noun: str = "features"

    def clean(self, value: object) -> tuple[float | None, ...]:
        return () if value is None else super().clean(value)

    def describe(self, value: Sequence[float]) -> str:
        if not value:
            return f"no {self.label}"
        return super().describe(f"({', '.join(map(as_typed, value))})")


FEATURES = Vector("Features", "What a linear policy knows of the arm.", _COORDINATE)
THETA = Vector("θ", "Each arm's mean is its features · θ.", _WEIGHT)
WEIGHTS = Vector("Weights", "The arm's mean is its weights · the context.", _WEIGHT)
MEANS = LongList("Means", "The arm's mean in each row of the context.")


def dot(weights: Floats, coordinates: Floats) -> Floats:
    """The products of weights with vectors. Each has a first axis of features; the rest broadcast.

    The terms are added in order. A matrix product rounds differently for each shape and processor,
    and a seed must give the same rewards in every engine and on every machine.
    """
    total = np.zeros(np.broadcast_shapes(weights.shape[1:], coordinates.shape[1:]))
    for weight, coordinate in zip(weights, coordinates, strict=True):
        total += weight * coordinate
    return total


def exact_dot(first: Sequence[float], second: Sequence[float]) -> float:
    """The product of two vectors, whose terms are added without rounding."""
    return math.fsum(one * other for one, other in zip(first, second, strict=True))
