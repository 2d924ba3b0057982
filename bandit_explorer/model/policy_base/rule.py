"""How a policy chooses: its scores, any state of its own, and what it assumes of the arms."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Part
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import (
    NO_STATE,
    ROUNDING,
    ArmStatistics,
    State,
)
from bandit_explorer.model.policy_base.problem import Problem


class NoScore(BanditError):
    """A score is undefined. The engine that asked for it knows whose run that row is."""

    row = 0

    def in_run(self, run: int) -> BanditError:
        return BanditError(self.problem + f" (run {run:,})" * (run > 1), self.field)


@dataclass(frozen=True)
class Rule(Part):
    """A rule that pulls the arm with the highest score. Ties go to a seeded random choice.

    The engines keep each arm's pulls and total. A rule that must remember more has `init` and
    `update`. Rows are independent cases, so no row's result may depend on another row.
    """

    # A promise that lets a long run be computed a streak at a time: an arm's score depends on its
    # own column and the time term alone, and never falls when that rises. Each class makes it for
    # itself, as in `class Ucb1(Ucb, looks_ahead=True)`; a subclass does not inherit it.
    looks_ahead: ClassVar[bool] = False

    # How long its scores take, in multiples of UCB's. It only helps to share work out.
    relative_cost: ClassVar[float] = 1

    # It reads `ArmStatistics.draws`.
    is_randomised: ClassVar[bool] = False
    # Its `update` reads them too.
    updates_by_chance: ClassVar[bool] = False

    def __init_subclass__(cls, *, looks_ahead: bool = False) -> None:
        cls.looks_ahead = looks_ahead

    def scores(self, stats: ArmStatistics) -> Floats:
        raise NotImplementedError

    def init(self, problem: Problem, rows: int) -> State:
        """The state before round 1, which its scores find as `stats.state`."""
        return NO_STATE

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> State:
        """The state after a pull and a reward in each row. It may be `stats.state`, changed.

        `stats` is as the next round will find it, but for its state.
        """
        raise NotImplementedError

    def has_state(self, problem: Problem) -> bool:
        return self.init(problem, 1).size > 0

    @property
    def state_may_rest(self) -> bool:
        """Whether streaks that leave the state as it is are worth looking for, to skip them."""
        return not (self.is_randomised or self.updates_by_chance)

    @property
    def lag(self) -> int:
        """If above 0, a promise that spares a run the checkpoints of a large state.

        The state starts with each arm's pulls and then its total, as they stood so many rounds
        earlier; and only `update` reads the rest.
        """
        return 0

    def is_deterministic(self, problem: Problem) -> bool:
        """Whether a history leaves it no choice but among ties."""
        return not self.is_randomised

    def allowed(self, stats: ArmStatistics) -> NDArray[np.bool_]:
        """The arms that a deterministic rule could pull once its initial pulls are over.

        Scores tie if they are as near as two ways of writing one formula may leave them.
        """
        scores = self.scores(stats)
        size = np.abs(scores).max(axis=1, keepdims=True, where=np.isfinite(scores), initial=0)
        return np.asarray(scores >= scores.max(axis=1, keepdims=True) - ROUNDING * size)

    def initial_pulls(self, problem: Problem) -> int:
        """How many arms, from the first, are pulled once each before any score is asked for."""
        return problem.arm_count

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        """The part of the score that depends on the round alone, computed once for all arms."""
        return rounds

    def exceeds(self, stats: ArmStatistics, ceiling: float) -> NDArray[np.bool_]:
        """Which scores are surely above the ceiling, where that is quicker to say than they are."""
        return self.scores(stats) > ceiling

    def known_parameters(self, environment: Environment) -> Hashable:
        """All that the rule is told about the arms, which it finds as `problem.known`."""
        return None

    def problem(self, environment: Environment) -> Problem:
        """The problem that an environment poses the rule. Equal problems are played together."""
        known = self.known_parameters(environment)
        return Problem(environment.arm_count, environment.horizon, known, environment.lattice)

    def check(self, environment: Environment) -> None:
        """Raise `BanditError` if the rule cannot run in this environment."""

    def nearest_supported(self, environment: Environment) -> Environment:
        """The most similar environment that `check` accepts."""
        return environment.with_fixed_means()

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        """The parameters that change nothing in this environment."""
        return ()

    def automatic_values(self, environment: Environment) -> dict[str, float]:
        """What each number that follows the arms stands for here while it is absent, by key."""
        return {}

    def warning(self, environment: Environment) -> str:
        """Every assumption that this environment breaks, as a predicate; empty if it breaks none.

        It reads after the policy's name, as "assumes rewards in [0, 1], but ..." does.
        The rule still runs.
        """
        return ""

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return False
