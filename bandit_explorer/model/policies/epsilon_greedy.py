"""ε-greedy: a coin decides between a random arm and the highest estimate."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.policies.uniform import any_arm
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Gauge,
    IndexStyle,
    Row,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem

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
    index_style = IndexStyle.ESTIMATE
    row_heading = "chance"
    is_randomised = True

    epsilon: float | None = _EPSILON.field(None)

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        if self.epsilon is not None:
            return np.full_like(rounds, self.epsilon)
        return np.asarray(np.minimum(np.cbrt(problem.arm_count * np.log(rounds) / rounds), 1))

    def scores(self, stats: ArmStatistics) -> Floats:
        explores = stats.draw(0) < stats.time_term
        return np.where(explores, any_arm(stats), stats.estimates)

    def indices(self, stats: ArmStatistics) -> Floats:
        return stats.estimates

    def explain(self, context: ExplainContext) -> Explanation:
        coin, epsilon = context.stats.draw(0).item(), context.time_term
        odds = f"A coin will decide: explore with chance ε = {epsilon:.3g}, else exploit"
        shown, limit = context.with_decimals(3).told_apart(coin, epsilon)
        if coin < epsilon:
            said = f"The coin shows {shown}, below ε = {limit}, so it explores; a random draw picks"
            return Explanation(odds, f"{said} {context.name()}", ends_on_arm=True)
        best = context.contest(context.state.estimates, "estimate")
        said = f"The coin shows {shown}, above ε = {limit}, so it exploits. {best.reason}"
        return best._replace(before=odds, reason=said)

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        if context.state.round <= context.problem.arm_count:
            return WorkedFormula("the odds", r"\text{The coin is first flipped in round } K + 1")
        numbers = context.numbers(arm) | {"epsilon": steady(context.time_term)}
        latex = r"\Pr(\text{explore}) = \varepsilon = <epsilon>"
        if self.epsilon is None:
            latex = (
                r"\varepsilon = \min(1, (K \ln(t) / t)^{1/3})"
                "\n"
                r"= \min(1, (<K> \ln(<t>) / <t>)^{1/3}) = <epsilon>"
            )
        return WorkedFormula("the odds", latex, numbers)

    def row(self, context: ExplainContext) -> Row:
        estimates, count = context.state.estimates, context.problem.arm_count
        if context.state.round <= count or context.phase is Phase.UPDATE:
            return np.full(count, np.nan)
        best = estimates == estimates.max()
        return [
            percent(p)
            for p in context.time_term / count + (1 - context.time_term) * best / best.sum()
        ]

    def gauge(self, context: ExplainContext) -> Gauge:
        flipped = context.phase >= Phase.CHOOSE and context.state.round > context.problem.arm_count
        coin = context.stats.draw(0).item() if flipped else None
        opening = context.state.round <= context.problem.arm_count
        return Gauge(
            ("coin below ε: explore", "exploit"), 1 if opening else context.time_term, coin
        )
