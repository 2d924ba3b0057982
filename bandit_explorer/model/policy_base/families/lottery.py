"""What the policies that draw an arm by chances share: the softmax, the draw and its words."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, running_sums
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import fixed, percent
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.engine_hints import Choices, Highest
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    Lottery,
    RoundExplainer,
    Row,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.policy import Policy

_LEAST_SHOWN_CHANCE = 1e-3


def softmax(preferences: Floats, sharpness: Floats | float = 1.0) -> Floats:
    """Chances in proportion to exp(sharpness × preference), for each row."""
    weights = preferences - np.maximum.reduce(preferences, 1, keepdims=True)
    weights *= sharpness
    np.exp(weights, out=weights)
    weights /= running_sums(weights)[:, -1:]
    return np.asarray(weights)


def draw_in_words(explainer: RoundExplainer, draw: float) -> str:
    """How a draw from 0 to 1 picks an arm, as a sentence for an exercise."""
    return (
        "The arms share the interval from 0 to 1 in order, by their chances, "
        f"and the draw is {explainer.fine(draw)}."
    )


def clearance_of(draw: float, chances: Floats) -> float:
    """How far a draw lies from the nearest place where one arm's share meets another's."""
    return float(np.abs(chances.cumsum()[:-1] - draw).min())


def _short_percent(chance: float) -> str:
    if chance < _LEAST_SHOWN_CHANCE:
        return "<0.1%"
    if chance > 1 - _LEAST_SHOWN_CHANCE:
        return ">99.9%"
    return percent(chance)


@dataclass(frozen=True)
class LotteryPolicy(Policy):
    """A policy whose `indices` are the arms' chances of being pulled."""

    row_heading = "chance"
    is_randomised = True
    relative_cost = 6
    merit = ""  # what gives an arm the best chance, as in "Arm 1 has the highest estimate"

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick the arm in whose stretch of [0, 1] the round's draw falls."""
        return stats.one_hot(self._drawn_arms(stats)[:, None])

    def choices(self, stats: ArmStatistics, highest: Highest) -> Choices:
        return self._drawn_arms(stats)

    def _drawn_arms(self, stats: ArmStatistics) -> Choices:
        is_passed = running_sums(self.indices(stats)[:, :-1]) <= stats.draw(0)
        # The draw falls in the share of the arm whose position is the number of shares it passes.
        arms: Choices = np.add.reduce(is_passed.view(np.uint8), axis=1, dtype=np.uint8)
        return arms

    def explain(self, explainer: RoundExplainer) -> Explanation:
        chances = explainer.state.indices
        draw = explainer.stats.draw(0).item()
        likeliest = np.flatnonzero(chances == chances.max()).tolist()
        if len(likeliest) == len(chances):
            odds = f"Every arm has the same chance, {percent(chances[0])}"
        else:
            verb = "has" if len(likeliest) == 1 else "have"
            best = _short_percent(chances.max())
            odds = f"{explainer.names(likeliest)} {verb} {self.merit}, so the best chance, {best}"
        share = chances[explainer.chosen]
        end = chances[: explainer.chosen + 1].sum()
        stretch = f"{fixed(end - share, 3)} to {end:.3f}"
        reason = f"The draw, {draw:.3f}, is in {stretch}, the share of {explainer.name()}"
        return Explanation(f"{odds}; a draw will decide", reason, ends_on_arm=True)

    def chance_formula(
        self, explainer: RoundExplainer, arm: int, weight: str, numbers: dict[str, str]
    ) -> WorkedFormula:
        """The working of an arm's chance, from weights of which the largest is 1.

        Args:
            explainer: The round.
            arm: The arm's position.
            weight: The LaTeX of the arm's weight, in symbols and then with placeholders.
            numbers: The texts for those placeholders.
        """
        chances = explainer.state.indices
        numbers = numbers | {
            "weight": fixed(chances[arm] / chances.max(), 3),
            "sum": steady(1 / chances.max()),
            "index": fixed(chances[arm], 3),
        }
        share = r"p_k = w_k / (w_1 + \dots + w_K) = <weight> / <sum> = <index>"
        return WorkedFormula("chance of {arm}", f"w_k = {weight} = <weight>\n{share}", numbers)

    def row(self, explainer: RoundExplainer) -> Row:
        return [_short_percent(chance) for chance in explainer.state.indices.tolist()]

    def given_draws(self, explainer: RoundExplainer) -> str:
        return draw_in_words(explainer, explainer.stats.draw(0).item())

    def sharpness(self, explainer: RoundExplainer) -> float:
        """How far the logarithm of an arm's weight moves with a number that a student is given."""
        return 1.0

    def margin(self, explainer: RoundExplainer) -> float:
        clearance = clearance_of(explainer.stats.draw(0).item(), explainer.state.indices)
        return clearance / max(self.sharpness(explainer), 1)

    def gauge(self, explainer: RoundExplainer) -> Lottery:
        if self.is_initial_pull(explainer):  # That pull is certain.
            return Lottery(np.eye(explainer.problem.arm_count)[explainer.chosen], None)
        is_drawn = explainer.phase in (Phase.CHOOSE, Phase.DRAW)
        return Lottery(
            explainer.state.indices, explainer.stats.draw(0).item() if is_drawn else None
        )
