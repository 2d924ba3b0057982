"""A policy is a rule that can explain itself. Each part of the explanation has a plain default."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Gauge,
    IndexStyle,
    Lottery,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.posterior import Posterior
from bandit_explorer.model.policy_base.rule import Rule


@dataclass(frozen=True)
class Policy(Rule):
    summary: ClassVar[str] = ""  # one sentence, for the menu
    index_style: ClassVar[IndexStyle] = IndexStyle.PLAIN
    row_heading: ClassVar[str] = "score"  # of its `row` in the table under the plot

    def indices(self, stats: ArmStatistics) -> Floats:
        """The number by which the policy ranks each arm, as tables show it; NaN if it has none."""
        if self.index_style.on_axis:
            return self.scores(stats)
        return np.full(stats.pulls.shape, np.nan)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats] | None:
        """The ends of each arm's confidence interval, if the policy has one; NaN for none."""
        return None

    def posterior(self, stats: ArmStatistics) -> Posterior | None:
        return None

    def explain(self, context: ExplainContext) -> Explanation:
        """Why the policy chooses as it does, once the initial pulls are over."""
        return context.contest(self.scores(context.stats)[0], "score")

    def consequence(self, before: ExplainContext, after: ExplainContext) -> str:
        """What the round's reward changes besides the estimate, as the end of a sentence."""
        return ""

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        """The policy's formula with this round's numbers; one arm's, if each arm has its own."""
        symbolic = r"\hat{\mu} = \frac{\text{total reward}}{N}"
        if context.state.pulls[arm] == 0:
            return WorkedFormula("estimate of {arm}", rf"{symbolic} \quad \text{{needs }} N \ge 1")
        numbers = context.numbers(arm, total=float(context.stats.totals[0, arm]))
        numbers["index"] = context.number(context.state.estimates[arm])
        return WorkedFormula(
            "estimate of {arm}", symbolic + r" = \frac{<total>}{<pulls>} = <index>", numbers
        )

    def row(self, context: ExplainContext) -> Row:
        """The policy's table row: what it holds about each arm besides the estimate and pulls."""
        if context.state.round <= self.initial_pulls(context.problem):
            return np.full(context.problem.arm_count, np.nan)
        return np.asarray(self.scores(context.stats)[0], np.float64)

    def tags(self, context: ExplainContext) -> dict[int, str]:
        """A word to write on some arms, by position."""
        return {}

    def gauge(self, context: ExplainContext) -> Gauge | Lottery | None:
        """A bar above the plot, in every round or in none: its mode, or its chances."""
        return None
