"""The digits of measured means in a chart's labels: as many as tell them apart, and no more."""

import math
import statistics
from collections.abc import Iterable
from typing import NamedTuple

from bandit_explorer.base.typed_numbers import brief, fixed

_USUAL_DIGITS = 3
_MOST_SHARED_DECIMALS = 6
# Outside these sizes a number is written with an exponent.
_SMALLEST_IN_FULL = 1e-4
_LARGEST_IN_FULL = 1e8
_NEGLIGIBLE_ERROR = 1e-6  # An error below this share of the mean is only rounding.


class MeasuredMean(NamedTuple):
    """A mean over runs, and its standard error, which is NaN if it is not known."""

    mean: float
    error: float

    def text(self, others: Iterable[float] = (), *, percent: bool = False) -> str:
        """The mean, and its error if that shows in the last digit: "57.6 ± 0.3", or "1.06%".

        Args:
            others: The means that stand beside it, from which it must be told apart.
            percent: Whether 0.5 is written as 50%.
        """
        factor, unit = (100, "%") if percent else (1, "")
        mean, error = factor * self.mean, factor * self.error
        if not math.isfinite(mean):
            return brief(mean)
        if not (error > 0 and _SMALLEST_IN_FULL < abs(mean) < _LARGEST_IN_FULL):
            return brief(mean) + unit
        rivals = [factor * other for other in others]
        decimals = _decimals(mean, error, rivals)
        text = f"{mean:z,.{decimals}f}{unit}".replace("-", "−")
        if _last_decimal(error, 1) > decimals:
            return text
        return f"{text} ± {error:,.{decimals}f}{unit}"

    def text_with_error(self) -> str:
        """The mean down to the first digit of its error, and that error: "101.7 ± 0.4"."""
        if not self.error > _NEGLIGIBLE_ERROR * abs(self.mean):
            return brief(self.mean)
        if not _SMALLEST_IN_FULL < abs(self.mean) < _LARGEST_IN_FULL:
            return brief(self.mean)
        decimals = max(_last_decimal(self.error, 1), 0)
        return f"{self.mean:z,.{decimals}f} ± {self.error:,.{decimals}f}".replace("-", "−")

    def text_at(self, decimals: int) -> str:
        """The mean and any error at so many decimals, for a column of them: "57.6 ± 2.3"."""
        if math.isnan(self.error):
            return fixed(self.mean, decimals)
        return f"{fixed(self.mean, decimals)} ± {fixed(self.error, decimals)}"

    def bare_text(self, others: Iterable[float] = (), *, percent: bool = False) -> str:
        """The mean as `text` writes it, without the error."""
        return self.text(others, percent=percent).partition(" ± ")[0]


def shared_decimals(means: Iterable[float | None]) -> int:
    """The decimals for a column of means, which give a typical one its usual number of digits."""
    sizes = [abs(mean) for mean in means if mean]
    if not sizes:
        return 0
    usual = _last_decimal(statistics.median_low(sizes), _USUAL_DIGITS)
    return min(max(usual, 0), _MOST_SHARED_DECIMALS)


def _decimals(mean: float, error: float, rivals: list[float]) -> int:
    """How many decimals to write of a mean.

    It usually gets three significant digits, and more if a rival mean would then read alike.
    Decimals after the error's first significant digit are noise, so the mean always stops there.
    """
    most = max(_last_decimal(error, 1), 0)
    usual = max(_last_decimal(mean, _USUAL_DIGITS), 0)
    if most <= usual:
        return most
    distinct = [rival for rival in rivals if abs(rival - mean) > error]
    for decimals in range(usual, most):
        if all(round(rival, decimals) != round(mean, decimals) for rival in distinct):
            return decimals
    return most


def _last_decimal(number: float, digits: int) -> int:
    """The last decimal place of a number at so many digits: for 0.03 it is 2 at one, 4 at three."""
    _, _, exponent = f"{number:.{digits - 1}e}".partition("e")
    return digits - 1 - int(exponent)
