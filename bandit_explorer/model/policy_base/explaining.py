"""How a policy shows and explains its choices. Each part has a plain default."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    Gauge,
    IndexStyle,
    Lottery,
    Memory,
    RoundExplainer,
    Row,
    WorkedFormula,
    lead_of,
)
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.posterior import Posterior
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.rule import Rule


@dataclass(frozen=True)
class Explaining(Rule):
    """The numbers, words and formulas with which a rule is shown on screen and in exercises."""

    index_style: ClassVar[IndexStyle] = IndexStyle.PLAIN
    has_index: ClassVar[bool] = True  # false if its scores only mark the arm to pull
    row_heading: ClassVar[str] = "score"  # of its `row` in the table under the plot
    uses_estimates: ClassVar[bool] = True  # false if the averages are only for the audience to see
    has_lower_end: ClassVar[bool] = True  # false if its `interval` is only a bonus

    def title_among(self, arm_labels: Sequence[str]) -> str:
        """What to call the rule beside arms with these names, if it is about one; else empty."""
        return ""

    # The plot and the tables show these numbers, which are of shape (rows, arms). As in
    # `ArmStatistics`, a row is a run, or a round that an engine looks ahead to.

    def estimates(self, stats: ArmStatistics) -> Floats:
        """What the policy takes each arm's mean to be; NaN for an arm of which it has no idea."""
        return stats.estimates

    def counted_pulls(self, stats: ArmStatistics) -> Floats:
        """The pulls on which its estimates rest."""
        return stats.pulls

    def indices(self, stats: ArmStatistics) -> Floats:
        """The number by which the policy ranks each arm, as tables show it; NaN if it has none."""
        if self.has_index:
            return self.scores(stats)
        return np.full(stats.pulls.shape, np.nan)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats] | None:
        """The ends of each arm's confidence interval, if the policy has one; NaN for none."""
        return None

    def posterior(self, stats: ArmStatistics) -> Posterior | None:
        """What a Bayesian policy believes about each arm's mean."""
        return None

    def linear_fit(self, stats: ArmStatistics) -> LinearFit | None:
        """A linear policy's regressions, for the first row."""
        return None

    @property
    def memory(self) -> Memory | None:
        """How the policy forgets past rounds, if it does."""
        return None

    @property
    def privilege(self) -> str:
        """A sentence on what these settings tell it that a real player cannot know; else empty."""
        return ""

    # These explain the round on screen.

    def convention(self, problem: Problem) -> str:
        """How the policy starts, in a few words, if courses differ on that; else empty."""
        return ""

    def is_initial_pull(self, explainer: RoundExplainer) -> bool:
        """Whether the round's pull is one of those that come before any score."""
        return explainer.state.round <= self.initial_pulls(explainer.problem)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        """Why the policy chooses as it does, once the initial pulls are over."""
        return explainer.contest(self.scores(explainer.stats)[0], "score")

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        """What the round's reward changes besides the estimate, as the end of a sentence."""
        return ""

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        """The policy's formula with this round's numbers, for `arm` if each arm has its own.

        "{arm}" stands for the arm's name, and each `<name>` for one of the formula's numbers.
        """
        if self.is_initial_pull(explainer):
            return WorkedFormula("score of {arm}", r"\text{Scores count after the first pulls}")
        return WorkedFormula("score of {arm}", r"\text{score} = <index>", explainer.numbers(arm))

    def row(self, explainer: RoundExplainer) -> Row:
        """The policy's table row: what it holds about each arm besides the estimate and pulls."""
        return np.where(np.isfinite(explainer.state.indices), explainer.state.indices, np.nan)

    def tags(self, explainer: RoundExplainer) -> dict[int, str]:
        """A word to write on some arms, by position."""
        return {}

    def gauge(self, explainer: RoundExplainer) -> Gauge | Lottery | None:
        """A bar above the plot, which a policy must give in every round or in none.

        A `Gauge` shows which of two things the policy is doing, such as exploring or exploiting.
        A `Lottery` shows each arm's chance of being pulled.
        """
        return None

    # These let a student work a round out in a printed exercise.

    def why_no_exercises(self, environment: Environment) -> str:
        """Why a problem set cannot be made on the policy, as a clause; empty if one can."""
        return "" if self.has_index else "it has no bonus, and no index to work out"

    def givens(self, explainer: RoundExplainer) -> str:
        """What a student needs besides pulls and estimates to work out a round, in plain text."""
        return ""

    def given_draws(self, explainer: RoundExplainer) -> str:
        """The round's random numbers and how they are used, in plain text."""
        return ""

    def margin(self, explainer: RoundExplainer) -> float:
        """How far off the numbers that a student is given could be without changing the choice."""
        return lead_of(self.scores(explainer.stats)[0])
