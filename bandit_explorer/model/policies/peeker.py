"""A demonstration that an interval for a fixed sample size fails if the data decide the size."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policies.ucb_hoeffding import UNION, UcbHoeffding, bonus_latex, log_term
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import Account, Moment, Row, Working
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.tuning import delta_parameter, range_warning


@dataclass(frozen=True)
class Peeker(Policy):
    kind = "peeker"
    title = "Peeker"
    summary = "Pulls arm 1 until its interval misses its true mean, then arm 2. It is a cheat."
    row_heading = "± width"

    delta: float = delta_parameter().field(0.05)
    union: str = UNION.field("none")

    def opening(self, setting: Setting) -> int:
        return 1

    def knows(self, setting: Setting) -> Hashable:
        return setting.arms[0].mean

    def _width(self, evidence: Evidence) -> Floats:
        """Of arm 1's interval. Its t is the round of that arm's last pull, which is its N."""
        pulls = evidence.pulls[:, :1]
        return np.sqrt(log_term(self.delta, self.union, pulls, evidence.setting) / 2 / pulls)

    def scores(self, evidence: Evidence) -> Floats:
        """Once arm 1 is left its interval stays as it is, and so does the choice."""
        error = evidence.totals[:, :1] / evidence.pulls[:, :1] - evidence.setting.means[0]
        return evidence.only((np.abs(error) > self._width(evidence)).astype(np.float64))

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats]:
        width = np.where(np.arange(evidence.setting.arm_count), np.nan, self._width(evidence))
        return evidence.estimates - width, evidence.estimates + width

    def warning(self, setting: Setting) -> str:
        return range_warning(setting)

    def account(self, moment: Moment) -> Account:
        first = moment.name(0)
        said = f"The interval of {first} still holds its true mean, so it goes on with {first}"
        if moment.chosen:
            said = (
                f"After {moment.state.pulls[0]:,} pulls the interval of {first} misses its true "
                f"mean; to keep it so, it turns for good to {moment.name()}"
            )
        return Account(said, said, ends_on_arm=True)

    def working(self, moment: Moment, arm: int) -> Working:
        state, (symbolic, worked) = moment.state, bonus_latex(self.union)
        if state.pulls[0] == 0:
            return Working("interval of {arm}", rf"\hat{{\mu}} \pm {symbolic}", about=0)
        numbers = UcbHoeffding(self.delta).numbers(moment, 0)
        numbers |= {"t": numbers["pulls"], "width": moment.number(state.bonuses[0])}
        latex = rf"\hat{{\mu}} \pm {symbolic} = <estimate> \pm {worked} = <estimate> \pm <width>"
        return Working("interval of {arm}", latex, numbers, about=0)

    def row(self, moment: Moment) -> Row:
        return moment.state.bonuses
