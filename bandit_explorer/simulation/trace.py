"""One policy's run, with any round's state at hand."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, leaders
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.simulation.tape import Tape

_BATCH = 2**18  # array elements handled at once, which bounds memory and time per numpy call


class Trace:
    """What a policy did. Public: `policy`, `arms`, `rewards`, `regret`, `realised_regret`, `at`.

    It stores the arm of each round, and the pull counts at checkpoints spaced in proportion to the
    number of arms: two bytes a round, however many arms there are. The tape gives the rest.
    """

    def __init__(
        self, policy: Policy, tape: Tape, choices: NDArray[np.uint8], queued: NDArray[np.bool_]
    ) -> None:
        self.policy = policy
        self.environment = tape.environment
        self._tape = tape
        self.choices = choices
        self._queued = queued  # of a policy that queues: the rounds that go on with a queue
        self._stride = stride = 4 * max(self.environment.arm_count, 8)
        blocks = choices[: len(choices) // stride * stride].reshape(-1, stride)
        self._checkpoints = np.zeros((len(blocks) + 1, self.environment.arm_count), np.int32)
        for start in range(0, len(blocks), step := _BATCH // stride):
            counts = self._count_rows(blocks[start : start + step]).cumsum(axis=0)
            self._checkpoints[start + 1 : start + 1 + step] = self._checkpoints[start] + counts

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

    @cached_property
    def regret(self) -> Floats:
        """Cumulative pseudo-regret, the sum of the gaps, after each round."""
        return np.concatenate([self.regret_after(rounds) for rounds in self.batches()])

    @cached_property
    def realised_regret(self) -> Floats:
        """t × the best mean, less the rewards received, after each round t."""
        return np.concatenate([self.realised_regret_after(rounds) for rounds in self.batches()])

    def at(self, round: int) -> Round:
        """The state in which the choice of `round` (from 1) was made."""
        return self.state(self.environment.check_round(round), updated=False)

    def state(self, round: int, *, updated: bool) -> Round:
        """As `at`; or, if `updated`, with the round's own reward counted."""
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
            lower = np.where(self._owed(pulls), -np.inf, interval[0])[0]
            upper = np.where(self._owed(pulls), np.inf, interval[1])[0]
        return Round(
            round, arm + 1, float(reward), pulls[0], estimates[0], indices[0], lower, upper
        )

    def stats(self, rounds: Ints, pulls: Ints) -> ArmStatistics:
        """What the policy sees in each of `rounds`, given a row of pull counts for each."""
        time_term = self.policy.time_term(rounds.astype(np.float64), self.environment)[:, None]
        draws, totals = self._tape.policy_draws(rounds[:, None]), self._totals(pulls)
        return ArmStatistics(
            pulls.astype(np.float64), totals, time_term, self.environment, draws=draws
        )

    def estimates_and_indices(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        with np.errstate(divide="ignore", invalid="ignore"):
            estimates, indices = stats.estimates, self.policy.indices(stats)
        return estimates, np.where(self._owed(stats.pulls), np.inf, indices)

    def _owed(self, pulls: Floats | Ints) -> NDArray[np.bool_]:
        """Which arms are still to have the pull that the policy opens with."""
        opening = np.arange(self.environment.arm_count) < self.policy.initial_pulls(
            self.environment
        )
        return np.asarray(opening & (pulls == 0))

    def queue(self, round: int) -> list[int]:
        """The positions of all arms in the queue that a round belongs to, if it belongs to one."""
        if not self.policy.queues or round <= self.policy.initial_pulls(self.environment):
            return []
        while self._queued[round - 1]:
            round -= 1
        stats = self.stats(np.array([round]), self.pulls_after(np.array([round - 1])))
        return [*map(int, np.flatnonzero(leaders(self.policy.scores(stats))))]

    def pulls_after(self, rounds: Ints) -> Ints:
        """A row of pull counts for each number of completed rounds, from 0 to the horizon."""
        blocks = rounds // self._stride
        since = (blocks * self._stride)[:, None] + np.arange(self._stride)
        played = self.choices.take(since, mode="clip")
        played[since >= rounds[:, None]] = self.environment.arm_count
        pulls: Ints = self._checkpoints[blocks] + self._count_rows(played)
        return pulls

    def regret_after(self, rounds: Ints) -> Floats:
        return self.environment.regret(self.pulls_after(rounds))

    def total_after(self, rounds: Ints) -> Floats:
        """The sum of the rewards received."""
        return np.asarray(self._totals(self.pulls_after(rounds)).sum(axis=1))

    def realised_regret_after(self, rounds: Ints) -> Floats:
        return np.asarray(rounds * self.environment.means.max() - self.total_after(rounds))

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
