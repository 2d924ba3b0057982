"""One policy's way through one run: by looking ahead where that is sound, else round by round."""

import math

import numpy as np

from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, leaders
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.lookahead import Report, play_ahead
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import StateCheckpoints, Trace

_STATE_BYTES = 2**24  # kept of one run; a longer one keeps its state in fewer rounds
_ROUNDS_AT_ONCE, _ROUNDS_BEFORE_A_LOOK = 32, 4
_SHORTEST_LOOK, _MOST_CELLS = 32, 2**14


def play_alone(policy: Policy, tape: Tape, report: Report) -> Trace:
    if policy.has_state or not tape.environment.has_fixed_means:
        return _RoundByRound(policy, tape).play(report)
    return play_ahead(policy, tape, report)


class _RoundByRound:
    """The batch engine on one run, noting the policy's state at checkpoints.

    A state often rests while one arm is pulled again and again, as DMED's does. Such a streak is
    guessed, checked against the policy's own scores and update in one call each, and skipped.
    """

    def __init__(self, policy: Policy, tape: Tape) -> None:
        environment = tape.environment
        self._policy, self._tape, self._problem = policy, tape, policy.problem(environment)
        self._engine = BatchEngine(policy, [environment], tape.seed, range(tape.run, tape.run + 1))
        self._choices = np.empty(environment.horizon, np.uint8)
        self._may_rest = environment.has_fixed_means and not policy.is_randomised
        state, self._noted = self._engine.state, 0
        self._stride = max(math.ceil(environment.horizon * state.nbytes / _STATE_BYTES), 1)
        count = environment.horizon // self._stride + 1 if policy.has_state else 0
        self._states = np.empty((count, *state.shape[1:]), state.dtype)

    def play(self, report: Report) -> Trace:
        engine, horizon = self._engine, self._problem.horizon
        note = self._note_state if self._policy.has_state else None
        step = _ROUNDS_BEFORE_A_LOOK if self._may_rest else _ROUNDS_AT_ONCE
        if note:
            note()
        while (start := engine.done) < horizon:
            before, arms = engine.state.copy(), engine.play(min(step, horizon - start), note)[:, 0]
            self._choices[start : engine.done] = arms
            if self._may_rest and (arms == arms[0]).all() and np.array_equal(before, engine.state):
                self._skip_streak(int(arms[0]), report)
            report(engine.done)
        states = StateCheckpoints(self._stride, self._states) if note else None
        return Trace(self._policy, self._tape, self._choices, states)

    def _note_state(self) -> None:
        """Store the policy's state at every checkpoint reached since the last call."""
        reached = self._engine.done // self._stride + 1
        self._states[self._noted : reached], self._noted = self._engine.state, reached

    def _skip_streak(self, arm: int, report: Report) -> None:
        engine, look = self._engine, _SHORTEST_LOOK
        while count := min(look, self._problem.horizon - engine.done):
            if streak := self._resting_rounds(arm, count):
                pulls = int(engine.pulls[0, arm]) + streak
                self._choices[engine.done : engine.done + streak] = arm
                engine.skip(arm, streak, self._tape.totals(arm, pulls)[pulls])
                self._note_state()
            if streak < count:
                return
            look = min(4 * look, max(_MOST_CELLS // self._problem.arm_count, _SHORTEST_LOOK))
            report(engine.done)

    def _resting_rounds(self, arm: int, count: int) -> int:
        """How many of the next rounds surely pull the arm and leave the state as it is."""
        engine, policy = self._engine, self._policy
        counts = int(engine.pulls[0, arm]) + np.arange(count + 1)
        pulls, totals = (np.repeat(a, count + 1, axis=0) for a in (engine.pulls, engine.totals))
        pulls[:, arm], totals[:, arm] = counts, self._tape.totals(arm, counts[-1])[counts]
        terms = policy.time_term(engine.done + np.arange(1.0, count + 2), self._problem)[:, None]

        def stats(rows: slice) -> ArmStatistics:
            state = np.repeat(engine.state, count, axis=0)
            return ArmStatistics(pulls[rows], totals[rows], terms[rows], self._problem, state=state)

        with np.errstate(divide="ignore", invalid="ignore"):  # an arm may be unpulled
            top = leaders(policy.scores(stats(slice(None, -1))))
            rewards = self._tape.rewards(arm, counts[1:])
            states = policy.update(stats(slice(1, None)), np.full(count, arm), rewards)
        rests = (states == engine.state).reshape(count, -1).all(axis=1)
        rests &= top[:, arm] & (top.sum(axis=1) == 1)
        return count if rests.all() else int(rests.argmin())
