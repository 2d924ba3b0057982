"""Exp3: chances that fall exponentially with each arm's estimated loss, which is its state."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import brief, fixed, percent
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, State
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Lottery,
    Row,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import range_warning

_ETA = Number(
    "η",
    "The learning rate: how sharply a loss cuts a chance. Left empty, it is √(2 ln K / TK).",
    0,
    automatic="tuned to T",
)
_FORMULA = (
    r"w_k = \exp(-\eta (L_k - L_{\text{min}})) = \exp(-<eta> \cdot (<loss> - <least>)) = <weight>"
    "\n"
    r"p_k = w_k / (w_1 + \dots + w_K) = <weight> / <sum> = <index>"
)


@dataclass(frozen=True)
class Exp3(Policy):
    kind = "exp3"
    title = "Exp3"
    summary = "Draws an arm by chances that fall with its estimated loss. Means may change."
    row_heading = "chance"
    is_randomised = True
    relative_cost = 6

    eta: float | None = _ETA.field(None)

    def rate(self, problem: Size) -> float:
        count = problem.arm_count
        tuned = math.sqrt(2 * math.log(count) / (problem.horizon * count))
        return tuned if self.eta is None else self.eta

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def init(self, problem: Problem, rows: int) -> State:
        return np.zeros((rows, problem.arm_count), order="F")

    def indices(self, stats: ArmStatistics) -> Floats:
        """Each arm's chance of being pulled, softmax(−η L)."""
        losses = stats.state
        weights = np.exp(-self.rate(stats.problem) * (losses - losses.min(axis=1, keepdims=True)))
        # A running sum rounds alike however the rows are stored, as `sum` does not.
        return np.asarray(weights / weights.cumsum(axis=1)[:, -1:])

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick the arm in whose stretch of [0, 1] the round's draw falls."""
        ends = self.indices(stats).cumsum(axis=1)[:, :-1]
        return stats.only((ends <= stats.draw(0)).sum(axis=1, keepdims=True))

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> State:
        pulled = np.arange(len(arms)), arms
        stats.state[pulled] += (1 - rewards) / self.indices(stats)[pulled]
        return stats.state

    def warning(self, environment: Environment) -> str:
        return range_warning(environment)

    def explain(self, context: ExplainContext) -> Explanation:
        chances, draw = context.state.indices, context.stats.draw(0).item()
        likeliest = np.flatnonzero(chances == chances.max()).tolist()
        who = f"{context.names(likeliest)} {'has' if len(likeliest) == 1 else 'have'}"
        odds = f"{who} the least estimated loss L, so the best chance, {percent(chances.max())}"
        if len(likeliest) == len(chances):
            odds = f"Every arm has the same chance, {percent(chances[0])}"
        share, end = chances[context.chosen], chances[: context.chosen + 1].sum()
        stretch = f"{fixed(end - share, 3)} to {end:.3f}, the {percent(share)}"
        reason = f"The draw, {draw:.3f}, is in {stretch} of {context.name()}"
        return Explanation(f"{odds}; a draw will decide", reason, ends_on_arm=True)

    def consequence(self, before: ExplainContext, after: ExplainContext) -> str:
        loss, chance = 1 - after.state.reward, before.state.indices[after.chosen]
        if loss == 0:
            return "; it lost nothing, so no chance changes"
        worked = f"{brief(loss)}/{steady(chance)} = {brief(loss / chance)}"
        return f"; its estimated loss L gains (1 − reward)/chance = {worked}"

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        losses, chances = context.stats.state[0], context.state.indices
        numbers = {"loss": fixed(losses[arm], 2), "least": fixed(losses.min(), 2)}
        numbers |= {"eta": steady(self.rate(context.problem)), "sum": steady(1 / chances.max())}
        numbers["weight"] = fixed(chances[arm] / chances.max(), 3)
        return WorkedFormula(
            "chance of {arm}", _FORMULA, numbers | {"index": fixed(chances[arm], 3)}
        )

    def row(self, context: ExplainContext) -> Row:
        return [percent(chance) for chance in context.state.indices.tolist()]

    def tags(self, context: ExplainContext) -> dict[int, str]:
        losses = enumerate(context.stats.state[0].tolist())
        return {arm: f"L = {brief(loss)}" for arm, loss in losses if context.state.pulls[arm]}

    def givens(self, context: ExplainContext) -> str:
        losses = ", ".join(fixed(loss, 2) for loss in context.stats.state[0].tolist())
        eta, draw = steady(self.rate(context.problem)), context.stats.draw(0).item()
        return (
            f"Chances are in proportion to exp(−ηL), with η = {eta}. "
            f"In round {context.state.round} the losses L are {losses}. "
            f"The arms share the interval from 0 to 1 in order, and the draw is {draw:.3f}."
        )

    def gauge(self, context: ExplainContext) -> Lottery:
        is_drawn = context.phase in (Phase.CHOOSE, Phase.DRAW)
        return Lottery(context.state.indices, context.stats.draw(0).item() if is_drawn else None)
