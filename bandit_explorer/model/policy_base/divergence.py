"""The Kullback-Leibler divergence between two arms' rewards, and the interval that it gives."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment

# So many steps are good to 1e-9. The number is fixed, so that no result depends on those beside it.
_NEWTON_STEPS = 4
_LARGEST_Y = 50  # There, q = 1 − exp(−y) has already been rounded to 1.
_SMALLEST_SIGMA = 1e-100  # Constant arms have a σ of 0, which must not be divided by.

# These are arrays, since numpy would turn a Python number into one at every use.
_ZERO = np.array(0.0)
_ONE = np.array(1.0)
_TWO = np.array(2.0)
_TINY = np.array(1e-300)  # It stands in for 0 under a logarithm or a division.
_SMALLEST_SLOPE = np.array(1e-7)  # It keeps Newton's step finite where q has reached the mean.


def bernoulli(mean: Floats, gap: Floats) -> Floats:
    """kl(mean, mean + gap) for gap >= 0, through log1p so that a tiny gap does not cancel."""
    rest = _ONE - mean
    with np.errstate(divide="ignore"):
        wins = mean * np.log1p(gap / np.maximum(mean, _TINY))
        losses = rest * np.log1p(-np.minimum(gap / np.maximum(rest, _TINY), _ONE))
    # By Pinsker's inequality kl is at least 2 gap², even where rounding would make it less.
    return np.asarray(np.maximum(-wins - losses, _TWO * gap**2))


def bernoulli_upper(mean: Floats, level: Floats) -> Floats:
    """The largest q with kl(mean, q) <= level.

    Newton's method in y = -ln(1 - q), in which kl is convex and nearly straight. From a start above
    the root it falls towards it without overshooting.
    """
    rest = np.maximum(_ONE - mean, _TINY)
    # In y, the equation to solve is (1 − mean) y − mean ln q = target.
    target = level - mean * np.log(np.maximum(mean, _TINY)) - rest * np.log(rest)
    # kl is at least (q - mean)² over twice the largest x(1 - x) between them. That bounds the
    # root from above, and gives the start.
    reach = np.sqrt(_TWO * level * np.minimum(rest, 0.25))
    highest = mean + np.minimum(reach, level + np.sqrt(level * (level + _TWO * mean)))
    with np.errstate(divide="ignore", over="ignore"):
        y = np.minimum(-np.log1p(-np.minimum(highest, 1)), np.minimum(target / rest, _LARGEST_Y))
    for _ in range(_NEWTON_STEPS):
        q = np.maximum(-np.expm1(-y), _TINY)
        excess = np.maximum(rest * y - mean * np.log(q) - target, _ZERO)
        y -= excess * q / np.maximum(q - mean, _SMALLEST_SLOPE)
    return np.asarray(np.maximum(-np.expm1(-y), mean))


@dataclass(frozen=True)
class Divergence:
    """A KL divergence: Bernoulli for rewards in [0, 1], else Gaussian at the noisiest arm's σ."""

    sigma: float | None  # It is None for the Bernoulli divergence.

    @classmethod
    def of(cls, environment: Environment) -> "Divergence":
        """The divergence that suits an environment's arms."""
        if environment.in_unit_interval:
            return cls(sigma=None)
        return cls(sigma=max(environment.scale, _SMALLEST_SIGMA))

    @property
    def warning(self) -> str:
        if self.sigma is None:
            return ""
        return f"is for rewards in [0, 1], so here kl is a Gaussian's, with σ = {self.sigma:g}"

    @property
    def in_words(self) -> str:
        if self.sigma is None:
            return "Here kl(p, q) = p ln(p/q) + (1 − p) ln((1 − p)/(1 − q))."
        return f"Here kl(p, q) = (p − q)²/(2σ²), with σ = {self.sigma:.12g}."

    def between(self, mean: Floats, higher: Floats) -> Floats:
        """kl(mean, higher), where `higher` is at least `mean`."""
        if self.sigma is None:
            return bernoulli(mean, higher - mean)
        return (higher - mean) ** 2 / (2 * self.sigma**2)

    def upper(self, mean: Floats, level: Floats) -> Floats:
        """The largest q with kl(mean, q) <= level."""
        if self.sigma is None:
            return bernoulli_upper(mean, level)
        return mean + self.sigma * np.sqrt(2 * level)

    def lower(self, mean: Floats, level: Floats) -> Floats:
        """The smallest such q. Both divergences are symmetric about one half."""
        return 1 - self.upper(1 - mean, level)
