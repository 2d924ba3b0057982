"""The base class of the arms: an arm's mean, how that may move, and how rewards are sampled."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_MAGNITUDE
from bandit_explorer.base.parameters import Number, Parameter, Part
from bandit_explorer.model.bandit.changes import AnyChange, Change, Changes, DrawnChange
from bandit_explorer.model.bandit.drift import DRIFT
from bandit_explorer.model.bandit.features import FEATURES, MEANS, ROUNDING, WEIGHTS
from bandit_explorer.model.bandit.mean_from import MEAN_FROM, distribution

# A place is one arm in one run. A sampler gives the rewards of some places. It takes a uniform
# random number for each of them, their positions, and the present mean of every place.
Sampler = Callable[[Floats, Ints, Floats], Floats]

_CHANGES = Changes("Changes", "New means, each from its round on.")
VECTOR_KEYS = ("features", "weights", "means")


@dataclass(frozen=True)
class Arm(Part):
    """A distribution of rewards. Every kind has a `mean`, which holds until its first change.

    With `mean_from`, each run draws its own in place of that, and `mean` may be left out.

    `features` are what a linear policy knows of the arm. With a context, its mean is `weights` ·
    the context, or the entry of `means` for the context's row. In those cases too `mean` may be
    left out: a scenario sets it to `features` · θ, or to its average over the contexts.
    """

    can_change: ClassVar[bool] = True  # Whether it may have `changes`.
    can_vary: ClassVar[bool] = True  # Whether its mean may also drift, or be drawn at the start.

    _: KW_ONLY
    changes: Sequence[AnyChange] = _CHANGES.field(())
    mean_from: str = MEAN_FROM.field("")
    drift: float = DRIFT.field(0.0)
    features: Sequence[float] = FEATURES.field(())
    weights: Sequence[float] = WEIGHTS.field(())
    means: Sequence[float] = MEANS.field(())

    if TYPE_CHECKING:

        @property
        def mean(self) -> float: ...

    def __post_init__(self) -> None:
        if self.can_be_linear and self.mean is None:
            self._clean_without_mean()
        else:
            super().__post_init__()
        self._check_weights()
        if not self.can_vary:
            self._check_mean_is_fixed()
        self._check_mean_from(self.mean_from)
        self._check_changes()

    def _clean_without_mean(self) -> None:
        """Check the fields of an arm whose `mean` was left out, and fill it in if it is drawn."""
        object.__setattr__(self, "mean", 0.0)  # Every kind allows this stand-in.
        super().__post_init__()
        if self.mean_from:
            self._check_mean_from(self.mean_from)
            object.__setattr__(self, "mean", distribution(self.mean_from).mean)
        elif self.features or self.follows_context:
            object.__setattr__(self, "mean", None)  # The scenario will fill it in.
        else:
            raise BanditError("is missing; add the line: mean = ...", "mean")

    def _check_weights(self) -> None:
        if self.weights and self.means:
            raise BanditError("cannot go with weights; keep one", "means")
        if self.follows_context and not self.can_be_linear:
            problem = f"are for Bernoulli, Gaussian and Beta arms, not for {self.title} ones"
            raise BanditError(problem, "weights" if self.weights else "means")

    @property
    def can_be_linear(self) -> bool:
        """Whether θ or a context may set its mean, which is then one of its fields."""
        return "mean" in self.__dataclass_fields__

    @property
    def follows_context(self) -> bool:
        """Whether its mean depends on the round's context."""
        return bool(self.weights or self.means)

    def _check_mean_is_fixed(self) -> None:
        if self.changes and not self.can_change:
            problem = f"are for Bernoulli, Gaussian, Beta and two-point arms, not {self.title} ones"
            raise BanditError(problem, "changes")
        for key in ("mean_from", "drift"):
            if getattr(self, key):
                problem = f"is for Bernoulli, Gaussian and Beta arms, not for {self.title} ones"
                raise BanditError(problem, key)

    def _check_changes(self) -> None:
        for number, change in enumerate(self.changes, 1):
            low, high = self.mean_range
            round, mean = change.round, change.mean
            if change.mean_from:
                with inside(f"changes.{number}"):
                    self._check_mean_from(change.mean_from)
            elif not low <= mean <= high:
                allowed = f"from {low:,.12g} to {high:,.12g}"
                problem = f"must have means {allowed}, not {mean:g} in round {round:,}"
                raise BanditError(problem, "changes")

    def _check_mean_from(self, mean_from: str) -> None:
        if not mean_from:
            return
        low, high = self.mean_range
        least, most = np.clip(distribution(mean_from).support, -MAX_MAGNITUDE, MAX_MAGNITUDE)
        if least < low or most > high:
            raise BanditError(
                f"can pass a {self.title} arm's range of {low:g} to {high:g}; "
                "use beta(a, b), or uniform(low, high) within that range",
                "mean_from",
            )

    def mean_limits(self, rarity: float, horizon: int) -> tuple[float, float]:
        """The lowest and the highest mean that the arm has up to the `horizon`.

        Drawn means and drifts are left out if their chance is below `rarity`, which may be 0.
        """
        extremes = np.array([rarity, 1 - rarity])
        means = self.first_means(extremes).tolist()
        means += [change.mean for change in self.changes]
        for mean_from in {change.mean_from for change in self.drawn_changes}:
            means += distribution(mean_from).quantile(extremes).tolist()
        if not self.drift:
            return min(means), max(means)
        # This is the subgaussian bound on how far a walk of so many steps strays.
        reach = self.drift * math.sqrt(-2 * horizon * math.log(rarity)) if rarity else math.inf
        low, high = self.mean_range if self.is_bounded else (-math.inf, math.inf)
        return max(min(means) - reach, low), min(max(means) + reach, high)

    @property
    def is_bounded(self) -> bool:
        """Whether its mean lies in [0, 1], at whose ends a drifting one is reflected."""
        return self.mean_range == (0, 1)

    def first_means(self, uniforms: Floats) -> Floats:
        """The mean with which each of some runs starts, given a random number for each."""
        if self.mean_from:
            return distribution(self.mean_from).quantile(uniforms)
        return np.full(uniforms.shape, float(self.mean))

    @cached_property
    def drawn_changes(self) -> list[DrawnChange]:
        """Those of its changes whose means each run draws, in order."""
        return [change for change in self.changes if isinstance(change, DrawnChange)]

    @cached_property
    def schedule(self) -> tuple[Ints, Floats]:
        """The rounds in which its mean is set, from round 1, and what it is set to."""
        changes = [Change(1, self.mean), *self.changes]
        rounds = [change.round for change in changes]
        return np.array(rounds), np.array([change.mean for change in changes])

    def quantile(self, uniforms: Floats, means: Floats | None = None) -> Floats:
        """The reward for each uniform random number. `means` replace its own, if it has moved."""
        if means is None:
            return self.inverse_cdf(uniforms, *self.numbers)
        return self.inverse_cdf(uniforms, *self.numbers_at(means, *self.numbers))

    @staticmethod
    def numbers_at(means: Floats, *numbers: Any) -> tuple[Any, ...]:
        """The `numbers` that an arm has at other means. In most kinds, the mean is the first."""
        return (means, *numbers[1:])

    @staticmethod
    def inverse_cdf(uniforms: Floats, *numbers: Any) -> Floats:
        """The reward for each uniform random number, from an arm with these `numbers`.

        Each of the `numbers` is a single value, or an array with the shape of `uniforms`.
        """
        raise NotImplementedError

    @classmethod
    def sampler(cls, arms: Sequence[Self], runs: int) -> Sampler:
        """What many arms of this kind pay, where each has a place for each of so many runs."""
        table = np.array([arm.numbers for arm in arms])
        # A number that all the arms share stays a scalar, which saves looking it up.
        columns = [
            column[0] if (column == column[0]).all() else column.repeat(runs) for column in table.T
        ]

        # A kind whose mean is none of its numbers works them out, but only if its means move.
        must_convert_means = not cls.can_vary and any(arm.changes for arm in arms)

        def sample(uniforms: Floats, places: Ints, means: Floats) -> Floats:
            numbers = [means, *columns[1:]] if cls.can_vary else columns
            at_places = [each[places] if each.ndim else each for each in numbers]
            if must_convert_means:
                return cls.inverse_cdf(uniforms, *cls.numbers_at(means[places], *at_places))
            return cls.inverse_cdf(uniforms, *at_places)

        return sample

    @cached_property
    def numbers(self) -> tuple[float, ...]:
        """The values of the fields that its own kind declares, in order."""
        return tuple(getattr(self, key) for key in self.parameters() if key not in _OF_EVERY_ARM)

    @property
    def deviation(self) -> float:
        """A reward's standard deviation. This default suits arms that pay only two values."""
        low, high = self.support
        return math.sqrt(max((self.mean - low) * (high - self.mean), 0))

    @property
    def support(self) -> tuple[float, float]:
        """The lowest and the highest reward."""
        return 0.0, 1.0

    @property
    def atoms(self) -> Sequence[float]:
        """Every reward that it can pay; none, if they cannot be listed."""
        return ()

    @cached_property
    def pays_zero_or_one(self) -> bool:
        """Whether it is a coin, whatever its kind: every reward is a win or a loss."""
        return bool(self.atoms) and set(self.atoms) <= {0, 1}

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

    def allows_means(self, lowest: float, highest: float) -> bool:
        """Whether all the means between two products lie in its `mean_range`, but for rounding."""
        low, high = self.mean_range
        return low - ROUNDING <= lowest and highest <= high + ROUNDING

    def with_mean(self, mean: float) -> Self:
        """A copy that starts every run with this mean."""
        return replace(self, mean=mean, mean_from="")  # type: ignore[call-arg]

    def settings(self) -> dict[str, tuple[Parameter, Any]]:
        settings = super().settings()
        if self.can_vary:
            return settings
        unusable = _OF_EVERY_ARM - {"features"}
        if self.can_change:
            unusable.remove("changes")
        return {key: setting for key, setting in settings.items() if key not in unusable}

    def with_setting(self, key: str, value: Any) -> Self:
        return self.with_mean(value) if key == "mean" else super().with_setting(key, value)

    def with_sampled_mean(self) -> Self:
        """A copy that draws its mean in each run from the usual distribution, if its kind can."""
        usual = "uniform(0, 1)" if self.is_bounded else "normal(0, 1)"
        return replace(self, mean_from=usual) if self.can_vary else self

    def change_at(self, round: int) -> AnyChange:
        """The change that holds in a round. Before the first, it is the `mean`, as of round 0."""
        passed = bisect_right(self.changes, round, key=lambda change: change.round)
        return self.changes[passed - 1] if passed else Change(0, self.mean)

    def with_mean_at(self, round: int, mean: float) -> Self:
        """A copy with another value for the mean that holds in a round."""
        since = self.change_at(round).round
        return self.with_change(since, mean) if since else self.with_mean(mean)

    def with_change(self, round: int, mean: float | str) -> Self:
        """A copy that has this mean from a round on, or one drawn from this distribution."""
        change = DrawnChange(round, mean) if isinstance(mean, str) else Change(round, mean)
        return replace(self, changes=[*self._changes_but(round), change])

    def without_change(self, round: int) -> Self:
        """A copy without the change that is made in a round."""
        return replace(self, changes=self._changes_but(round))

    def with_change_moved(self, round: int, to: int) -> Self:
        """A copy in which the change of `round` is made in round `to`."""
        moved = self.change_at(round)._replace(round=to)
        return replace(self, changes=[*self._changes_but(round), moved])

    def _changes_but(self, round: int) -> list[AnyChange]:
        return [change for change in self.changes if change.round != round]

    def edited(self, key: str, value: Any) -> Self:
        """A copy with one field changed by hand."""
        return self.with_setting(key, value)

    @classmethod
    def around(cls, mean: float, name: str = "") -> Self:
        """A typical arm of this kind with the given mean."""
        return cls(mean=mean, name=name)  # type: ignore[call-arg]


_OF_EVERY_ARM = Arm.parameters().keys()
