"""What the optimistic policies share: an index at the top of a confidence interval."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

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
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.tuning import FAR_HORIZON, is_at_least


class Formula(NamedTuple):
    """An index in LaTeX: in symbols, and with a `<placeholder>` for each of the live numbers."""

    symbolic: str
    worked: str
    needs_two_lines: bool = False

    def with_numbers(self, numbers: dict[str, str]) -> WorkedFormula:
        separator = "\n" if self.needs_two_lines else " "
        latex = f"{self.symbolic}{separator}= {self.worked} = <index>"
        return WorkedFormula("index of {arm}", latex, numbers)


def index_formula(bonus: str, worked_bonus: str) -> Formula:
    """The formula of an index that is the estimate plus a bonus."""
    return Formula(rf"\hat{{\mu}} + {bonus}", f"<estimate> + {worked_bonus}")


@dataclass(frozen=True)
class OptimisticPolicy(Policy):
    """A policy that pulls the highest index, and shows each as an estimate plus a bonus."""

    index_style = IndexStyle.BONUS
    row_heading = "+ bonus"

    def formula(self, problem: Problem) -> Formula:
        """The index in LaTeX."""
        raise NotImplementedError

    def as_formula(self, environment: Environment) -> tuple[str, dict[str, float]] | None:
        """The index as one would type it, with its constants; None if it has no such form."""
        return None

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        """The text for each placeholder of the `formula`, for one arm."""
        return explainer.numbers(arm)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        name = explainer.name()
        top = explainer.number(explainer.state.indices[explainer.chosen])
        favourite = explainer.outdone_by()
        if favourite is None:
            remark = f"{name} has the highest index, {top}, and no arm has a better estimate"
        else:
            remark = (
                f"{name} has a worse estimate than {explainer.name(favourite)}, "
                f"but its bonus gives it the highest index, {top}"
            )
        return explainer.contest(explainer.state.indices, "index", remark)

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        old = float(before.state.optimism[after.chosen])
        new = float(after.state.optimism[after.chosen])
        if np.isnan(before.state.estimates[after.chosen]):
            return f", and a bonus of {after.number(new)}"
        return f"; with one more pull its bonus {after.change(old, new)}"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        formula = self.formula(explainer.problem)
        if self.counted_pulls(explainer.stats)[0, arm] == 0:
            latex = rf"{formula.symbolic} = \infty \quad \text{{while }} N = 0"
            return WorkedFormula("index of {arm}", latex)
        return formula.with_numbers(self.numbers(explainer, arm))

    def row(self, explainer: RoundExplainer) -> Row:
        return explainer.state.optimism


@dataclass(frozen=True)
class Ucb(OptimisticPolicy):
    """A policy whose index is estimate + sqrt(optimism / N)."""

    reads_roots = True

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """The number under the root, which is the squared bonus of an arm with one pull."""
        raise NotImplementedError

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        return np.sqrt(self.optimism(rounds, problem))

    def bonus(self, stats: ArmStatistics) -> Floats:
        return stats.time_term / stats.roots

    def scores(self, stats: ArmStatistics) -> Floats:
        scores = self.bonus(stats)
        scores += stats.estimates
        return scores

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return stats.estimates - self.bonus(stats), self.scores(stats)

    def is_consistent(self, environment: Environment) -> bool:
        """Whether an interval fails with chance at most 1/T, judged at an enormous horizon T."""
        far_problem = replace(self.problem(environment), horizon=FAR_HORIZON)
        optimism = self.optimism(np.array([float(FAR_HORIZON)]), far_problem)[0]
        return is_at_least(optimism, 2 * environment.scale**2 * math.log(FAR_HORIZON))
