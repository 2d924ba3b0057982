"""Arms that have paid alike tie, however their sums were rounded."""

import math
from fractions import Fraction

import numpy as np
import pytest

import bandit_explorer as be
from tests.support.samples import alone, trace_of

GREEDY = [be.FollowTheLeader(), be.EpsilonGreedy(0), be.Index("mean")]


@pytest.mark.parametrize("policy", GREEDY, ids=lambda policy: policy.kind)
@pytest.mark.parametrize("value", [0.1, -0.7, 1 / 3, math.pi])
def test_two_constant_arms_share_the_pulls_like_a_fair_coin(policy, value):
    """Each arm's pulls are 1 + Binomial(998, 1/2), with sd 15.8."""
    arms = [be.Gaussian(value, sd=0), be.Gaussian(value, sd=0), be.Gaussian(-9, sd=0.1)]
    trace = trace_of(policy, arms, 1001)
    assert abs(np.count_nonzero(trace.arms == 1) - 500) < 4 * 15.8
    assert trace.at(1001).estimates[:2].tolist() == [value, value]
    summary = be.compare(alone(policy, arms, 1001), 50, workers=1)[0]
    assert abs(summary.mean_pulls[0] - 500) < 4 * 15.8 / math.sqrt(50)


def test_the_least_real_difference_is_no_tie():
    arms = [be.Gaussian(0.1, sd=0), be.Gaussian(math.nextafter(0.1, 1), sd=0)]
    assert set(trace_of(be.FollowTheLeader(), arms, 1000).arms[2:]) == {2}


def test_estimates_of_decimal_rewards_are_their_exact_means():
    arms = [
        be.TwoPoint(0.1, 0.7, 0.5),
        be.Empirical([0.05, 0.3, 19.99]),
        be.Gaussian(0.1, sd=0, changes=[(90, 0.35)]),
        be.Bernoulli(0.4),
    ]
    trace, paid = trace_of(be.Uniform(), arms, 300), [[] for _ in arms]
    for round, (arm, reward) in enumerate(zip(trace.arms, trace.rewards.tolist(), strict=True), 1):
        if all(paid):
            assert trace.at(round).estimates.tolist() == [float(sum(p) / len(p)) for p in paid]
        paid[arm - 1].append(Fraction(f"{reward:.9f}"))
    assert min(map(len, paid)) > 50
