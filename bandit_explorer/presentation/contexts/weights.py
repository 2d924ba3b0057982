"""Giving an arm new weights that keep its mean within the range of its kind."""

from dataclasses import replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.contexts.means import mean_limits

USUAL_DECIMALS = 4
_HALVINGS = 9  # The search for the furthest weights that are allowed halves its step so often.


def with_weights(arm: Arm, weights: Floats) -> Arm:
    """The arm with these weights, in place of any means by row."""
    return replace(arm, weights=(weights + 0.0).tolist(), means=())  # Adding zero clears −0.0.


def _is_allowed(context: Context, arm: Arm) -> bool:
    if not arm.is_bounded:
        return True
    return arm.allows_means(*mean_limits(context, arm, rarity=0))


def moved_towards(
    context: Context, arm: Arm, start: Floats, goal: Floats, decimals: int = USUAL_DECIMALS
) -> Arm:
    """The arm with the weights `goal`, or with the nearest on the way there that are allowed.

    Args:
        context: The context, whose every value must give a mean that the arm can have.
        arm: The arm.
        start: Weights that are allowed.
        goal: The weights that are wanted.
        decimals: The weights that move are rounded to so many decimals.
    """

    def part_way(share: float) -> Arm:
        weights = np.round(start + share * (goal - start), decimals)
        return with_weights(arm, np.where(goal == start, start, weights))

    if _is_allowed(context, whole_way := part_way(1)):
        return whole_way
    furthest = with_weights(arm, start)
    share = 0.0
    for halving in range(1, _HALVINGS + 1):
        candidate = part_way(share + 0.5**halving)
        if _is_allowed(context, candidate):
            furthest = candidate
            share += 0.5**halving
    return furthest


def flat_weights(context: Context, mean: float) -> Floats:
    """The weights that give one mean in every context; or zeros, if no coordinate is constant."""
    weights = np.zeros(context.dimension)
    constant = context.constant_coordinate
    if constant is not None:
        weights[constant] = mean / context.average[constant]
    return weights


def nearest_allowed(context: Context, arm: Arm, weights: Floats) -> Arm:
    """The arm with these weights, flattened as far as its kind needs in this context."""
    wanted = with_weights(arm, weights)
    if _is_allowed(context, wanted):
        return wanted
    flat = flat_weights(context, round(arm.mean, USUAL_DECIMALS))
    return moved_towards(context, arm, flat, weights)
