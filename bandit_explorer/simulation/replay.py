"""A policy's state after any round of a run, replayed from the nearest checkpoint.

A replay is handed the run at each call. To keep it would make a cycle, and keep large arrays alive.
"""

import numpy as np

from bandit_explorer.base.arrays import Ints
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.per_context import CopyPerRow
from bandit_explorer.model.policy_base.state import State
from bandit_explorer.simulation.played_run import PlayedRun
from bandit_explorer.simulation.state_checkpoints import StateCheckpoints

_ROUNDS_AT_ONCE = 2**13  # So many rounds' contexts are held at a time.
_FURTHEST_UPDATES = 32  # From further behind, a policy that can catch up always does.
_RECENT_STATES = 4  # A frame asks again and again for the states before and after its round.


class Replay:
    """The replay of a policy that has one state.

    Attributes:
        state_bytes: The size of the state after one round.
    """

    def __init__(self, checkpoints: StateCheckpoints) -> None:
        self._checkpoints = checkpoints
        self._recent: dict[int, State] = {}
        self.state_bytes = max(sum(field[0].nbytes for field in checkpoints.states.values()), 1)

    def state_after(self, run: PlayedRun, completed: Ints) -> State:
        """The state, with a row for each number of completed rounds. It must not be changed."""
        if len(completed) != 1:
            return self._replayed(run, completed)
        key = completed.item()
        state = self._recent.get(key)
        if state is None:
            state = self._replayed(run, completed)
            kept = list(self._recent.items())[1 - _RECENT_STATES :]
            self._recent = dict([*kept, (key, state)])
        return state

    def _replayed(self, run: PlayedRun, completed: Ints) -> State:
        checkpoints, rounds_behind = self._checkpoints.latest(completed)
        state = self._checkpoints.states.take(checkpoints)
        # Catching up takes a step for each row, and updating takes one for each round.
        furthest = rounds_behind.max(initial=0)
        if run.policy.can_catch_up and furthest > min(len(completed), _FURTHEST_UPDATES):
            _catch_up(run, state, completed - rounds_behind, completed)
        else:
            _update(run, state, completed, rounds_behind)
        return state


def _update(run: PlayedRun, state: State, completed: Ints, rounds_behind: Ints) -> None:
    """Update each row of the state a round at a time. All the rows advance together."""
    for rounds_left in reversed(range(rounds_behind.max(initial=0))):
        (rows,) = (rounds_behind > rounds_left).nonzero()
        played = completed[rows] - rounds_left
        contexts = run.tape.contexts_in(played)
        stats = run.stats_with(state.take(rows), played + 1, run.pulls_after(played), contexts)
        run.policy.update(stats, run.choices[played - 1], run.rewards_in(played))
        state.put(rows, stats.state)


def _catch_up(run: PlayedRun, state: State, starts: Ints, ends: Ints) -> None:
    """Bring each row of the state from its start to its end.

    The rows go in the order of their ends, so that one can go on from where the last stopped.
    """
    own = state
    reached = -1
    for row in np.argsort(ends).tolist():
        end = int(ends[row])
        if reached < starts[row]:
            own = state.take(np.array([row]))
            reached = int(starts[row])
        for start in range(reached, end, _ROUNDS_AT_ONCE):
            played = run.played_between(start, min(start + _ROUNDS_AT_ONCE, end))
            run.policy.catch_up(own, run.problem, played)
        reached = end
        state.put(slice(row, row + 1), own)


class RowReplay:
    """The replay of a policy that has a copy for each row of the context.

    Only the copy that is asked for is replayed, through only its own rounds. So more rows, which
    mean fewer checkpoints, do not make it slower.
    """

    def __init__(self, run: PlayedRun, checkpoints: StateCheckpoints) -> None:
        rule = run.policy.as_played(run.environment)
        assert isinstance(rule, CopyPerRow)
        self._rule = rule
        self._checkpoints = checkpoints
        # Each round has a key, by which the rounds are sorted by their rows and then by time.
        self._span = run.environment.horizon + 1
        self._keys = np.arange(1, self._span)
        for start in range(0, len(self._keys), _ROUNDS_AT_ONCE):
            keys = self._keys[start : start + _ROUNDS_AT_ONCE]
            keys += self._span * run.rows_in(keys)
        self._keys.sort()

    def own_rounds(self, rows: Ints, rounds: Ints) -> Ints:
        """The number that each row's copy would give a round, if that row came in it."""
        return self._place_after(rows, rounds - 1) - self._place_after(rows, 0) + 1

    def stats(self, run: PlayedRun, rows: Ints, rounds: Ints, completed: Ints) -> ArmStatistics:
        """What each row's copy sees in a round, once so many of the run's rounds are completed."""
        checkpoints, rounds_behind = self._checkpoints.latest(completed)
        copies = self._checkpoints.states.take((checkpoints, rows))
        starts = self._place_after(rows, completed - rounds_behind)
        counts = self._place_after(rows, completed) - starts
        for step in range(counts.max(initial=0)):
            (behind,) = (counts > step).nonzero()
            played = self._keys[starts[behind] + step] % self._span
            arms = run.choices[played - 1]
            draws = run.tape.policy_draws(played[:, None] + 1)
            learning = copies.take(behind)
            self._rule.update_copies(learning, arms, run.rewards_in(played), run.problem, draws)
            copies.put(behind, learning)
        own_rounds = self.own_rounds(rows, rounds).astype(np.float64)
        draws = run.tape.policy_draws(rounds[:, None])
        stats = self._rule.stats_of(copies, own_rounds, run.problem, draws)
        stats.context_row = rows
        return stats

    def _place_after(self, rows: Ints, completed: Ints | int) -> Ints:
        """Where, among the keys, each row's first round after the completed ones stands."""
        return self._keys.searchsorted(self._span * rows + completed, side="right")
