"""What chapter 8's proof rests on: a sample mean's tail, Lemma 8.1's κ, and the sum of 1/f.

The book is Lattimore and Szepesvári's "Bandit Algorithms". It states its bounds for σ = 1, and
here they are for any σ. κ is the number of sample sizes n at which an arm's sample mean, plus the
bonus σ √(2a/n), lies at least ε above its true mean. The proof takes a = ln f(T).

No policy is played here, so each chart's value is found at once and returned as `Plan.done(value)`.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.random_streams import Stream
from bandit_explorer.experiments.measure import checkpoints
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.exploration import Exploration
from bandit_explorer.model.scenario import Scenario

_REWARDS_AT_ONCE = 2**16
_ROUNDS_AT_ONCE = 2**16
_ROUNDING = 1e-12

# The tail is measured up to n = 14 σ²/ε², where its bound has fallen to e⁻⁷, or about 0.001.
_TAIL_LENGTH_FACTOR = 14
_SHORTEST_TAIL = 10
_LONGEST_TAIL = 5000
# κ is measured until the mean would have to stray by this many standard errors to add to it.
_KAPPA_STANDARD_ERRORS = 5

# A ratio is capped before it is squared, since Python raises an error when a power overflows.
_LARGEST_ROOT_OF_LENGTH = 1e4
_LARGEST_RATIO = 1e100


class Measured(NamedTuple):
    """A mean over the runs, by the number of samples n."""

    samples: Ints
    mean: Floats
    error: Floats


def tail_bound(samples: Ints, epsilon: float, sigma: float) -> Floats:
    """Corollary 5.1's bound on the chance that a sample mean lies ε above the true mean."""
    ratio = min(epsilon / sigma, _LARGEST_RATIO)
    return np.asarray(np.exp(-samples * ratio**2 / 2))


def kappa_bound(a: float, epsilon: Floats, sigma: float) -> Floats:
    """Lemma 8.1's bound on the mean of κ, for each ε. `a` sets the size of the bonus."""
    return 1 + 2 * sigma**2 * (a + math.sqrt(math.pi * a) + 1) / epsilon**2


def first_count_bound(epsilon: Floats, sigma: float) -> Floats:
    """A bound on the mean number of rounds in which the best arm's index is at most μ* − ε.

    That is the first of the two counts into which the book's (8.4) splits a bad arm's pulls.
    """
    return 5 * sigma**2 / epsilon**2


def log_f(scenario: Scenario, policy: UcbAnytime, round: int) -> float:
    """The policy's ln f(t) in one round."""
    return float(policy.exploration(scenario.environment).log(np.array([float(round)]))[0])


def tail(request: ChartRequest, progress: Progress) -> Plan:
    """The share of runs whose first n rewards average at least ε above the arm's mean."""
    sigma = request.scenario.arms[request.arm].scale
    ratio = min(sigma / request.epsilon, _LARGEST_ROOT_OF_LENGTH)
    length = math.ceil(_TAIL_LENGTH_FACTOR * ratio**2)
    length = min(max(length, _SHORTEST_TAIL), _LONGEST_TAIL)
    threshold = request.epsilon * (1 - _ROUNDING)
    return _mean_over_runs(request, length, progress, lambda errors: errors >= threshold)


def kappa(request: ChartRequest, progress: Progress) -> Plan:
    """How many of the first n sample means, with a bonus at a = ln f(T), lie ε above the mean."""
    scenario = request.scenario
    policy, epsilon = scenario.policies[request.policy], request.epsilon
    assert isinstance(policy, UcbAnytime)
    a = log_f(scenario, policy, scenario.horizon)
    sigma = policy.sigma_in(scenario.environment)
    arm_scale = scenario.arms[request.arm].scale
    root_of_length = (sigma * math.sqrt(2 * a) + _KAPPA_STANDARD_ERRORS * arm_scale) / epsilon
    length = math.ceil(min(root_of_length, _LARGEST_ROOT_OF_LENGTH) ** 2)
    length = max(min(length, scenario.horizon), 1)
    bonuses = sigma * np.sqrt(2 * a / np.arange(1, length + 1))
    return _mean_over_runs(
        request, length, progress, lambda errors: (errors + bonuses >= epsilon).cumsum(axis=1)
    )


def _mean_over_runs(
    request: ChartRequest, length: int, progress: Progress, outcome: Callable[[Floats], np.ndarray]
) -> Plan:
    """The plan whose value is the `Measured` mean of `outcome`, for n from 1 to `length`.

    `outcome` takes `_sample_mean_errors`, and gives an array of the same shape.
    """
    runs = request.runs
    kept = checkpoints(length)
    sums = np.zeros(len(kept))
    squares = np.zeros(len(kept))
    runs_at_once = max(_REWARDS_AT_ONCE // length, 1)
    for first in range(1, runs + 1, runs_at_once):
        some_runs = np.arange(first, min(first + runs_at_once, runs + 1))
        errors = _sample_mean_errors(request.scenario, request.arm, some_runs, length)
        values = outcome(errors)[:, kept - 1].astype(np.float64)
        sums += values.sum(axis=0)
        squares += (values**2).sum(axis=0)
        progress(first / runs)
    mean = sums / runs
    variance = np.maximum(squares / runs - mean**2, 0)
    return Plan.done(Measured(kept, mean, np.sqrt(variance / (runs - 1))))


def _sample_mean_errors(scenario: Scenario, position: int, runs: Ints, length: int) -> Floats:
    """The mean of an arm's first n rewards, less its true mean: a row a run, a column an n."""
    arm = scenario.arms[position]
    samples = np.arange(1, length + 1)
    # A lane is one run's list of uniform random numbers for this arm, with a cell for each pull.
    lanes = random_streams.lanes(scenario.seed, runs[:, None], Stream.REWARDS, position + 1)
    rewards = arm.quantile(random_streams.cells(lanes, samples))
    return np.asarray((rewards - arm.mean).cumsum(axis=1) / samples)


def sums_of_f(request: ChartRequest, progress: Progress) -> Plan:
    """The `reciprocal_sums` of each anytime UCB, by its position."""
    scenario = request.scenario
    sums = {
        position: reciprocal_sums(policy.exploration(scenario.environment), progress)
        for position, policy in enumerate(scenario.policies)
        if isinstance(policy, UcbAnytime)
    }
    return Plan.done(sums)


def reciprocal_sums(f: Exploration, progress: Progress) -> Floats:
    """At each checkpoint, the sum of 1/f(t) over the rounds so far in which f is positive."""
    kept = checkpoints(f.horizon)
    total = 0.0
    sums = []
    for start in range(1, f.horizon + 1, _ROUNDS_AT_ONCE):
        stop = min(start + _ROUNDS_AT_ONCE, f.horizon + 1)
        values = f(np.arange(start, stop, dtype=np.float64))
        with np.errstate(divide="ignore", over="ignore"):
            running = total + np.where(values > 0, 1 / values, 0).cumsum()
        kept_here = kept[(start <= kept) & (kept < stop)]
        sums.append(running[kept_here - start])
        total = running[-1]
        progress(start / f.horizon)
    return np.concatenate(sums)
