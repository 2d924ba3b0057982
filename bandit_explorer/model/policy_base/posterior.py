"""What a Bayesian policy believes about each arm's mean."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import Draws
from bandit_explorer.model.bandit.beta_quantile import beta_quantile

_REACH = np.linspace(-4.5, 4.5, 61)  # the part of a density that is drawn, in standard deviations
_OUTLINE_MARGIN = 1e-12  # It keeps a Beta's outline off 0 and 1, where a logarithm is infinite.
_LARGEST_EXPONENT = 600  # At this exponent a sample is already 1, and nothing overflows yet.
_SHRINKING_DRAWS = 2**29 + np.arange(2)[:, None]  # No attempt reads draws with such high numbers.
_FEW_ELEMENTS = 500  # For so few, numpy's overhead outweighs the arithmetic.
_MOST_ATTEMPTS = 12  # at one sample in one pass
_FEWEST_TO_SHARE = 200  # For fewer quantiles, looking for equal ones does not pay.

# These are arrays, since numpy would turn a Python number into one at every use.
_ONE = np.array(1.0)
_TWO = np.array(2.0)
_FOUR = np.array(4.0)
_NEARLY_ZERO = np.array(1e-9)  # It turns the 0/0 in the spread of Beta(1, 1) into 1.


class Outline(NamedTuple):
    """Each arm's density, a row each: points along the reward axis, and heights of at most 1."""

    points: Floats
    heights: Floats


class NormalPosterior(NamedTuple):
    """Each arm's posterior as a normal distribution. The arrays are of shape (rows, arms)."""

    mean: Floats
    sd: Floats

    def sample(self, draws: Draws) -> Floats:
        return self.mean + self.sd * draws.derived(_standard_normals)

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
        a, b = self
        if a.shape != draws.shape:
            a, b, keys = np.broadcast_arrays(a, b, draws.keys)
            draws = Draws(keys)
        if np.minimum(a, b).min() < 1:
            return _beta_samples_below_one(a, b, draws)
        weights = _cheng_weights(a, b, draws)
        return weights / (b + weights)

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


def _standard_normals(draws: Draws) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri(draws()))


def _beta_samples_below_one(a: Floats, b: Floats, draws: Draws) -> Floats:
    """Samples of Beta(a, b) where some a or b is below 1, and Cheng's method would reject more.

    The odds of a Beta are a quotient of two Gammas, and Gamma(a) is Gamma(a + 1) times U^(1/a) for
    a uniform U. So a shape below 1 is raised by 1, and its Gamma is then shrunk by that factor.
    """
    is_a_low = a < _ONE
    is_b_low = b < _ONE
    raised_b = b + is_b_low
    weights = _cheng_weights(a + is_a_low, raised_b, draws)
    (to_shrink,) = _flat(is_a_low | is_b_low).nonzero()
    shapes = np.array([_flat(a)[to_shrink], _flat(b)[to_shrink]])
    uniforms = Draws(_flat(draws.keys)[to_shrink])(_SHRINKING_DRAWS)
    log_factor_a, log_factor_b = np.log(uniforms) * (shapes < 1) / shapes
    _flat(weights)[to_shrink] *= np.exp(np.minimum(log_factor_a - log_factor_b, _LARGEST_EXPONENT))
    return np.asarray(weights / (raised_b + weights))


def _flat(array: np.ndarray) -> np.ndarray:
    """An array of shape (rows, arms), flattened arm by arm. It is a view if it is stored so."""
    return array.ravel("F")


def _cheng_weights(a: Floats, b: Floats, draws: Draws) -> Floats:
    """Cheng's w, of which w/(b + w) is a sample, for a and b of at least 1; stored arm by arm."""
    shape = a.shape
    a = _flat(a)
    b = _flat(b)
    total = a + b
    spread = np.sqrt(
        np.maximum(total - _TWO, _NEARLY_ZERO) / np.maximum(_TWO * a * b - total, _NEARLY_ZERO)
    )
    first_luck = draws.derived(_luck_of_first_attempt)
    weights, is_done = _attempt(a, b, spread, _flat(first_luck[0]), _flat(first_luck[1]))
    (left,) = (~is_done).nonzero()
    attempts_made = 1
    while len(left):
        # The fewer samples are left, the more attempts each gets in this pass.
        attempts = min(_FEW_ELEMENTS // len(left) + 1, _MOST_ATTEMPTS)
        cells = Draws(_flat(draws.keys)[left])(_draw_numbers(attempts_made, attempts))
        luck = _luck(cells[0].ravel(), cells[1].ravel())
        tried = np.concatenate([left] * attempts)
        values, is_accepted = _attempt(a[tried], b[tried], spread[tried], *luck)
        # A sample's earliest attempt comes last, so its first success overwrites the others.
        (successes,) = is_accepted.nonzero()
        succeeded = tried[successes]
        weights[succeeded] = values[successes]
        is_done[succeeded] = True
        left = left[~is_done[left]]
        attempts_made += attempts
    return weights.reshape(shape, order="F")


@lru_cache(maxsize=256)
def _draw_numbers(attempts_made: int, attempts: int) -> Ints:
    """Two columns: the first and second draws of so many more attempts, from the last one down."""
    downwards = np.arange(attempts_made, attempts_made + attempts)[::-1, None]
    return np.array([2 * downwards, 2 * downwards + 1])


def _luck(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """What two draws give an attempt: the logit of its proposal, and the bar that it must clear."""
    return np.log(first / (_ONE - first)), np.log(_FOUR * first * first * second)


def _luck_of_first_attempt(draws: Draws) -> Floats:
    return np.array(_luck(draws(0), draws(1)))


def _attempt(
    a: Floats, b: Floats, spread: Floats, logit: Floats, bar: Floats
) -> tuple[Floats, np.ndarray]:
    """A log-logistic proposal from each logit, and whether it is accepted.

    The names v and w are Cheng's.
    """
    total = a + b
    v = spread * logit
    w = a * np.exp(v)
    log_ratio = total * np.log(total / (b + w)) + a * v + logit
    return w, log_ratio >= bar
