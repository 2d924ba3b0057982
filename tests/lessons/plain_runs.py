"""Many runs in plain numpy, with luck of their own. Nothing here calls the app.

A number that a lesson quotes must suit both its page's runs and these.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

UNTRIED = 100  # This index is above all others, and yet small enough for a random tie-break.


class Runs(NamedTuple):
    gaps: np.ndarray  # of the arms pulled, with the shape (runs, rounds)

    def regret(self, rounds=None):
        return self.gaps[:, :rounds].sum(axis=1)

    def suit(self, value, slack=0.5, rounds=None):
        """Whether a quoted mean regret is within `slack` and three standard errors."""
        regret = self.regret(rounds)
        return abs(regret.mean() - value) <= slack + 3 * regret.std() / len(regret) ** 0.5


def on_coins(score, means, horizon, runs):
    """Pull the highest `score(random, wins, pulls, round)`, with ties broken at random."""
    return _on_plain_arms(
        score, means, horizon, runs, lambda random, mean: random.binomial(1, mean)
    )


def on_gaussians(score, means, horizon, runs):
    """The same on arms with an sd of 1, where `score` gets their totals in place of wins."""
    return _on_plain_arms(score, means, horizon, runs, lambda random, mean: random.normal(mean))


def _on_plain_arms(score, means, horizon, runs, reward):
    random = np.random.default_rng(0)
    means = np.array(means)
    totals, pulls = np.zeros((2, runs, len(means)))
    gaps = np.empty((runs, horizon))
    each = np.arange(runs)
    for t in range(1, horizon + 1):
        arms = _highest(random, score(random, totals, pulls, t))
        totals[each, arms] += reward(random, means[arms])
        pulls[each, arms] += 1
        gaps[:, t - 1] = means.max() - means[arms]
    return Runs(gaps)


def _highest(random, scores):
    return (scores + 1e-9 * random.random(scores.shape)).argmax(axis=1)


def thompson(a=1, b=1):
    return lambda random, wins, pulls, t: random.beta(a + wins, b + pulls - wins)


def posterior_mean(random, wins, pulls, t):
    return (wins + 1) / (pulls + 2)


def ucb(sigma):
    def score(random, totals, pulls, t):
        counted = np.maximum(pulls, 1)
        return np.where(pulls, totals / counted + sigma * np.sqrt(2 * np.log(t) / counted), UNTRIED)

    return score


def kl(p, q):
    return rel_entr(p, q) + rel_entr(1 - p, 1 - q)


def kl_ucb(random, wins, pulls, t):
    estimates = wins / np.maximum(pulls, 1)
    low, high = estimates, np.ones_like(estimates)
    for _ in range(12):
        middle = (low + high) / 2
        is_plausible = pulls * kl(estimates, middle) <= np.log(t)
        low = np.where(is_plausible, middle, low)
        high = np.where(is_plausible, high, middle)
    return np.where(pulls, low, UNTRIED)


def confident_radius(gram, norm):
    """The radius for δ = 0.05, a ridge of 1 and noise with an sd of 1."""
    return norm + np.sqrt(2 * np.log(20) + np.log(np.linalg.det(gram)))


def lin_ucb(radius, arms_in_round, sd, runs):
    """1,000 rounds of LinUCB, inverting V in each. It gives the runs, and the last V of each.

    `radius` is a function of V. `arms_in_round(random)` gives the arms' features and their means,
    with the shapes (runs, arms, d) and (runs, arms).
    """
    random = np.random.default_rng(0)
    dimension = arms_in_round(random)[0].shape[2]
    gram = np.tile(np.eye(dimension), (runs, 1, 1))
    moments = np.zeros((runs, dimension, 1))
    gaps = np.empty((runs, 1000))
    each = np.arange(runs)
    for t in range(1000):
        features, means = arms_in_round(random)
        solved = features @ np.linalg.inv(gram)
        widths = np.sqrt((solved * features).sum(axis=2))
        bonuses = np.reshape(radius(gram), (-1, 1)) * widths
        arms = _highest(random, (solved @ moments)[:, :, 0] + bonuses)
        pulled = features[each, arms]
        gram += pulled[:, :, None] * pulled[:, None, :]
        moments[:, :, 0] += pulled * random.normal(means[each, arms], sd)[:, None]
        gaps[:, t] = means.max(axis=1) - means[each, arms]
    return Runs(gaps), gram
