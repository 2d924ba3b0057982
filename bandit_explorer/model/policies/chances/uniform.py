"""Pure exploration: a random arm in every round."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.engine_hints import Choices, Highest
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    RoundExplainer,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.families.lottery import clearance_of, draw_in_words
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem

_ARM_DRAW = 1  # This one of a round's draws picks a random arm.


def random_arms(stats: ArmStatistics) -> Choices:
    """An arm for each row, picked uniformly at random."""
    return (stats.draw(_ARM_DRAW)[:, 0] * stats.problem.arm_count).astype(np.uint8)


def any_arm(stats: ArmStatistics) -> Floats:
    """Scores that pick the `random_arms`."""
    return stats.one_hot(random_arms(stats)[:, None])


@dataclass(frozen=True)
class Uniform(Policy):
    kind = "uniform"
    title = "Pure exploration"
    summary = "A random arm in every round, whatever it has learnt."
    row_heading = "chance"
    has_index = False
    is_randomised = True

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def scores(self, stats: ArmStatistics) -> Floats:
        return any_arm(stats)

    def choices(self, stats: ArmStatistics, highest: Highest) -> Choices:
        return random_arms(stats)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        said = "Every arm is equally likely, whatever its estimate"
        return Explanation(
            said, f"{said}; a random draw picks {explainer.name()}", ends_on_arm=True
        )

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        latex = r"\Pr(A_t = k) = \frac{1}{K} = \frac{1}{<K>}"
        return WorkedFormula("chance of {arm}", latex, explainer.numbers(arm))

    def row(self, explainer: RoundExplainer) -> Row:
        return [percent(1 / explainer.problem.arm_count)] * explainer.problem.arm_count

    def given_draws(self, explainer: RoundExplainer) -> str:
        return draw_in_words(explainer, explainer.stats.draw(_ARM_DRAW).item())

    def margin(self, explainer: RoundExplainer) -> float:
        count = explainer.problem.arm_count
        return clearance_of(explainer.stats.draw(_ARM_DRAW).item(), np.full(count, 1 / count))
