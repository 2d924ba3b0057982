"""The weights that a linear policy is trying to learn, and whether any fit the means."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.contexts.means import means_by_row

_ROUNDING = 1e-9  # A fit is exact if it misses by no more than this share of the largest mean.


class LinearTruth(NamedTuple):
    """The weights that fit some means best, and whether they give those means exactly."""

    weights: Floats
    is_exact: bool


def least_squares(vectors: Floats, means: Floats) -> LinearTruth:
    """The shortest weights that fit the means best. Each mean has a row of `vectors`."""
    weights = np.asarray(np.linalg.lstsq(vectors, means)[0], np.float64)
    misses = np.abs(vectors @ weights - means)
    return LinearTruth(weights, bool(misses.max() <= _ROUNDING * np.abs(means).max()))


def truth_in(context: Context, arms: Sequence[Arm]) -> LinearTruth:
    """Each arm's weights, of shape (arms, coordinates). An arm that has none gets its best fit."""
    weights = np.zeros((len(arms), context.dimension))
    fitted = [position for position, arm in enumerate(arms) if not arm.weights]
    for position, arm in enumerate(arms):
        if arm.weights:
            weights[position] = arm.weights
    if not fitted:
        return LinearTruth(weights, is_exact=True)
    fit = _fit(context, [arms[position] for position in fitted])
    weights[fitted] = fit.weights.T
    return LinearTruth(weights, fit.is_exact)


def _fit(context: Context, arms: Sequence[Arm]) -> LinearTruth:
    """The best weights for arms that have none, with a column for each arm."""
    if context.draw:
        # Such an arm has one mean. The coordinates are independent, so the expected square of a
        # miss is that at the average context, plus each coordinate's variance × its weight².
        deviations = [each.deviation for each in context.distributions]
        vectors = np.vstack([context.average, np.diag(deviations)])
        means = np.zeros((len(vectors), len(arms)))
        means[0] = [arm.mean for arm in arms]
        return least_squares(vectors, means)
    return _fit_by_row(context.table, tuple(means_by_row(context, arm) for arm in arms))


@lru_cache(maxsize=2)  # An edit of a policy or of the seed need not fit a large table again.
def _fit_by_row(table: NumberTable | None, columns: tuple[NumberTable, ...]) -> LinearTruth:
    means = np.column_stack([column.array for column in columns])
    if table is None:  # Each row's vector is its indicator.
        return LinearTruth(means, is_exact=True)
    return least_squares(table.array, means)
