"""Exp3: chances that fall exponentially with each arm's estimated loss, which is its state."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import as_typed, brief, fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.explanation import (
    RoundExplainer,
    WorkedFormula,
    steady,
    subtrahend,
)
from bandit_explorer.model.policy_base.families.action_values import UNFORCED
from bandit_explorer.model.policy_base.families.lottery import LotteryPolicy, softmax
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.state import InitialState
from bandit_explorer.model.policy_base.tuning import range_warning

_ETA = Number(
    "η",
    "The learning rate: how sharply a loss cuts a chance. Left empty, it is √(2 ln K / TK).",
    0,
    automatic="tuned to T",
)
_GAMMA = Number(
    "γ", "The share of the chances that is spread evenly over the arms.", 0, 1, step=0.05
)
_IMPLICIT = Number(
    "Implicit β",
    "Exp3-IX: a loss is estimated as (1 − reward)/(chance + β), which is steadier but too low.",
    0,
    usual=(0.001, 1),
)


@dataclass(frozen=True)
class Exp3(LotteryPolicy):
    kind = "exp3"
    title = "Exp3"
    summary = "Draws an arm by chances that fall with its estimated loss. Means may change."
    uses_estimates = False
    merit = "the least estimated loss L"

    eta: float | None = _ETA.field(None)
    gamma: float = _GAMMA.field(0.0)
    implicit: float = _IMPLICIT.field(0.0)

    def rate(self, problem: Size) -> float:
        """The η in force."""
        if self.eta is not None:
            return self.eta
        count = problem.arm_count
        return math.sqrt(2 * math.log(count) / (problem.horizon * count))

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def convention(self, problem: Problem) -> str:
        return UNFORCED

    def initial_state(self, problem: Problem) -> InitialState:
        count = problem.arm_count
        return {"losses": np.zeros(count), "chances": np.full(count, 1 / count)}

    def losses(self, stats: ArmStatistics) -> Floats:
        return stats.state["losses"]

    def indices(self, stats: ArmStatistics) -> Floats:
        return stats.state["chances"]

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """L += (1 − r)/(p + β) for the pulled arm; then p = (1 − γ) softmax(−η L) + γ/K."""
        losses = stats.state["losses"]
        chances = stats.state["chances"]
        pulled = one_per_row(arms)
        losses[pulled] += (1 - rewards) / (chances[pulled] + self.implicit)
        chances[:] = softmax(-losses, self.rate(stats.problem))
        if self.gamma:
            chances *= 1 - self.gamma
            chances += self.gamma / stats.problem.arm_count

    def warning(self, environment: Environment) -> str:
        return range_warning(environment)

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        loss = 1 - after.state.reward
        chance = before.state.indices[after.chosen]
        if loss == 0:
            return ", and so lost nothing: no chance changes"
        divisor = "chance"
        worked_divisor = steady(chance)
        if self.implicit:
            divisor = "(chance + β)"
            worked_divisor = f"({worked_divisor} + {as_typed(self.implicit)})"
        worked = f"{brief(loss)}/{worked_divisor} = {brief(loss / (chance + self.implicit))}"
        return f", so its estimated loss L gains (1 − reward)/{divisor} = {worked}"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        losses = self.losses(explainer.stats)[0]
        numbers = {
            "loss": fixed(losses[arm], 2),
            "least": fixed(losses.min(), 2),
            "eta": steady(self.rate(explainer.problem)),
        }
        excess = f"<loss> - {subtrahend('least', losses.min())}"
        weight = rf"\exp(-\eta (L_k - L_{{\text{{min}}}})) = \exp(-<eta> \cdot ({excess}))"
        if not self.gamma:
            return self.chance_formula(explainer, arm, weight, numbers)
        weights = np.exp(-self.rate(explainer.problem) * (losses - losses.min()))
        numbers |= explainer.numbers(arm, gamma=self.gamma) | {
            "weight": fixed(weights[arm], 3),
            "sum": steady(weights.sum()),
            "index": fixed(explainer.state.indices[arm], 3),
        }
        share = (
            r"p_k = (1 - \gamma) \, w_k / (w_1 + \dots + w_K) + \gamma / K"
            r" = (1 - <gamma>) \cdot <weight> / <sum> + <gamma> / <K> = <index>"
        )
        return WorkedFormula("chance of {arm}", f"w_k = {weight} = <weight>\n{share}", numbers)

    def tags(self, explainer: RoundExplainer) -> dict[int, str]:
        losses = enumerate(self.losses(explainer.stats)[0].tolist())
        return {arm: f"L = {brief(loss)}" for arm, loss in losses if explainer.state.pulls[arm]}

    def givens(self, explainer: RoundExplainer) -> str:
        losses = explainer.in_order(self.losses(explainer.stats)[0])
        digits = max(explainer.decimals, 3) + 1  # That is one more than the losses' decimals.
        eta = f"{self.rate(explainer.problem):.{digits}g}"
        weights = f"in proportion to exp(−ηL), with η = {eta}"
        if self.gamma:
            rule = f"Chances are (1 − γ)q + γ/K, where the q add up to 1 and are {weights}."
        else:
            rule = f"Chances are {weights}."
        return f"{rule} In round {explainer.state.round} the losses L are {losses}."

    def sharpness(self, explainer: RoundExplainer) -> float:
        """How far the logarithm of an arm's weight moves with its loss, which is η."""
        return self.rate(explainer.problem)
