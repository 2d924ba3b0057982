"""One policy's run, with any round's state at hand."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.bandit.instance import gaps_of
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, State
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.simulation.tape import Tape

_BATCH = 2**18  # array elements handled at once, which bounds memory and time per numpy call


class StateCheckpoints(NamedTuple):
    """A policy's state after 0 rounds, after `stride` rounds, after twice as many, and so on."""

    stride: int
    states: State


class Trace:
    """The record of what one policy did in one run.

    Public: `policy`, `arms`, `rewards`, `regret`, `realised_regret`, `at`.

    It stores the arm of each round, and the pull counts at checkpoints spaced in proportion to the
    number of arms: two bytes a round, however many arms there are. The tape gives the rest. A
    policy's own state is replayed from its nearest checkpoint. Varying means add running sums.
    """

    def __init__(
        self,
        policy: Policy,
        tape: Tape,
        choices: NDArray[np.uint8],
        states: StateCheckpoints | None = None,
        recorder: Callable[[Callable[[int], None]], Floats] | None = None,
    ) -> None:
        """A `recorder` gives a class's indices after each round, when they are first wanted."""
        self._recorder, self._recorded = recorder, np.empty((0, 0))
        self.notice = ""  # why the policy did not play, if it did not
        self.policy = policy
        self.environment = tape.environment
        self._problem = policy.problem(tape.declared)
        self.initial_pulls = policy.initial_pulls(self._problem)
        self._tape = tape.as_played(choices)
        self.choices = choices
        self._states = states
        self._stride = stride = 4 * max(self.environment.arm_count, 8)
        blocks = choices[: len(choices) // stride * stride].reshape(-1, stride)
        self._checkpoints = np.zeros((len(blocks) + 1, self.environment.arm_count), np.int32)
        for start in range(0, len(blocks), step := _BATCH // stride):
            counts = self._count_rows(blocks[start : start + step]).cumsum(axis=0)
            self._checkpoints[start + 1 : start + 1 + step] = self._checkpoints[start] + counts
        self._sums = None if self.environment.has_fixed_means else self._running_sums()

    @classmethod
    def unplayed(cls, policy: Policy, tape: Tape, notice: str) -> "Trace":
        """A stand-in for the trace of a policy that failed or is held back. It is never drawn."""
        choices = np.zeros(tape.environment.horizon, np.uint8)
        trace = cls(policy, tape, choices)
        if (state := policy.init(trace._problem, 1)).size:
            trace._states = StateCheckpoints(
                1, np.broadcast_to(state, (len(choices) + 1, state.size))
            )
        trace.notice = notice
        return trace

    def record(self, report: Callable[[int], None] = lambda rounds: None) -> Floats:
        """A class's indices after each round, as far as they are kept; empty if it has none."""
        if self._recorder:
            self._recorded, self._recorder = self._recorder(report), None
        return self._recorded

    @property
    def index_style(self) -> IndexStyle:
        """The policy's style, but for a class that turns out to have no indices."""
        is_bare = isinstance(self.policy, PythonPolicy) and not self.record().size
        return IndexStyle.PLAIN if is_bare else self.policy.index_style

    @property
    def arms(self) -> Ints:
        """The arm pulled in each round, counted from 1."""
        return self.choices.astype(np.int64) + 1

    @property
    def rewards(self) -> Floats:
        rewards = np.empty(self.environment.horizon)
        for arm in range(self.environment.arm_count):
            pulled = self.choices == arm
            rewards[pulled] = self._tape.rewards(arm, np.arange(1, pulled.sum() + 1))
        return rewards

    def rewards_in(self, rounds: Ints) -> Floats:
        if self.environment.horizon <= 10 * len(rounds):  # then all of them cost less
            return self.rewards[rounds - 1]
        arms, pulls, rewards = (
            self.choices[rounds - 1],
            self.pulls_after(rounds),
            np.empty(len(rounds)),
        )
        for arm in set(arms.tolist()):
            rewards[arms == arm] = self._tape.rewards(arm, pulls[arms == arm, arm])
        return rewards

    def gaps_in(self, rounds: Ints) -> Floats:
        """What the pull of each of some rounds adds to the regret."""
        gaps = gaps_of(self.means_in(rounds), self.environment.scale)
        return gaps[np.arange(len(rounds)), self.choices[rounds - 1]]

    @cached_property
    def regret(self) -> Floats:
        """Cumulative pseudo-regret, the sum of the gaps, after each round."""
        return np.concatenate([self.regret_after(rounds) for rounds in self.batches()])

    @cached_property
    def realised_regret(self) -> Floats:
        """The sum of the best means, less the rewards received, after each round."""
        return np.concatenate([self.realised_regret_after(rounds) for rounds in self.batches()])

    def at(self, round: int) -> Round:
        """The state in which the choice of `round` (from 1) was made."""
        return self.state(self.environment.check_round(round), updated=False)

    def state(self, round: int, *, updated: bool) -> Round:
        """The round as `at` gives it; or, if `updated`, with its own reward counted."""
        arm = int(self.choices[round - 1])
        pulls = self.pulls_after(np.array([round - 1 + updated]))
        reward = self._tape.rewards(arm, pulls[0, arm] + 1 - updated)[0]
        stats = self.stats(np.array([round]), pulls)
        estimates, indices = self.estimates_and_indices(stats)
        with np.errstate(divide="ignore", invalid="ignore"):
            interval = self.policy.interval(stats)
        if interval is None:
            lower = upper = np.full(self.environment.arm_count, np.nan)
        else:
            lower = np.where(self.owed(pulls), -np.inf, interval[0])[0]
            upper = np.where(self.owed(pulls), np.inf, interval[1])[0]
        return Round(
            round, arm + 1, float(reward), pulls[0], estimates[0], indices[0], lower, upper
        )

    def means(self, round: int) -> Floats:
        """The true means in a round of this run."""
        return np.asarray(self.means_in(np.array([round]))[0])

    @property
    def mean_limits(self) -> tuple[float, float]:
        """The lowest and the highest true mean of this run."""
        return self._tape.means.limits

    def means_in(self, rounds: Ints) -> Floats:
        """A row of true means for each of some rounds."""
        if self.environment.has_fixed_means:
            return np.tile(self.environment.means, (len(rounds), 1))
        return self._tape.means.at(rounds)

    def stats(self, rounds: Ints, pulls: Ints) -> ArmStatistics:
        """What the policy sees in each of `rounds`, given a row of pull counts for each."""
        stats = self._counted(rounds, pulls)
        if (recorded := self.record()).size:  # whose last row stands for all later rounds
            return stats._replace(state=recorded.take(pulls.sum(axis=1), axis=0, mode="clip"))
        if lag := self.policy.lag:
            earlier = self.pulls_after(np.maximum(pulls.sum(axis=1) - lag, 0))
            return stats._replace(state=np.hstack([earlier, self._totals(earlier)]))
        return stats._replace(state=self._state_after(pulls.sum(axis=1))) if self._states else stats

    def _counted(self, rounds: Ints, pulls: Ints) -> ArmStatistics:
        time_term = self.policy.time_term(rounds.astype(np.float64), self._problem)[:, None]
        totals, draws = self._totals(pulls), self._tape.policy_draws(rounds[:, None])
        return ArmStatistics(
            pulls.astype(np.float64), totals, time_term, self._problem, draws=draws
        )

    def _state_after(self, rounds: Ints) -> State:
        """The policy's state, a row for each number of completed rounds. Rows replay together."""
        assert self._states is not None
        blocks, since = np.divmod(rounds, self._states.stride)
        state = self._states.states[blocks]
        for back in reversed(range(since.max(initial=0))):
            (rows,) = (since > back).nonzero()
            t = rounds[rows] - back
            stats = self._counted(t + 1, self.pulls_after(t))._replace(state=state[rows])
            state[rows] = self.policy.update(stats, self.choices[t - 1], self.rewards_in(t))
        return state

    def estimates_and_indices(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        with np.errstate(divide="ignore", invalid="ignore"):
            estimates, indices = self.policy.estimates(stats), self.policy.indices(stats)
        return estimates, np.where(self.owed(stats.pulls), np.inf, indices)

    def owed(self, pulls: Floats | Ints) -> NDArray[np.bool_]:
        """Which arms are still to have the pull that the policy opens with."""
        opening = np.arange(self.environment.arm_count) < self.initial_pulls
        return np.asarray(opening & (pulls == 0))

    def pulls_after(self, rounds: Ints) -> Ints:
        """A row of pull counts for each number of completed rounds, from 0 to the horizon."""
        blocks = rounds // self._stride
        since = (blocks * self._stride)[:, None] + np.arange(self._stride)
        played = self.choices.take(since, mode="clip")
        played[since >= rounds[:, None]] = self.environment.arm_count
        pulls: Ints = self._checkpoints[blocks] + self._count_rows(played)
        return pulls

    def regret_after(self, rounds: Ints) -> Floats:
        if self._sums is None:
            return self.environment.regret(self.pulls_after(rounds))
        return np.asarray(self._sums[0, rounds])

    def total_after(self, rounds: Ints) -> Floats:
        """The sum of the rewards received."""
        return np.asarray(self._totals(self.pulls_after(rounds)).sum(axis=1))

    def realised_regret_after(self, rounds: Ints) -> Floats:
        best = (
            rounds * self.environment.means.max() if self._sums is None else self._sums[1, rounds]
        )
        return np.asarray(best - self.total_after(rounds))

    def _running_sums(self) -> Floats:
        """After 0 to T rounds: the regret, and the sum of the means that it is measured against."""
        sums = np.zeros((2, self.environment.horizon + 1))
        each_round, lost = np.zeros((2, 1)), np.zeros((1, self.environment.arm_count))
        for rounds in self.batches():
            means = self.means_in(rounds)
            gaps = gaps_of(means, self.environment.scale)
            added = gaps[np.arange(len(rounds)), self.choices[rounds - 1]], means.max(axis=1)
            each_round = np.hstack([each_round[:, -1:], added]).cumsum(axis=1)
            sums[:, rounds] = each_round[:, 1:]
            if self.environment.best_fixed:  # which has its own regret against each round's best
                lost = lost[-1] + gaps.cumsum(axis=0)
                sums[:, rounds] -= lost.min(axis=1)
        return sums

    def batches(self) -> list[Ints]:
        """Rounds 1 to T in pieces of a size that suits the methods above."""
        step, end = _BATCH // self._stride, self.environment.horizon + 1
        return [np.arange(start, min(start + step, end)) for start in range(1, end, step)]

    def next_change(self, round: int) -> int | None:
        """The first later round that pulls another arm than `round` does."""
        differs = self.choices[round - 1 :] != self.choices[round - 1]
        return round + int(differs.argmax()) if differs.any() else None

    def previous_change(self, round: int) -> int | None:
        """The last earlier round that pulls another arm than the round before it."""
        earlier = self.choices[: round - 1]
        changes = np.flatnonzero(earlier[1:] != earlier[:-1])
        return int(changes[-1]) + 2 if len(changes) else None

    def _totals(self, pulls: Ints) -> Floats:
        totals = np.empty(pulls.shape)
        for arm, most in enumerate(pulls.max(axis=0, initial=0).tolist()):
            totals[:, arm] = self._tape.totals(arm, most)[pulls[:, arm]]
        return totals

    def _count_rows(self, played: NDArray[np.uint8]) -> Ints:
        """How often each arm occurs in each row. The value K stands for no pull."""
        rows, width = len(played), self.environment.arm_count + 1
        cells = played + (np.arange(rows) * width)[:, None]
        return np.bincount(cells.ravel(), minlength=rows * width).reshape(rows, width)[:, :-1]
