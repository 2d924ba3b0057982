"""Policies that try every arm equally often, and then keep to one for good."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Gauge,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Size
from bandit_explorer.model.policy_base.tuning import delta_parameter, range_warning


@dataclass(frozen=True)
class _Committing(Policy):
    """A policy that tries the arms in turn, and then commits to the best estimate."""

    row_heading = "to explore"
    has_index = False

    def pulls_in(self, problem: Size) -> int:
        """How often each arm is tried."""
        raise NotImplementedError

    def _exploring_rounds(self, problem: Size) -> int:
        return self.pulls_in(problem) * problem.arm_count

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick each arm in turn, then the best estimate, then that arm for good."""
        rounds = stats.round
        last = self._exploring_rounds(stats.problem)
        # Once it has committed, that arm is the one with the most pulls.
        if rounds.min() > last + 1:
            return stats.pulls
        in_turn = stats.one_hot((rounds - 1) % stats.problem.arm_count)
        afterwards = np.where(rounds == last + 1, stats.estimates, stats.pulls)
        return np.where(rounds <= last, in_turn, afterwards)

    def allowed(self, stats: ArmStatistics) -> NDArray[np.bool_]:
        """The arms that a user's class may pull and still agree with this policy.

        While it explores, that is any arm that is still owed a pull, whoever's turn it is.
        """
        is_exploring = stats.round <= self._exploring_rounds(stats.problem)
        owed = stats.pulls < self.pulls_in(stats.problem)
        return np.where(is_exploring, owed, super().allowed(stats))

    def explain(self, context: ExplainContext) -> Explanation:
        state = context.state
        name = context.name()
        each = self.pulls_in(context.problem)
        last = self._exploring_rounds(context.problem)
        if state.round <= last:
            pull = state.pulls[context.chosen] + 1
            said = (
                f"Exploring, whatever the estimates say: pull {pull:,} of {each:,} goes to {name}"
            )
            return Explanation(said, said, ends_on_arm=True)
        if state.round == last + 1:
            best = context.contest(state.estimates, "estimate")
            over = "Exploring is over, and this choice is for good."
            return best._replace(before=f"{over} {best.before}", reason=f"{over} {best.reason}")
        commitment = f"round {last + 1:,} the policy has been committed to {name}"
        favourite = context.outdone_by()
        if favourite is None:
            said = f"Since {commitment}"
        else:
            said = f"{context.name(favourite)} now has a better estimate, but since {commitment}"
        return Explanation(said, said, ends_on_arm=True)

    def row(self, context: ExplainContext) -> Row:
        left = np.maximum(self.pulls_in(context.problem) - context.state.pulls, 0)
        return [f"{count:,}" for count in left]

    def givens(self, context: ExplainContext) -> str:
        """What an exercise tells a student, besides the pulls and the estimates."""
        each = self.pulls_in(context.problem)
        last = self._exploring_rounds(context.problem)
        return f"The arms take turns until round {last}, when each has N = {each}."

    def tags(self, context: ExplainContext) -> dict[int, str]:
        """Write "committed" on the chosen arm, once the choice that commits has been shown."""
        choices_shown = context.state.round
        if context.phase is Phase.COMPARE:  # This round's choice is yet to be shown.
            choices_shown -= 1
        if choices_shown > self._exploring_rounds(context.problem):
            return {context.chosen: "committed"}
        return {}

    def gauge(self, context: ExplainContext) -> Gauge:
        """A bar of the horizon, split where exploring ends, with a needle at this round."""
        horizon = context.problem.horizon
        last = min(self._exploring_rounds(context.problem), horizon)
        names = (f"explore for {last:,} rounds", "commit")
        return Gauge(names, last / horizon, (context.state.round - 0.5) / horizon)


@dataclass(frozen=True)
class Greedy(_Committing):
    kind = "greedy"
    title = "Pure greedy"
    summary = "One pull of each arm, then the best of those for good."

    def pulls_in(self, problem: Size) -> int:
        return 1

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        latex = r"A_t = \text{the arm whose first reward was highest, for all } t \gt K = <K>"
        return WorkedFormula("the rule", latex, context.numbers(arm))


_PULLS = Number(
    "Pulls n",
    "How often each arm is tried. Left empty, it is tuned to the horizon.",
    1,
    MAX_HORIZON,
    whole=True,
    automatic="tuned to T",
)


@dataclass(frozen=True)
class ExploreThenCommit(_Committing):
    kind = "etc"
    title = "Explore-then-commit"
    summary = "n pulls of each arm, then the best estimate for good."

    pulls: int | None = _PULLS.field(None)
    delta: float = delta_parameter().field(0.05)

    def log_term(self, problem: Size) -> float:
        """The logarithm in the tuning and the bound, l = ln(2K/δ)."""
        return math.log(2 * problem.arm_count) - math.log(self.delta)

    def pulls_in(self, problem: Size) -> int:
        if self.pulls is not None:
            return self.pulls
        return max(1, min(self._tuned_pulls(problem), problem.horizon // problem.arm_count))

    def _tuned_pulls(self, problem: Size) -> int:
        """The n that balances the regret of exploring against that of a wrong commitment."""
        share = problem.horizon / problem.arm_count
        return round(math.cbrt(share**2 * self.log_term(problem) / 2))

    def warning(self, environment: Environment) -> str:
        return range_warning(environment) if self.pulls is None else ""

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        problem = context.problem
        each = self.pulls_in(problem)
        last = self._exploring_rounds(problem)
        numbers = context.numbers(arm, n=each, last=last, delta=self.delta)
        # The notation writes \each as n, or as m where n is the horizon.
        latex = r"\each K = <n> \cdot <K> = <last> \text{ rounds of exploring}"
        if self.pulls is None and each == self._tuned_pulls(problem):
            latex = (
                r"\each = \left(\frac{T}{K} \sqrt{\frac{\ln(2K/\delta)}{2}}\right)^{2/3} = \left("
                r"\frac{<T>}{<K>} \sqrt{\frac{\ln(2 \cdot <K>/<delta>)}{2}}\right)^{2/3}"
                r" \approx <n>"
            )
        return WorkedFormula("its plan", latex, numbers)
