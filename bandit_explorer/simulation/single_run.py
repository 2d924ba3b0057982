"""One policy's way through one run: by looking ahead where that is sound, else round by round."""

import math

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.random_streams import Draws
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, leaders
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.simulation.class_run import play_class
from bandit_explorer.simulation.lookahead import Report, play_ahead
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import StateCheckpoints, Trace

_STATE_BYTES = 2**24  # kept of one run; a longer one keeps its state in fewer rounds
_ROUNDS_AT_ONCE, _ROUNDS_BEFORE_A_LOOK = 16, 4
_SHORTEST_LOOK, _MOST_CELLS = 32, 2**14


def play_alone(policy: Policy, tape: Tape, report: Report) -> Trace:
    if isinstance(policy, PythonPolicy):
        return play_class(policy, tape, report)
    if policy.has_state(policy.problem(tape.declared)) or tape.environment.drifts:
        return _RoundByRound(policy, tape).play(report)
    return play_ahead(policy, tape, report)


def follow(policy: Policy, tape: Tape, choices: NDArray[np.uint8], report: Report) -> Trace:
    """The trace of another's choices, with the numbers that this policy has on that history."""
    if policy.has_state(policy.problem(tape.declared)):
        return _RoundByRound(policy, tape, choices).play(report)
    return Trace(policy, tape, choices)


class _RoundByRound:
    """The engine that plays one run a round at a time, noting the policy's state at checkpoints.

    Only the policy works on arrays, since numpy is slow on single numbers.
    A state often rests while one arm is pulled again and again, as DMED's does. Such a streak is
    guessed, checked against the policy's own scores and update in one call each, and skipped.
    Given a `script` of choices, it follows that history in place of choosing.
    """

    def __init__(self, policy: Policy, tape: Tape, script: NDArray[np.uint8] | None = None) -> None:
        self._policy, self._tape, self._script = policy, tape, script
        self._problem = problem = policy.problem(tape.declared)
        self._choices, self._done = np.empty(problem.horizon, np.uint8), 0
        self._pulls, self._totals, self._estimates, self._roots = np.zeros(
            (4, 1, problem.arm_count)
        )
        self._reward, self._opening = tape.reader(), policy.initial_pulls(problem)
        is_fixed = tape.environment.has_fixed_means
        self._may_rest = is_fixed and policy.state_may_rest and script is None
        self._state = state = policy.init(problem, 1)
        self._stride = max(math.ceil(problem.horizon * state.nbytes / _STATE_BYTES), 1)
        count = problem.horizon // self._stride + 1 if state.size and not policy.lag else 0
        self._states, self._noted = np.empty((count, *state.shape[1:]), state.dtype), 0

    def play(self, report: Report) -> Trace:
        horizon = self._problem.horizon
        step = _ROUNDS_BEFORE_A_LOOK if self._may_rest else _ROUNDS_AT_ONCE
        self._note_state()
        while (start := self._done) < horizon:
            before = self._state.copy() if self._may_rest else self._state
            try:
                self._play_rounds(min(step, horizon - start))
            except NoScore as error:
                raise error.in_run(self._tape.run) from None
            arms = self._choices[start : self._done]
            if self._may_rest and (arms == arms[0]).all() and np.array_equal(before, self._state):
                self._skip_streak(int(arms[0]), report)
            report(self._done)
        states = StateCheckpoints(self._stride, self._states) if len(self._states) else None
        return Trace(self._policy, self._tape, self._choices, states)

    def _play_rounds(self, count: int) -> None:
        policy, rounds = self._policy, self._done + np.arange(1, count + 2)
        time_terms = policy.time_term(rounds.astype(np.float64), self._problem)
        keys = self._tape.policy_draws(rounds[:, None]).keys
        counts = self._pulls, self._totals
        rest, kept = (self._problem, slice(None)), (self._estimates, self._roots)

        def stats(at: int) -> ArmStatistics:
            draws = Draws(keys[at : at + 1])
            return ArmStatistics(*counts, time_terms[at], *rest, draws, kept, self._state)

        for at, round in enumerate(rounds[:-1].tolist()):
            if self._script is not None:
                arm = self._script.item(round - 1)
            elif round <= self._opening:
                arm = round - 1
            else:
                arm = self._leader(policy.scores(stats(at))[0].tolist(), round)
            reward = self._reward(arm, int(self._pulls[0, arm]) + 1, round)
            self._count(arm, 1, self._totals[0, arm] + reward)
            if self._state.size:
                self._state = policy.update(stats(at + 1), np.array([arm]), np.array([reward]))
                self._note_state()

    def _leader(self, scores: list[float], round: int) -> int:
        if scores.count(top := max(scores)) == 1:
            return scores.index(top)
        tied = [arm for arm, score in enumerate(scores) if score == top]
        return tied[int(self._tape.tie_break(round) * len(tied))]

    def _count(self, arm: int, times: int, total: float) -> None:
        """Count some pulls of one arm, after which it has paid this total."""
        pulls = self._pulls.item(arm) + times
        self._pulls[0, arm], self._totals[0, arm] = pulls, total
        self._estimates[0, arm], self._roots[0, arm] = total / pulls, math.sqrt(pulls)
        self._choices[self._done : self._done + times] = arm
        self._done += times

    def _note_state(self) -> None:
        """Store the policy's state at every checkpoint reached since the last call."""
        if len(self._states) and (reached := self._done // self._stride + 1) > self._noted:
            self._states[self._noted : reached], self._noted = self._state, reached

    def _skip_streak(self, arm: int, report: Report) -> None:
        look = _SHORTEST_LOOK
        while count := min(look, self._problem.horizon - self._done):
            if streak := self._resting_rounds(arm, count):
                pulls = int(self._pulls[0, arm]) + streak
                self._count(arm, streak, self._tape.totals(arm, pulls)[pulls])
                self._note_state()
            if streak < count:
                return
            look = min(4 * look, max(_MOST_CELLS // self._problem.arm_count, _SHORTEST_LOOK))
            report(self._done)

    def _resting_rounds(self, arm: int, count: int) -> int:
        """How many of the next rounds surely pull the arm and leave the state as it is."""
        policy = self._policy
        counts = int(self._pulls[0, arm]) + np.arange(count + 1)
        pulls, totals = (np.repeat(a, count + 1, axis=0) for a in (self._pulls, self._totals))
        pulls[:, arm], totals[:, arm] = counts, self._tape.totals(arm, counts[-1])[counts]
        terms = policy.time_term(self._done + np.arange(1.0, count + 2), self._problem)[:, None]

        def stats(rows: slice) -> ArmStatistics:
            state = np.repeat(self._state, count, axis=0)
            return ArmStatistics(pulls[rows], totals[rows], terms[rows], self._problem, state=state)

        with np.errstate(divide="ignore", invalid="ignore"):  # an arm may be unpulled
            top = leaders(policy.scores(stats(slice(None, -1))))
            rewards = self._tape.rewards(arm, counts[1:])
            states = policy.update(stats(slice(1, None)), np.full(count, arm), rewards)
        rests = (states == self._state).reshape(count, -1).all(axis=1)
        rests &= top[:, arm] & (top.sum(axis=1) == 1)
        return count if rests.all() else int(rests.argmin())
