"""What a Bayesian policy believes about each arm's mean."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.random_streams import Draws, States
from bandit_explorer.model.bandit.beta_quantile import beta_quantile

_REACH = np.linspace(-4.5, 4.5, 61)  # the part of a density that is drawn, in standard deviations
_LARGEST_EXPONENT = 600  # by which a sample is 1, and nothing overflows yet
_SHRINKING_DRAWS = 2**29 + np.arange(2)[:, None]  # beyond any that an attempt reads
_FEW = 1000  # array elements for which numpy's overhead outweighs the arithmetic
_MOST_ATTEMPTS = 12  # of one sample in a pass


class Outline(NamedTuple):
    """Each arm's density, a row each: points along the reward axis, and heights of at most 1."""

    points: Floats
    heights: Floats


class NormalPosterior(NamedTuple):
    mean: Floats
    sd: Floats

    def sample(self, draws: Draws) -> Floats:
        return self.quantile(draws())

    def quantile(self, chance: Floats) -> Floats:
        from scipy.special import ndtri

        return np.asarray(self.mean + self.sd * ndtri(chance))

    def latex(self, arm: int, decimals: int) -> str:
        """One arm's posterior in the first row."""
        mean, sd = self.mean[0, arm], self.sd[0, arm]
        return rf"\mathcal{{N}}({mean:z.{decimals}f}, {sd:.{decimals}f}^2)"

    def outline(self) -> Outline:
        points = self.mean.reshape(-1, 1) + self.sd.reshape(-1, 1) * _REACH
        return Outline(points, np.broadcast_to(np.exp(-(_REACH**2) / 2), points.shape))


class BetaPosterior(NamedTuple):
    """Each arm's posterior as Beta(a, b). All share a prior, so their a differ by whole wins."""

    a: Floats
    b: Floats

    def sample(self, draws: Draws) -> Floats:
        """Samples by Cheng's rejection method (1978), some 30 times as fast as the inverse CDF.

        Attempt j reads draws 2j and 2j + 1, so a sample does not depend on those beside it.
        """
        a, b, keys = (part.T.ravel() for part in np.broadcast_arrays(*self, draws.keys))
        if min(a.min(), b.min()) >= 1:
            weights = _weights(a, b, keys)
        else:
            # Below 1 the method rejects more. But Gamma(a) is Gamma(a + 1) times U^(1/a), and
            # the odds of a Beta are a quotient of two Gammas.
            is_low = (shapes := np.array([a, b])) < 1
            a, b = shapes + is_low
            weights, (low,) = _weights(a, b, keys), (is_low[0] | is_low[1]).nonzero()
            own = shapes.take(low, axis=1)
            logs = np.log(Draws(keys[low])(_SHRINKING_DRAWS)) * (own < 1) / own
            weights[low] *= np.exp(np.minimum(logs[0] - logs[1], _LARGEST_EXPONENT))
        samples: Floats = weights / (b + weights)
        return samples.reshape(np.broadcast_shapes(self.a.shape, draws.keys.shape)[::-1]).T

    def quantile(self, chance: Floats) -> Floats:
        if chance.size > 1 or self.a.size < 200:
            return beta_quantile(self.a, self.b, chance)
        # A microsecond each, and many runs of one round share their counts.
        span = self.b.max() + 1
        pairs, places = np.unique(self.a * span + self.b, return_inverse=True)
        a, b = np.empty((2, len(pairs)))
        a[places], b[places] = self
        return beta_quantile(a, b, chance.item())[places]

    def above(self, value: float) -> Floats:
        """The chance that the mean is above the value."""
        from scipy.special import betainc

        return np.asarray(betainc(self.b, self.a, 1 - value))

    def latex(self, arm: int, decimals: int) -> str:
        """One arm's posterior in the first row."""
        return rf"\mathrm{{Beta}}({self.a[0, arm]:.12g}, {self.b[0, arm]:.12g})"

    def outline(self) -> Outline:
        a, b = self.a.reshape(-1, 1), self.b.reshape(-1, 1)
        mean = a / (a + b)
        ends = mean + np.sqrt(mean * (1 - mean) / (a + b + 1)) * _REACH[[0, -1]]
        low, high = np.clip(ends.T, 1e-12, 1 - 1e-12)
        points = np.linspace(low, high, len(_REACH), axis=1)
        # Below 1, a or b makes the density unbounded at an end, so it is read a little way in.
        inset = (points[:, 1:2] - points[:, :1]) / 4
        read = np.clip(points, inset * (a < 1), 1 - inset * (b < 1))
        logs = (a - 1) * np.log(read) + (b - 1) * np.log1p(-read)
        return Outline(points, np.exp(logs - logs.max(axis=1, keepdims=True)))


Posterior = NormalPosterior | BetaPosterior


def _weights(a: Floats, b: Floats, keys: States) -> Floats:
    """Cheng's w, of which w/(b + w) is a sample, for a and b of at least 1."""
    total = a + b
    spread = np.sqrt(np.maximum(total - 2, 1e-9) / np.maximum(2 * a * b - total, 1e-9))
    weights, accepted = _attempt(a, b, spread, Draws(keys)(0), Draws(keys)(1))
    (left,), tried = (~accepted).nonzero(), 1
    while count := len(left):
        attempts = min(_FEW // count + 1, _MOST_ATTEMPTS)
        cells = Draws(keys[left])(np.arange(2 * tried, 2 * (tried + attempts))[:, None])
        values, accepted = _attempt(a[left], b[left], spread[left], cells[::2], cells[1::2])
        # Each one's first success. Where there is none, a later pass overwrites it.
        places = accepted.argmax(axis=0) * count + np.arange(count)
        weights[left] = values.take(places)
        left, tried = left[~accepted.take(places)], tried + attempts
    return weights


def _attempt(
    a: Floats, b: Floats, spread: Floats, first: Floats, second: Floats
) -> tuple[Floats, np.ndarray]:
    """A log-logistic proposal from each `first` draw, and whether the `second` accepts it."""
    total, logit = a + b, np.log(first / (1 - first))
    v = spread * logit
    w = a * np.exp(v)
    fit = total * np.log(total / (b + w)) + a * v + logit
    return w, fit >= np.log(4 * first * first * second)
