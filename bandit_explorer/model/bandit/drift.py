"""The random walk of a drifting mean.

Its steps are normal, to 16 bits, and are counted in whole units. So their sums are exact, and every
engine finds the same means, in whatever order it adds them. Saved scenarios replay through this.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.random_streams import States, Stream

DRIFT = Number(
    "Drift",
    "The standard deviation of the random step that the mean takes after each round.",
    0,
    10**4,
    step=0.005,
    usual=(1e-4, 0.1),
)
_BITS = 16
# A step's standard deviation has so many units. 32 bits then hold a walk of the longest horizon up
# to 41 of its own standard deviations.
_UNITS = 2**14


@cache
def _quantiles() -> NDArray[np.int32]:
    """Every size that a step can have, in units. All are equally likely."""
    from scipy.special import ndtri

    normal = ndtri((np.arange(2**_BITS) + 0.5) / 2**_BITS)
    return np.asarray(np.rint(normal * _UNITS), np.int32)


def lanes(seed: int, runs: ArrayLike, arms: ArrayLike) -> States:
    """The random lanes of the walks of some arms (from 1) in some runs. The two broadcast."""
    return random_streams.lanes(seed, runs, Stream.DRIFT, arms)


def steps(lanes: States, after: int | Ints) -> NDArray[np.int32]:
    """The steps, in units, that the walks take after the rounds numbered `after`."""
    return _quantiles().take(random_streams.top_bits(lanes, after, _BITS), mode="clip")


def unit(drift: float) -> float:
    """How far one unit moves a mean that has this drift."""
    return drift / _UNITS


def drifted(start: Floats, unit: Floats | float, walked: Ints) -> Floats:
    """Where unbounded means have come to from `start`, once their steps sum to `walked`."""
    return np.asarray(start + unit * walked)


def reflected(means: Floats) -> Floats:
    """Unbounded means, folded into [0, 1]. Steps are symmetric, so this is a reflected walk."""
    return np.asarray(np.abs(means - 2 * np.rint(means / 2)))
