"""The reward distributions. scipy is imported on use: it would add a third to the launch time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_MAGNITUDE
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.beta_quantile import beta_quantile

_NEARLY_CONSTANT = 1e-15  # A Beta arm whose mean is this near 0 or 1 always pays its mean.
_USUAL_CONCENTRATION = 5.0


def _mean(low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE) -> Number:
    return Number("Mean", "The arm's true mean reward.", low, high, step=0.05, reveals_mean=True)


@dataclass(frozen=True)
class Bernoulli(Arm):
    """An arm that pays 1 with chance `mean`, else 0."""

    kind = "bernoulli"
    title = "Bernoulli"

    mean: float = _mean(0, 1).field(None)

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        (mean,) = numbers
        return np.asarray(uniforms > 1 - mean, np.float64)

    @property
    def atoms(self) -> Sequence[float]:
        return self.support


@dataclass(frozen=True)
class Gaussian(Arm):
    """An arm with normal rewards; `sd = 0` makes a constant arm."""

    kind = "gaussian"
    title = "Gaussian"

    mean: float = _mean().field(None)
    sd: float = Number("sd", "Standard deviation; 0 makes a constant arm.", 0, step=0.1).field(1.0)

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        from scipy.special import ndtri

        mean, sd = numbers
        if isinstance(sd, float) and sd == 0:  # Constant arms are spared the costly quantile.
            return np.asarray(mean + np.zeros_like(uniforms))
        return np.asarray(mean + sd * ndtri(uniforms))

    @property
    def deviation(self) -> float:
        return self.sd

    @property
    def support(self) -> tuple[float, float]:
        if self.sd > 0 or self.weights:  # Only the context tells how far weights reach.
            return -math.inf, math.inf
        if isinstance(self.means, NumberTable):
            return self.means.limits
        return self.mean_limits(rarity=0, horizon=1)

    @property
    def atoms(self) -> Sequence[float]:
        if self.sd or self.drift or self.mean_from or self.drawn_changes or self.follows_context:
            return ()
        return [self.mean, *(change.mean for change in self.changes)]

    @property
    def scale(self) -> float:
        return self.sd


@dataclass(frozen=True)
class Beta(Arm):
    """An arm with rewards in [0, 1] from Beta(mean × concentration, (1 − mean) × concentration)."""

    kind = "beta"
    title = "Beta"

    mean: float = _mean(0, 1).field(None)
    concentration: float = Number(
        "Concentration", "a + b of the Beta distribution; larger is less noisy.", 0.001, 10**6
    ).field(None)

    def __post_init__(self) -> None:
        if self.concentration is None:  # It has that default only because `mean` has one.
            raise BanditError("is missing; add the line: concentration = ...", "concentration")
        super().__post_init__()

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        mean, concentration = numbers
        # At either end the arm is a constant, for which there is no Beta to invert.
        is_constant = np.minimum(mean, 1 - mean) < _NEARLY_CONSTANT
        inner = np.where(is_constant, 0.5, mean)
        rewards = beta_quantile(inner * concentration, (1 - inner) * concentration, uniforms)
        return np.where(is_constant, mean, rewards)

    @property
    def deviation(self) -> float:
        return super().deviation / math.sqrt(self.concentration + 1)

    @classmethod
    def around(cls, mean: float, name: str = "") -> Self:
        return cls(mean, _USUAL_CONCENTRATION, name=name)


@dataclass(frozen=True)
class TwoPoint(Arm):
    """An arm that pays `high` with chance `p`, else `low`. A change of its mean sets `p`."""

    kind = "two-point"
    title = "Two-point"
    can_vary = False

    low: float = Number("Low", "The smaller of the two rewards.", step=0.5).field()
    high: float = Number("High", "The larger of the two rewards.", step=0.5).field()
    p: float = Number(
        "p", "The chance of the high reward.", 0, 1, step=0.05, reveals_mean=True
    ).field()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.high <= self.low:
            raise BanditError(f"must be above low ({self.low:g}), not {self.high:g}", "high")

    @property
    def mean(self) -> float:
        return float(_two_point_mean(self.low, self.high, self.p))

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        low, high, p = numbers
        return np.asarray(np.where(uniforms > 1 - p, high, low))

    @staticmethod
    def numbers_at(means: Floats, *numbers: Any) -> tuple[Any, ...]:
        low, high, p = numbers
        # At its own mean it keeps its own p, which rounding would otherwise move.
        is_own_mean = means == _two_point_mean(low, high, p)
        return low, high, np.where(is_own_mean, p, (means - low) / (high - low))

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def atoms(self) -> Sequence[float]:
        return self.support

    @property
    def mean_range(self) -> tuple[float, float]:
        return self.support

    def with_mean(self, mean: float) -> Self:
        _mean(self.low, self.high).clean(mean)
        return replace(self, p=round((mean - self.low) / (self.high - self.low), 15))

    def edited(self, key: str, value: Any) -> Self:
        """A copy with one field changed. One end pushes the other, so either can be typed first."""
        width = self.high - self.low
        if key == "low" and value >= self.high:
            return replace(self, low=value, high=value + width)
        if key == "high" and value <= self.low:
            return replace(self, low=value - width, high=value)
        return super().edited(key, value)

    @classmethod
    def around(cls, mean: float, name: str = "") -> Self:
        _mean().clean(mean)
        reach = max(1, math.ceil(abs(mean)))
        return cls(-reach, reach, 0.5, name=name).with_mean(mean)


def _two_point_mean(low: Any, high: Any, p: Any) -> Any:
    return (1 - p) * low + p * high


# These are the kinds that can be made `around` a mean.
ARM_KINDS: dict[str, type[Arm]] = {arm.kind: arm for arm in (Bernoulli, Gaussian, Beta, TwoPoint)}
