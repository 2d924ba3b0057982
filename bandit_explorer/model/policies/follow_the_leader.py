"""Follow the leader: the highest estimate in every round."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    IndexStyle,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem


@dataclass(frozen=True)
class FollowTheLeader(Policy, looks_ahead=True):
    kind = "follow-the-leader"
    title = "Follow the leader"
    summary = "The highest estimate in every round: UCB with no bonus."
    index_style = IndexStyle.ESTIMATE
    row_heading = "behind by"

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        return np.zeros_like(rounds)

    def scores(self, stats: ArmStatistics) -> Floats:
        return stats.estimates + stats.time_term

    def explain(self, context: ExplainContext) -> Explanation:
        return context.contest(context.state.estimates, "estimate")

    def row(self, context: ExplainContext) -> Row:
        estimates = context.state.estimates
        return np.asarray(np.fmax.reduce(estimates) - estimates)

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        return estimate_formula(context, arm)


def estimate_formula(context: ExplainContext, arm: int) -> WorkedFormula:
    symbolic = r"\hat{\mu} = \frac{\text{total reward}}{N}"
    if context.state.pulls[arm] == 0:
        return WorkedFormula("estimate of {arm}", rf"{symbolic} \quad \text{{needs }} N \ge 1")
    numbers = context.numbers(arm, total=float(context.stats.totals[0, arm]))
    numbers["index"] = context.number(context.state.estimates[arm])
    return WorkedFormula(
        "estimate of {arm}", symbolic + r" = \frac{<total>}{<pulls>} = <index>", numbers
    )
