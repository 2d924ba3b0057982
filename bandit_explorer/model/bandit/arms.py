"""The reward distributions. scipy is imported on use: it would add a third to the launch time."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_MAGNITUDE
from bandit_explorer.base.parameters import Number, Part


def _mean(low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE) -> Number:
    return Number("Mean", "The arm's true mean reward.", low, high, step=0.05, reveals_mean=True)


@dataclass(frozen=True)
class Arm(Part):
    """A distribution of rewards. Every kind has a `mean`."""

    if TYPE_CHECKING:

        @property
        def mean(self) -> float: ...

    def quantile(self, uniforms: Floats) -> Floats:
        """Turns cells of the tape into rewards."""
        return self.inverse_cdf(uniforms, *self.numbers)

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        """Of an arm with the given `numbers`, each one value or an array with one for each cell."""
        raise NotImplementedError

    @cached_property
    def numbers(self) -> tuple[float, ...]:
        return tuple(getattr(self, key) for key in self.parameters() if key != "name")

    @property
    def deviation(self) -> float:
        """The standard deviation of a reward; here, of one that is an end of the support."""
        low, high = self.support
        return math.sqrt(max((self.mean - low) * (high - self.mean), 0))

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    @property
    def scale(self) -> float:
        """A subgaussian scale: half the range, by Hoeffding's lemma."""
        low, high = self.support
        return (high - low) / 2

    @property
    def mean_range(self) -> tuple[float, float]:
        """The means that `with_mean` accepts."""
        declared = self.parameters()["mean"]
        assert isinstance(declared, Number)
        return declared.low, declared.high

    def with_mean(self, mean: float) -> Self:
        return replace(self, mean=mean)  # type: ignore[call-arg]

    def edited(self, key: str, value: Any) -> Self:
        """A copy with one field changed by hand."""
        return replace(self, **{key: value})

    @classmethod
    def around(cls, mean: float, name: str = "") -> Self:
        """A typical arm of this kind with the given mean."""
        return cls(mean=mean, name=name)  # type: ignore[call-arg]


@dataclass(frozen=True)
class Bernoulli(Arm):
    """Pays 1 with chance `mean`, else 0."""

    kind = "bernoulli"
    title = "Bernoulli"

    mean: float = _mean(0, 1).field()

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        (mean,) = numbers
        return np.asarray(uniforms > 1 - mean, np.float64)


@dataclass(frozen=True)
class Gaussian(Arm):
    """Normal rewards; `sd = 0` makes a constant arm."""

    kind = "gaussian"
    title = "Gaussian"

    mean: float = _mean().field()
    sd: float = Number("sd", "Standard deviation; 0 makes a constant arm.", 0, step=0.1).field(1.0)

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        from scipy.special import ndtri

        mean, sd = numbers
        return np.asarray(mean + sd * ndtri(uniforms))

    @property
    def deviation(self) -> float:
        return self.sd

    @property
    def support(self) -> tuple[float, float]:
        return (-math.inf, math.inf) if self.sd else (self.mean, self.mean)

    @property
    def scale(self) -> float:
        return self.sd


@dataclass(frozen=True)
class Beta(Arm):
    """Rewards in [0, 1] from Beta(mean × concentration, (1 − mean) × concentration)."""

    kind = "beta"
    title = "Beta"

    mean: float = _mean(0, 1).field()
    concentration: float = Number(
        "Concentration", "a + b of the Beta distribution; larger is less noisy.", 0.001, 10**6
    ).field()

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        from scipy.special import betaincinv

        mean, concentration = numbers
        rewards = betaincinv(mean * concentration, (1 - mean) * concentration, uniforms)
        # In the limit the arm is a constant, and betaincinv gives NaN.
        return np.asarray(np.where(np.minimum(mean, 1 - mean) < 1e-15, mean, rewards))

    @property
    def deviation(self) -> float:
        return super().deviation / math.sqrt(self.concentration + 1)

    @classmethod
    def around(cls, mean: float, name: str = "") -> Self:
        return cls(mean, 5.0, name=name)


@dataclass(frozen=True)
class TwoPoint(Arm):
    """Pays `high` with chance `p`, else `low`."""

    kind = "two-point"
    title = "Two-point"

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
        return (1 - self.p) * self.low + self.p * self.high

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        low, high, p = numbers
        return np.asarray(np.where(uniforms > 1 - p, high, low))

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def mean_range(self) -> tuple[float, float]:
        return self.support

    def with_mean(self, mean: float) -> Self:
        _mean(self.low, self.high).clean(mean)
        return replace(self, p=round((mean - self.low) / (self.high - self.low), 15))

    def edited(self, key: str, value: Any) -> Self:
        """One end pushes the other ahead of it, so that the two can be typed in either order."""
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


ARM_KINDS: dict[str, type[Arm]] = {arm.kind: arm for arm in (Bernoulli, Gaussian, Beta, TwoPoint)}
