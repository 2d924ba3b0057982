"""MOSS: estimate + sqrt(4σ²/N × ln⁺(T/KN))."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import RoundExplainer
from bandit_explorer.model.policy_base.families.optimism import Formula, index_formula
from bandit_explorer.model.policy_base.families.sigma import SIGMA, SigmaUcb
from bandit_explorer.model.policy_base.problem import Problem, Size


def shortfall(stats: ArmStatistics) -> Floats:
    """T/KN, floored at 1: how many times an arm's pulls go into its even share of the horizon."""
    problem = stats.problem
    return np.maximum(problem.horizon / problem.arm_count / stats.pulls, 1)


def while_short(lower: Floats, upper: Floats, stats: ArmStatistics) -> tuple[Floats, Floats]:
    """The intervals, with NaN for an arm that has had its share and is judged by its estimate."""
    has_its_share = shortfall(stats) == 1
    return np.where(has_its_share, np.nan, lower), np.where(has_its_share, np.nan, upper)


@dataclass(frozen=True)
class Moss(SigmaUcb, looks_ahead=True):
    kind = "moss"
    title = "MOSS"
    summary = "A bonus that ends once an arm has had T/K pulls: optimal in the worst case."

    sigma: float | None = SIGMA.field(None)

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """4σ², the factor under the root of the bonus that is the same for every arm."""
        sigma = problem.known
        return np.full_like(rounds, 4 * sigma**2)

    def bonus(self, stats: ArmStatistics) -> Floats:
        return np.asarray(super().bonus(stats) * np.sqrt(np.log(shortfall(stats))))

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return while_short(*super().interval(stats), stats)

    def formula(self, problem: Size) -> Formula:
        return index_formula(
            r"\sigma \sqrt{\frac{4}{N} \ln^{+} \frac{T}{KN}}",
            r"<sigma> \cdot \sqrt{\frac{4}{<pulls>} \ln^{+} \frac{<T>}{<K> \cdot <pulls>}}",
        )

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        return explainer.numbers(arm, sigma=explainer.problem.known)

    def as_formula(self, environment: Environment) -> tuple[str, dict[str, float]]:
        """The index as one would type it into a formula policy, with its constants."""
        return "mean + sigma*sqrt(4*log(max(T/(K*N), 1))/N)", {"sigma": self.sigma_in(environment)}

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return not self.warning(environment)
