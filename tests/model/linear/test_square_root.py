"""The square-root update against exact arithmetic, where V is nearly singular."""

from fractions import Fraction
from math import log, sqrt

import numpy as np
import pytest

from bandit_explorer.model.policies.linear import square_root

# The second feature differs from the first by a millionth, and so V's condition number is 10^12.
FEATURES = np.array([[1, 1], [1, 1 + 1e-6], [-0.5, -0.5 + 2e-6]])
RIDGE = 1e-12
TOLERANCE = 1e-6  # Solving V in floats can only promise 10^12 times the rounding error, or 1e-4.


def exact_solve(arms, rewards, features=FEATURES, ridge=RIDGE):
    """Each arm's estimate and width, and ln(det V / λ²), from fractions."""
    vectors = [[Fraction(entry) for entry in row] for row in features.tolist()]
    pulls = np.bincount(arms, minlength=len(vectors)).tolist()
    totals = [Fraction(total) for total in np.bincount(arms, rewards, len(vectors)).tolist()]
    a = Fraction(ridge) + sum(n * x * x for n, (x, _) in zip(pulls, vectors, strict=True))
    b = sum(n * x * y for n, (x, y) in zip(pulls, vectors, strict=True))
    c = Fraction(ridge) + sum(n * y * y for n, (_, y) in zip(pulls, vectors, strict=True))
    determinant = a * c - b * b

    def product(u, v):
        return (c * u[0] * v[0] - b * (u[0] * v[1] + u[1] * v[0]) + a * u[1] * v[1]) / determinant

    sums = [sum(r * vector[i] for r, vector in zip(totals, vectors, strict=True)) for i in (0, 1)]
    estimates = [float(product(vector, sums)) for vector in vectors]
    widths = [sqrt(product(vector, vector)) for vector in vectors]
    return estimates, widths, log(determinant / Fraction(ridge) ** 2)


def assert_is_exact(columns, log_growth, arms, rewards):
    estimates, widths, exact_growth = exact_solve(arms, rewards)
    projection = FEATURES @ columns
    np.testing.assert_allclose(projection[:, -1], estimates, atol=TOLERANCE)
    np.testing.assert_allclose(np.linalg.norm(projection[:, :-1], axis=1), widths, rtol=TOLERANCE)
    assert log_growth == pytest.approx(exact_growth, abs=TOLERANCE)


def history(rounds):
    """Pulls that mostly go to one arm, as a good policy's do, with rewards that add up exactly."""
    generator = np.random.default_rng(1)
    arms = generator.choice(3, rounds, p=[0.98, 0.01, 0.01])
    return arms, np.round(64 * generator.normal(FEATURES[arms, 0])) / 64


def learn_each(columns, arms, rewards):
    """The growth of ln det V over the rounds, which are learnt one by one."""
    vectors = FEATURES[:, :, None, None]
    view = columns[..., None]
    pairs = zip(arms.tolist(), rewards[:, None], strict=True)
    return sum(log(square_root.learn(view, vectors[arm], paid).item()) for arm, paid in pairs)


@pytest.mark.parametrize("rounds", [1, 2, 3000])
def test_nearly_collinear_features_and_a_tiny_ridge_keep_their_digits(rounds):
    arms, rewards = history(rounds)
    columns = square_root.first_columns(2, RIDGE)
    assert_is_exact(columns, learn_each(columns, arms, rewards), arms, rewards)


def test_the_last_of_a_million_rewards_are_still_learnt():
    arms, rewards = history(10**6)
    early, late = slice(None, -3000), slice(-3000, None)
    columns = square_root.first_columns(2, RIDGE)
    growth = 0
    for piece in np.array_split(np.arange(10**6)[early], 125):  # A replay's pieces are this long.
        growth += square_root.learn_many(columns, FEATURES[arms[piece]], rewards[piece])
    assert_is_exact(columns, growth, arms[early], rewards[early])
    growth += learn_each(columns, arms[late], rewards[late])
    assert_is_exact(columns, growth, arms, rewards)
