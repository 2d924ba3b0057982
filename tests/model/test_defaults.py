"""What a policy assumes unless it is told: a σ that suits the arms, and a Beta for any coins."""

import math
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.io.documents import scenario_file
from tests.support.samples import EVERY_KIND, alone, coins, each, from_toml, gaussians, trace_of

WITH_SIGMA = [policy for policy in EVERY_KIND if "sigma" in policy.parameters()]
BAYESIAN = [be.Thompson(), be.BayesUcb()]
NOISY = gaussians(100, 110, sd=30)
COINS = {
    "two-point": [be.TwoPoint(0, 1, 0.02), be.TwoPoint(0, 1, 0.06)],
    "empirical": [be.Empirical([0, 1], [49, 1]), be.Empirical([1, 7, 0], [3, 0, 47])],
    "mixed": [be.Bernoulli(0.02), be.TwoPoint(0, 1, 0.06)],
    "a constant": [be.Gaussian(0, 0), be.Empirical([0, 1], [47, 3])],
}


def applying_bounds(policy, arms):
    return {row.bound: row.value for row in be.bounds(alone(policy, arms)) if row.applies}


@pytest.mark.parametrize(
    ("arms", "for_ucbs", "for_posteriors"),
    [
        (NOISY, 30, 30),
        ([be.Gaussian(0, 0.1), be.Gaussian(0.1, 0.25)], 1, 0.25),
        ([be.TwoPoint(0, 8, 0.5), be.Gaussian(4, 3)], 4, 4),
    ],
)
@each(WITH_SIGMA)
def test_an_absent_sigma_is_the_one_that_suits_the_arms(policy, arms, for_ucbs, for_posteriors):
    takes_the_scale = policy in BAYESIAN or policy.kind.startswith("lin-")
    given = replace(policy, sigma=for_posteriors if takes_the_scale else for_ucbs)
    automatic, expected = (trace_of(p, arms, 60) for p in (policy, given))
    assert automatic.arms.tolist() == expected.arms.tolist()
    assert automatic.at(60).indices.tolist() == expected.at(60).indices.tolist()
    assert applying_bounds(policy, arms) == applying_bounds(given, arms)
    assert not policy.warning(automatic.environment)


def test_an_index_and_a_bound_by_hand():
    state = trace_of(be.UcbAnytime("t"), NOISY, 10).at(3)
    assert state.bonuses == pytest.approx(30 * math.sqrt(2 * math.log(3)))
    rate = applying_bounds(be.UcbAnytime(), NOISY)["equation-8.2"]
    assert rate == pytest.approx(2 * 30**2 * math.log(1000) / 10)


@each([be.UcbAnytime(), be.UcbDelta(), be.Moss()])
def test_a_formula_gets_the_sigma_in_force(policy):
    assert policy.as_formula(alone(policy, NOISY).environment)[1] == {"sigma": 30}


def test_sigma_follows_the_arms_through_a_sweep():
    swept = be.sweep(alone(be.Thompson(), NOISY, 50), "arms.1.sd", [10, 80], runs=20)
    for regrets, sd, sigma in zip(swept.regret_mean, (10, 80), (30, 80), strict=True):
        point = alone(be.Thompson(sigma), [be.Gaussian(100, sd), NOISY[1]], 50)
        assert regrets[0] == pytest.approx(be.compare(point, 20)[0].regret_mean)


@each(WITH_SIGMA)
def test_sigma_is_saved_as_it_was_given(policy):
    assert "sigma" not in scenario_file.to_toml(alone(policy, NOISY))
    kept = from_toml(scenario_file.to_toml(alone(replace(policy, sigma=1), NOISY)))
    assert kept.policies[0].sigma_in(kept.environment) == 1
    warning = kept.policies[0].warning(kept.environment)
    assert warning == "assumes σ = 1, but the noisiest arm needs 30"


@each(BAYESIAN)
def test_a_posterior_is_certain_of_constant_arms_after_a_pull_each(policy):
    trace = trace_of(policy, gaussians(3, 3.001, 2, sd=0), 30)
    assert trace.arms.tolist() == [1, 2, 3] + [2] * 27
    assert trace.at(30).indices.tolist() == [3, 3.001, 2]
    assert np.isposinf(trace.at(1).indices).all()


@pytest.mark.parametrize("kinds", COINS)
@each([*BAYESIAN, be.Thompson(prior=[2, 5]), be.KlUcb(), be.Imed()])
def test_coins_of_any_kind_give_what_bernoulli_arms_give(policy, kinds):
    arms = COINS[kinds]
    bernoulli = coins(*(arm.mean for arm in arms))
    assert (
        trace_of(policy, arms, 200).arms.tolist() == trace_of(policy, bernoulli, 200).arms.tolist()
    )
    assert "lai-robbins" in applying_bounds(policy, arms)
    assert applying_bounds(policy, arms) == pytest.approx(applying_bounds(policy, bernoulli))


@each([be.UcbAnytime("0.5", sigma=1), be.KlUcb("0.5")])
def test_a_warning_names_every_broken_assumption(policy):
    warning = policy.warning(alone(policy, NOISY).environment)
    assert "30, and has an f(t) below 1" in warning


@pytest.mark.parametrize(
    ("text", "prior"),
    [
        ("2,5", (2, 5)),
        ("2,500", (2, 500)),
        ("[2,5]", (2, 5)),
        ("2, 5", (2, 5)),
        ("0.5,0.5", (0.5, 0.5)),
        ("0,5 2,5", (0.5, 2.5)),
        ("", ()),
    ],
)
def test_a_typed_prior(text, prior):
    assert be.Thompson.parameters()["prior"].read(text) == prior
