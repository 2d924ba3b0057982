"""Scenarios that several test files use."""

from pathlib import Path

from bandit_explorer import Bernoulli, Gaussian, Scenario, simulate

DATA = Path(__file__).parent.parent / "data"
COURSE_EXAMPLE = DATA / "course-example.toml"


def coins(*means):
    return [Bernoulli(mean) for mean in means]


def gaussians(*means, sd=1):
    return [Gaussian(mean, sd) for mean in means]


def alone(policy, arms, horizon=1000, seed=0):
    return Scenario(arms=arms, policies=[policy], horizon=horizon, seed=seed)


def trace_of(policy, arms, horizon=1000, seed=0, run=1):
    return simulate(alone(policy, arms, horizon, seed), run=run)[0]
