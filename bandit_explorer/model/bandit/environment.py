"""The problem that a policy faces: the arms and the horizon."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import inside
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.arms import Arm
from bandit_explorer.model.bandit.instance import first_means, gaps_of
from bandit_explorer.model.bandit.lattice import Lattice

# A random number has 52 bits, so no draw is rarer than this, nor more standard deviations out.
_RAREST_DRAW = 2.0**-53
_FURTHEST_DRAW = 8.3
_UNLIKELY = 0.01  # Means that are rarer than this are left out of `mean_limits`.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Environment:
    """The arms and the horizon that a policy faces.

    `means`, `gaps` and `regret` describe whole runs only if it `has_fixed_means`.
    Otherwise they are the arms as they are declared to start, and each run has its own truth.
    """

    arms: tuple[Arm, ...]
    horizon: int
    best_fixed: bool = False  # Regret is against the best fixed arm, not each round's best.

    @property
    def arm_count(self) -> int:
        return len(self.arms)

    @cached_property
    def has_fixed_means(self) -> bool:
        """Whether every round of every run has the same means, as bounds and proofs require."""
        return self.is_stationary and not self.varies_by_run

    @cached_property
    def is_stationary(self) -> bool:
        """Whether the means stay as they are within a run."""
        first_changes = (arm.changes[0] for arm in self.arms if arm.changes)
        return not self.drifts and all(change.round > self.horizon for change in first_changes)

    @cached_property
    def drifts(self) -> bool:
        return any(arm.drift for arm in self.arms)

    @cached_property
    def varies_by_run(self) -> bool:
        return any(arm.mean_from for arm in self.arms)

    def sampled(self, seed: int, run: int) -> "Environment":
        """The environment of one run, whose arms have the means that it drew."""
        if not self.varies_by_run:
            return self
        means = first_means(self.arms, seed, range(run, run + 1))
        pairs = zip(self.arms, means, strict=True)
        arms = (arm.with_mean(mean.item()) if arm.mean_from else arm for arm, mean in pairs)
        return replace(self, arms=tuple(arms))

    def with_fixed_means(self) -> "Environment":
        """A copy whose arms keep their declared means in every round of every run."""
        arms = (replace(arm, changes=(), mean_from="", drift=0) for arm in self.arms)
        return replace(self, arms=tuple(arms))

    @cached_property
    def mean_limits(self) -> tuple[float, float]:
        """The lowest and the highest mean that any arm is likely to have."""
        means = [mean for arm in self.arms for mean in arm.mean_limits(_UNLIKELY, self.horizon)]
        return min(means), max(means)

    @cached_property
    def reward_limits(self) -> tuple[float, float]:
        """Two numbers that no reward on any tape passes."""
        lows, highs = [], []
        for arm in self.arms:
            lowest_mean, highest_mean = arm.mean_limits(_RAREST_DRAW, self.horizon)
            reach = _FURTHEST_DRAW * arm.scale
            lows.append(max(lowest_mean - reach, arm.support[0]))
            highs.append(min(highest_mean + reach, arm.support[1]))
        return min(lows), max(highs)

    @cached_property
    def lattice(self) -> Lattice | None:
        return Lattice.of(self.arms)

    @cached_property
    def nameless(self) -> "Environment":
        """The environment without its arms' names, which change no run: the key for its runs."""
        arms = tuple(replace(arm, name="") if arm.name else arm for arm in self.arms)
        return replace(self, arms=arms)

    def check_round(self, round: int) -> int:
        """The round as an `int`, or an error if it is not from 1 to the horizon."""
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
        """Whether every arm is of exactly this class."""
        return self._kinds == {kind}

    @cached_property
    def pays_zero_or_one(self) -> bool:
        """Whether every arm is a coin. Ask this, and not whether all are of the Bernoulli kind."""
        return all(arm.pays_zero_or_one for arm in self.arms)

    @cached_property
    def _kinds(self) -> set[type[Arm]]:
        return {type(arm) for arm in self.arms}

    def regret(self, pulls: Floats | Ints) -> Floats:
        """The pseudo-regret of each row of pull counts, rounded alike however they are stored."""
        return np.asarray(np.multiply(pulls, self.gaps, order="C").sum(axis=1))

    @cached_property
    def gaps(self) -> Floats:
        return gaps_of(self.means, self.scale)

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


def missed(means: Floats, lower: Floats, upper: Floats) -> NDArray[np.bool_]:
    """Which intervals exclude their arm's mean."""
    # A constant arm's interval has no width, and rounding can move its estimate off its mean.
    rounding = _ROUNDING * np.abs(means)
    return np.asarray((means < lower - rounding) | (means > upper + rounding))
