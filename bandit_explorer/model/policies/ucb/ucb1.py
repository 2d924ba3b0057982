"""UCB1 of Auer, Cesa-Bianchi and Fischer: estimate + sqrt(2 ln t / N)."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.families.optimism import Formula, Ucb, index_formula
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import range_warning


@dataclass(frozen=True)
class Ucb1(Ucb, looks_ahead=True):
    kind = "ucb1"
    title = "UCB1"
    summary = "The classic rule for rewards in [0, 1], with nothing to tune."

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """The number under the root of the bonus, before it is divided by the pulls."""
        return 2 * np.log(rounds)

    def formula(self, problem: Size) -> Formula:
        return index_formula(r"\sqrt{\frac{2 \ln t}{N}}", r"\sqrt{\frac{2 \ln <t>}{<pulls>}}")

    def as_formula(self, environment: Environment) -> tuple[str, dict[str, float]]:
        """The index as one would type it into a formula policy, with its constants."""
        return "mean + sqrt(2*log(t)/N)", {}

    def warning(self, environment: Environment) -> str:
        return range_warning(environment)
