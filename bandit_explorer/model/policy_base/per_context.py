"""A copy of a policy for each row of the context, which is what `per_context` asks for.

A copy sees only the rounds in which its row comes. So it has its own first pulls, its own counts
and its own t. It is told the scenario's horizon, and it uses the round's usual random numbers.
"""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Flag
from bandit_explorer.base.random_streams import NO_DRAWS, Draws
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.engine_hints import EngineHints
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.model.policy_base.state import InitialState, State

_COUNTS = ("own_pulls", "own_totals")


@dataclass(frozen=True)
class _PerContext(Flag):
    """The declaration of `per_context`, which labels put in words."""

    def describe(self, value: bool) -> str:
        return "per context" if value else "ignoring the context"


PER_CONTEXT = _PerContext(
    "One copy per context",
    "Each row of the context gets its own copy of the policy, which learns from that row alone.",
)


def row_count(environment: Environment) -> int:
    """The number of the context's rows; 0 if it is drawn, or there is none."""
    return environment.context.row_count if environment.context else 0


@dataclass(frozen=True)
class CopyPerRow(EngineHints):
    """The rule that the engines play in place of such a policy. The row's own copy chooses.

    Each field of its state has an axis of the context's rows. Besides the policy's own fields, it
    has each copy's "own_pulls" and "own_totals".
    """

    policy: EngineHints
    row_count: int

    @property
    def is_randomised(self) -> bool:  # type: ignore[override]
        return self.policy.is_randomised

    @property
    def updates_by_chance(self) -> bool:  # type: ignore[override]
        return self.policy.updates_by_chance

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def initial_state(self, problem: Problem) -> InitialState:
        counts = np.zeros(problem.arm_count)
        one_copy = {**dict.fromkeys(_COUNTS, counts), **self.policy.initial_state(problem)}
        return {
            name: np.broadcast_to(value, (self.row_count, *np.shape(value)))
            for name, value in one_copy.items()
        }

    def scores(self, stats: ArmStatistics) -> Floats:
        assert stats.context_row is not None
        copies = stats.state.take((np.arange(len(stats.pulls)), stats.context_row))
        played = copies["own_pulls"].sum(axis=1)
        is_opening = played < self.policy.initial_pulls(stats.problem)
        if not is_opening.any():
            return self.policy.scores(self.stats_of(copies, played + 1, stats.problem, stats.draws))
        scores = stats.one_hot(played[:, None])
        (later,) = (~is_opening).nonzero()
        if len(later):
            draws = Draws(stats.draws.keys[later]) if self.is_randomised else NO_DRAWS
            own = self.stats_of(copies.take(later), played[later] + 1, stats.problem, draws)
            try:
                scores[later] = self.policy.scores(own)
            except NoScore as error:
                error.row = int(later[error.row])
                raise
        return scores

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        assert stats.context_row is not None
        places = np.arange(len(arms)), stats.context_row
        copies = stats.state.take(places)
        self.update_copies(copies, arms, rewards, stats.problem, stats.draws)
        stats.state.put(places, copies)

    def update_copies(
        self, copies: State, arms: Ints, rewards: Floats, problem: Problem, draws: Draws
    ) -> None:
        """Let some copies learn from a pull each. The `draws` are those of the next round."""
        pulled = np.arange(len(arms)), arms
        copies["own_pulls"][pulled] += 1
        copies["own_totals"][pulled] += rewards
        if copies.keys() - _COUNTS:  # The policy has a state of its own.
            next_rounds = copies["own_pulls"].sum(axis=1) + 1
            self.policy.update(self.stats_of(copies, next_rounds, problem, draws), arms, rewards)

    def stats_of(
        self, copies: State, own_rounds: Floats, problem: Problem, draws: Draws
    ) -> ArmStatistics:
        """What some copies see, each in a round by its own count."""
        pulls = copies["own_pulls"]
        totals = copies["own_totals"]
        return ArmStatistics(
            pulls=pulls,
            totals=totals,
            round=own_rounds[:, None],
            time_term=self.policy.time_term(own_rounds, problem)[:, None],
            problem=problem,
            state=copies,
            draws=draws,
        )
