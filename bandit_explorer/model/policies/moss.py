"""MOSS: estimate + sqrt(4σ²/N × ln⁺(T/KN))."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import Moment
from bandit_explorer.model.policy_base.optimism import Formula, Ucb, index_formula
from bandit_explorer.model.policy_base.tuning import SIGMA, sigma_warning


def shortfall(evidence: Evidence) -> Floats:
    """T/KN, floored at 1: how many times an arm's pulls go into its even share of the horizon."""
    setting = evidence.setting
    return np.maximum(setting.horizon / setting.arm_count / evidence.pulls, 1)


def while_short(lower: Floats, upper: Floats, evidence: Evidence) -> tuple[Floats, Floats]:
    """An arm that has had its share is judged by its estimate, and has no interval any more."""
    done = shortfall(evidence) == 1
    return np.where(done, np.nan, lower), np.where(done, np.nan, upper)


@dataclass(frozen=True)
class Moss(Ucb):
    kind = "moss"
    title = "MOSS"
    summary = "A bonus that ends once an arm has had T/K pulls: optimal in the worst case."

    sigma: float = SIGMA.field(1.0)

    def optimism(self, rounds: Floats, setting: Setting) -> Floats:
        return np.full_like(rounds, 4 * self.sigma**2)

    def bonus(self, evidence: Evidence) -> Floats:
        return np.asarray(super().bonus(evidence) * np.sqrt(np.log(shortfall(evidence))))

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats]:
        return while_short(*super().interval(evidence), evidence)

    def formula(self, setting: Setting) -> Formula:
        return index_formula(
            r"\sigma \sqrt{\frac{4}{N} \ln^{+} \frac{T}{KN}}",
            r"<sigma> \cdot \sqrt{\frac{4}{<pulls>} \ln^{+} \frac{<T>}{<K> \cdot <pulls>}}",
        )

    def numbers(self, moment: Moment, arm: int) -> dict[str, str]:
        return moment.numbers(arm, sigma=self.sigma)

    def warning(self, setting: Setting) -> str:
        return sigma_warning(self.sigma, setting)

    def is_consistent(self, setting: Setting) -> bool:
        return not self.warning(setting)
