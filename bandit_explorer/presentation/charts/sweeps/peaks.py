"""Which point of a sweep's curve gets a ring: its best, its worst, or none."""

import math
from enum import StrEnum

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.sweep_parameters import SweepParameter

_FEWEST_ERRORS = 2  # A point within so many standard errors of a level line may lie on it.
_ROUNDING = 1e-9  # A relative difference below this is taken for a rounding error.


class Peak(StrEnum):
    """The point of a curve that its reader looks for."""

    BEST = "best"
    WORST = "worst"


def sought_peak(parameter: SweepParameter, *, is_of_regret: bool) -> Peak | None:
    """The point that matters in a sweep over this parameter, if any does.

    Whoever tunes a policy looks for the best value, and whoever moves the means for the problem
    on which a policy loses most. Over the horizon or the noise, regret only grows.
    """
    if parameter.shared or parameter.path.startswith("policies."):
        return Peak.BEST
    moves_means = parameter.path == "gap" or parameter.path.endswith((".mean", ".p"))
    return Peak.WORST if moves_means and is_of_regret else None


def is_flat(means: Floats, errors: Floats) -> bool:
    """Whether noise alone could have made a curve out of a level line.

    Args:
        means: The curve's points.
        errors: Their standard errors, which are NaN for a single run.
    """
    # Of n points on a level line, the furthest is about √(2 ln n) standard errors off it.
    reach = max(_FEWEST_ERRORS, math.sqrt(2 * math.log(len(means)))) * np.nan_to_num(errors)
    rounding = _ROUNDING * np.abs(means).max()
    return bool((means - reach).max() <= (means + reach).min() + rounding)
