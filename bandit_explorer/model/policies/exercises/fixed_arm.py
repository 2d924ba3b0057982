"""A baseline that learns nothing: the same arm in every round."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    RoundExplainer,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem

_ARM = Number("Arm", "The number of the arm to pull, from 1.", 1, MAX_ARMS, whole=True, step=1)


@dataclass(frozen=True)
class FixedArm(Policy):
    """A policy that always pulls one arm, such as the usual dose or the commonest label."""

    kind = "fixed-arm"
    title = "Fixed arm"
    summary = "The same arm in every round, as a baseline to beat."
    row_heading = "chance"
    has_index = False
    uses_estimates = False

    arm: int = _ARM.field(1)

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def scores(self, stats: ArmStatistics) -> Floats:
        return stats.one_hot(np.full((len(stats.pulls), 1), self.arm - 1))

    def check(self, environment: Environment) -> None:
        if self.arm > environment.arm_count:
            count = environment.arm_count
            raise BanditError(f"must be one of the {count} arms, not {self.arm}", "arm")

    @property
    def main_setting(self) -> str:
        """It has none, since an arm's number is no amount that a parameter study could tune."""
        return ""

    def title_among(self, arm_labels: Sequence[str]) -> str:
        label = arm_labels[self.arm - 1]
        return f"Always {label}" if label.isalpha() else f"Always “{label}”"

    def without_arm(self, position: int) -> Self:
        """It keeps to its arm, whose number may fall. If that arm goes, it takes the one before."""
        return replace(self, arm=max(self.arm - 1, 1)) if position < self.arm else self

    def explain(self, explainer: RoundExplainer) -> Explanation:
        said = "The rule never changes its arm, whatever it sees"
        return Explanation(said, f"{said}, so it picks {explainer.name()}", ends_on_arm=True)

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        return WorkedFormula("the arm to pull", f"A_t = {self.arm}")

    def row(self, explainer: RoundExplainer) -> Row:
        arms = range(1, explainer.problem.arm_count + 1)
        return ["100%" if arm == self.arm else "0%" for arm in arms]

    def givens(self, explainer: RoundExplainer) -> str:
        return f"The rule's arm is number {self.arm}."
