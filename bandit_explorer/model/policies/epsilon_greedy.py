"""Policies that trust their estimates, or a coin, or each in turn."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.random_streams import Draws
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import (
    Account,
    Gauge,
    Moment,
    Portrayal,
    Row,
    Working,
    steady,
)
from bandit_explorer.model.policy_base.policy import Policy


def _draw(evidence: Evidence, number: int) -> Floats:
    """One of the round's own random numbers, for each row."""
    return Draws(evidence.draws.keys[:, :1])(number)


def _any_arm(evidence: Evidence) -> Floats:
    return evidence.only(np.floor(_draw(evidence, 1) * evidence.setting.arm_count))


def estimate_working(moment: Moment, arm: int) -> Working:
    symbolic = r"\hat{\mu} = \frac{\text{total reward}}{N}"
    if moment.state.pulls[arm] == 0:
        return Working("estimate of {arm}", rf"{symbolic} \quad \text{{needs }} N \ge 1")
    numbers = moment.numbers(arm, total=float(moment.evidence.totals[0, arm]))
    numbers["index"] = moment.number(moment.state.estimates[arm])
    return Working("estimate of {arm}", symbolic + r" = \frac{<total>}{<pulls>} = <index>", numbers)


@dataclass(frozen=True)
class Uniform(Policy):
    kind = "uniform"
    title = "Pure exploration"
    summary = "A random arm in every round, whatever it has learnt."
    row_heading = "chance"
    is_randomised = True

    def opening(self, setting: Setting) -> int:
        return 0

    def scores(self, evidence: Evidence) -> Floats:
        return _any_arm(evidence)

    def account(self, moment: Moment) -> Account:
        said = "Every arm is equally likely, whatever its estimate"
        return Account(said, f"{said}; a random draw picks {moment.name()}", ends_on_arm=True)

    def working(self, moment: Moment, arm: int) -> Working:
        latex = r"\Pr(A_t = k) = \frac{1}{K} = \frac{1}{<K>}"
        return Working("chance of {arm}", latex, moment.numbers(arm))

    def row(self, moment: Moment) -> Row:
        return [percent(1 / moment.setting.arm_count)] * moment.setting.arm_count


@dataclass(frozen=True)
class FollowTheLeader(Policy):
    kind = "follow-the-leader"
    title = "Follow the leader"
    summary = "The highest estimate in every round: UCB with no bonus."
    portrayal = Portrayal.ESTIMATE
    row_heading = "behind by"
    looks_ahead = True

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        return np.zeros_like(rounds)

    def scores(self, evidence: Evidence) -> Floats:
        return evidence.estimates + evidence.level

    def account(self, moment: Moment) -> Account:
        return moment.contest(moment.state.estimates, "estimate")

    def working(self, moment: Moment, arm: int) -> Working:
        return estimate_working(moment, arm)

    def row(self, moment: Moment) -> Row:
        estimates = moment.state.estimates
        return np.asarray(np.fmax.reduce(estimates) - estimates)


_EPSILON = Number(
    "ε",
    "The chance of exploring in a round. Left empty, it falls as min(1, (K ln t / t)^(1/3)).",
    0,
    1,
    step=0.05,
    automatic="(K ln t / t)^⅓",
)


@dataclass(frozen=True)
class EpsilonGreedy(Policy):
    kind = "epsilon-greedy"
    title = "ε-greedy"
    summary = "With chance ε a random arm, else the highest estimate."
    portrayal = Portrayal.ESTIMATE
    row_heading = "chance"
    is_randomised = True

    epsilon: float | None = _EPSILON.field(None)

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        if self.epsilon is not None:
            return np.full_like(rounds, self.epsilon)
        return np.asarray(np.minimum(np.cbrt(setting.arm_count * np.log(rounds) / rounds), 1))

    def scores(self, evidence: Evidence) -> Floats:
        explores = _draw(evidence, 0) < evidence.level
        return np.where(explores, _any_arm(evidence), evidence.estimates)

    def indices(self, evidence: Evidence) -> Floats:
        return evidence.estimates

    def account(self, moment: Moment) -> Account:
        coin, epsilon = _draw(moment.evidence, 0).item(), moment.level
        odds = f"A coin will decide: explore with chance ε = {epsilon:.3g}, else exploit"
        shown, limit = moment.with_decimals(3).told_apart(coin, epsilon)
        if coin < epsilon:
            said = f"The coin shows {shown}, below ε = {limit}, so it explores; a random draw picks"
            return Account(odds, f"{said} {moment.name()}", ends_on_arm=True)
        best = moment.contest(moment.state.estimates, "estimate")
        said = f"The coin shows {shown}, above ε = {limit}, so it exploits. {best.reason}"
        return best._replace(before=odds, reason=said)

    def working(self, moment: Moment, arm: int) -> Working:
        if moment.state.round <= moment.setting.arm_count:
            return Working("the odds", r"\text{The coin is first flipped in round } K + 1")
        numbers = moment.numbers(arm) | {"epsilon": steady(moment.level)}
        latex = r"\Pr(\text{explore}) = \varepsilon = <epsilon>"
        if self.epsilon is None:
            latex = (
                r"\varepsilon = \min(1, (K \ln(t) / t)^{1/3})"
                "\n"
                r"= \min(1, (<K> \ln(<t>) / <t>)^{1/3}) = <epsilon>"
            )
        return Working("the odds", latex, numbers)

    def row(self, moment: Moment) -> Row:
        estimates, count = moment.state.estimates, moment.setting.arm_count
        if moment.state.round <= count or moment.phase is Phase.UPDATE:
            return np.full(count, np.nan)
        best = estimates == estimates.max()
        return [percent(p) for p in moment.level / count + (1 - moment.level) * best / best.sum()]

    def gauge(self, moment: Moment) -> Gauge:
        flipped = moment.phase >= Phase.CHOOSE and moment.state.round > moment.setting.arm_count
        coin = _draw(moment.evidence, 0).item() if flipped else None
        opening = moment.state.round <= moment.setting.arm_count
        return Gauge(("coin below ε: explore", "exploit"), 1 if opening else moment.level, coin)
