"""The engine again, slowly and from the definitions: plain Python, one round at a time.

Nothing here calls the engine. It only reads the fields of scenarios.
"""

from bisect import bisect_right
from dataclasses import replace
from functools import lru_cache
from math import comb, inf, log, sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

REWARDS, TIES, POLICY, MEANS, DRIFT = range(5)  # the streams
GOLDEN = 0x9E3779B97F4A7C15
normal_quantile = NormalDist().inv_cdf

EXPLORATION = {
    "1 + t*log(t)^2": lambda t: 1 + t * log(t) ** 2,
    "t": lambda t: t,
    "t^2": lambda t: t * t,
    "0.5": lambda t: 0.5,
    "1e6/t": lambda t: 1e6 / t,
    "2 + (t - 300)^2": lambda t: 2 + (t - 300) ** 2,
    "2 + 1e9/(1 + (t - 300)^8)": lambda t: 2 + 1e9 / (1 + (t - 300) ** 8),
}
MEAN_QUANTILES = {
    "normal(0, 1)": normal_quantile,
    "normal(4, 0.5)": lambda u: 4 + 0.5 * normal_quantile(u),
    "uniform(0.2, 0.6)": lambda u: 0.2 + 0.4 * u,
    "beta(1, 3)": lambda u: 1 - (1 - u) ** (1 / 3),
}


def splitmix64(state, position):
    """The output numbered `position`, from 1, of the generator seeded with `state`."""
    z = (state + position * GOLDEN) % 2**64
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
    return z ^ (z >> 31)


@lru_cache(maxsize=1024)
def lane_start(seed, run, stream, lane):
    state = seed
    for coordinate in (1, run, stream, lane):
        state = splitmix64(state, coordinate)
    return state


@lru_cache(maxsize=2**16)  # Many policies are tried on one tape.
def uniform(seed, run, stream, lane, cell):
    output = splitmix64(lane_start(seed, run, stream, lane), cell)
    return ((output >> 12) + 0.5) / 2**52


@lru_cache(maxsize=64)
def walked(arm, lane, seed, run, horizon):
    """A drifting arm, as one that changes in every round. At an end, its steps turn about."""
    set_to = dict(arm.changes)
    mean = arm.mean
    way = 1
    changes = []
    for t in range(1, horizon + 1):
        if t in set_to:
            mean, way = set_to[t], 1
        changes.append((t, mean))
        level = (int(uniform(seed, run, DRIFT, lane, t) * 2**16) + 0.5) / 2**16
        mean += way * arm.drift * round(normal_quantile(level) * 2**14) / 2**14
        while arm.kind != "gaussian" and not 0 <= mean <= 1:
            mean, way = -mean if mean < 0 else 2 - mean, -way
    return replace(arm, drift=0, changes=changes)


def with_changes_drawn(arm, lane, seed, run):
    """The changes that draw their means read the lane's second cell, its third, and so on."""
    changes, cell = [], 1
    for t, mean in arm.changes:
        if isinstance(mean, str):
            cell += 1
            mean = MEAN_QUANTILES[mean](uniform(seed, run, MEANS, lane, cell))
        changes.append((t, mean))
    return replace(arm, changes=changes) if changes else arm


def sampled(arms, seed, run, horizon):
    """The arms as one run meets them. A drawn mean is the quantile of its lane's first cell."""
    arms = [
        replace(arm, mean_from="", mean=MEAN_QUANTILES[text](uniform(seed, run, MEANS, lane, 1)))
        if (text := arm.mean_from)
        else arm
        for lane, arm in enumerate(arms, 1)
    ]
    arms = [with_changes_drawn(arm, lane, seed, run) for lane, arm in enumerate(arms, 1)]
    return [walked(a, k, seed, run, horizon) if a.drift else a for k, a in enumerate(arms, 1)]


def observed(arm):
    """An empirical arm's rewards, one by one and in order. Its counts must be whole."""
    counts = arm.counts or [1] * len(arm.values)
    return sorted(v for v, count in zip(arm.values, counts, strict=True) for _ in range(count))


def mean_at(arm, t):
    if arm.kind == "empirical":
        return fmean(observed(arm))
    changes_made = bisect_right(arm.changes, (t, inf))  # They are in the order of their rounds.
    if changes_made:
        return arm.changes[changes_made - 1][1]
    return arm.low + arm.p * (arm.high - arm.low) if arm.kind == "two-point" else arm.mean


def reward(arm, u, t=0):
    """What a cell pays in round t."""
    mean = mean_at(arm, t)
    if arm.kind == "bernoulli":
        return float(u > 1 - mean)
    if arm.kind == "two-point":
        return arm.high if u > (arm.high - mean) / (arm.high - arm.low) else arm.low
    if arm.kind == "empirical":
        return observed(arm)[int(u * len(observed(arm)))]
    if arm.kind == "gaussian":
        return mean + arm.sd * normal_quantile(u)
    a = round(mean * arm.concentration)
    return beta_quantile(a, round(arm.concentration) - a, u)


@lru_cache(maxsize=4096)
def beta_quantile(a, b, u):
    """The quantile by bisection. For whole a and b, the Beta CDF is a binomial tail."""
    n = a + b - 1
    low, high = 0.0, 1.0
    for _ in range(55):
        x = (low + high) / 2
        below = sum(comb(n, j) * x**j * (1 - x) ** (n - j) for j in range(a, n + 1)) < u
        low, high = (x, high) if below else (low, x)
    return low


def ends(arm):
    """The least and the most that an arm can pay."""
    if arm.kind == "two-point":
        return arm.low, arm.high
    if arm.kind == "empirical":
        return min(observed(arm)), max(observed(arm))
    if arm.kind == "gaussian":
        return (-inf, inf) if arm.sd else (arm.mean, arm.mean)
    return 0, 1


def scale(arm):
    low, high = ends(arm)
    return arm.sd if arm.kind == "gaussian" else (high - low) / 2


def is_coin(arm):
    if arm.kind == "empirical":
        return set(observed(arm)) <= {0, 1}
    if arm.kind == "gaussian" and (arm.drift or arm.mean_from):
        return False
    changed_means = {mean for _, mean in arm.changes if arm.kind == "gaussian"}
    return arm.kind != "beta" and {*ends(arm), *changed_means} <= {0, 1}


def sigma_of(policy, arms):
    """The σ in force, for a policy that has one."""
    if getattr(policy, "sigma", None) is not None:
        return policy.sigma
    noisiest = max(map(scale, arms))
    return noisiest if policy.kind in ("thompson", "bayes-ucb") else max(1, noisiest)


def bonus_in_round(policy, t, arm_count, horizon, sigma=None):
    """The bonus, as a function of an arm's pulls."""
    if policy.kind == "ucb-hoeffding":
        events = {"all": arm_count * horizon, "horizon": horizon, "round": t, "none": 1}
        level = log(2 * events[policy.union] / policy.delta)
        return lambda pulls: sqrt(level / (2 * pulls))
    if policy.kind == "ucb-anytime":
        level = max(log(EXPLORATION[policy.f](t)), 0)
        return lambda pulls: sigma * sqrt(2 * level / pulls)
    if policy.kind == "ucb-delta":
        level = log(1 / (policy.delta or horizon**-2))
        return lambda pulls: sigma * sqrt(2 * level / pulls)
    assert policy.kind == "ucb1"
    level = log(t)
    return lambda pulls: sqrt(2 * level / pulls)


def highest(values, seed, run, t):
    """The position of the highest value. The round's cell for ties picks among equals."""
    top = max(values)
    if values.count(top) == 1:
        return values.index(top)
    tied = [k for k, value in enumerate(values) if value == top]
    return tied[int(uniform(seed, run, TIES, 0, t) * len(tied))]


class Step(NamedTuple):
    """A round. The lists hold the arms as they stood when the choice was made."""

    arm: int  # from 1
    reward: float
    regret: float
    pulls: list
    totals: list
    indices: list


def play(scenario, policy, run=1):
    arms, horizon, seed = scenario.arms, scenario.horizon, scenario.seed
    pulls = [0] * len(arms)
    totals = [0.0] * len(arms)
    regret = 0.0
    steps = []
    sigma = sigma_of(policy, arms)
    changing_rounds = {1} | {t for arm in arms for t, _ in arm.changes}
    for t in range(1, horizon + 1):
        bonus = bonus_in_round(policy, t, len(arms), horizon, sigma)
        indices = [totals[k] / n + bonus(n) if n else inf for k, n in enumerate(pulls)]
        k = t - 1 if t <= len(arms) else highest(indices, seed, run, t)
        paid = reward(arms[k], uniform(seed, run, REWARDS, k + 1, pulls[k] + 1), t)
        if t in changing_rounds:
            means = [mean_at(arm, t) for arm in arms]
        regret += max(means) - means[k]
        steps.append(Step(k + 1, paid, regret, pulls.copy(), totals.copy(), indices))
        pulls[k] += 1
        totals[k] += paid
    return steps
