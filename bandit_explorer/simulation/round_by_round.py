"""The engines that play one run a round at a time, as a policy with a state needs."""

import math

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.random_streams import Draws
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, leaders
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.model.policy_base.state import State
from bandit_explorer.simulation.one_run_engine import OneRunEngine
from bandit_explorer.simulation.progress import Report
from bandit_explorer.simulation.state_checkpoints import StateCheckpoints
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

_ROUNDS_PER_STEP = 16  # Their time terms and draws are computed together.
_ROUNDS_OF_REST = 4  # After so many rounds of rest, a longer rest is worth looking for.
_SHORTEST_WINDOW = 32
_WINDOW_GROWTH = 4
_MOST_SCORES_AT_ONCE = 2**14


class RoundByRoundEngine(OneRunEngine):
    """The engine that serves any built-in policy on any arms, and stores checkpoints of its state.

    Only the policy works on arrays, of one row. The engine itself works on Python's numbers, since
    numpy is slow on single ones.
    """

    def __init__(self, policy: Policy, tape: Tape, script: NDArray[np.uint8] | None = None) -> None:
        """Given a `script` with an arm for each round, it pulls those in place of choosing."""
        super().__init__(policy, tape)
        problem = self._problem
        self._rule = rule = policy.as_played(tape.declared)
        self._script = script
        self._reward = tape.reader()
        self._context_in = tape.context_reader() if tape.environment.has_context else None
        self._initial_pulls = rule.initial_pulls(problem)
        self._choices = np.empty(problem.horizon, np.uint8)
        self._done = 0
        self._pulls, self._totals, self._averages, self._roots = np.zeros((4, 1, problem.arm_count))
        self._state = State.repeated(rule.initial_state(problem), rows=1)
        self._checkpoints = None
        # A policy has a `lag` if its scores need only the pulls and totals of so many rounds ago,
        # as with a sliding window. The trace finds those from the choices, without checkpoints.
        if self._state and not rule.lag:
            self._checkpoints = StateCheckpoints.starting_with(self._state, problem.horizon)

    def play(self, report: Report) -> Trace:
        while self._done < self._problem.horizon:
            try:
                self._step(report)
            except NoScore as error:
                raise error.in_run(self._tape.run) from None
            report(self._done)
        return Trace(self._policy, self._tape, self._choices, self._checkpoints)

    def play_opening(self, rounds: int) -> Trace:
        """Play only the first so many rounds. The trace means nothing in any later round."""
        try:
            self._play_rounds(rounds)
        except NoScore as error:
            raise error.in_run(self._tape.run) from None
        self._choices[self._done :] = 0
        return Trace(self._policy, self._tape, self._choices, self._checkpoints)

    def _step(self, report: Report) -> None:
        self._play_rounds(_ROUNDS_PER_STEP)

    def _play_rounds(self, count: int) -> None:
        """Play so many rounds, or as many as are left."""
        rule = self._rule
        count = min(count, self._problem.horizon - self._done)
        # There is one more round than is played, because `update` sees that of the next choice.
        rounds = self._done + np.arange(1.0, count + 2)
        time_terms = rule.time_term(rounds, self._problem)
        draw_keys = self._tape.policy_draws(rounds[:, None]).keys
        stats = ArmStatistics(
            pulls=self._pulls,
            totals=self._totals,
            round=rounds[0],
            time_term=time_terms[0],
            problem=self._problem,
            state=self._state,
            draws=Draws(draw_keys[:1]),
            running_averages=self._averages,
            running_roots=self._roots,
        )
        has_state = bool(self._state)
        for following in range(1, count + 1):
            round = self._done + 1
            if self._context_in:
                stats.context, stats.context_row = self._context_in(round)
            arm = self._choose(stats, round)
            reward = self._reward(arm, int(self._pulls.item(arm)) + 1, round)
            self._count_pulls(arm, 1, self._totals.item(arm) + reward)
            stats.round = rounds[following]
            stats.time_term = time_terms[following]
            stats.draws = Draws(draw_keys[following : following + 1])
            if has_state:
                rule.update(stats, np.array([arm]), np.array([reward]))
                self._store_state()

    def _choose(self, stats: ArmStatistics, round: int) -> int:
        if self._script is not None:
            return self._script.item(round - 1)
        if round <= self._initial_pulls:
            return round - 1
        scores: list[float] = self._rule.scores(stats)[0].tolist()
        highest = max(scores)
        if scores.count(highest) == 1:
            return scores.index(highest)
        tied = [arm for arm, score in enumerate(scores) if score == highest]
        return self._tape.tie_breaks.winner(tied, round)

    def _count_pulls(self, arm: int, times: int, new_total: float) -> None:
        """Count some pulls of one arm, after which it has paid `new_total` in all."""
        pulls = self._pulls.item(arm) + times
        self._pulls[0, arm] = pulls
        self._totals[0, arm] = new_total
        self._averages[0, arm] = new_total / pulls
        self._roots[0, arm] = math.sqrt(pulls)
        self._choices[self._done : self._done + times] = arm
        self._done += times

    def _store_state(self) -> None:
        if self._checkpoints is not None:
            self._checkpoints.store(self._state, self._done)


class RestSkippingEngine(RoundByRoundEngine):
    """The engine for a policy whose state may rest, on means that stay as they are.

    A state rests while one arm is pulled again and again and no update changes it, as DMED's often
    does. After a few such rounds, the engine guesses that the rest goes on. It checks a window of
    coming rounds in one call each of `scores` and `update`, and skips those that it guessed right.
    """

    skips_rounds = True

    def _step(self, report: Report) -> None:
        start = self._done
        state_before = self._state.copy()
        self._play_rounds(_ROUNDS_OF_REST)
        arms = self._choices[start : self._done].tolist()
        if len(set(arms)) == 1 and self._state.equal_rows(state_before).item():
            self._skip_rest(arms[0], report)

    def _skip_rest(self, arm: int, report: Report) -> None:
        horizon = self._problem.horizon
        longest_window = max(_MOST_SCORES_AT_ONCE // self._problem.arm_count, _SHORTEST_WINDOW)
        window_length = _SHORTEST_WINDOW
        while self._done < horizon:
            checked = min(window_length, horizon - self._done)
            resting = self._resting_rounds(arm, checked)
            if resting:
                pulls = int(self._pulls[0, arm]) + resting
                self._count_pulls(arm, resting, self._tape.fixed_payouts.totals(arm, pulls)[pulls])
                self._store_state()
            if resting < checked:
                return
            window_length = min(_WINDOW_GROWTH * window_length, longest_window)
            report(self._done)

    def _resting_rounds(self, arm: int, count: int) -> int:
        """How many of the next `count` rounds surely pull the arm and leave the state as it is."""
        policy = self._policy
        payouts = self._tape.fixed_payouts
        # Row n of these arrays holds what the policy would see after n more pulls of the arm.
        own_pulls = int(self._pulls[0, arm]) + np.arange(count + 1)
        pulls = np.repeat(self._pulls, count + 1, axis=0)
        pulls[:, arm] = own_pulls
        totals = np.repeat(self._totals, count + 1, axis=0)
        totals[:, arm] = payouts.totals(arm, own_pulls[-1])[own_pulls]
        rounds: Floats = self._done + np.arange(1.0, count + 2)
        time_terms = policy.time_term(rounds, self._problem)
        state = self._state.take(np.zeros(count, np.intp))

        def stats_of(rows: slice) -> ArmStatistics:
            return ArmStatistics(
                pulls=pulls[rows],
                totals=totals[rows],
                round=rounds[rows, None],
                time_term=time_terms[rows, None],
                problem=self._problem,
                state=state,
            )

        with np.errstate(divide="ignore", invalid="ignore"):  # An arm may have had no pull.
            is_leader = leaders(policy.scores(stats_of(slice(None, -1))))
            rewards = payouts.rewards(arm, own_pulls[1:])
            policy.update(stats_of(slice(1, None)), np.full(count, arm), rewards)
        leads_alone = is_leader[:, arm] & (is_leader.sum(axis=1) == 1)
        rests = leads_alone & state.equal_rows(self._state)
        return count if rests.all() else int(rests.argmin())
