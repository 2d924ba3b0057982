"""What a policy may tell the engines so that they play it faster. No hint changes a choice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.rule import Rule
from bandit_explorer.model.policy_base.state import Played, State

Choices = NDArray[np.uint8]  # an arm (from 0) for each row
Highest = Callable[[Floats], Choices]  # It gives each row's highest score's arm, and breaks ties.


@dataclass(frozen=True)
class EngineHints(Rule):
    """The hints, each with a default that is safe for any rule."""

    # This promise lets a long run be computed a streak at a time: an arm's score depends only on
    # its own column and on `time_term` (not on `round`), and never falls when `time_term` rises.
    # Each class promises for itself, as in `class Ucb1(Ucb, looks_ahead=True)`, and a subclass does
    # not inherit the promise.
    looks_ahead: ClassVar[bool] = False

    # This is the time that the scores take, in multiples of UCB's. It helps to share work out.
    relative_cost: ClassVar[float] = 1

    # It is true if the scores read `stats.roots`, which an engine then keeps up to date.
    reads_roots: ClassVar[bool] = False

    # It is true if the rule has a `catch_up`.
    can_catch_up: ClassVar[bool] = False

    def __init_subclass__(cls, *, looks_ahead: bool = False) -> None:
        cls.looks_ahead = looks_ahead

    def choices(self, stats: ArmStatistics, highest: Highest) -> Choices:
        """The arm that the scores pick in each row. A rule may tell that without the scores.

        A subclass that changes the `scores` of such a rule must change this too.
        """
        return highest(self.scores(stats))

    def exceeds(self, stats: ArmStatistics, ceiling: float) -> NDArray[np.bool_]:
        """Which scores are surely above the ceiling. A rule may tell that without the scores."""
        return self.scores(stats) > ceiling

    def catch_up(self, state: State, problem: Problem, played: Played) -> None:
        """Change a state of one row as an `update` for each round would, but for rounding.

        A large state has few checkpoints. This brings one up to a distant round at once.
        """
        raise NotImplementedError

    def has_state(self, problem: Problem) -> bool:
        return bool(self.initial_state(problem))

    def state_bytes(self, problem: Problem) -> int:
        """The size of the state of one run."""
        return sum(np.asarray(field).nbytes for field in self.initial_state(problem).values())

    @property
    def state_may_rest(self) -> bool:
        """Whether an engine should look for streaks that leave the state as it is, to skip them."""
        return not (self.is_randomised or self.updates_by_chance)

    @property
    def lag(self) -> int:
        """A number of rounds which, if above 0, spares a run the checkpoints of a large state.

        It promises that the fields `lagged_pulls` and `lagged_totals` are the pulls and totals of
        so many rounds earlier, and that only `update` reads any other field.
        """
        return 0
