"""LinUCB on the first two reference problems, against a numpy loop that inverts V in each round."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

import bandit_explorer as be
from tests.benchmarks import commands
from tests.benchmarks.harness import Result, in_turns

LOG_TERM = 2 * np.log(1 / 0.05)


def plain_features(scenario, generator):
    """One run on arms with features, as a student would write it. It gives the regret."""
    features = np.array([arm.features for arm in scenario.arms])
    theta = np.array(scenario.theta)
    means, norm, sigma = features @ theta, np.linalg.norm(theta), scenario.arms[0].sd
    V, b = np.eye(len(theta)), np.zeros(len(theta))
    best, regret = means.max(), 0.0
    for _ in range(scenario.horizon):
        inverse = np.linalg.inv(V)
        radius = norm + sigma * np.sqrt(LOG_TERM + np.log(np.linalg.det(V)))
        widths = np.sqrt(((features @ inverse) * features).sum(axis=1))
        arm = (features @ (inverse @ b) + radius * widths).argmax()
        V += np.outer(features[arm], features[arm])
        b += generator.normal(means[arm], sigma) * features[arm]
        regret += best - means[arm]
    return regret


def plain_context(scenario, generator):
    """The same for the context (1, uniform(−1, 1)). All the arms' V are inverted in one call."""
    weights = np.array([arm.weights for arm in scenario.arms])
    norm, sigma = np.linalg.norm(weights), scenario.arms[0].sd
    V, b = np.tile(np.eye(2), (len(weights), 1, 1)), np.zeros(weights.shape)
    regret = 0.0
    for _ in range(scenario.horizon):
        x = np.array([1, generator.uniform(-1, 1)])
        means = weights @ x
        gains = np.linalg.inv(V) @ x
        radius = norm + sigma * np.sqrt(LOG_TERM + np.log(np.linalg.det(V)).sum())
        arm = ((gains * b).sum(axis=1) + radius * np.sqrt(gains @ x)).argmax()
        V[arm] += np.outer(x, x)
        b[arm] += generator.normal(means[arm], sigma) * x
        regret += means.max() - means[arm]
    return regret


def speeds(name, plain):
    scenario = replace(be.load(name), policies=[be.LinUcb()], horizon=1000)
    generator = np.random.default_rng(0)
    be.simulate(scenario)  # loads scipy

    def ten_plain_runs():
        return [plain(scenario, generator) for _ in range(10)]

    many = partial(be.compare, scenario, 1000, workers=1)
    ours, ten = in_turns(many, ten_plain_runs, 5, time.process_time)
    detail = f"{ours:.2f} against {100 * ten:.1f} s"
    yield Result(f"1,000 runs on {name} / plain loop", 100 * ten / ours, detail, 40)

    longer = replace(scenario, horizon=2000)
    calls = partial(be.simulate, longer), partial(plain, longer, generator)
    ours, loop = in_turns(*calls, 15, time.process_time)
    detail = f"{1000 * ours:.0f} against {1000 * loop:.0f} ms"
    yield Result(f"Time of one run on {name} / plain loop", ours / loop, detail, at_most=3)


def memory(name):
    def megabytes(horizon, runs):
        scenario = replace(be.load(name), policies=[be.LinUcb()], horizon=horizon)
        _, peak = commands.compare(scenario, runs, "--workers", "1", "-o", "curves.csv")
        return peak

    base, grown = megabytes(1000, 1000), megabytes(5000, 4000)
    detail = f"{grown:.0f} against {base:.0f} MB"
    yield Result(f"20 times runs x horizon on {name}: memory", grown / base, detail, at_most=1.5)


def measure():
    yield from speeds("circle", plain_features)
    yield from speeds("three-lines", plain_context)
    yield from memory("circle")
    yield from memory("three-lines")
