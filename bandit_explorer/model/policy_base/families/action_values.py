"""Estimates as Sutton and Barto keep them: from an initial value, and by a constant step."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import as_typed, fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.explanation import (
    RoundExplainer,
    WorkedFormula,
    needs_a_pull,
    subtrahend,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.state import InitialState

# These are the two conventions for how a policy starts.
FORCED = "first pulls forced"
UNFORCED = "no forced first pulls"

_STEP = Number(
    "Step α",
    "Each reward moves the estimate this share of the way to it. Left empty, it is the average.",
    0,
    1,
    above_low=True,
    automatic="1/N",
    usual=(0.01, 1),
)
_INITIAL = Number(
    "Initial Q",
    "Every estimate starts here, and no pull is forced. Left empty, each arm is pulled once first.",
    step=1,
    automatic="none",
)


@dataclass(frozen=True)
class Stepping(Policy):
    """A policy whose estimates may move by a constant step. They are then its state."""

    _: KW_ONLY
    step: float | None = _STEP.field(None)

    @property
    def start(self) -> float | None:
        """Every estimate before its arm's first pull; None if that pull is forced, and sets it."""
        return None

    def initial_pulls(self, problem: Problem) -> int:
        return problem.arm_count if self.start is None else 0

    @property
    def state_may_rest(self) -> bool:
        """Steps keep moving the estimates, so no engine should look for rounds that do not."""
        return False

    def initial_state(self, problem: Problem) -> InitialState:
        if self.step is None:
            return {}
        start = np.nan if self.start is None else self.start
        return {"estimates": np.full(problem.arm_count, start, np.float64)}

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """Q += α (r − Q), for the arm that was pulled."""
        if self.step is None:
            return
        estimates = stats.state["estimates"]
        pulled = one_per_row(arms)
        old = estimates[pulled]
        new = old + self.step * (rewards - old)
        estimates[pulled] = np.where(np.isnan(old), rewards, new)  # A forced first pull sets it.

    def estimates(self, stats: ArmStatistics) -> Floats:
        if self.step is not None:
            return stats.state["estimates"]
        return stats.estimates if self.start is None else stats.estimates_from(self.start)

    def convention(self, problem: Problem) -> str:
        return FORCED if self.start is None else UNFORCED

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        """The end of the sentence that tells how a reward has moved its arm's estimate."""
        if np.isnan(before.state.estimates[after.chosen]):
            return ""
        if self.step is not None:
            return f": a step of α = {as_typed(self.step)} towards the reward"
        if before.state.pulls[after.chosen] == 0:
            return ": an average forgets its initial value at once"
        return ""

    def estimate_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        """How an arm's estimate comes about. The placeholder `<index>` holds that estimate."""
        caption = "estimate of {arm}"
        numbers = explainer.numbers(arm)
        numbers["index"] = explainer.number(explainer.state.estimates[arm])
        if explainer.state.pulls[arm] == 0 and self.start is not None:
            return WorkedFormula(caption, r"\hat{\mu} = \text{initial value} = <index>", numbers)
        if self.step is None:
            return average_formula(explainer, arm)
        rule = r"\hat{\mu} \leftarrow \hat{\mu} + \alpha (r - \hat{\mu})"
        if explainer.state.pulls[arm] == 0:
            return WorkedFormula(caption, rule, numbers)
        old = np.nan
        if explainer.phase is Phase.UPDATE and arm == explainer.chosen:
            old = self.estimates(explainer.before)[0, arm]
        if np.isnan(old):  # The arm has taken no step in this round.
            return WorkedFormula(caption, rule + r", \quad \text{now } <index>", numbers)
        numbers["old"] = fixed(old, explainer.decimals + 1)
        numbers["alpha"] = as_typed(self.step)
        numbers["reward"] = explainer.number(explainer.state.reward)
        old_after_minus = subtrahend("old", old)  # It is in brackets if it is negative.
        latex = rf"{rule} = <old> + <alpha> \, (<reward> - {old_after_minus}) = <index>"
        return WorkedFormula(caption, latex, numbers)


@dataclass(frozen=True)
class ActionValues(Stepping):
    """A policy whose estimates may also start at an initial value, with no forced first pulls."""

    _: KW_ONLY
    initial: float | None = _INITIAL.field(None)

    @property
    def start(self) -> float | None:
        return self.initial

    def suited_to(self, environment: Environment) -> Self:
        """On a testbed, a copy that starts at 0, as forced pulls reverse the book's results."""
        is_testbed = any(arm.mean_from for arm in environment.arms)
        return self.with_setting("initial", 0) if is_testbed else self

    def givens(self, explainer: RoundExplainer) -> str:
        """What an exercise must tell a student, besides the pulls and the estimates."""
        return "" if self.initial is None else "No first pulls are forced."


def average_formula(explainer: RoundExplainer, arm: int) -> WorkedFormula:
    """The working of an arm's estimate, as its total reward over its pulls."""
    symbolic = r"\hat{\mu} = \frac{\text{total reward}}{N}"
    if explainer.state.pulls[arm] == 0:
        return needs_a_pull("estimate of {arm}", symbolic)
    numbers = explainer.numbers(arm, total=float(explainer.stats.totals[0, arm]))
    numbers["index"] = explainer.number(explainer.state.estimates[arm])
    return WorkedFormula(
        "estimate of {arm}", symbolic + r" = \frac{<total>}{<pulls>} = <index>", numbers
    )
