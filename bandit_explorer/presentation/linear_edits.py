"""The edits of a linear bandit. Each takes a scenario and returns another, or a `BanditError`.

`columns` are the positions of the two features in whose plane something is dragged.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.typed_numbers import as_typed, brief, rounded_up
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.features import ROUNDING
from bandit_explorer.model.scenario import Scenario

_FIRST_THETA = (1.0, 0.0)  # An arm's first feature is then its mean.
_FIRST_SPREAD = 0.8  # The second features reach this share of the largest mean, up and down.
_DIGITS = 3  # A number that is worked out, and not typed, gets so many digits if that will do.
_EXACT_DIGITS = 12  # So many keep a mean as it was asked for, without the noise of the last few.
_MOST_DIGITS = 17
_SLIDES = 20  # A point slides along at most so many limits, on its way to the pointer.


# Changing numbers


def _with_numbers(scenario: Scenario, theta: Sequence[float], arms: Sequence[Arm]) -> Scenario:
    """The scenario with another θ, other features, or both. An error names the arm at fault."""
    if theta:
        for label, arm in zip(scenario.arm_labels, arms, strict=True):
            _check_mean(label, arm, theta)
    return replace(scenario, theta=theta, arms=arms)


def _check_mean(label: str, arm: Arm, theta: Sequence[float]) -> None:
    mean = float(np.dot(arm.features, theta))
    if not arm.allows_means(mean, mean):
        low, high = arm.mean_range
        raise BanditError(
            f"That would give {label} the mean {brief(mean)}, "
            f"but a {arm.title} arm's is from {as_typed(low)} to {as_typed(high)}"
        )


def with_theta(scenario: Scenario, theta: Sequence[float]) -> Scenario:
    """The scenario with another θ of the same length."""
    _check_length(scenario, theta)
    return _with_numbers(scenario, theta, scenario.arms)


def with_features_of(scenario: Scenario, arm: int, features: Sequence[float]) -> Scenario:
    """The scenario in which one arm has other features, as many as before."""
    _check_length(scenario, features)
    arms = list(scenario.arms)
    arms[arm] = replace(arms[arm], features=features)
    return _with_numbers(scenario, scenario.theta, arms)


def _check_length(scenario: Scenario, vector: Sequence[float]) -> None:
    dimension = scenario.environment.dimension
    if len(vector) != dimension:
        raise BanditError(f"must be {dimension} numbers, one for each feature, not {len(vector)}")


def with_mean(scenario: Scenario, arm: int, mean: float) -> Scenario:
    """The scenario in which θ gives an arm this mean. Its features move along θ, the least way."""
    theta = np.array(scenario.theta)
    if not theta.any():
        raise BanditError("While θ is 0, so is every mean. Change θ first")
    features = np.array(scenario.arms[arm].features)
    moved = features + (mean - features @ theta) * theta / (theta @ theta)
    return with_features_of(scenario, arm, _rounded(moved, _EXACT_DIGITS).tolist())


# Dragging


def with_theta_moved(scenario: Scenario, columns: list[int], to: Sequence[float]) -> Scenario:
    """The scenario with θ at a point of a plane, or as near to it as the arms' ranges allow."""
    ranges = np.array([arm.mean_range for arm in scenario.arms])
    features = scenario.environment.arm_features
    return with_theta(scenario, _moved(scenario.theta, columns, to, features, ranges))


def with_arm_moved(
    scenario: Scenario, arm: int, columns: list[int], to: Sequence[float]
) -> Scenario:
    """The scenario with an arm at a point of a plane, or as near to it as its range allows."""
    features = scenario.arms[arm].features
    theta = np.array([scenario.theta or np.zeros(len(features))])
    ranges = np.array([scenario.arms[arm].mean_range if scenario.theta else (0, 0)])
    return with_features_of(scenario, arm, _moved(features, columns, to, theta, ranges))


def _moved(
    vector: Sequence[float], columns: list[int], to: Sequence[float], others: Floats, ranges: Floats
) -> list[float]:
    """A vector with two coordinates moved towards a point, as far as some limits allow.

    Its product with each row of `others` must stay within that row of `ranges`. It does so now.
    """
    goal = _nearest_allowed(np.array(vector), columns, to, others, ranges)
    if np.array_equal(goal[columns], to):
        return [float(value) for value in goal]
    # A point that a limit has stopped gets the fewest digits that keep it within the limits.
    for digits in range(_DIGITS, _MOST_DIGITS + 1):
        shortened = goal.copy()
        shortened[columns] = _rounded(goal[columns], digits)
        if np.abs(_excesses(shortened, others, ranges)).max() <= ROUNDING / 2:
            return [float(value) for value in shortened]
    return list(vector)


def _nearest_allowed(
    start: Floats, columns: list[int], to: Sequence[float], others: Floats, ranges: Floats
) -> Floats:
    """As `_moved`, but not rounded. The point slides along each limit that it has passed."""
    goal = start.copy()
    goal[columns] = to
    for _ in range(_SLIDES):
        excesses = _excesses(goal, others, ranges)
        worst = int(np.abs(excesses).argmax())
        normal = others[worst, columns]
        if not excesses[worst] or not normal.any():
            break
        goal[columns] -= excesses[worst] * normal / (normal @ normal)
    # Sliding only nears a corner between two limits, so what is still too far is cut off.
    excesses = _excesses(goal, others, ranges)
    is_beyond = np.abs(excesses) > ROUNDING
    if is_beyond.any():
        changes = others[is_beyond] @ (goal - start)
        goal -= (excesses[is_beyond] / changes).max() * (goal - start)
    return goal


def _excesses(vector: Floats, others: Floats, ranges: Floats) -> Floats:
    """By how much the vector's product with each of `others` lies above its range, or below."""
    products = others @ vector
    excesses: Floats = products - np.clip(products, *ranges.T)
    return excesses


def _rounded(values: Floats, digits: int) -> Floats:
    """The values with so many digits of the largest among them."""
    largest = float(np.abs(values).max()) or 1.0
    decimals = digits - 1 - math.floor(math.log10(largest))
    # Adding zero turns −0.0 into 0.0.
    return np.array([round(value, decimals) + 0.0 for value in values.tolist()])


# Adding and removing


def with_another_feature(scenario: Scenario) -> Scenario:
    """The scenario with one more feature. It is 0 in every arm and in θ, so the means stay."""
    arms = [replace(arm, features=(*arm.features, 0.0)) for arm in scenario.arms]
    return _with_numbers(scenario, (*scenario.theta, 0.0) if scenario.theta else (), arms)


def without_last_feature(scenario: Scenario) -> Scenario:
    arms = [replace(arm, features=arm.features[:-1]) for arm in scenario.arms]
    return _with_numbers(scenario, scenario.theta[:-1], arms)


def features_for_new_arm(scenario: Scenario, like: Arm) -> Sequence[float]:
    """The features of an arm, turned in the first plane to where the others leave most room."""
    features = np.array(like.features)
    if len(features) < 2:
        return like.features
    xs, ys = scenario.environment.arm_features[:, :2].T
    angles = np.sort(np.arctan2(ys, xs))
    gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
    length = math.hypot(*features[:2]) or 1.0
    low, high = like.mean_range
    for angle in (angles + gaps / 2)[np.argsort(-gaps, kind="stable")].tolist():
        features[:2] = _rounded(length * np.array([math.cos(angle), math.sin(angle)]), _DIGITS)
        if not scenario.theta or low <= features @ scenario.theta <= high:
            return [float(value) for value in features]
    return like.features


# Going from one kind of arms to another


def with_plain_arms(scenario: Scenario) -> Scenario:
    """The scenario without features or θ. Its arms keep their means."""
    arms = [replace(arm, features=()) for arm in scenario.arms]
    return replace(scenario, theta=(), arms=arms)


def with_features(scenario: Scenario) -> Scenario:
    """The scenario with features and no θ. Plain arms get their mean, and a second feature."""
    if scenario.environment.has_features:
        return replace(scenario, theta=())
    size = rounded_up(max(abs(arm.mean) for arm in scenario.arms) or 1.0)
    spread = _FIRST_SPREAD * size * np.linspace(1, -1, len(scenario.arms))
    arms = [
        replace(arm, features=(arm.mean, second))
        for arm, second in zip(scenario.arms, _rounded(spread, _DIGITS).tolist(), strict=True)
    ]
    return replace(scenario, arms=arms)


def with_linear_means(scenario: Scenario) -> Scenario:
    """The scenario with features and θ. That is the best fit to the means that the arms have."""
    for label, arm in zip(scenario.arm_labels, scenario.arms, strict=True):
        if not arm.can_be_linear:
            raise BanditError(f"θ can set only a Bernoulli, Gaussian or Beta mean, not {label}'s")
        if arm.changes or arm.drift or arm.mean_from:
            raise BanditError(f"With θ the means are fixed, but {label}'s changes or is drawn")
    if not scenario.environment.has_features:
        return _with_numbers(scenario, _FIRST_THETA, with_features(scenario).arms)
    return with_theta(scenario, _rounded(scenario.environment.true_weights, _EXACT_DIGITS).tolist())
