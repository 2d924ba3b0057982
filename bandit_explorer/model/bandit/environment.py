"""The problem that a policy faces: the arms and the horizon."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints, row_sums
from bandit_explorer.base.errors import inside
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts import means as context_means
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.instance import gaps_of, sampled_arms
from bandit_explorer.model.bandit.lattice import Lattice
from bandit_explorer.model.bandit.linear_truth import LinearTruth, least_squares, truth_in
from bandit_explorer.model.bandit.structure import RAREST_DRAW

_FURTHEST_DRAW = 8.3  # The rarest draw is so many standard deviations out.
_UNLIKELY = 0.01  # Means that are rarer than this are left out of `mean_limits`.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Environment:
    """The arms and the horizon that a policy faces.

    `means`, `gaps` and `regret` describe whole runs only if it `has_fixed_means`.
    Otherwise they are the arms as they are declared to start, and each run has its own truth.
    With a context, they are of each arm's average over the contexts.
    """

    arms: tuple[Arm, ...]
    horizon: int
    best_fixed: bool = False  # Regret is against the best fixed arm, not each round's best.
    theta: tuple[float, ...] = ()  # The arms already have the means that it gives.
    context: Context | None = None

    @property
    def arm_count(self) -> int:
        return len(self.arms)

    @cached_property
    def has_fixed_means(self) -> bool:
        """Whether every round of every run has the same means, as bounds and proofs require."""
        return self.is_stationary and not self.varies_by_run

    @cached_property
    def is_stationary(self) -> bool:
        """Whether the means stay as they are within a run. With a context they do not."""
        return not (self.has_context or self.means_move)

    @cached_property
    def means_move(self) -> bool:
        """Whether a mean changes or drifts within a run. A context does not count as that."""
        first_changes = (arm.changes[0] for arm in self.arms if arm.changes)
        return self.drifts or any(change.round <= self.horizon for change in first_changes)

    @cached_property
    def drifts(self) -> bool:
        return any(arm.drift for arm in self.arms)

    @cached_property
    def varies_by_run(self) -> bool:
        """Whether each run draws some mean: an arm's first, or that of a change."""
        rounds = [arm.drawn_changes[0].round for arm in self.arms if arm.drawn_changes]
        draws_later = any(round <= self.horizon for round in rounds)
        return draws_later or any(arm.mean_from for arm in self.arms)

    @property
    def has_context(self) -> bool:
        return self.context is not None

    @cached_property
    def is_labelled_table(self) -> bool:
        """Whether each context is a row of features, in which one arm pays 1 and the rest pay 0."""
        has_table = self.context is not None and self.context.table is not None
        if not has_table or not all(arm.means for arm in self.arms):
            return False
        means = np.array([np.asarray(arm.means) for arm in self.arms])
        return bool(np.isin(means, (0, 1)).all() and (means.sum(axis=0) == 1).all())

    @property
    def has_features(self) -> bool:
        """Whether the arms have features of their own. Either all have, or none."""
        return bool(self.arms[0].features)

    def gives_mean_of(self, position: int) -> bool:
        """Whether θ or the context gives an arm's mean, which then cannot be set by itself."""
        return bool(self.theta) or self.arms[position].follows_context

    @property
    def allows_changes(self) -> bool:
        """Whether means may change, drift or be drawn, which they may not with θ or a context."""
        return not (self.theta or self.context)

    @property
    def dimension(self) -> int:
        """The length of the arms' features or of the context; for plain arms, their number."""
        if self.context:
            return self.context.dimension
        return len(self.arms[0].features) or self.arm_count

    @cached_property
    def feature_table(self) -> NumberTable | None:
        """The arms' own features, of shape (arms, dimension); None if they have none."""
        return NumberTable([arm.features for arm in self.arms]) if self.has_features else None

    @property
    def arm_features(self) -> Floats:
        """Each arm's features, as a row. An arm that has none has its indicator."""
        return self.feature_table.array if self.feature_table else np.eye(self.arm_count)

    @property
    def largest_feature_norm(self) -> float:
        """The length of the longest features or context; infinite if there is no limit."""
        if self.context:
            return self.context.largest_norm()
        return float(np.linalg.norm(self.arm_features, axis=1).max())

    @property
    def true_weights(self) -> Floats:
        """θ, of shape (dimension,); or with a context each arm's weights, as a row.

        Where the means are not linear, these are the least-squares fit.
        """
        return self._linear_truth.weights

    @property
    def is_linear(self) -> bool:
        """Whether, in each run, one choice of weights gives the means of every round."""
        if self.means_move or (self.has_features and self.varies_by_run):
            return False
        return self._linear_truth.is_exact

    @cached_property
    def _linear_truth(self) -> LinearTruth:
        if self.context:
            return truth_in(self.context, self.arms)
        if self.theta:
            return LinearTruth(np.array(self.theta), is_exact=True)
        if self.has_features:
            return least_squares(self.arm_features, self.means)
        return LinearTruth(self.means, is_exact=True)

    def sampled(self, seed: int, run: int) -> "Environment":
        """The environment of one run, whose arms have the means that it drew."""
        if not self.varies_by_run:
            return self
        return replace(self, arms=sampled_arms(self.arms, seed, run))

    def with_fixed_means(self) -> "Environment":
        """A copy whose arms keep their declared means in every round of every run."""
        arms = (
            replace(arm, changes=(), mean_from="", drift=0, weights=(), means=())
            for arm in self.arms
        )
        return replace(self, arms=tuple(arms), context=None)

    @cached_property
    def mean_limits(self) -> tuple[float, float]:
        """The lowest and the highest mean that any arm is likely to have."""
        means = [mean for arm in self.arms for mean in self._mean_limits_of(arm, _UNLIKELY)]
        return min(means), max(means)

    def _mean_limits_of(self, arm: Arm, rarity: float) -> tuple[float, float]:
        if self.context:
            return context_means.mean_limits(self.context, arm, rarity)
        return arm.mean_limits(rarity, self.horizon)

    @cached_property
    def reward_limits(self) -> tuple[float, float]:
        """Two numbers that no reward on any tape passes."""
        lows, highs = [], []
        for arm in self.arms:
            lowest_mean, highest_mean = self._mean_limits_of(arm, RAREST_DRAW)
            reach = _FURTHEST_DRAW * arm.scale
            lows.append(max(lowest_mean - reach, arm.support[0]))
            highs.append(min(highest_mean + reach, arm.support[1]))
        return min(lows), max(highs)

    @cached_property
    def lattice(self) -> Lattice | None:
        return Lattice.of(self.arms)

    @cached_property
    def nameless(self) -> "Environment":
        """The environment without names or labels, which change no run: the key for its runs."""
        arms = tuple(replace(arm, name="") if arm.name else arm for arm in self.arms)
        return replace(self, arms=arms, context=self.context.nameless if self.context else None)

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
        return row_sums(pulls * self.gaps)

    @cached_property
    def gaps(self) -> Floats:
        return gaps_of(self.means, self.scale)

    @cached_property
    def largest_gap(self) -> float:
        """The most by which one arm's mean can lie below another's, in any context."""
        if self.context is None:
            return float(self.gaps.max())
        return context_means.largest_gap(self.context, self.arms, RAREST_DRAW)

    @cached_property
    def positive_gaps(self) -> Floats:
        return self.gaps[self.gaps > 0]

    @cached_property
    def scale(self) -> float:
        """The smallest sigma that covers every arm."""
        return max(arm.scale for arm in self.arms)

    @cached_property
    def in_unit_interval(self) -> bool:
        return all(low >= 0 and high <= 1 for low, high in map(self._support_of, self.arms))

    def _support_of(self, arm: Arm) -> tuple[float, float]:
        if arm.weights and arm.scale == 0:  # It pays its mean, which the context limits.
            return self._mean_limits_of(arm, rarity=0)
        return arm.support


def missed(means: Floats, lower: Floats, upper: Floats) -> NDArray[np.bool_]:
    """Which intervals exclude their arm's mean."""
    # A constant arm's interval has no width, and rounding can move its estimate off its mean.
    rounding = _ROUNDING * np.abs(means)
    return np.asarray((means < lower - rounding) | (means > upper + rounding))
