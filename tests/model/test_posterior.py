"""The posteriors' samples, quantiles and outlines, against scipy."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.posterior import BetaPosterior, NormalPosterior
from bandit_explorer.simulation.tape import Tape
from tests.oracles.plain_policies import cheng_beta, draw
from tests.support.samples import coins

SHAPES = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 500), (7, 3), (9000, 1), (900_000, 100_000)]
BELOW_ONE = [(0.5, 0.5), (0.5, 40.5), (3000.5, 0.5), (0.9, 1.9), (0.2, 3), (0.3, 0.8)]
ROUNDS = 20_000
DRAWS = Tape(Environment(tuple(coins(0, 1)), ROUNDS), 0, 1).policy_draws(
    np.arange(1, ROUNDS + 1)[:, None]
)


def everywhere(*values):
    return [np.full((ROUNDS, 2), float(value)) for value in values]


@pytest.mark.parametrize(("a", "b"), SHAPES + BELOW_ONE)
def test_beta_samples_have_the_beta_distribution(a, b):
    samples = BetaPosterior(*everywhere(a, b)).sample(DRAWS)
    assert stats.kstest(samples.ravel(), stats.beta(a, b).cdf).pvalue > 0.001
    assert abs(np.corrcoef(samples.T)[0, 1]) < 4 / np.sqrt(ROUNDS)


@pytest.mark.parametrize(("a", "b"), SHAPES + BELOW_ONE)
def test_a_beta_sample_among_many_is_the_one_drawn_alone(a, b):
    samples = BetaPosterior(*everywhere(a, b)).sample(DRAWS)
    expected = [cheng_beta(a, b, partial(draw, 0, 1, 2, t)) for t in range(1, 501)]
    np.testing.assert_allclose(samples[:500, 1], expected, rtol=1e-9)


@pytest.mark.parametrize(("a", "b"), [(0.001, 0.001), (0.001, 5), (10**6, 0.001), (0.05, 0.02)])
def test_the_smallest_priors_put_the_right_shares_at_the_ends(a, b):
    samples = BetaPosterior(*everywhere(a, b)).sample(DRAWS)
    assert ((samples >= 0) & (samples <= 1)).all()
    for end in (1e-200, 1e-9, 0.5, 1 - 1e-9):
        share = stats.beta(a, b).cdf(end)
        error = np.sqrt(share * (1 - share) / samples.size)
        assert (samples < end).mean() == pytest.approx(share, abs=4 * error + 1e-9)


def test_normal_samples_have_the_normal_distribution():
    samples = NormalPosterior(*everywhere(3, 0.5)).sample(DRAWS)
    assert stats.kstest(samples.ravel(), stats.norm(3, 0.5).cdf).pvalue > 0.001


@pytest.mark.parametrize("rows", [3, 400])
@pytest.mark.parametrize("prior", [(1, 1), (0.5, 0.25), (0.001, 10**6), (10**6, 0.001)])
def test_beta_quantiles_of_few_runs_and_of_many(rows, prior):
    a, b = (
        np.random.default_rng(0).integers(0, 11, (2, rows, 2)) + np.reshape(prior, (2, 1, 1)) * 1.0
    )
    found = BetaPosterior(a, b).quantile(np.array([[0.99]]))
    np.testing.assert_allclose(found, stats.beta(a, b).ppf(0.99), rtol=1e-10)


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_an_outline_is_the_density(a, b):
    (points,), (heights,) = BetaPosterior(np.array([[a]], float), np.array([[b]], float)).outline()
    density = stats.beta(a, b).pdf(points)
    np.testing.assert_allclose(heights, density / density.max(), atol=1e-7)
    assert np.diff(stats.beta(a, b).cdf(points[[0, -1]])) > 0.99
