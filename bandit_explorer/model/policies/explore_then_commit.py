"""Policies that try every arm equally often, and then keep to one for good."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import Account, Gauge, Moment, Row, Working
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.tuning import delta_parameter, range_warning


@dataclass(frozen=True)
class _Committing(Policy):
    row_heading = "to explore"

    def pulls_in(self, setting: Setting) -> int:
        """How often each arm is tried."""
        raise NotImplementedError

    def _exploring(self, setting: Setting) -> int:
        return self.pulls_in(setting) * setting.arm_count

    def scores(self, evidence: Evidence) -> Floats:
        """In turn; then the best estimate, once; then the arm that has had that extra pull."""
        rounds, last = evidence.level, self._exploring(evidence.setting)
        if rounds.min() > last + 1:
            return evidence.pulls
        in_turn = evidence.only((rounds - 1) % evidence.setting.arm_count)
        afterwards = np.where(rounds == last + 1, evidence.estimates, evidence.pulls)
        return np.where(rounds <= last, in_turn, afterwards)

    def account(self, moment: Moment) -> Account:
        state, name = moment.state, moment.name()
        each, last = self.pulls_in(moment.setting), self._exploring(moment.setting)
        if state.round <= last:
            pull = state.pulls[moment.chosen] + 1
            said = (
                f"Exploring, whatever the estimates say: pull {pull:,} of {each:,} goes to {name}"
            )
            return Account(said, said, ends_on_arm=True)
        if state.round == last + 1:
            best = moment.contest(state.estimates, "estimate")
            over = "Exploring is over, and this choice is for good."
            return best._replace(before=f"{over} {best.before}", reason=f"{over} {best.reason}")
        said = f"Since round {last + 1:,} the policy has been committed to {name}"
        if (favourite := moment.outdone_by()) is not None:
            said = f"{moment.name(favourite)} now has a better estimate, but s{said[1:]}"
        return Account(said, said, ends_on_arm=True)

    def row(self, moment: Moment) -> Row:
        left = np.maximum(self.pulls_in(moment.setting) - moment.state.pulls, 0)
        return [f"{count:,}" for count in left]

    def tags(self, moment: Moment) -> dict[int, str]:
        settled = moment.state.round - (moment.phase is Phase.COMPARE)
        return {moment.chosen: "committed"} if settled > self._exploring(moment.setting) else {}

    def gauge(self, moment: Moment) -> Gauge:
        horizon = moment.setting.horizon
        last = min(self._exploring(moment.setting), horizon)
        names = (f"explore for {last:,} rounds", "commit")
        return Gauge(names, last / horizon, (moment.state.round - 0.5) / horizon)


@dataclass(frozen=True)
class Greedy(_Committing):
    kind = "greedy"
    title = "Pure greedy"
    summary = "One pull of each arm, then the best of those for good."

    def pulls_in(self, setting: Setting) -> int:
        return 1

    def working(self, moment: Moment, arm: int) -> Working:
        latex = r"A_t = \text{the arm whose first reward was highest, for all } t \gt K = <K>"
        return Working("the rule", latex, moment.numbers(arm))


_PULLS = Number(
    "Pulls n",
    "How often each arm is tried. Left empty, it is tuned to the horizon.",
    1,
    MAX_HORIZON,
    whole=True,
    automatic="tuned to T",
)


@dataclass(frozen=True)
class ExploreThenCommit(_Committing):
    kind = "etc"
    title = "Explore-then-commit"
    summary = "n pulls of each arm, then the best estimate for good."

    pulls: int | None = _PULLS.field(None)
    delta: float = delta_parameter().field(0.05)

    def log_term(self, setting: Setting) -> float:
        """l = ln(2K/δ)."""
        return math.log(2 * setting.arm_count) - math.log(self.delta)

    def pulls_in(self, setting: Setting) -> int:
        if self.pulls is not None:
            return self.pulls
        return max(1, min(self._balanced(setting), setting.horizon // setting.arm_count))

    def _balanced(self, setting: Setting) -> int:
        share = setting.horizon / setting.arm_count
        return round(math.cbrt(share**2 * self.log_term(setting) / 2))

    def warning(self, setting: Setting) -> str:
        return range_warning(setting) if self.pulls is None else ""

    def working(self, moment: Moment, arm: int) -> Working:
        setting = moment.setting
        each, last = self.pulls_in(setting), self._exploring(setting)
        numbers = moment.numbers(arm, n=each, last=last, delta=self.delta)
        latex = r"\each K = <n> \cdot <K> = <last> \text{ rounds of exploring}"
        if self.pulls is None and each == self._balanced(setting):
            latex = (
                r"\each = \left(\frac{T}{K} \sqrt{\frac{\ln(2K/\delta)}{2}}\right)^{2/3} = \left("
                r"\frac{<T>}{<K>} \sqrt{\frac{\ln(2 \cdot <K>/<delta>)}{2}}\right)^{2/3}"
                r" \approx <n>"
            )
        return Working("exploring", latex, numbers)
