"""Every policy makes the choices of its definition, played one round at a time."""

from itertools import product

import numpy as np
import pytest

import bandit_explorer as be
from tests.oracles.own_rules import FORMS, PRIORS
from tests.oracles.plain_linear import player_for
from tests.oracles.plain_policies import PLAIN_UCB
from tests.support.covering import covering
from tests.support.samples import (
    EVERY_KIND,
    alone,
    coins,
    each,
    each_pair,
    gaussians,
    suiting,
    trace_of,
)
from tests.support.short_stretches import SHORT_STRETCH, USUAL_STRETCH, set_stretch

DEFAULTS = [policy for policy in EVERY_KIND if policy.kind not in PLAIN_UCB]
TUNED = [
    be.ExploreThenCommit(7),
    be.ExploreThenCommit(delta=0.5),
    be.ExploreThenCommit(500),
    *map(be.EpsilonGreedy, (0, 0.1, 1)),
    be.Thompson(0.3),
    be.BayesUcb(2),
    *map(be.KlUcb, ("t", "0.5", "2 + (t - 300)^2")),
    be.Moss(0.25),
    *(be.SwUcb(window, 0.5) for window in (1, 2, 17, 10_000)),
    *(be.DUcb(discount, 0.5) for discount in (0.5, 0.9, 1)),
    *map(be.Exp3, (0, 0.2)),
    *(be.Peeker(0.9, union) for union in ("all", "horizon", "round", "none")),
]
ARMS = {
    "coins": coins(0.35, 0.6, 0.5),
    "equal coins": coins(0.5, 0.5, 0.5),
    "sure coins": coins(1, 0, 1, 0),
    "gaussians": [be.Gaussian(0, 1), be.Gaussian(0.3, 0.5), be.Gaussian(0.2, 2)],
    "equal constants": gaussians(0.5, 0.5, 0.25, 0.5, sd=0),
    "in the unit interval": [be.Beta(0.4, 5), be.Bernoulli(0.5), be.TwoPoint(0.25, 0.75, 0.6)],
    "every kind": [be.TwoPoint(-1, 2, 0.45), be.Bernoulli(0.6), be.Gaussian(0.5), be.Beta(0.4, 5)],
}


def assert_matches_its_definition(policy, arms, horizon, seed=7, run=3):
    scenario = alone(policy, suiting(policy, arms), horizon, seed)
    (trace,) = be.simulate(scenario, run=run)
    player = player_for(scenario, policy, run).play()
    assert trace.arms.tolist() == player.arms
    for round in list(player.indices)[:: 1 + horizon // 6]:
        np.testing.assert_allclose(trace.at(round).indices, player.indices[round], 1e-8, 1e-8)


# A policy may have code of its own for coins, for ties, and for rewards with and without limits.
@each_pair(
    [
        *covering(DEFAULTS, ["coins", "equal coins"]),
        *covering(DEFAULTS, ["sure coins", "equal constants"]),
        *covering(DEFAULTS, ["gaussians", "every kind"]),
        *covering(DEFAULTS, ["in the unit interval"]),
    ]
)
def test_a_policy_follows_its_definition(policy, arms):
    assert_matches_its_definition(policy, ARMS[arms], 150)


# Thompson's sigma counts only on Gaussian arms, and Bayes-UCB has a posterior for either kind.
@each_pair(
    [
        *covering(TUNED, ["coins", "gaussians"]),
        *product([be.Thompson(0.3), be.BayesUcb(2)], ["coins", "gaussians"]),
    ]
)
def test_a_tuned_policy_follows_its_definition(policy, arms):
    assert_matches_its_definition(policy, ARMS[arms], 350)


@each_pair(
    [*covering(FORMS, ["coins", "sure coins"]), *covering(FORMS, ["gaussians", "every kind"])]
)
def test_a_textbook_rule_follows_its_definition(policy, arms):
    assert_matches_its_definition(policy, ARMS[arms], 150)


@pytest.mark.parametrize("arms", ["coins", "sure coins", "equal constants", "in the unit interval"])
@each(PRIORS)
def test_a_policy_with_a_prior_follows_its_definition(policy, arms):
    assert_matches_its_definition(policy, ARMS[arms], 150)


@each(PRIORS[::3])
def test_a_prior_refuses_rewards_outside_the_unit_interval(policy):
    with pytest.raises(be.BanditError, match=r"policies.1.prior: .* needs rewards in \[0, 1\]"):
        alone(policy, ARMS["gaussians"])


@each([be.Thompson(), be.BayesUcb()])
def test_on_coins_the_flat_prior_is_the_usual_one(policy):
    usual, flat = (trace_of(p, ARMS["coins"], 300) for p in (policy, type(policy)(prior=[1, 1])))
    assert flat.arms.tolist() == usual.arms.tolist()


@each(DEFAULTS + FORMS + PRIORS)
def test_a_horizon_near_or_below_the_number_of_arms(policy):
    for horizon in (1, 2, 4, 5, 6):
        assert_matches_its_definition(policy, coins(0.1, 0.9, 0.5, 0.3, 0.7), horizon)


@each([be.Dmed(), be.Thompson(), be.EpsilonGreedy(), be.Imed(), be.ExploreThenCommit(5462)])
def test_a_run_goes_on_into_a_second_stretch(policy, monkeypatch):
    # DMED's rests grow long, and this exploration ends just after the usual stretch does.
    stretch = USUAL_STRETCH if policy.kind in ("dmed", "etc") else SHORT_STRETCH
    set_stretch(monkeypatch, stretch)
    assert_matches_its_definition(policy, coins(0.6, 0.59, 0.3), stretch + 200)


def test_a_queue_spans_the_end_of_a_stretch():
    # Equal arms all queue, and 16,384 is no multiple of three.
    arms = trace_of(be.Dmed(), coins(1, 1, 1), 16_401).arms
    assert arms.tolist() == [1, 2, 3] * 5467


@each([be.Dmed(), be.Imed(), be.Uniform(), be.EpsilonGreedy(), be.Greedy(), be.BayesUcb()])
def test_200_arms(policy):
    assert_matches_its_definition(policy, coins(*np.linspace(0.01, 0.99, 200)), 215)


@pytest.mark.parametrize(
    ("policy", "arms", "choices"),
    [
        (be.Uniform(), coins(0.4, 0.5, 0.6), "1332233321331111132312331332232123122333"),
        (be.EpsilonGreedy(), coins(0.4, 0.5, 0.6), "1232233321331221132312321332222122122233"),
        (be.Thompson(), coins(0.4, 0.5, 0.6), "2323132321121121312323213322213222222122"),
        (be.Thompson(), gaussians(0.4, 0.5, 0.6), "1233223222232122222323222323213332321222"),
    ],
)
def test_a_saved_scenario_replays_a_randomised_policy(policy, arms, choices):
    assert "".join(map(str, trace_of(policy, arms, 40, seed=2024, run=5).arms)) == choices
