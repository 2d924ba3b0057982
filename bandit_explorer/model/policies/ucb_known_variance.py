"""Exercise 8.5: anytime UCB that is told each arm's standard deviation."""

from collections.abc import Hashable
from dataclasses import dataclass

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import Moment
from bandit_explorer.model.policy_base.optimism import Formula, Ucb, index_formula


@dataclass(frozen=True)
class UcbKnownVariance(Ucb):
    kind = "ucb-known-variance"
    title = "Known-variance UCB"
    summary = "Anytime UCB with each arm's own sd in its bonus (Exercise 8.5)."

    def optimism(self, rounds: Floats, setting: Setting) -> Floats:
        return UcbAnytime().optimism(rounds, setting)

    def bonus(self, evidence: Evidence) -> Floats:
        return super().bonus(evidence) * evidence.setting.deviations[evidence.arms]

    def knows(self, setting: Setting) -> Hashable:
        return tuple(setting.deviations)

    def formula(self, setting: Setting) -> Formula:
        return index_formula(
            r"\sigma_k \sqrt{\frac{2 \ln f(t)}{N}}", r"<sd> \cdot \sqrt{\frac{2 \ln <f>}{<pulls>}}"
        )

    def numbers(self, moment: Moment, arm: int) -> dict[str, str]:
        sd = float(moment.setting.deviations[arm])
        return UcbAnytime().numbers(moment, arm) | moment.numbers(arm, sd=sd)

    def warning(self, setting: Setting) -> str:
        broken = "assumes Gaussian rewards; other arms can stray further than their sd suggests"
        return "" if setting.all_are(Gaussian) else broken

    def is_consistent(self, setting: Setting) -> bool:
        return setting.all_are(Gaussian)
