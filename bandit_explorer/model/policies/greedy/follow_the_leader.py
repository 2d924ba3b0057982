"""Follow the leader: the highest estimate in every round."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    IndexStyle,
    RoundExplainer,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.families.action_values import ActionValues


@dataclass(frozen=True)
class FollowTheLeader(ActionValues, looks_ahead=True):
    kind = "follow-the-leader"
    title = "Follow the leader"
    summary = "The highest estimate in every round: UCB with no bonus."
    index_style = IndexStyle.ESTIMATE
    row_heading = "behind by"

    @property
    def main_setting(self) -> str:
        return "" if self.initial is None else "initial"

    def scores(self, stats: ArmStatistics) -> Floats:
        # The time term is 0. Adding it gives a row for each time term that is asked about.
        return self.estimates(stats) + stats.time_term

    def explain(self, explainer: RoundExplainer) -> Explanation:
        return explainer.contest(explainer.state.estimates, "estimate")

    def row(self, explainer: RoundExplainer) -> Row:
        estimates = explainer.state.estimates
        return np.asarray(np.fmax.reduce(estimates) - estimates)

    def why_no_exercises(self, environment: Environment) -> str:
        return "it has no bonus, so the answer is always the arm with the best estimate"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        return self.estimate_formula(explainer, arm)
