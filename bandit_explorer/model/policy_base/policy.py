"""What every policy provides: parameters, one pure score function, and an account of itself."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.parameters import Part
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Gauge,
    IndexStyle,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.posterior import Posterior


@dataclass(frozen=True)
class Policy(Part):
    """A rule that pulls the arm with the highest score. Ties go to a seeded random choice."""

    summary: ClassVar[str]
    index_style: ClassVar[IndexStyle] = IndexStyle.PLAIN

    # A promise that lets a long run be computed a streak at a time: an arm's score depends on its
    # own column and the level alone, and never falls when the level rises.
    looks_ahead: ClassVar[bool] = False

    # How long its scores take, in multiples of UCB's. It only helps to share work out.
    relative_cost: ClassVar[float] = 1

    # It reads `ArmStatistics.draws`.
    is_randomised: ClassVar[bool] = False

    # Arms that tie form a queue, and are all pulled, in order, before scores are asked for again.
    queues: ClassVar[bool] = False

    # The name of its `row` in the table under the plot.
    row_heading: ClassVar[str]

    def initial_pulls(self, environment: Environment) -> int:
        """How many arms, from the first, are pulled once each before any score is asked for."""
        return environment.arm_count

    def time_term(self, rounds: Floats, environment: Environment) -> Floats:
        """The part of the score that depends on the round alone, computed once for all arms."""
        return rounds

    def scores(self, stats: ArmStatistics) -> Floats:
        raise NotImplementedError

    def exceeds(self, stats: ArmStatistics, ceiling: float) -> NDArray[np.bool_]:
        """Which scores are surely above the ceiling, where that is quicker to say than they are."""
        return self.scores(stats) > ceiling

    def known_parameters(self, environment: Environment) -> Hashable:
        """All that its scores take from the arms' parameters.

        Settings in which it knows the same are played together, so this must leave nothing out.
        """
        return None

    def indices(self, stats: ArmStatistics) -> Floats:
        """The number by which it ranks each arm, as tables show it; NaN if it has none."""
        if self.index_style.on_axis:
            return self.scores(stats)
        return np.full(stats.pulls.shape, np.nan)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats] | None:
        """The ends of each arm's confidence interval, if the policy has one; NaN for none."""
        return None

    def posterior(self, stats: ArmStatistics) -> Posterior | None:
        return None

    def check(self, environment: Environment) -> None:
        """Raise `BanditError` if the policy cannot run in this setting."""

    def nearest_supported(self, environment: Environment) -> Environment:
        """The nearest setting in which it can run."""
        return environment

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        """The parameters that change nothing in this setting."""
        return ()

    def warning(self, environment: Environment) -> str:
        """The assumption that this setting breaks, if any. The policy still runs."""
        return ""

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return False

    def explain(self, context: ExplainContext) -> Explanation:
        """Why it chooses as it does, once the opening is over."""
        raise NotImplementedError

    def consequence(self, before: ExplainContext, after: ExplainContext) -> str:
        """What the round's reward changes besides the estimate, as the end of a sentence."""
        return ""

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        """Its formula with this round's numbers, for one arm if it has a number for each."""
        raise NotImplementedError

    def row(self, context: ExplainContext) -> Row:
        """What it holds about each arm besides the estimate and the pulls."""
        raise NotImplementedError

    def tags(self, context: ExplainContext) -> dict[int, str]:
        """A word to write on some arms, by position."""
        return {}

    def gauge(self, context: ExplainContext) -> Gauge | None:
        """For a policy with two modes, in every round: which it is in, and why."""
        return None
