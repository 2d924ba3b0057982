"""The Kullback-Leibler divergence between two arms' rewards, and the interval that it gives."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment

_TINY = 1e-300
_NEWTON_STEPS = 4  # good to 1e-9; a fixed number, so that no result depends on those beside it


def bernoulli(mean: Floats, gap: Floats) -> Floats:
    """kl(mean, mean + gap) for gap >= 0, through log1p so that a tiny gap does not cancel."""
    rest = 1 - mean
    with np.errstate(divide="ignore"):
        wins = mean * np.log1p(gap / np.maximum(mean, _TINY))
        losses = rest * np.log1p(-np.minimum(gap / np.maximum(rest, _TINY), 1))
    # Pinsker's inequality, against what rounding is left.
    return np.asarray(np.maximum(-wins - losses, 2 * gap**2))


def bernoulli_upper(mean: Floats, level: Floats) -> Floats:
    """The largest q with kl(mean, q) <= level.

    Newton's method in y = -ln(1 - q), in which kl is convex and nearly straight. From a start above
    the root it falls towards it without overshooting.
    """
    rest = np.maximum(1 - mean, _TINY)
    target = level - mean * np.log(np.maximum(mean, _TINY)) - rest * np.log(rest)
    # kl is at least (q - mean)² over twice the largest x(1 - x) between them.
    reach = np.sqrt(2 * level * np.minimum(rest, 0.25))
    highest = mean + np.minimum(reach, level + np.sqrt(level * (level + 2 * mean)))
    with np.errstate(divide="ignore", over="ignore"):
        y = np.minimum(-np.log1p(-np.minimum(highest, 1)), np.minimum(target / rest, 50))
    for _ in range(_NEWTON_STEPS):
        q = np.maximum(-np.expm1(-y), _TINY)
        excess = np.maximum(rest * y - mean * np.log(q) - target, 0)
        y -= excess * q / np.maximum(q - mean, 1e-7)
    return np.asarray(np.maximum(-np.expm1(-y), mean))


@dataclass(frozen=True)
class Divergence:
    """A KL divergence: Bernoulli for rewards in [0, 1], else Gaussian at the noisiest arm's σ."""

    sigma: float | None

    @classmethod
    def of(cls, environment: Environment) -> "Divergence":
        return cls(None if environment.in_unit_interval else max(environment.scale, 1e-100))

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
        if self.sigma is None:
            return bernoulli(mean, higher - mean)
        return (higher - mean) ** 2 / (2 * self.sigma**2)

    def upper(self, mean: Floats, level: Floats) -> Floats:
        if self.sigma is None:
            return bernoulli_upper(mean, level)
        return mean + self.sigma * np.sqrt(2 * level)

    def lower(self, mean: Floats, level: Floats) -> Floats:
        return 1 - self.upper(1 - mean, level)
