"""What a Bayesian policy believes about each arm's mean."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.random_streams import Draws

_REACH = np.linspace(-4.5, 4.5, 61)  # the part of a density that is drawn, in standard deviations
_LARGEST_EXPONENT, _FEWEST_WITHOUT_OVERFLOW = 600, 0.07  # a cell's logit is within ±37
_FEW = 2000  # array elements for which numpy's overhead outweighs the arithmetic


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
        samples, accepted = _attempt(a, b, Draws(keys), 0)
        (left,), tried = (~accepted).nonzero(), 1
        while len(left):
            attempts = tried + np.arange(min(_FEW // len(left) + 1, 6))[:, None]
            values, accepted = _attempt(a[left], b[left], Draws(keys[left]), attempts)
            for row in reversed(range(len(attempts))):  # so that the first success stays
                samples[left[accepted[row]]] = values[row, accepted[row]]
            left, tried = left[~accepted.any(axis=0)], tried + len(attempts)
        return samples.reshape(np.broadcast_shapes(self.a.shape, draws.keys.shape)[::-1]).T

    def quantile(self, chance: Floats) -> Floats:
        from scipy.special import betaincinv

        if chance.size > 1 or self.a.size < 200:
            return np.asarray(betaincinv(*self, chance))
        # A microsecond each, and many runs of one round share their counts.
        span = self.b.max() + 1
        pairs, places = np.unique(self.a * span + self.b, return_inverse=True)
        a, b = np.empty((2, len(pairs)))
        a[places], b[places] = self
        return np.asarray(betaincinv(a, b, chance.item())[places])

    def above(self, value: float) -> Floats:
        """The chance that the mean is above the value."""
        from scipy.special import betainc

        return np.asarray(betainc(self.b, self.a, 1 - value))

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


def _attempt(
    a: Floats, b: Floats, draws: Draws, attempt: int | np.ndarray
) -> tuple[Floats, np.ndarray]:
    """A log-logistic proposal for each sample, and whether it is accepted."""
    first, second, total = draws(2 * attempt), draws(2 * attempt + 1), a + b
    spread = np.sqrt(np.maximum(total - 2, 1e-9) / np.maximum(2 * a * b - total, 1e-9))
    logit = np.log(first / (1 - first))
    if (fewest := min(a.min(), b.min())) < 1:
        np.divide(1, least := np.minimum(a, b), out=spread, where=least < 1)
    v = spread * logit
    lift = a * v
    if fewest < _FEWEST_WITHOUT_OVERFLOW:  # by then w dwarfs b, so ln(b + w) goes on as v does
        excess = np.maximum(v - _LARGEST_EXPONENT, 0)
        v, lift = v - excess, lift - total * excess
    w = a * np.exp(v)
    fit = total * np.log(total / (b + w)) + lift + logit
    return w / (b + w), fit >= np.log(4 * first * first * second)
