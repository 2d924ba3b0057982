"""How the arms' means follow from the context."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.model.bandit.arms import Arm
from bandit_explorer.model.bandit.contexts.arrivals import Arrivals
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.features import dot, exact_dot

_KEPT_PRODUCTS = 64  # An edit of one arm need not multiply the others by a large table again.


def means_at(arms: Sequence[Arm], arrivals: Arrivals) -> Floats:
    """The arms' means in the rounds of some arrivals, of shape (arms, rounds, runs)."""
    means = np.empty((len(arms), *arrivals.shape))
    for own, arm in zip(means, arms, strict=True):
        if not arm.follows_context:
            own[...] = arm.mean
        elif arrivals.rows is None:
            own[...] = dot(arm.weights, arrivals.vectors)
        else:
            own[...] = means_by_row(arrivals.context, arm).array[arrivals.rows]
        np.clip(own, *arm.mean_range, out=own)  # Rounding may have taken a mean past an end.
    return means


def means_by_row(context: Context, arm: Arm) -> NumberTable:
    """An arm's mean in each row of a context that has rows."""
    if isinstance(arm.means, NumberTable):
        return arm.means
    if not arm.weights:
        return NumberTable(np.full(context.row_count, arm.mean))
    if context.table:
        return _products(context.table, tuple(arm.weights))
    return NumberTable(arm.weights)  # The product with a row's indicator is that row's weight.


@lru_cache(maxsize=_KEPT_PRODUCTS)
def _products(table: NumberTable, weights: tuple[float, ...]) -> NumberTable:
    return NumberTable(dot(weights, table.array.T))


def average_mean(context: Context, arm: Arm) -> float:
    """The average over the contexts of the mean of an arm that follows them."""
    if context.draw:
        return exact_dot(arm.weights, context.average.tolist())
    return means_by_row(context, arm).average


def mean_limits(context: Context, arm: Arm, rarity: float) -> tuple[float, float]:
    """The lowest and the highest mean of an arm, but for contexts that are rarer than `rarity`."""
    if not arm.follows_context:
        return arm.mean, arm.mean
    if not context.draw:
        return means_by_row(context, arm).limits
    weights = np.array(arm.weights)
    counts = weights != 0  # A weight of 0 must not meet an infinite limit.
    ends = np.array(context.coordinate_limits(rarity))[:, counts] * weights[counts]
    return float(ends.min(axis=0).sum()), float(ends.max(axis=0).sum())
