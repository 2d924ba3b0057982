"""(8.5) of chapter 8: UCB for a bandit whose second arm pays a known constant."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import Account, Moment, Row, Working
from bandit_explorer.model.policy_base.optimism import Formula, Ucb, index_formula
from bandit_explorer.model.policy_base.tuning import sigma_warning

_IS_FIRST = np.array([True, False])


@dataclass(frozen=True)
class OneArmedUcb(Ucb):
    kind = "one-armed-ucb"
    title = "One-armed UCB"
    summary = "For two arms, the second a known constant, which needs no exploring (Exercise 8.3)."

    def opening(self, setting: Setting) -> int:
        return 1

    def optimism(self, rounds: Floats, setting: Setting) -> Floats:
        return UcbAnytime().optimism(rounds, setting)

    def scores(self, evidence: Evidence) -> Floats:
        """Arm 1 wins a tie, so the constant counts as the number just below it."""
        return self._against(np.nextafter(evidence.setting.means[1], -np.inf), evidence)

    def indices(self, evidence: Evidence) -> Floats:
        return self._against(evidence.setting.means[1], evidence)

    def _against(self, constant: float, evidence: Evidence) -> Floats:
        indices = super().scores(evidence._replace(pulls=np.maximum(evidence.pulls, 1), kept=None))
        indices[:, ~_IS_FIRST[evidence.arms]] = constant
        return indices

    def knows(self, setting: Setting) -> Hashable:
        return setting.arms[1].mean

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats]:
        lower, upper = super().interval(evidence)
        return np.where(_IS_FIRST, lower, np.nan), np.where(_IS_FIRST, upper, np.nan)

    def check(self, setting: Setting) -> None:
        if setting.arm_count != 2 or setting.deviations[1]:
            raise BanditError(
                f"{self.title} needs two arms, the second a constant: a Gaussian with sd 0"
            )

    def suited(self, setting: Setting) -> Setting:
        first, second = setting.arms[:2]
        return replace(setting, arms=(first, Gaussian(second.mean, 0, name=second.name)))

    def warning(self, setting: Setting) -> str:
        return sigma_warning(1, setting)

    def formula(self, setting: Setting) -> Formula:
        return index_formula(r"\sqrt{\frac{2 \ln f(t)}{N}}", r"\sqrt{\frac{2 \ln <f>}{<pulls>}}")

    def numbers(self, moment: Moment, arm: int) -> dict[str, str]:
        return UcbAnytime().numbers(moment, arm)

    def account(self, moment: Moment) -> Account:
        index, constant = moment.told_apart(*moment.state.indices)
        first, second = moment.name(0), moment.name(1)
        if moment.chosen == 0:
            said = f"{first} has an index of {index}, at least the {constant} that {second} pays"
            return Account(said, f"{said}, so the rule picks {first}", ends_on_arm=True)
        said = f"{first} has an index of only {index}, below the {constant} that {second} pays"
        return Account(said, f"{said}, so the rule picks {second}", ends_on_arm=True)

    def consequence(self, before: Moment, after: Moment) -> str:
        return "; it was known all along" if after.chosen else super().consequence(before, after)

    def working(self, moment: Moment, arm: int) -> Working:
        """Always arm 1's, since the constant has nothing to work out."""
        return super().working(moment, 0)._replace(about=0)

    def row(self, moment: Moment) -> Row:
        return np.where(_IS_FIRST, super().row(moment), np.nan)
