"""Checking that arms, θ and a context fit together, and giving each arm the mean that follows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_TABLE_NUMBERS
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context, check_length
from bandit_explorer.model.bandit.contexts.means import average_mean, mean_limits
from bandit_explorer.model.bandit.features import exact_dot

RAREST_DRAW = 2.0**-53  # A random number has 52 bits, so no draw is rarer than this.


def settled_arms(
    arms: Sequence[Arm], theta: Sequence[float], context: Context | None
) -> tuple[Arm, ...]:
    """The arms, each with the `mean` that θ gives it, or with its average over the contexts.

    That takes the place of any mean that the arm had, so an edit of θ can never leave an old one.
    It raises `BanditError` if the three contradict each other.
    """
    if not (theta or context or any(arm.features or arm.follows_context for arm in arms)):
        return tuple(arms)
    if theta and context:
        raise BanditError("cannot go with a context, where each arm has its own weights", "theta")
    if context:
        _check_size(arms, context)
    dimension = len(theta) or max(len(arm.features) for arm in arms)
    settled = []
    for number, arm in enumerate(arms, 1):
        with inside(f"arms.{number}"):
            if context:
                mean = _mean_with_context(arm, context)
            else:
                mean = _mean_without_context(arm, theta, dimension)
            settled.append(arm if mean == arm.mean else replace(arm, mean=mean))  # type: ignore[call-arg]
    return tuple(settled)


def _check_size(arms: Sequence[Arm], context: Context) -> None:
    if len(arms) * context.row_count > MAX_TABLE_NUMBERS:
        most = MAX_TABLE_NUMBERS // len(arms)
        problem = f"can be at most {most:,} with {len(arms)} arms, not {context.row_count:,}"
        raise BanditError(problem, "context.rows")


def _mean_without_context(arm: Arm, theta: Sequence[float], dimension: int) -> float:
    """An arm's features · θ; or its own mean, if there is no θ. It needs `dimension` features."""
    if arm.follows_context:
        raise BanditError("need a context; add a section [context]", _weights_or_means(arm))
    others = "theta" if theta else "another arm"
    if dimension and not arm.features:
        raise BanditError(f"are missing; give {dimension}, as {others} has", "features")
    if len(arm.features) != dimension:
        problem = f"must be {dimension} numbers, as {others} has, not {len(arm.features)}"
        raise BanditError(problem, "features")
    if not theta:
        return _own_mean(arm)
    if not arm.can_be_linear:
        raise BanditError(f"must be bernoulli, gaussian or beta with theta, not {arm.kind}", "kind")
    _check_mean_stays(arm, "theta, which fixes the mean")
    mean = exact_dot(arm.features, theta)
    if not arm.allows_means(mean, mean):
        raise BanditError(f"· theta is {mean:g}, {_outside_range(arm)}", "features")
    return float(np.clip(mean, *arm.mean_range))


def _mean_with_context(arm: Arm, context: Context) -> float:
    """An arm's average mean over the contexts, or a `BanditError` if it does not suit them."""
    if arm.features:
        raise BanditError("cannot go with a context; give weights in their place", "features")
    _check_mean_stays(arm, "a context")
    if not arm.follows_context:
        return _own_mean(arm)
    if arm.means and context.draw:
        raise BanditError("are for a context with rows; give weights in their place", "means")
    check_length("means", arm.means, context.row_count, "the context's rows")
    check_length("weights", arm.weights, context.dimension, "the context's coordinates")
    low, high = mean_limits(context, arm, rarity=0 if arm.is_bounded else RAREST_DRAW)
    if not arm.allows_means(low, high):
        problem = f"give means from {low:g} to {high:g}, {_outside_range(arm)}"
        raise BanditError(problem, _weights_or_means(arm))
    return float(np.clip(average_mean(context, arm), *arm.mean_range))


def _own_mean(arm: Arm) -> float:
    if arm.mean is None:
        raise BanditError(
            "is missing; add the line: mean = ..., or give the scenario a theta", "mean"
        )
    return arm.mean


def _weights_or_means(arm: Arm) -> str:
    return "weights" if arm.weights else "means"


def _check_mean_stays(arm: Arm, reason: str) -> None:
    for key in ("changes", "mean_from", "drift"):
        if getattr(arm, key):
            raise BanditError(f"cannot go with {reason}", key)


def _outside_range(arm: Arm) -> str:
    low, high = arm.mean_range
    return f"but a {arm.title} arm's mean must be from {low:,} to {high:,}"
