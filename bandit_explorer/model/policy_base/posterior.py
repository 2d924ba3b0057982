"""What a Bayesian policy believes about each arm's mean."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.random_streams import Draws, States
from bandit_explorer.model.bandit.beta_quantile import beta_quantile

_REACH = np.linspace(-4.5, 4.5, 61)  # the part of a density that is drawn, in standard deviations
_OUTLINE_MARGIN = 1e-12  # It keeps a Beta's outline off 0 and 1, where a logarithm is infinite.
_LARGEST_EXPONENT = 600  # At this exponent a sample is already 1, and nothing overflows yet.
_SHRINKING_DRAWS = 2**29 + np.arange(2)[:, None]  # No attempt reads draws with such high numbers.
_FEW_ELEMENTS = 1000  # For so few, numpy's overhead outweighs the arithmetic.
_MOST_ATTEMPTS = 12  # at one sample in one pass
_NEARLY_ZERO = 1e-9  # It turns the 0/0 in the spread of Beta(1, 1) into 1.
_FEWEST_TO_SHARE = 200  # For fewer quantiles, looking for equal ones does not pay.


class Outline(NamedTuple):
    """Each arm's density, a row each: points along the reward axis, and heights of at most 1."""

    points: Floats
    heights: Floats


class NormalPosterior(NamedTuple):
    """Each arm's posterior as a normal distribution. The arrays are of shape (rows, arms)."""

    mean: Floats
    sd: Floats

    def sample(self, draws: Draws) -> Floats:
        return self.quantile(draws())

    def quantile(self, chance: Floats) -> Floats:
        from scipy.special import ndtri

        return np.asarray(self.mean + self.sd * ndtri(chance))

    def latex(self, arm: int, decimals: int) -> str:
        """One arm's posterior in the first row."""
        mean = self.mean[0, arm]
        sd = self.sd[0, arm]
        return rf"\mathcal{{N}}({mean:z.{decimals}f}, {sd:.{decimals}f}^2)"

    def outline(self) -> Outline:
        points = self.mean.reshape(-1, 1) + self.sd.reshape(-1, 1) * _REACH
        return Outline(points, np.broadcast_to(np.exp(-(_REACH**2) / 2), points.shape))


class BetaPosterior(NamedTuple):
    """Each arm's posterior as Beta(a, b). All share a prior, so their a differ by whole wins."""

    a: Floats
    b: Floats

    @property
    def mean(self) -> Floats:
        return self.a / (self.a + self.b)

    @property
    def sd(self) -> Floats:
        return np.sqrt(self.mean * (1 - self.mean) / (self.a + self.b + 1))

    def sample(self, draws: Draws) -> Floats:
        """Samples by Cheng's rejection method (1978), some 30 times as fast as the inverse CDF.

        Attempt j reads draws 2j and 2j + 1, so a sample does not depend on those beside it.
        """
        # The arrays are flattened arm by arm, which is how many runs are stored.
        a, b, keys = (array.T.ravel() for array in np.broadcast_arrays(self.a, self.b, draws.keys))
        sample = _beta_samples if min(a.min(), b.min()) >= 1 else _beta_samples_below_one
        shape = np.broadcast_shapes(self.a.shape, draws.keys.shape)
        return sample(a, b, keys).reshape(shape, order="F")

    def quantile(self, chance: Floats) -> Floats:
        if chance.size > 1 or self.a.size < _FEWEST_TO_SHARE:
            return beta_quantile(self.a, self.b, chance)
        # A quantile costs a microsecond, and many runs of one round have the same a and b. So each
        # distinct pair is computed once. The a differ by whole numbers, so a pair's key is unique.
        pair_keys = self.a * (self.b.max() + 1) + self.b
        distinct_keys, which_pair = np.unique(pair_keys, return_inverse=True)
        a, b = np.empty((2, len(distinct_keys)))
        a[which_pair] = self.a
        b[which_pair] = self.b
        return beta_quantile(a, b, chance.item())[which_pair]

    def above(self, value: float) -> Floats:
        """The chance that the mean is above the value."""
        from scipy.special import betainc

        return np.asarray(betainc(self.b, self.a, 1 - value))

    def latex(self, arm: int, decimals: int) -> str:
        """One arm's posterior in the first row."""
        return rf"\mathrm{{Beta}}({self.a[0, arm]:.12g}, {self.b[0, arm]:.12g})"

    def outline(self) -> Outline:
        a = self.a.reshape(-1, 1)
        b = self.b.reshape(-1, 1)
        ends = self.mean.reshape(-1, 1) + self.sd.reshape(-1, 1) * _REACH[[0, -1]]
        low, high = np.clip(ends.T, _OUTLINE_MARGIN, 1 - _OUTLINE_MARGIN)
        points = np.linspace(low, high, len(_REACH), axis=1)
        # Below 1, a or b makes the density unbounded at an end, so it is read a little way in.
        inset = (points[:, 1:2] - points[:, :1]) / 4
        read_at = np.clip(points, np.where(a < 1, inset, 0), np.where(b < 1, 1 - inset, 1))
        log_density = (a - 1) * np.log(read_at) + (b - 1) * np.log1p(-read_at)
        return Outline(points, np.exp(log_density - log_density.max(axis=1, keepdims=True)))


Posterior = NormalPosterior | BetaPosterior


def _beta_samples(a: Floats, b: Floats, keys: States) -> Floats:
    """A sample of Beta(a, b) for each key of the draws, where every a and b is at least 1."""
    weights = _cheng_weights(a, b, keys)
    return weights / (b + weights)


def _beta_samples_below_one(a: Floats, b: Floats, keys: States) -> Floats:
    """The same, where some a or b is below 1, and Cheng's method would reject more.

    The odds of a Beta are a quotient of two Gammas, and Gamma(a) is Gamma(a + 1) times U^(1/a) for
    a uniform U. So a shape below 1 is raised by 1, and its Gamma is then shrunk by that factor.
    """
    shapes = np.array([a, b])
    is_low = shapes < 1
    raised_a, raised_b = shapes + is_low
    weights = _cheng_weights(raised_a, raised_b, keys)
    (to_shrink,) = (is_low[0] | is_low[1]).nonzero()
    own_shapes = shapes.take(to_shrink, axis=1)
    uniforms = Draws(keys[to_shrink])(_SHRINKING_DRAWS)
    log_factor_a, log_factor_b = np.log(uniforms) * (own_shapes < 1) / own_shapes
    weights[to_shrink] *= np.exp(np.minimum(log_factor_a - log_factor_b, _LARGEST_EXPONENT))
    return np.asarray(weights / (raised_b + weights))


def _cheng_weights(a: Floats, b: Floats, keys: States) -> Floats:
    """Cheng's w, of which w/(b + w) is a sample, for a and b of at least 1."""
    total = a + b
    spread = np.sqrt(
        np.maximum(total - 2, _NEARLY_ZERO) / np.maximum(2 * a * b - total, _NEARLY_ZERO)
    )
    weights, accepted = _attempt(a, b, spread, Draws(keys)(0), Draws(keys)(1))
    (left,) = (~accepted).nonzero()
    attempts_made = 1
    while len(left):
        # The fewer samples are left, the more attempts each gets in this pass, a row for each.
        count = len(left)
        attempts = min(_FEW_ELEMENTS // count + 1, _MOST_ATTEMPTS)
        draw_numbers = np.arange(2 * attempts_made, 2 * (attempts_made + attempts))
        cells = Draws(keys[left])(draw_numbers[:, None])
        values, accepted = _attempt(a[left], b[left], spread[left], cells[::2], cells[1::2])
        # Each sample takes its first success. If it has none, a later pass overwrites it.
        first_success = accepted.argmax(axis=0) * count + np.arange(count)
        weights[left] = values.take(first_success)
        left = left[~accepted.take(first_success)]
        attempts_made += attempts
    return weights


def _attempt(
    a: Floats, b: Floats, spread: Floats, first: Floats, second: Floats
) -> tuple[Floats, np.ndarray]:
    """A log-logistic proposal from each `first` draw, and whether the `second` accepts it.

    The names v and w are Cheng's.
    """
    total = a + b
    logit = np.log(first / (1 - first))
    v = spread * logit
    w = a * np.exp(v)
    log_ratio = total * np.log(total / (b + w)) + a * v + logit
    return w, log_ratio >= np.log(4 * first * first * second)
