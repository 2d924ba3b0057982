"""The textbook's rules against an independent simulation's results and standard errors."""

from dataclasses import replace
from math import hypot, log, sqrt

import pytest

import bandit_explorer as be
from tests.support.long_experiments import compare
from tests.support.samples import alone, coins, label


def ten_arms(mean_from):
    return (be.Gaussian(mean_from=mean_from),) * 10


ARMS = {
    "testbed": (ten_arms("normal(0, 1)"), 1000),
    "raised testbed": (ten_arms("normal(4, 1)"), 1000),
    "five coins": (coins(0.3, 0.4, 0.5, 0.6, 0.7), 1000),
    "one good coin": (coins(0.1, 0.1, 0.1, 0.1, 0.9), 250),
    "close coins": (coins(0.5, 0.55), 10_000),
    "rare clicks": ([be.Bernoulli(mean_from=f"beta(1, {b})") for b in (50, 100, 200)], 1000),
    "a switch": ([be.Bernoulli(0.8, changes=[(1001, 0.1)]), be.Bernoulli(0.4)], 2000),
}
GREEDY, SELDOM, OFTEN = (be.EpsilonGreedy(epsilon, initial=0) for epsilon in (0, 0.01, 0.1))
UCB = be.Index("mean + 2*sqrt(log(t)/N)")
OPTIMIST = be.EpsilonGreedy(0, initial=5, step=0.1)
RUNS = 2000
# The long problems have as many runs as other tests give them, so that those are played once.
FEWER_RUNS = {"close coins": 1500, "a switch": 500}


def summary_of(arms, policy):
    return compare(alone(policy, *ARMS[arms]), FEWER_RUNS.get(arms, RUNS))[0]


@pytest.mark.parametrize(
    ("arms", "policy", "regret", "error"),
    [
        ("testbed", GREEDY, 517, 5),
        ("testbed", SELDOM, 343, 2),
        ("testbed", OFTEN, 233.3, 1.1),
        ("testbed", UCB, 148.1, 0.4),
        ("testbed", OPTIMIST, 241.5, 0.5),
        ("raised testbed", be.Gradient(0.1), 185.4, 1.1),
        ("raised testbed", be.Gradient(0.1, baseline=False), 453, 6),
        ("five coins", be.EpsilonGreedy("1/sqrt(t)", initial=0), 37.6, 0.4),
        ("one good coin", be.Softmax(0.2, initial=0), 17.00, 0.08),
        ("close coins", be.Exp3(), 96.3, 0.6),
        ("rare clicks", be.Thompson(prior=[1, 1]), 5.21, 0.05),
        ("rare clicks", be.Thompson(prior=[1, 100]), 4.04, 0.05),
        ("a switch", be.Thompson(), 287.2, 0.2),
        ("a switch", be.Index("mean + sqrt(0.5*log(t)/N)"), 251.6, 0.3),
    ],
    ids=lambda value: label(value) if hasattr(value, "kind") else None,
)
def test_mean_regret(arms, policy, regret, error):
    summary = summary_of(arms, policy)
    assert summary.regret_mean == pytest.approx(regret, abs=3 * hypot(error, summary.regret_se))
    assert summary.regret_se < 0.03 * regret


@pytest.mark.parametrize(
    ("policy", "reward", "share"),
    [(GREEDY, 1.02, 0.36), (SELDOM, 1.32, 0.61), (OFTEN, 1.36, 0.80), (OPTIMIST, None, 0.856)],
)
def test_the_testbeds_last_hundred_rounds(policy, reward, share):
    rounds = summary_of("testbed", policy).each_round
    # A run's late rounds are alike, so they are worth one observation; its sd is below 0.7.
    error = hypot(0.005, sqrt(share * (1 - share) / RUNS))
    assert rounds.best_arm_share[-100:].mean() == pytest.approx(share, abs=3 * error)
    if reward:
        error = hypot(0.01, 0.7 / sqrt(RUNS))
        assert rounds.reward[-100:].mean() == pytest.approx(reward, abs=3 * error)


def test_the_reward_spikes_in_round_11():
    rounds = summary_of("testbed", UCB).each_round
    # Round 11 pulls the highest of ten rewards of variance 2, half of which is the arm's mean.
    expected = [0, 1.53875 / sqrt(2), 0.9]
    assert (abs(rounds.reward[9:12] - expected) < 3 * rounds.reward_se[9:12] + [0, 0, 0.05]).all()
    assert rounds.reward[:20].argmax() == 10


def test_reward_and_regret_add_up_to_the_testbeds_best_mean():
    summary = summary_of("testbed", OFTEN)
    best = summary.reward_mean + summary.regret_mean / 1000
    assert best == pytest.approx(1.53875, abs=3 * 0.587 / sqrt(RUNS))  # the sd of the best of ten


def test_forced_first_pulls_reverse_the_textbooks_conclusion():
    greedy, often = (summary_of("testbed", replace(p, initial=None)) for p in (GREEDY, OFTEN))
    assert greedy.regret_mean == pytest.approx(130, abs=4 * greedy.regret_se)
    assert often.regret_mean == pytest.approx(206, abs=4 * often.regret_se)


def test_the_ready_testbed_is_the_books():
    scenario = be.load("testbed")
    assert (scenario.arms, scenario.horizon, scenario.runs) == (*ARMS["testbed"], 2000)
    assert {replace(p, name="") for p in scenario.policies} == {GREEDY, SELDOM, OFTEN}


@pytest.mark.parametrize("means", [(0, 1), (0.5, 0.55), (0, 0, 0, 0.3)])
def test_exp3_keeps_to_its_bound(means):
    (summary,) = be.compare(alone(be.Exp3(), coins(*means), 500), 300)
    count = len(means)
    eta = sqrt(2 * log(count) / (500 * count))
    assert (summary.mean_curve < log(count) / eta + eta * count * summary.rounds / 2).all()
