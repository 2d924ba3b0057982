"""A policy is a rule that can explain itself. Each part of the explanation has a plain default."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Gauge,
    IndexStyle,
    Lottery,
    Memory,
    Row,
    WorkedFormula,
    lead_of,
)
from bandit_explorer.model.policy_base.posterior import Posterior
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.rule import Rule


@dataclass(frozen=True)
class Policy(Rule):
    summary: ClassVar[str] = ""  # one sentence, for the menu
    index_style: ClassVar[IndexStyle] = IndexStyle.PLAIN
    has_index: ClassVar[bool] = True  # false if its scores only mark the arm to pull
    row_heading: ClassVar[str] = "score"  # of its `row` in the table under the plot
    uses_estimates: ClassVar[bool] = True  # false if the averages are only for the class to see
    has_lower_end: ClassVar[bool] = True  # false if its `interval` is only a bonus
    is_user_written: ClassVar[bool] = False  # true of a typed index and of a Python class
    is_user_class: ClassVar[bool] = False  # true if a user's class plays it, in another process
    follows_scores: ClassVar[bool] = True  # false if it need not pull the highest score

    @classmethod
    def usual(cls) -> Self:
        """The policy that the Add menu gives."""
        return cls()

    def suited_to(self, environment: Environment) -> Self:
        """The policy as it is added to these arms."""
        return self

    def as_it_stands(self) -> Self:
        """A copy that no later change to a script's class or globals can reach."""
        return self

    @property
    def own_title(self) -> str:
        """What it is called while it has no name."""
        return self.title

    @property
    def main_setting(self) -> str:
        """The key of the number that a parameter study varies; empty if it has none."""
        return next((k for k, (p, _) in self.settings().items() if isinstance(p, Number)), "")

    @property
    def held_back(self) -> str:
        """Why it may not be played yet; empty if it may."""
        return ""

    def convention(self, problem: Problem) -> str:
        """How it starts, in a few words, if courses differ on that; else empty."""
        return ""

    def estimates(self, stats: ArmStatistics) -> Floats:
        """What it takes each arm's mean to be; NaN for an arm of which it has no idea."""
        return stats.estimates

    @property
    def memory(self) -> Memory | None:
        """How it forgets past rounds, if it does."""
        return None

    def counted_pulls(self, stats: ArmStatistics) -> Floats:
        """The pulls on which its estimates rest."""
        return stats.pulls

    def indices(self, stats: ArmStatistics) -> Floats:
        """The number by which the policy ranks each arm, as tables show it; NaN if it has none."""
        return self.scores(stats) if self.has_index else np.full(stats.pulls.shape, np.nan)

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
        """The policy's formula with this round's numbers, for one arm if it has one for each."""
        if context.state.round <= self.initial_pulls(context.problem):
            return WorkedFormula("score of {arm}", r"\text{Scores count after the first pulls}")
        return WorkedFormula("score of {arm}", r"\text{score} = <index>", context.numbers(arm))

    def row(self, context: ExplainContext) -> Row:
        """The policy's table row: what it holds about each arm besides the estimate and pulls."""
        return np.where(np.isfinite(context.state.indices), context.state.indices, np.nan)

    def givens(self, context: ExplainContext) -> str:
        """What a student needs besides pulls and estimates to work out a round, in plain text."""
        return ""

    def given_draws(self, context: ExplainContext) -> str:
        """The round's random numbers and how they are used, for a student who works it out."""
        return ""

    def margin(self, context: ExplainContext) -> float:
        """By how much the numbers that a student is given could be off, and leave the choice."""
        return lead_of(self.scores(context.stats)[0])

    def tags(self, context: ExplainContext) -> dict[int, str]:
        """A word to write on some arms, by position."""
        return {}

    def gauge(self, context: ExplainContext) -> Gauge | Lottery | None:
        """A bar above the plot, in every round or in none: its mode, or its chances."""
        return None
