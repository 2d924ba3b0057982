"""What the linear policies share: each takes an arm's mean to be φ·θ, and fits θ by a ridge."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.linear.on_indicators import OnArms, OnRows
from bandit_explorer.model.policies.linear.on_vectors import OnContext, OnFeatures
from bandit_explorer.model.policies.linear.regression import Prediction, Regression
from bandit_explorer.model.policy_base.arm_statistics import ROUNDING, ArmStatistics
from bandit_explorer.model.policy_base.explanation import RoundExplainer
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.state import InitialState, Played, State

_RIDGE = Number(
    "Ridge λ",
    "How strongly the fit of θ is drawn towards 0: V starts as λ times the identity.",
    1e-12,
    usual=(0.01, 100),
)
_FEWEST_WIDTH_DECIMALS = 4


class Told(NamedTuple):
    """All that a linear policy is told of the arms. It finds this as `problem.known`."""

    regression: Regression
    sigma: float | None = None
    norm: Any = None  # It is a number, or a column if each run draws its own θ.


@dataclass(frozen=True)
class LinearPolicy(Policy):
    """A policy that chooses by a ridge regression of the rewards. It forces no first pulls."""

    relative_cost = 8
    can_catch_up = True
    # It tells the contexts apart by itself, so it has no such field.
    per_context: ClassVar[bool] = False  # type: ignore[misc]

    ridge: float = _RIDGE.field(1.0)

    @property
    def uses_context(self) -> bool:
        return True

    def regression_for(self, environment: Environment) -> Regression:
        """The regression that suits the arms. It knows their features, but not θ."""
        arm_count = environment.arm_count
        if features := environment.feature_table:
            return OnFeatures(self.ridge, arm_count, environment.dimension, features)
        if environment.context is None:
            return OnArms(self.ridge, arm_count)
        if environment.context.has_features:
            return OnContext(self.ridge, arm_count, environment.dimension)
        return OnRows(self.ridge, arm_count, environment.dimension)

    def known_parameters(self, environment: Environment) -> Hashable:
        return Told(self.regression_for(environment))

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def initial_state(self, problem: Problem) -> InitialState:
        return regression_of(problem).initial_state()

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        regression_of(stats.problem).update(stats, arms, rewards)

    def catch_up(self, state: State, problem: Problem, played: Played) -> None:
        regression_of(problem).catch_up(state, played)

    @property
    def state_may_rest(self) -> bool:
        """Every pull changes V, so no engine should look for rounds that do not."""
        return False

    def predict(self, stats: ArmStatistics) -> Prediction:
        """Each arm's estimate and width."""
        return regression_of(stats.problem).predict(stats)

    def estimates(self, stats: ArmStatistics) -> Floats:
        return with_ties(self.predict(stats).estimates)

    def linear_fit(self, stats: ArmStatistics) -> LinearFit | None:
        return regression_of(stats.problem).fit(stats)

    def warning(self, environment: Environment) -> str:
        # Nobody takes a table's labels to be linear, so a warning would be no news there.
        if environment.is_labelled_table or environment.is_linear:
            return ""
        if environment.means_move:
            return "assumes that θ never changes, but the means do"
        inputs = "context" if environment.has_context else "features"
        return f"assumes that the means are linear in the {inputs}, but they are not"

    def _width_text(self, explainer: RoundExplainer, arm: int) -> str:
        """An arm's width, with enough digits for a calculator to arrive at the numbers shown."""
        width = float(self.predict(explainer.stats).widths[0, arm])
        return fixed(width, max(explainer.decimals + 2, _FEWEST_WIDTH_DECIMALS))

    def _other_arm_most_taught(self, before: RoundExplainer, after: RoundExplainer) -> int | None:
        """The other arm that has learnt most from the round's pull, if any has.

        Of those whose estimates move the same way, it has had its width cut by the largest share.
        """
        old = self.predict(before.stats).widths[0]
        new = self.predict(after.stats).widths[0]
        moves = after.state.estimates - before.state.estimates
        is_alike = moves * moves[after.chosen] > 0
        is_alike[after.chosen] = False
        cuts = np.divide(old - new, old, out=np.zeros_like(old), where=is_alike & (old > 0))
        if cuts.max() <= ROUNDING:
            return None
        return int(with_ties(cuts[None]).argmax())


def regression_of(problem: Problem) -> Regression:
    """The regression of the linear policy that was posed this problem."""
    regression: Regression = problem.known.regression
    return regression


def with_ties(scores: Floats) -> Floats:
    """The scores, with those that are the highest of their row but for rounding made equal.

    Arms that mirror each other have equal scores, which different sums round differently.
    """
    if len(scores) == 1:  # One run seldom has a tie, and Python can see that sooner than numpy.
        ranked = sorted(scores[0].tolist())
        if ranked[-2] < ranked[-1] - ROUNDING * max(ranked[-1], -ranked[0]):
            return scores
    highest = np.maximum.reduce(scores, axis=1, keepdims=True)
    size = np.maximum.reduce(np.abs(scores), axis=1, keepdims=True)
    return np.where(scores >= highest - ROUNDING * size, highest, scores)
