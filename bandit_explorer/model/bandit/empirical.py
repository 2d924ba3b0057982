"""An arm that pays rewards which were observed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_MAGNITUDE, MAX_VALUES
from bandit_explorer.base.parameters import ANY_NUMBER, Number, Numbers
from bandit_explorer.model.bandit.arm_base import Arm, Sampler

_VALUES = Numbers("Values", "The rewards that were observed.", most=MAX_VALUES, noun="values")
_COUNTS = Numbers(
    "Counts", "How often each was observed.", Number("", "", 0, 10**15), MAX_VALUES, "counts"
)


class _Table(NamedTuple):
    """The values that can be drawn, from the lowest, and how often each was observed."""

    values: Floats
    counts: Floats


@dataclass(frozen=True)
class Empirical(Arm):
    """An arm that draws from `values` with replacement, in proportion to any `counts`."""

    kind = "empirical"
    title = "Empirical"
    can_change = False
    can_vary = False

    values: Sequence[float] = _VALUES.field()
    counts: Sequence[float] = _COUNTS.field(())

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.values:
            raise BanditError("must hold at least one number", "values")
        if self.counts and len(self.counts) != len(self.values):
            wanted = f"one number for each of the {len(self.values):,} values"
            raise BanditError(f"must hold {wanted}, not {len(self.counts):,}", "counts")
        if self.counts and not any(self.counts):
            raise BanditError("must not all be 0", "counts")
        whole = tuple(int(count) if count == int(count) else count for count in self.counts)
        object.__setattr__(self, "counts", whole)

    @cached_property
    def _table(self) -> _Table:
        values = np.array(self.values)
        counts = np.array(self.counts, float) if self.counts else np.ones(len(values))
        order = np.argsort(values, kind="stable")
        order = order[counts[order] > 0]
        return _Table(values[order], counts[order])

    @cached_property
    def _shares(self) -> Floats:
        """The chance of each value or a lower one. The last is exactly 1."""
        sums = self._table.counts.cumsum()
        return np.asarray(sums / sums[-1])

    @cached_property
    def distribution(self) -> tuple[Floats, Floats]:
        """The different values, from the lowest, and the chance of each or a lower one."""
        values = self._table.values
        is_last_of_its_value = np.append(values[1:] != values[:-1], True)
        return values[is_last_of_its_value], self._shares[is_last_of_its_value]

    @property
    def observations(self) -> float:
        """How many rewards were observed in all."""
        return math.fsum(self._table.counts)

    @cached_property
    def mean(self) -> float:
        values, counts = self._table
        return float(np.clip(math.fsum(values * counts) / self.observations, *self.support))

    @cached_property
    def deviation(self) -> float:
        values, counts = self._table
        return math.sqrt(np.average((values - self.mean) ** 2, weights=counts))

    @cached_property
    def support(self) -> tuple[float, float]:
        values = self._table.values
        return float(values[0]), float(values[-1])

    @property
    def atoms(self) -> Sequence[float]:
        drawable: list[float] = self._table.values.tolist()
        return drawable

    @property
    def mean_range(self) -> tuple[float, float]:
        return -MAX_MAGNITUDE, MAX_MAGNITUDE

    def quantile(self, uniforms: Floats, means: Floats | None = None) -> Floats:
        return np.asarray(self._table.values[self._shares.searchsorted(uniforms)])

    @classmethod
    def sampler(cls, arms: Sequence[Self], runs: int) -> Sampler:
        """A function that draws rewards for many empirical arms, in many runs, at once.

        A place is one arm in one run. The first arm's runs come first, then the second's, and so
        on. The function takes a uniform random number for each of some places, and those places.
        """
        # A key has an arm's number as its real part, and a share as its imaginary part. numpy
        # orders complex numbers by their real parts first, so one search serves all the arms.
        numbers = {arm: number for number, arm in enumerate(dict.fromkeys(arms))}
        keys = np.concatenate([number + 1j * arm._shares for arm, number in numbers.items()])
        values = np.concatenate([arm._table.values for arm in numbers])
        arm_of_place = np.repeat([numbers[arm] for arm in arms], runs)

        def sample(uniforms: Floats, places: Ints, means: Floats) -> Floats:
            return np.asarray(values[keys.searchsorted(arm_of_place[places] + 1j * uniforms)])

        return sample

    def with_mean(self, mean: float) -> Self:
        """A copy whose values have all moved alike, so as to have this mean."""
        ANY_NUMBER.clean(mean)  # This refuses NaN, and numbers that are too large.
        shift = float(mean) - self.mean
        if shift == 0:
            return self
        return replace(self, values=[value + shift for value in self.values])
