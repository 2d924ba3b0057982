"""Exercise 8.5: anytime UCB that is told each arm's standard deviation."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import RoundExplainer
from bandit_explorer.model.policy_base.exploration import DEFAULT_F, Exploration
from bandit_explorer.model.policy_base.families.optimism import Formula, Ucb, index_formula
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import require_fixed_means


@dataclass(frozen=True)
class UcbKnownVariance(Ucb, looks_ahead=True):
    kind = "ucb-known-variance"
    title = "Known-variance UCB"
    summary = "Anytime UCB with each arm's own sd in its bonus (Exercise 8.5)."

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """2 ln f(t), the squared bonus of an arm with one pull and a variance of 1."""
        return 2 * Exploration.of(DEFAULT_F, problem).log(rounds)

    def bonus(self, stats: ArmStatistics) -> Floats:
        deviations = np.array(stats.problem.known)[stats.arms]
        return np.asarray(super().bonus(stats) * deviations)

    def known_parameters(self, environment: Environment) -> Hashable:
        return tuple(environment.deviations)

    def formula(self, problem: Size) -> Formula:
        return index_formula(
            r"\sigma_k \sqrt{\frac{2 \ln f(t)}{N}}", r"<sd> \cdot \sqrt{\frac{2 \ln <f>}{<pulls>}}"
        )

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        sd = float(explainer.problem.known[arm])
        f = Exploration.of(DEFAULT_F, explainer.problem).shown(explainer.state.round)
        return explainer.numbers(arm, sd=sd) | {"f": f}

    def check(self, environment: Environment) -> None:
        """Refuse changing means unless all arms are Gaussian, whose sd stays as a mean moves."""
        if not environment.all_are(Gaussian):
            require_fixed_means(self.title, "each arm's sd", environment)

    def warning(self, environment: Environment) -> str:
        if environment.all_are(Gaussian) or environment.scale == 0:
            return ""
        return "assumes Gaussian rewards; other arms can stray further than their sd suggests"

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return environment.all_are(Gaussian)

    def why_no_exercises(self, environment: Environment) -> str:
        if environment.all_are(Gaussian):
            return ""
        return "the sds that it is told would give away the means, unless all arms are Gaussian"

    def givens(self, explainer: RoundExplainer) -> str:
        deviations = explainer.in_order(np.array(explainer.problem.known))
        return f"The arms' sds are {deviations}, and f(t) = {DEFAULT_F}."
