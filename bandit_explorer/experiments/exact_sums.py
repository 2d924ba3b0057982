"""Sums over runs that are exact, so that they are the same however the runs were shared out.

A value is added as a whole number of a tiny unit.
"""

import math

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints

_BITS = 40  # A value has so many. The sum over a million runs then fits in 64.
_SMALLEST_EXPONENT = -200  # This keeps the unit from underflowing where values hardly differ.

# A sum of squares overflows 64 bits, so it takes two columns: one has it roughly, in multiples of
# 2^40, and the other has it exactly but modulo 2^64.
SUM_COLUMNS = 3
_VALUES, _ROUGH_SQUARES, _WRAPPED_SQUARES = range(SUM_COLUMNS)


class ExactSums:
    """The way in which values from `low` to `high` are summed, and read back as means.

    The last axis of an array of sums has `SUM_COLUMNS` entries. Two such arrays can be added.
    """

    def __init__(self, low: float, high: float) -> None:
        # A value is stored as its distance from the origin, in units. The unit is a power of 2.
        _, exponent = math.frexp(high - low)
        self._unit = math.ldexp(1, max(exponent, _SMALLEST_EXPONENT) - _BITS)
        self._origin = low - math.fmod(low, self._unit)

    def add(self, sums: Ints, values: Floats | NDArray[np.bool_]) -> None:
        """Add some runs to the `sums`, in place. The last axis of `values` is the run."""
        if values.dtype != np.bool_:
            sums += self._sums_of(values)
            return
        # Coins have only two values, so it is enough to count them.
        wins = values.sum(axis=-1, keepdims=True)
        losses = values.shape[-1] - wins
        one_loss, one_win = self._sums_of(np.array([[0.0], [1.0]]))
        sums += losses * one_loss + wins * one_win

    def _sums_of(self, values: Floats | NDArray[np.bool_]) -> Ints:
        """The sums over the last axis of `values`."""
        sums = np.empty((*values.shape[:-1], SUM_COLUMNS), np.int64)
        units = values - self._origin
        units /= self._unit
        np.rint(units, out=units)
        whole_units = units.astype(np.int64)
        sums[..., _VALUES] = whole_units.sum(axis=-1)
        # This sums the squares over the runs. It is meant to overflow, and so to wrap modulo 2^64.
        sums[..., _WRAPPED_SQUARES] = np.einsum("...j,...j->...", whole_units, whole_units)
        rough_squares = np.square(units, out=units)
        rough_squares *= 2.0**-_BITS
        sums[..., _ROUGH_SQUARES] = rough_squares.astype(np.int64).sum(axis=-1)
        return sums

    def mean_and_error(self, sums: Ints, runs: int) -> tuple[Floats, Floats]:
        """The means of so many runs, and their standard errors, which are NaN for one run."""
        # Python's integers are exact, so a spread that is small beside the range does not cancel.
        totals = sums[..., _VALUES].astype(object)
        variance = (runs * _exact_squares(sums) - totals * totals).astype(np.float64) / runs**2
        mean = self._origin + self._unit * (sums[..., _VALUES] / runs)
        if runs == 1:
            return mean, np.full_like(variance, np.nan)
        return mean, self._unit * np.sqrt(variance / (runs - 1))


def _exact_squares(sums: Ints) -> NDArray[np.object_]:
    """The sums of squares, in Python's integers.

    The rough sum is within 2^63 of the truth, so the sum modulo 2^64 tells how far out it is.
    """
    rough = sums[..., _ROUGH_SQUARES].astype(object) << _BITS
    wrapped = sums[..., _WRAPPED_SQUARES].astype(object)
    # Of the numbers that equal wrapped − rough modulo 2^64, this is the one nearest to 0.
    correction = (wrapped - rough + 2**63) % 2**64 - 2**63
    return np.asarray(rough + correction)
