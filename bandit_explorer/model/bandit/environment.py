"""The problem that a policy faces: the arms and the horizon."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import inside
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.arms import Arm

_SMALLEST_GAP = 1e-100  # keeps σ²/Δ finite in every bound


@dataclass(frozen=True)
class Environment:
    arms: tuple[Arm, ...]
    horizon: int

    @property
    def arm_count(self) -> int:
        return len(self.arms)

    @cached_property
    def nameless(self) -> "Environment":
        """Names change no run, so runs are looked up by this."""
        arms = tuple(replace(arm, name="") if arm.name else arm for arm in self.arms)
        return Environment(arms, self.horizon)

    def check_round(self, round: int) -> int:
        with inside("round"):
            Number("Round", "", 1, self.horizon, whole=True).clean(round)
        return int(round)

    @cached_property
    def means(self) -> Floats:
        return np.array([arm.mean for arm in self.arms])

    @cached_property
    def deviations(self) -> Floats:
        return np.array([arm.deviation for arm in self.arms])

    def all_are(self, kind: type[Arm]) -> bool:
        return self._kinds == {kind}

    @cached_property
    def _kinds(self) -> set[type[Arm]]:
        return {type(arm) for arm in self.arms}

    def missed(self, lower: Floats, upper: Floats) -> NDArray[np.bool_]:
        """Which intervals exclude their arm's mean."""
        rounding = 1e-9 * np.abs(self.means)  # a constant arm's estimate is its mean only so nearly
        return np.asarray((self.means < lower - rounding) | (self.means > upper + rounding))

    def regret(self, pulls: Floats | Ints) -> Floats:
        """The pseudo-regret of each row of pull counts, rounded alike however they are stored."""
        return np.asarray(np.multiply(pulls, self.gaps, order="C").sum(axis=1))

    @cached_property
    def gaps(self) -> Floats:
        """Each arm's distance below the best mean.

        A gap within rounding error is none: a two-point mean of 0.19999999999999996 ties with 0.2.
        """
        gaps: Floats = self.means.max() - self.means
        noise = 4 * np.finfo(np.float64).eps * max(np.abs(self.means).max(), self.scale)
        return np.where(gaps > max(noise, _SMALLEST_GAP), gaps, 0.0)

    @cached_property
    def positive_gaps(self) -> Floats:
        return self.gaps[self.gaps > 0]

    @cached_property
    def scale(self) -> float:
        """The smallest sigma that covers every arm."""
        return max(arm.scale for arm in self.arms)

    @cached_property
    def in_unit_interval(self) -> bool:
        return all(arm.support[0] >= 0 and arm.support[1] <= 1 for arm in self.arms)
