"""Many runs of any policy, a round at a time. Each makes just the choices that it would alone."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints, row_sums
from bandit_explorer.base.random_streams import DrawsAhead, Stream
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.instance import Instance
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.rule import NoScore, Rule
from bandit_explorer.model.policy_base.state import State
from bandit_explorer.simulation.regret import Regret, regret_from_sums
from bandit_explorer.simulation.tie_breaks import TieBreaks

_ONE = np.array(1.0)  # numpy would turn a Python number into an array at every use.
_UFUNC_BUFFER_SIZE = 512  # numpy copies a broadcast column that is shorter than its buffer.
_LARGE_BLOCK = 2**21
_TIME_TERMS_AT_ONCE = 1024


class BatchEngine:
    """The engine that plays many runs together, with a row for each run of each environment.

    Attributes:
        done: The number of rounds played.
        pulls: Each arm's pulls, of shape (rows, arms).
        totals: Each arm's total reward, likewise.
        estimates: Each arm's average reward, likewise. It is 0 until the arm is pulled.
        state: The policy's own state.
        rewards: Each row's reward in the latest round.
        counts_regret: Whether any means vary, so that regret is summed round by round.
        is_best: Whether each row's latest pull was of a best arm, if it `counts_regret`.
    """

    def __init__(
        self,
        policy: Policy,
        environments: Sequence[Environment],
        seed: int,
        runs: range,
        script: NDArray[np.uint8] | None = None,
    ) -> None:
        """Set up the runs before round 1.

        Args:
            policy: The policy that plays.
            environments: All must pose the policy the same problem, and have the same benchmark
                and context.
            seed: The scenario's seed.
            runs: The numbers of the runs, each of which is played in every environment.
            script: Choices of shape (rounds, rows), to be pulled in place of the policy's own.
        """
        self._rule = policy.as_played(environments[0])
        self._environments = environments
        self._script = script
        self._problem = policy.problem_in_runs(environments, seed, runs)
        self._initial_pulls = self._rule.initial_pulls(self._problem)
        arm_sets = [each.arms for each in environments]
        first = environments[0]
        self._instance = Instance(
            arm_sets, seed, runs, first.context, first.horizon, sums_gaps=first.best_fixed
        )
        run_numbers = self._instance.runs
        rows = len(run_numbers)
        arm_numbers = np.arange(1, self._problem.arm_count + 1)
        self._tie_breaks = TieBreaks(seed, run_numbers)
        policy_lanes = random_streams.lanes(seed, run_numbers, Stream.POLICY, arm_numbers[:, None])
        self._draws = DrawsAhead(policy_lanes)

        # These are indexed by the instance's places. The policy gets views of shape (rows, arms).
        self._by_place = tuple(np.zeros((4, rows * self._problem.arm_count)))
        self.pulls, self.totals, self.estimates, roots = map(self._instance.as_rows, self._by_place)
        self.state = State.repeated(self._rule.initial_state(self._problem), rows)
        self.done = 0
        self.rewards: Floats | NDArray[np.bool_] = np.empty(0)
        self._stats = ArmStatistics(
            pulls=self.pulls,
            totals=self.totals,
            round=np.empty(0),
            time_term=np.empty(0),
            problem=self._problem,
            state=self.state,
            draws=self._draws,
            running_averages=self.estimates,
            running_roots=roots if self._rule.reads_roots else None,
        )
        self._rounds_ahead = _each_round(self._rule, self._problem)
        self._face_next_round()

        self.counts_regret = not all(each.has_fixed_means for each in environments)
        self.is_best = np.empty(0, np.bool_)
        self._pulled_gaps = np.zeros(rows)
        self._counted_best_pulls = np.zeros(rows, np.int64)

        # Once it has freed a block this large, glibc keeps smaller ones for reuse. Else it can hand
        # each round's arrays back to the system and fault them in again, which doubles the time.
        np.empty(_LARGE_BLOCK)

    def play(
        self,
        count: int,
        after_each: Callable[[], None] | None = None,
        on_scores: Callable[[Floats], None] | None = None,
    ) -> NDArray[np.uint8]:
        """Play some more rounds, and give their choices, of shape (rounds, rows).

        Args:
            count: The number of rounds.
            after_each: A function to call after each round.
            on_scores: A function that sees the scores of each round that scores decide.
        """
        stats = self._stats
        has_state = bool(self.state)
        contexts = self._instance.contexts
        choices = np.empty((count, len(self.pulls)), np.uint8)
        with np.errstate():  # Leaving it restores the buffer's size.
            np.setbufsize(_UFUNC_BUFFER_SIZE)
            for arms in choices:
                self.done += 1
                if contexts:
                    stats.context, stats.context_row = contexts.seen(self.done)
                arms[:] = self._choose(stats, on_scores)
                self._pull(arms)
                self._face_next_round()
                if has_state:
                    self._rule.update(stats, arms, np.asarray(self.rewards, np.float64))
                if after_each:
                    after_each()
        return choices

    def _face_next_round(self) -> None:
        """Turn the policy's statistics to the round after those that are done."""
        self._stats.round, self._stats.time_term = next(self._rounds_ahead)
        self._draws.round = self.done + 1

    def _choose(
        self, stats: ArmStatistics, on_scores: Callable[[Floats], None] | None
    ) -> NDArray[np.uint8] | int:
        """Each row's arm in the round that is being played, or one arm for all the rows."""
        round = self.done
        if self._script is not None:
            return np.asarray(self._script[round - 1])
        if round <= self._initial_pulls:
            return round - 1
        try:
            if on_scores is None:
                return self._rule.choices(stats, self._highest)
            scores = self._rule.scores(stats)
        except NoScore as error:
            raise error.in_run(int(self._instance.runs[error.row])) from None
        on_scores(scores)
        return self._highest(scores)

    def _highest(self, scores: Floats) -> NDArray[np.uint8]:
        return self._tie_breaks.choose(scores, self.done)

    def _pull(self, arms: NDArray[np.uint8]) -> None:
        all_pulls, all_totals, all_averages, all_roots = self._by_place
        places = self._instance.places(arms)
        self.rewards = self._instance.rewards(self.done, places)
        pulls = all_pulls[places]
        pulls += _ONE
        totals = all_totals[places]
        totals += self.rewards
        all_pulls[places] = pulls
        all_totals[places] = totals
        all_averages[places] = totals / pulls
        if self._rule.reads_roots:
            all_roots[places] = np.sqrt(pulls)
        if self.counts_regret:
            gaps = self._instance.gaps(places)
            self._pulled_gaps += gaps
            self.is_best = gaps == 0
            self._counted_best_pulls += self.is_best

    def total_reward(self) -> Floats:
        """Each row's sum of rewards so far, rounded as a `Trace` rounds it."""
        return row_sums(self.totals)

    @property
    def regret(self) -> Floats:
        """Each row's pseudo-regret so far."""
        if self.counts_regret:
            regret = self._summed_regret().pseudo.copy()
        else:
            regret = np.empty(len(self.pulls))
        for environment, rows in self._rows_on_fixed_means():
            regret[rows] = environment.regret(self.pulls[rows])
        return regret

    def realised_regret(self) -> Floats:
        """Each row's sum of the benchmark's means so far, less its rewards."""
        return self._summed_regret().benchmark - self.total_reward()

    @property
    def best_pulls(self) -> Ints:
        """How many of each row's rounds have pulled an arm that was best in that round."""
        best_pulls = self._counted_best_pulls.copy()
        for environment, rows in self._rows_on_fixed_means():
            best_pulls[rows] = self.pulls[rows].T[environment.gaps == 0].sum(axis=0)
        return best_pulls

    def _summed_regret(self) -> Regret:
        arm_gaps = None
        if self._environments[0].best_fixed:
            arm_gaps = self._instance.gap_totals(self.done)
        return regret_from_sums(self._pulled_gaps, self._instance.best_total(self.done), arm_gaps)

    def _rows_on_fixed_means(self) -> Iterator[tuple[Environment, slice]]:
        """Each environment whose regret follows from the pull counts, with its rows."""
        run_count = len(self.pulls) // len(self._environments)
        for position, environment in enumerate(self._environments):
            if environment.has_fixed_means:
                yield environment, slice(position * run_count, (position + 1) * run_count)


def _each_round(rule: Rule, problem: Problem) -> Iterator[tuple[Floats, Floats]]:
    """Each round from 1, with its time term. They go one past the horizon, which `update` sees."""
    end = problem.horizon + 2
    for first in range(1, end, _TIME_TERMS_AT_ONCE):
        rounds = np.arange(first, min(first + _TIME_TERMS_AT_ONCE, end), dtype=np.float64)
        time_terms = rule.time_term(rounds, problem)
        for position in range(len(rounds)):
            # The dots give arrays of no axes, with which numpy is quicker than with scalars.
            yield rounds[position, ...], time_terms[position, ...]
