"""What happened in one policy's run: its pulls, what they paid, and the contexts."""

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.bandit.contexts.arrivals import Seen
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.state import Played, State
from bandit_explorer.simulation.pull_counts import PullCounts
from bandit_explorer.simulation.tape import Tape

_LOOKUP_COST = 10  # Finding one round's reward costs as much as listing so many in order.


class PlayedRun:
    """The part of a `Trace` that follows from the choices and the tape alone.

    A method named `..._in` takes an array of rounds, from 1 to the horizon. One named `..._after`
    takes an array of numbers of completed rounds, from 0 to the horizon.
    """

    def __init__(self, policy: Policy, tape: Tape, choices: NDArray[np.uint8]) -> None:
        """`choices` has the arm (from 0) of each round."""
        self.policy = policy
        self.tape = tape
        self.choices = choices
        self.environment = tape.environment
        self.problem = tape.problem_of(policy)
        self._payouts = tape.payouts_of(choices)
        self._pull_counts = PullCounts(choices, self.environment.arm_count)

    # These tell what was pulled, and what it paid.

    @property
    def arms(self) -> Ints:
        """The arm pulled in each round, counted from 1."""
        return self.choices.astype(np.int64) + 1

    @property
    def rewards(self) -> Floats:
        """The reward of each round."""
        return self._rewards_between(0, self.environment.horizon)

    def _rewards_between(self, start: int, end: int) -> Floats:
        """The rewards of the rounds that come after `start`, up to `end`."""
        before, after = self.pulls_after(np.array([start, end]))
        choices = self.choices[start:end]
        rewards = np.empty(end - start)
        for arm in np.flatnonzero(after > before).tolist():
            pulls = np.arange(before[arm] + 1, after[arm] + 1)
            rewards[choices == arm] = self._payouts.rewards(arm, pulls)
        return rewards

    def rewards_in(self, rounds: Ints) -> Floats:
        if self.environment.horizon <= _LOOKUP_COST * len(rounds):
            return self.rewards[rounds - 1]
        arms = self.choices[rounds - 1]
        pulls = self.pulls_after(rounds)
        rewards = np.empty(len(rounds))
        for arm in set(arms.tolist()):
            is_pulled = arms == arm
            rewards[is_pulled] = self._payouts.rewards(arm, pulls[is_pulled, arm])
        return rewards

    def pulls_after(self, rounds: Ints) -> Ints:
        """A row of pull counts for each number of completed rounds."""
        return self._pull_counts.after(rounds)

    def total_after(self, rounds: Ints) -> Floats:
        """The sum of the rewards received."""
        return np.asarray(self._totals(self.pulls_after(rounds)).sum(axis=1))

    def _totals(self, pulls: Ints) -> Floats:
        """Each arm's total reward, for each row of pull counts."""
        totals = np.empty(pulls.shape)
        for arm, most in enumerate(pulls.max(axis=0, initial=0).tolist()):
            totals[:, arm] = self._payouts.totals(arm, most)[pulls[:, arm]]
        return totals

    def next_change(self, round: int) -> int | None:
        """The first later round that pulls another arm than `round` does."""
        differs = self.choices[round - 1 :] != self.choices[round - 1]
        return round + int(differs.argmax()) if differs.any() else None

    def previous_change(self, round: int) -> int | None:
        """The last earlier round that pulls another arm than the round before it."""
        earlier = self.choices[: round - 1]
        changes = np.flatnonzero(earlier[1:] != earlier[:-1]) + 2  # The first pair ends in round 2.
        return int(changes[-1]) if len(changes) else None

    # These tell the contexts, which are the same for every policy.

    @property
    def contexts(self) -> Floats:
        """The context of each round, as a row. Without a context, the rows are empty."""
        return self.contexts_in(np.arange(1, self.environment.horizon + 1))

    @property
    def context_rows(self) -> Ints | None:
        """Which of the context's rows each round brings, counted from 1; None if it has no rows."""
        rows = self.context_rows_in(np.arange(1, self.environment.horizon + 1))
        return None if rows is None else rows + 1

    def contexts_in(self, rounds: Ints) -> Floats:
        """A row for the context of each of some rounds. A row with no features is its indicator."""
        arrivals = self.tape.means.arrivals(rounds)
        return arrivals.vectors[:, :, 0].T if arrivals else np.empty((len(rounds), 0))

    def context_rows_in(self, rounds: Ints) -> Ints | None:
        """The context's row (from 0) in each of some rounds; None if it has no rows."""
        arrivals = self.tape.means.arrivals(rounds)
        if arrivals is None or arrivals.rows is None:
            return None
        return arrivals.rows[:, 0]

    # These serve the replay of a policy's state.

    def rows_in(self, rounds: Ints) -> Ints:
        """As `context_rows_in`, for a context that is known to have rows."""
        rows = self.context_rows_in(rounds)
        assert rows is not None
        return rows

    def played_between(self, start: int, end: int) -> Played:
        """The rounds that come after `start`, up to `end`."""
        contexts = self.tape.contexts_in(np.arange(start + 1, end + 1))
        rewards = self._rewards_between(start, end)
        return Played(self.choices[start:end].astype(np.int64), rewards, *contexts)

    def stats_with(self, state: State, rounds: Ints, pulls: Ints, contexts: Seen) -> ArmStatistics:
        """The statistics of some rounds, given a row of state, pulls and context for each."""
        times = rounds.astype(np.float64)
        return ArmStatistics(
            pulls=pulls.astype(np.float64),
            totals=self._totals(pulls),
            round=times[:, None],
            time_term=self.policy.time_term(times, self.problem)[:, None],
            problem=self.problem,
            state=state,
            draws=self.tape.policy_draws(rounds[:, None]),
            context=contexts.vectors,
            context_row=contexts.rows,
        )
