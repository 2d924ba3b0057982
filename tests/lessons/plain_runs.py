"""Many runs in plain numpy, with luck of their own. Nothing here calls the app.

A number that a lesson quotes must suit both its page's runs and these.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr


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
    random = np.random.default_rng(0)
    means = np.array(means)
    wins, pulls = np.zeros((2, runs, len(means)))
    gaps = np.empty((runs, horizon))
    each = np.arange(runs)
    for t in range(1, horizon + 1):
        scores = score(random, wins, pulls, t)
        arms = (scores + 1e-9 * random.random(scores.shape)).argmax(axis=1)
        wins[each, arms] += random.random(runs) < means[arms]
        pulls[each, arms] += 1
        gaps[:, t - 1] = means.max() - means[arms]
    return Runs(gaps)


def thompson(a=1, b=1):
    return lambda random, wins, pulls, t: random.beta(a + wins, b + pulls - wins)


def posterior_mean(random, wins, pulls, t):
    return (wins + 1) / (pulls + 2)


def ucb(random, wins, pulls, t):
    counted = np.maximum(pulls, 1)
    return np.where(pulls, wins / counted + np.sqrt(np.log(t) / (2 * counted)), 10)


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
    return np.where(pulls, low, 10)
