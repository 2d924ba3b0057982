"""The inverse CDF of a Beta distribution, with each value checked against the CDF.

SciPy 1.17's `betaincinv` is wrong in places where a or b is exactly 1000: it gives 0.25 for
(1000, 9090, 0.9), whose quantile is 0.103. Its value is kept wherever it is right, since saved
scenarios replay it.
"""

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats

_TOLERANCE = 1e-9  # as a share of the distance to the nearer of 0 and 1
_UNDERFLOW = 1e-300
_UPPER_TAIL = 0.999  # Above this the CDF has too few digits, and its slower complement serves.
_FLOAT_BITS = 64


def beta_quantile(a: Floats | float, b: Floats | float, chances: Floats | float) -> Floats:
    """The value below which Beta(a, b) lies with each chance. The arguments broadcast."""
    from scipy.special import betainc, betaincinv

    values = np.asarray(betaincinv(a, b, chances))
    misses = np.abs(betainc(a, b, values) - chances) + np.spacing(chances)
    is_confirmed = misses <= _TOLERANCE * np.minimum(chances, 1 - chances)
    if not is_confirmed.all():
        doubtful = (each[~is_confirmed] for each in np.broadcast_arrays(a, b, chances, values))
        values[~is_confirmed] = _corrected(*doubtful)
    return values


def _corrected(a: Floats, b: Floats, chances: Floats, values: Floats) -> Floats:
    """The values, with any wrong one replaced. Where the CDF is steep, a right one can miss."""
    margins = _TOLERANCE * np.minimum(values, 1 - values) + 4 * np.spacing(values) + _UNDERFLOW
    lows, highs = values - margins, values + margins
    is_right = (lows <= 0) | _is_below(a, b, chances, lows)
    is_right &= (highs >= 1) | ~_is_below(a, b, chances, highs)
    if not is_right.all():
        is_wrong = ~is_right
        values[is_wrong] = _bisected(a[is_wrong], b[is_wrong], chances[is_wrong])
    return values


def _is_below(a: Floats, b: Floats, chances: Floats, values: Floats) -> NDArray[np.bool_]:
    """Which values lie below their quantiles."""
    from scipy.special import betainc, betaincc

    is_below = np.asarray(betainc(a, b, values) < chances)
    is_far_up = chances > _UPPER_TAIL
    upper_tails = betaincc(a[is_far_up], b[is_far_up], values[is_far_up])
    is_below[is_far_up] = upper_tails > 1 - chances[is_far_up]
    return is_below


def _bisected(a: Floats, b: Floats, chances: Floats) -> Floats:
    """The quantiles by bisection of their bits, which are ordered as positive floats are."""
    lows = np.zeros(len(chances)).view(np.int64)
    highs = np.ones(len(chances)).view(np.int64)
    for _ in range(_FLOAT_BITS):
        middles = (lows + highs) // 2
        is_below = _is_below(a, b, chances, middles.view(np.float64))
        lows = np.where(is_below, middles, lows)
        highs = np.where(is_below, highs, middles)
    return highs.view(np.float64)
