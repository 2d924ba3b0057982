"""What chapter 8's proof rests on: a sample mean's tail, Lemma 8.1's κ, and the sum of 1/f."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.batch import Progress, checkpoints
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.exploration import Exploration
from bandit_explorer.model.scenario import Scenario

_CELLS = 2**16  # drawn at once
_LONGEST_TAIL = 5000
_STRETCH = 2**16


class Measured(NamedTuple):
    """A mean over the runs, by the number of samples n."""

    samples: Ints
    mean: Floats
    error: Floats


def tail_bound(samples: Ints, epsilon: float, sigma: float) -> Floats:
    """Corollary 5.1's bound on the chance that a sample mean lies ε above the true mean."""
    return np.asarray(np.exp(-samples * min(epsilon / sigma, 1e100) ** 2 / 2))


def kappa_bound(a: float, epsilon: Floats, sigma: float) -> Floats:
    """Lemma 8.1's bound on the mean of κ, scaled by σ."""
    return 1 + 2 * sigma**2 * (a + math.sqrt(math.pi * a) + 1) / epsilon**2


def first_count_bound(epsilon: Floats, sigma: float) -> Floats:
    return 5 * sigma**2 / epsilon**2


def log_f(scenario: Scenario, policy: UcbAnytime, round: int) -> float:
    return float(policy.exploration(scenario.environment).log(np.array([float(round)]))[0])


def tail(request: ChartRequest, progress: Progress) -> Plan:
    """The share of runs whose first n rewards average at least ε above the arm's mean."""
    sigma, epsilon = request.scenario.arms[request.arm].scale, request.epsilon
    length = min(max(math.ceil(14 * min(sigma / epsilon, 1e4) ** 2), 10), _LONGEST_TAIL)
    return _measure(request, length, progress, lambda errors: errors >= epsilon * (1 - 1e-12))


def kappa(request: ChartRequest, progress: Progress) -> Plan:
    """How many of the first n sample means, with a bonus at a = ln f(T), lie ε above the mean."""
    scenario = request.scenario
    policy, epsilon = scenario.policies[request.policy], request.epsilon
    assert isinstance(policy, UcbAnytime)
    a = log_f(scenario, policy, scenario.horizon)
    sigma = policy.sigma_in(scenario.environment)
    # Further on, the mean would have to stray by more than five standard errors.
    reach = (sigma * math.sqrt(2 * a) + 5 * scenario.arms[request.arm].scale) / epsilon
    length = max(min(math.ceil(min(reach, 1e4) ** 2), scenario.horizon), 1)
    bonuses = sigma * np.sqrt(2 * a / np.arange(1, length + 1))
    return _measure(
        request, length, progress, lambda errors: (errors + bonuses >= epsilon).cumsum(1)
    )


def _measure(
    request: ChartRequest, length: int, progress: Progress, outcome: Callable[[Floats], np.ndarray]
) -> Plan:
    """Average `outcome` over the runs. It takes the sample mean's errors, a row a run, by n."""
    scenario = request.scenario
    arm, runs, kept = scenario.arms[request.arm], request.runs, checkpoints(length)
    samples, sums = np.arange(1, length + 1), np.zeros((2, len(kept)))
    for start in range(1, runs + 1, step := max(_CELLS // length, 1)):
        numbers = np.arange(start, min(start + step, runs + 1))[:, None]
        lanes = random_streams.lanes(
            scenario.seed, numbers, random_streams.Stream.REWARDS, request.arm + 1
        )
        errors = (arm.quantile(random_streams.cells(lanes, samples)) - arm.mean).cumsum(
            axis=1
        ) / samples
        values = outcome(errors)[:, kept - 1].astype(np.float64)
        sums += [values.sum(axis=0), (values**2).sum(axis=0)]
        progress(start / runs)
    mean, square = sums / runs
    return Plan.done(Measured(kept, mean, np.sqrt(np.maximum(square - mean**2, 0) / (runs - 1))))


def sums_of_f(request: ChartRequest, progress: Progress) -> Plan:
    """The `reciprocal_sums` of each anytime UCB, by its position."""
    policies, environment = enumerate(request.scenario.policies), request.scenario.environment
    own = {k: p.exploration(environment) for k, p in policies if isinstance(p, UcbAnytime)}
    return Plan.done({position: reciprocal_sums(f, progress) for position, f in own.items()})


def reciprocal_sums(f: Exploration, progress: Progress) -> Floats:
    """At each checkpoint, the sum of 1/f(t) over the rounds so far in which f is positive."""
    kept, total, sums = checkpoints(f.horizon), 0.0, []
    for start in range(1, f.horizon + 1, _STRETCH):
        values = f(np.arange(start, min(start + _STRETCH, f.horizon + 1), dtype=np.float64))
        with np.errstate(divide="ignore", over="ignore"):
            running = total + np.where(values > 0, 1 / values, 0).cumsum()
        sums.append(running[kept[(kept >= start) & (kept < start + len(values))] - start])
        total = running[-1]
        progress(start / f.horizon)
    return np.concatenate(sums)
