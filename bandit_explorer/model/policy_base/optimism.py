"""What the optimistic policies share: an index at the top of a confidence interval."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import Account, Moment, Portrayal, Row, Working
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.tuning import FAR


class Formula(NamedTuple):
    """An index in LaTeX, in symbols and with the places of `Moment.numbers`."""

    symbolic: str
    worked: str
    long: bool = False  # too long for one line


def index_formula(bonus: str, worked_bonus: str) -> Formula:
    return Formula(rf"\hat{{\mu}} + {bonus}", f"<estimate> + {worked_bonus}")


@dataclass(frozen=True)
class Optimist(Policy):
    portrayal = Portrayal.BONUS
    row_heading = "+ bonus"
    looks_ahead = True

    def formula(self, setting: Setting) -> Formula:
        raise NotImplementedError

    def numbers(self, moment: Moment, arm: int) -> dict[str, str]:
        return moment.numbers(arm)

    def account(self, moment: Moment) -> Account:
        name, top = moment.name(), moment.number(moment.state.indices[moment.chosen])
        remark = f"{name} has the highest index, {top}, and no arm has a better estimate"
        if (favourite := moment.outdone_by()) is not None:
            remark = (
                f"{name} has a worse estimate than {moment.name(favourite)}, "
                f"but its bonus gives it the highest index, {top}"
            )
        return moment.contest(moment.state.indices, "index", remark)

    def consequence(self, before: Moment, after: Moment) -> str:
        old, new = (float(moment.state.optimism[after.chosen]) for moment in (before, after))
        if before.state.pulls[after.chosen] == 0:
            return f", and a bonus of {after.number(new)}"
        return f"; with one more pull its bonus {after.change(old, new)}"

    def working(self, moment: Moment, arm: int) -> Working:
        symbolic, worked, long = self.formula(moment.setting)
        if moment.state.pulls[arm] == 0:
            return Working("index of {arm}", rf"{symbolic} = \infty \quad \text{{while }} N = 0")
        latex = symbolic + ("\n" if long else " ") + f"= {worked} = <index>"
        return Working("index of {arm}", latex, self.numbers(moment, arm))

    def row(self, moment: Moment) -> Row:
        return moment.state.optimism


@dataclass(frozen=True)
class Ucb(Optimist):
    """index = estimate + sqrt(optimism / N)."""

    def optimism(self, rounds: Floats, setting: Setting) -> Floats:
        raise NotImplementedError

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        return np.sqrt(self.optimism(rounds, setting))

    def bonus(self, evidence: Evidence) -> Floats:
        return evidence.level / evidence.roots

    def scores(self, evidence: Evidence) -> Floats:
        scores = self.bonus(evidence)
        scores += evidence.estimates
        return scores

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats]:
        return evidence.estimates - self.bonus(evidence), self.scores(evidence)

    def is_consistent(self, setting: Setting) -> bool:
        """Whether an interval fails with chance at most 1/T, judged at an enormous horizon T."""
        optimism = self.optimism(np.array([float(FAR)]), replace(setting, horizon=FAR))[0]
        return bool(optimism >= 2 * setting.scale**2 * math.log(FAR) * (1 - 1e-9))
