"""The distribution from which each run draws an arm's mean, as a declared field."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_MAGNITUDE
from bandit_explorer.base.parameters import ANY_NUMBER, Number, Text
from bandit_explorer.model.bandit.beta_quantile import beta_quantile

_FORMS = "normal(mean, sd), uniform(low, high) or beta(a, b)"
# Each spelling leads to its family's usual name.
_FAMILIES = {
    "normal": "normal",
    "gaussian": "normal",
    "n": "normal",
    "uniform": "uniform",
    "u": "uniform",
    "beta": "beta",
}
_BETA_SHAPE = Number("", "", 0.001, 10**6)


class MeanDistribution(NamedTuple):
    """One of normal(mean, sd), uniform(low, high) and beta(a, b), with its two numbers."""

    family: str
    first: float
    second: float

    def quantile(self, chances: Floats) -> Floats:
        from scipy.special import ndtri

        family, first, second = self
        if family == "beta":
            return beta_quantile(first, second, chances)
        if family == "uniform":
            return np.minimum(first + (second - first) * chances, second)
        return np.asarray(np.clip(first + second * ndtri(chances), -MAX_MAGNITUDE, MAX_MAGNITUDE))

    @property
    def mean(self) -> float:
        family, first, second = self
        if family == "beta":
            return first / (first + second)
        return (first + second) / 2 if family == "uniform" else first

    @property
    def deviation(self) -> float:
        family, first, second = self
        if family == "beta":
            return math.sqrt(self.mean * (1 - self.mean) / (first + second + 1))
        return (second - first) / math.sqrt(12) if family == "uniform" else second

    def limits(self, rarity: float) -> tuple[float, float]:
        """The lowest and the highest value, without a normal's that are rarer than `rarity`."""
        if self.family != "normal":
            return self.support
        if self.second == 0:
            return self.first, self.first
        # This is the subgaussian bound on how far a value strays.
        reach = self.second * math.sqrt(-2 * math.log(rarity)) if rarity else math.inf
        return self.first - reach, self.first + reach

    @property
    def support(self) -> tuple[float, float]:
        if self.family == "uniform":
            return self.first, self.second
        return (0.0, 1.0) if self.family == "beta" else (-math.inf, math.inf)


@lru_cache(maxsize=256)
def distribution(text: str) -> MeanDistribution:
    """The distribution that a text such as "normal(0, 1)" names."""
    match = re.fullmatch(r"~?\s*([A-Za-z]+)\s*\(([^,;]+)[,;]([^,;]+)\)", text.strip())
    if not (match and match[1].lower() in _FAMILIES):
        raise BanditError(f"must be {_FORMS}, not {quoted(text)}")
    family = _FAMILIES[match[1].lower()]
    number = _BETA_SHAPE if family == "beta" else ANY_NUMBER
    try:
        first, second = (float(number.read(word)) for word in match.groups()[1:])  # type: ignore[arg-type]
    except BanditError as error:
        reason = error.about("each").removesuffix(".")
        raise BanditError(f"has a bad number: {reason}") from None
    if family == "normal" and second < 0:
        raise BanditError(f"needs an sd of at least 0, not {second:g}")
    if family == "uniform" and second < first:
        raise BanditError(f"needs the lower end first, as in uniform({second:g}, {first:g})")
    return MeanDistribution(family, first, second)


@dataclass(frozen=True)
class MeanFrom(Text):
    """A parameter that holds a distribution's text; empty if all runs share one mean."""

    def clean(self, value: object) -> str:
        text = "" if value is None else super().clean(value).strip()
        if text:
            distribution(text)
        return text

    def describe(self, value: str) -> str:
        return f"mean ~ {value}" if value else "a fixed mean"


MEAN_FROM = MeanFrom("Mean from", f"Each run draws its own mean from {_FORMS}.")
