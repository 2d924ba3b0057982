"""The checked inverse of the Beta CDF, and everything that draws on it."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy.special import betaincinv

import bandit_explorer as be
from bandit_explorer.model.bandit.beta_quantile import beta_quantile
from bandit_explorer.model.policy_base.posterior import BetaPosterior

QUANTILE = 0.102937  # of Beta(1000, 9090) at 0.9


def exact_cdf(a, b, x):
    """For whole a and b: the chance of at least a wins in a + b − 1 trials, to 60 digits."""
    if a > b:
        return 1 - exact_cdf(b, a, 1 - Decimal(x))
    with localcontext(prec=60):
        x, trials = Decimal(x), a + b - 1
        term, fewer = (1 - x) ** trials, 0
        for wins in range(a):
            fewer += term
            term *= (trials - wins) * x / ((wins + 1) * (1 - x))
        return 1 - fewer


@pytest.mark.parametrize("chance", [1e-9, 0.1, 0.5, 0.9, 1 - 1 / 10_422, 1 - 2**-52])
@pytest.mark.parametrize(
    ("a", "b"), [(1000, 9090), (9090, 1000), (1000, 9093), (1000, 5_599_748), (999, 9090), (3, 7)]
)
def test_a_quantile_lies_between_two_exact_chances(a, b, chance):
    value = beta_quantile(a, b, np.array([chance])).item()
    margin = 2e-9 * min(value, 1 - value)
    assert exact_cdf(a, b, value - margin) < chance < exact_cdf(a, b, value + margin)


def test_scipys_value_is_kept_to_the_bit_where_it_is_right():
    generator = np.random.default_rng(0)
    a, b = 10 ** generator.uniform(-4, 6, (2, 3000))
    chances = generator.random(3000) ** generator.choice([1e-9, 1, 5], 3000)
    assert beta_quantile(a, b, chances).tolist() == betaincinv(a, b, chances).tolist()


def test_rewards_and_drawn_means_are_right_where_scipy_is_not():
    assert exact_cdf(1000, 9090, QUANTILE - 1e-6) < 0.9 < exact_cdf(1000, 9090, QUANTILE + 1e-6)
    chance = np.array([0.9])
    reward = be.Beta(1000 / 10_090, 10_090).quantile(chance)
    drawn_mean = be.Bernoulli(mean_from="beta(1000, 9090)").first_means(chance)
    assert [reward.item(), drawn_mean.item()] == pytest.approx([QUANTILE] * 2, abs=1e-6)


@pytest.mark.parametrize("rows", [1, 200])
def test_a_posteriors_quantile_is_right_where_scipy_is_not(rows):
    posterior = BetaPosterior(np.full((rows, 2), 1000.0), np.full((rows, 2), 9090.0))
    assert posterior.quantile(np.array([[0.9]])) == pytest.approx(QUANTILE, abs=1e-6)


def test_bayes_ucb_makes_no_jump_at_its_999th_win():
    arms = [be.Bernoulli(0.1), be.Bernoulli(0.07)]
    scenario = be.Scenario(arms=arms, policies=[be.BayesUcb()], horizon=13_000, seed=9)
    (trace,) = be.simulate(scenario)
    indices = [trace.at(round).indices[0] for round in range(10_419, 10_426)]
    assert indices == pytest.approx([0.110] * 7, abs=0.001)
