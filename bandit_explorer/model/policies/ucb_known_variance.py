"""Exercise 8.5: anytime UCB that is told each arm's standard deviation."""

from collections.abc import Hashable
from dataclasses import dataclass

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import ExplainContext
from bandit_explorer.model.policy_base.optimism import Formula, Ucb, index_formula


@dataclass(frozen=True)
class UcbKnownVariance(Ucb):
    kind = "ucb-known-variance"
    title = "Known-variance UCB"
    summary = "Anytime UCB with each arm's own sd in its bonus (Exercise 8.5)."

    def optimism(self, rounds: Floats, environment: Environment) -> Floats:
        return UcbAnytime().optimism(rounds, environment)

    def bonus(self, stats: ArmStatistics) -> Floats:
        return super().bonus(stats) * stats.environment.deviations[stats.arms]

    def known_parameters(self, environment: Environment) -> Hashable:
        return tuple(environment.deviations)

    def formula(self, environment: Environment) -> Formula:
        return index_formula(
            r"\sigma_k \sqrt{\frac{2 \ln f(t)}{N}}", r"<sd> \cdot \sqrt{\frac{2 \ln <f>}{<pulls>}}"
        )

    def numbers(self, context: ExplainContext, arm: int) -> dict[str, str]:
        sd = float(context.environment.deviations[arm])
        return UcbAnytime().numbers(context, arm) | context.numbers(arm, sd=sd)

    def warning(self, environment: Environment) -> str:
        broken = "assumes Gaussian rewards; other arms can stray further than their sd suggests"
        return "" if environment.all_are(Gaussian) else broken

    def is_consistent(self, environment: Environment) -> bool:
        return environment.all_are(Gaussian)
