"""What the policies that draw an arm by chances share: the softmax, the draw and its words."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, running_sums
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import fixed, percent
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Lottery,
    Row,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.policy import Policy


def softmax(preferences: Floats, sharpness: Floats | float = 1.0) -> Floats:
    """Chances in proportion to exp(sharpness × preference), for each row."""
    weights = preferences - np.maximum.reduce(preferences, 1, keepdims=True)
    weights *= sharpness
    np.exp(weights, out=weights)
    weights /= running_sums(weights)[:, -1:]
    return np.asarray(weights)


def draw_in_words(context: ExplainContext, draw: float) -> str:
    return (
        "The arms share the interval from 0 to 1 in order, by their chances, "
        f"and the draw is {context.fine(draw)}."
    )


def clearance_of(draw: float, chances: Floats) -> float:
    """How far a draw lies from the nearest place where one arm's share meets another's."""
    return float(np.abs(chances.cumsum()[:-1] - draw).min())


def _short_percent(chance: float) -> str:
    return "<0.1%" if chance < 1e-3 else ">99.9%" if chance > 1 - 1e-3 else percent(chance)


@dataclass(frozen=True)
class LotteryPolicy(Policy):
    """A policy whose `indices` are the arms' chances of being pulled."""

    row_heading = "chance"
    is_randomised = True
    relative_cost = 6
    merit = ""  # what gives an arm the best chance

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick the arm in whose stretch of [0, 1] the round's draw falls."""
        is_passed = running_sums(self.indices(stats)[:, :-1]) <= stats.draw(0)
        return stats.one_hot(np.add.reduce(is_passed.view(np.uint8), 1, np.uint8, keepdims=True))

    def explain(self, context: ExplainContext) -> Explanation:
        chances, draw = context.state.indices, context.stats.draw(0).item()
        likeliest = np.flatnonzero(chances == chances.max()).tolist()
        who = f"{context.names(likeliest)} {'has' if len(likeliest) == 1 else 'have'}"
        odds = f"{who} {self.merit}, so the best chance, {_short_percent(chances.max())}"
        if len(likeliest) == len(chances):
            odds = f"Every arm has the same chance, {percent(chances[0])}"
        share, end = chances[context.chosen], chances[: context.chosen + 1].sum()
        stretch = f"{fixed(end - share, 3)} to {end:.3f}"
        reason = f"The draw, {draw:.3f}, is in {stretch}, the share of {context.name()}"
        return Explanation(f"{odds}; a draw will decide", reason, ends_on_arm=True)

    def chance_formula(
        self, context: ExplainContext, arm: int, weight: str, numbers: dict[str, str]
    ) -> WorkedFormula:
        """An arm's chance, after the LaTeX of its `weight`. The largest weight is 1."""
        chances = context.state.indices
        numbers = numbers | {"weight": fixed(chances[arm] / chances.max(), 3)}
        numbers |= {"sum": steady(1 / chances.max()), "index": fixed(chances[arm], 3)}
        share = r"p_k = w_k / (w_1 + \dots + w_K) = <weight> / <sum> = <index>"
        return WorkedFormula("chance of {arm}", f"w_k = {weight} = <weight>\n{share}", numbers)

    def row(self, context: ExplainContext) -> Row:
        return [_short_percent(chance) for chance in context.state.indices.tolist()]

    def given_draws(self, context: ExplainContext) -> str:
        return draw_in_words(context, context.stats.draw(0).item())

    def sharpness(self, context: ExplainContext) -> float:
        """How far the logarithm of an arm's weight moves with a number that a student is given."""
        return 1.0

    def margin(self, context: ExplainContext) -> float:
        clearance = clearance_of(context.stats.draw(0).item(), context.state.indices)
        return clearance / max(self.sharpness(context), 1)

    def gauge(self, context: ExplainContext) -> Lottery:
        if self.is_initial_pull(context):  # that pull is certain
            return Lottery(np.eye(context.problem.arm_count)[context.chosen], None)
        is_drawn = context.phase in (Phase.CHOOSE, Phase.DRAW)
        return Lottery(context.state.indices, context.stats.draw(0).item() if is_drawn else None)
