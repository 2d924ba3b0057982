"""How a policy chooses. `policy.py` adds what the engines and the screen ask besides."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Part
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.state import InitialState


@dataclass(frozen=True)
class Rule(Part):
    """A rule that pulls the arm with the highest score. Ties go to a seeded random choice.

    Only `scores` is required. The engines keep each arm's pulls and total; a rule that must
    remember more has `initial_state` and `update`. No row's result may depend on another row.
    """

    is_randomised: ClassVar[bool] = False  # true if `scores` reads `stats.draws`
    updates_by_chance: ClassVar[bool] = False  # true if `update` reads `stats.draws`

    def scores(self, stats: ArmStatistics) -> Floats:
        """Each arm's score, of shape (rows, arms)."""
        raise NotImplementedError

    def initial_pulls(self, problem: Problem) -> int:
        """How many arms, from the first, are pulled once each before any score is asked for."""
        return problem.arm_count

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        """The part of the score that depends on the round alone, computed once for all arms."""
        return np.zeros_like(rounds)

    def initial_state(self, problem: Problem) -> InitialState:
        """What one run remembers before round 1: numbers or arrays, by name.

        Each becomes a field of `stats.state` with the same type, and with an axis of rows in front.
        """
        return {}

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """Change `stats.state` in place, after a pull in each row.

        Args:
            stats: The statistics of the next round, which already count the pull.
            arms: The arm (from 0) that each row pulled.
            rewards: What each of those pulls paid.
        """
        raise NotImplementedError

    def known_parameters(self, environment: Environment) -> Hashable:
        """All that the rule is told about the arms, which it finds as `problem.known`."""
        return None

    def problem(self, environment: Environment) -> Problem:
        """The problem that an environment poses the rule. Equal problems are played together."""
        known = self.known_parameters(environment)
        return Problem(environment.arm_count, environment.horizon, known, environment.lattice)

    def problem_in_runs(
        self, environments: Sequence[Environment], seed: int, runs: range
    ) -> Problem:
        """The problem that an engine plays. Only here can a rule be told what each run has drawn.

        Args:
            environments: Environments that all pose the rule the same `problem`.
            seed: The scenario's seed.
            runs: The numbers of the runs. Each environment in turn has a row for each of them.
        """
        return self.problem(environments[0])


class NoScore(BanditError):
    """A score is undefined in the given `row`. Only the engine knows which run that row is."""

    row = 0

    def in_run(self, run: int) -> BanditError:
        """The error to show, which names the run unless it is the first."""
        if run == 1:
            return BanditError(self.problem, self.field)
        return BanditError(f"{self.problem} (run {run:,})", self.field)
