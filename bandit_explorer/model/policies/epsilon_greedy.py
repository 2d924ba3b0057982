"""ε-greedy: a coin decides between a random arm and the highest estimate."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.errors import inside
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.uniform import any_arm
from bandit_explorer.model.policy_base.action_values import ActionValues
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Gauge,
    IndexStyle,
    Row,
    WorkedFormula,
    lead_of,
    steady,
)
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.schedule import (
    Schedule,
    check_formula,
    latex_pair,
    values_of,
)

_EPSILON = Schedule(
    "ε",
    "The chance of exploring in a round: a number, or a formula such as 1/sqrt(t). "
    "Left empty, it falls as min(1, (K ln t / t)^(1/3)).",
    0,
    1,
    step=0.05,
    automatic="(K ln t / t)^⅓",
)


@dataclass(frozen=True)
class EpsilonGreedy(ActionValues):
    kind = "epsilon-greedy"
    title = "ε-greedy"
    summary = "With chance ε a random arm, else the highest estimate."
    index_style = IndexStyle.ESTIMATE
    row_heading = "chance"
    is_randomised = True

    epsilon: float | str | None = _EPSILON.field(None)

    @property
    def main_setting(self) -> str:
        """ε; but a rule that never explores by chance is studied by its optimism."""
        return "initial" if self.epsilon == 0 and self.initial is not None else "epsilon"

    def is_deterministic(self, problem: Problem) -> bool:
        return self.epsilon == 0

    def check(self, environment: Environment) -> None:
        if isinstance(self.epsilon, str):
            first = self.initial_pulls(problem := self.problem(environment)) + 1
            with inside("epsilon"):
                check_formula(
                    self.epsilon, first, problem.arm_count, problem.horizon, positive=False
                )

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        if self.epsilon is not None:
            return np.clip(values_of(self.epsilon, rounds, problem), 0, 1)
        return np.asarray(np.minimum(np.cbrt(problem.arm_count * np.log(rounds) / rounds), 1))

    def scores(self, stats: ArmStatistics) -> Floats:
        explores = stats.draw(0) < stats.time_term
        return np.where(explores, any_arm(stats), self.estimates(stats))

    def indices(self, stats: ArmStatistics) -> Floats:
        return self.estimates(stats)

    def explain(self, context: ExplainContext) -> Explanation:
        if self.epsilon == 0:
            return context.contest(context.state.estimates, "estimate")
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
        if self.epsilon == 0 or (self.step is not None and context.phase is Phase.UPDATE):
            return self.estimate_formula(context, arm)
        if self._is_opening(context):
            return WorkedFormula("the odds", r"\text{The coin is first flipped in round } K + 1")
        numbers = context.numbers(arm) | {"epsilon": steady(context.time_term)}
        latex = r"\Pr(\text{explore}) = \varepsilon = <epsilon>"
        if self.epsilon is None:
            latex = (
                r"\varepsilon = \min(1, (K \ln(t) / t)^{1/3})"
                "\n"
                r"= \min(1, (<K> \ln(<t>) / <t>)^{1/3}) = <epsilon>"
            )
        elif isinstance(self.epsilon, str):
            symbolic, worked = latex_pair(self.epsilon)
            raw = values_of(self.epsilon, np.array([float(context.state.round)]), context.problem)
            link = "=" if raw[0] == context.time_term else r"\text{, kept to }"
            latex = rf"\varepsilon = {symbolic} = {worked} {link} <epsilon>"
        return WorkedFormula("the odds", latex, numbers)

    def _is_opening(self, context: ExplainContext) -> bool:
        return self.is_initial_pull(context)

    def row(self, context: ExplainContext) -> Row:
        estimates, count = context.state.estimates, context.problem.arm_count
        if self._is_opening(context) or context.phase is Phase.UPDATE:
            return np.full(count, np.nan)
        best = estimates == estimates.max()
        return [
            percent(p)
            for p in context.time_term / count + (1 - context.time_term) * best / best.sum()
        ]

    def given_draws(self, context: ExplainContext) -> str:
        if self.epsilon == 0:
            return ""
        coin = context.fine(context.stats.draw(0).item())
        random_arm = context.name(int(any_arm(context.stats).argmax()))
        return (
            f"It explores if the coin is below ε, which is now {context.fine(context.time_term)}. "
            f"The coin shows {coin}, and the random arm would be {random_arm}."
        )

    def margin(self, context: ExplainContext) -> float:
        clearance = abs(context.stats.draw(0).item() - context.time_term)
        return min(clearance, lead_of(context.state.estimates))

    def gauge(self, context: ExplainContext) -> Gauge | None:
        if self.epsilon == 0:
            return None
        is_opening = self._is_opening(context)
        is_flipped = context.phase >= Phase.CHOOSE and not is_opening
        coin = context.stats.draw(0).item() if is_flipped else None
        names = "coin below ε: explore", "exploit"
        return Gauge(names, 1 if is_opening else context.time_term, coin)
