"""The KL divergence and its interval, against bisection."""

from math import log, sqrt

import numpy as np
import pytest

from bandit_explorer import KlUcb
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base import divergence
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from tests.oracles.plain_policies import kl, kl_end
from tests.support.samples import coins, gaussians

MEANS = [0, 1e-7, 1e-3, 0.02, 0.3, 0.5, 0.77, 0.98, 0.999, 1 - 1e-7, 1]


def interval(mean, pulls, level, arms=None):
    environment = Environment(tuple(arms or coins(0.1, 0.9)), 1000)
    stats = ArmStatistics(
        pulls=np.array([[pulls]], float),
        totals=np.array([[mean * pulls]], float),
        round=np.array([[pulls + 1]], float),
        time_term=np.array([[level]], float),
        problem=KlUcb().problem(environment),
        arms=slice(0, 1),
    )
    return [end.item() for end in KlUcb().interval(stats)]


def test_the_interval_is_symmetric_at_one_half_alone():
    assert sum(interval(0.5, 10, log(100))) == pytest.approx(1, abs=1e-12)
    lower, upper = interval(0.2, 10, log(100))
    assert upper - 0.2 > 2 * (0.2 - lower) > 0


def test_the_interval_at_the_ends():
    assert interval(0, 10, log(100)) == pytest.approx([0, 0.3690], abs=5e-5)
    assert interval(1, 10, log(100)) == [pytest.approx(1 - 0.3690, abs=5e-5), 1]


def test_gaussian_arms_get_the_gaussian_interval():
    width = 2 * sqrt(2 * log(100) / 10)
    found = interval(5, 10, log(100), gaussians(5, 6, sd=2))
    assert found == pytest.approx([5 - width, 5 + width])


@pytest.mark.parametrize("level", [0, 1e-7, 1e-4, 0.01, 0.3, 1, 4, 25, 700])
def test_both_ends_are_those_of_bisection(level):
    for mean in MEANS:
        expected = [kl_end(mean, level, 0.0), kl_end(mean, level, 1.0)]
        assert interval(mean, 1, level) == pytest.approx(expected, abs=1e-8), mean


def test_the_divergence_is_its_definition():
    for p, q in ((p, q) for p in MEANS for q in MEANS if p <= q):
        found = divergence.bernoulli(np.array(float(p)), np.array(float(q - p)))
        assert found == pytest.approx(kl(p, q), rel=1e-7), (p, q)
