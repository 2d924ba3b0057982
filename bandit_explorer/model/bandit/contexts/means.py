"""How the arms' means follow from the context."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.arrivals import Arrivals
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.features import dot, exact_dot


def means_at(arms: Sequence[Arm], arrivals: Arrivals) -> Floats:
    """The arms' means in the rounds of some arrivals, of shape (arms, rounds, runs)."""
    context = arrivals.context
    means = np.empty((len(arms), *arrivals.shape))
    weighted = [position for position, arm in enumerate(arms) if arm.weights]
    if weighted:
        weights = np.array([arms[position].weights for position in weighted])
        if context.has_features:
            means[weighted] = dot(weights.T[:, :, None, None], arrivals.vectors)
        else:  # The product with a row's indicator is that row's weight.
            means[weighted] = weights[:, arrivals.rows]
    for own, arm in zip(means, arms, strict=True):
        if arm.means:
            own[...] = np.asarray(arm.means)[arrivals.rows]
        elif not arm.weights:
            own[...] = arm.mean
        if arm.is_bounded:  # Rounding may have taken a mean past an end.
            own.clip(0, 1, out=own)
    return means


def means_by_row(context: Context, arm: Arm) -> NumberTable:
    """An arm's mean in each row of a context that has rows."""
    if isinstance(arm.means, NumberTable):
        return arm.means
    if not arm.weights:
        return NumberTable(np.full(context.row_count, arm.mean))
    if context.table:
        return _products(context.table, arm.weights)
    return NumberTable(arm.weights)


def _products(table: NumberTable, weights: Sequence[float]) -> NumberTable:
    return NumberTable(dot(np.array(weights), table.array.T))


class _Spread(NamedTuple):
    """The lowest and the highest of an arm's means over the rows, and their average."""

    limits: tuple[float, float]
    average: float


def _spread_over_rows(context: Context, arm: Arm) -> _Spread:
    if context.table and arm.weights:
        return _spread_of_products(context.table, tuple(arm.weights))
    means = means_by_row(context, arm)
    return _Spread(means.limits, means.average)


@lru_cache(maxsize=2 * MAX_ARMS)  # An edit need not multiply every arm by a large table again.
def _spread_of_products(table: NumberTable, weights: tuple[float, ...]) -> _Spread:
    products = _products(table, weights)
    return _Spread(products.limits, products.average)


def average_mean(context: Context, arm: Arm) -> float:
    """The average over the contexts of the mean of an arm that follows them."""
    if context.draw:
        return exact_dot(arm.weights, context.average.tolist())
    return _spread_over_rows(context, arm).average


def mean_limits(context: Context, arm: Arm, rarity: float) -> tuple[float, float]:
    """The lowest and the highest mean of an arm, but for contexts that are rarer than `rarity`."""
    if not arm.follows_context:
        return arm.mean, arm.mean
    if not context.draw:
        return _spread_over_rows(context, arm).limits
    weights = np.array(arm.weights)
    matters = weights != 0  # A weight of 0 must not meet an infinite limit.
    ends = np.array(context.coordinate_limits(rarity))[:, matters] * weights[matters]
    return float(ends.min(axis=0).sum()), float(ends.max(axis=0).sum())


def largest_gap(context: Context, arms: Sequence[Arm], rarity: float) -> float:
    """The most by which two arms' means differ, but in contexts that are rarer than `rarity`."""
    if not context.draw:
        means = np.array([means_by_row(context, arm).array for arm in arms])
        return float(np.ptp(means, axis=0).max())
    # Here a mean is a constant plus weights · the context, and each arm has only one of the two.
    constants = np.zeros(len(arms))
    weights = np.zeros((len(arms), context.dimension))
    for position, arm in enumerate(arms):
        if arm.weights:
            weights[position] = arm.weights
        else:
            constants[position] = arm.mean
    # The difference of two arms is linear, so it is largest where each coordinate is at an end.
    lows, highs = context.coordinate_limits(rarity)
    largest = 0.0
    for own_constant, own_weights in zip(constants, weights, strict=True):
        differences = own_weights - weights
        leads = np.maximum(differences * lows, differences * highs).sum(axis=1)
        largest = max(largest, float((own_constant - constants + leads).max()))
    return largest
