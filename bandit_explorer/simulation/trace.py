"""One policy's run, with any round's state at hand."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.bandit.contexts.arrivals import Seen
from bandit_explorer.model.bandit.instance import gaps_of
from bandit_explorer.model.class_code.method_question import MethodQuestion
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.model.policy_base.state import NO_STATE, State
from bandit_explorer.simulation.played_run import PlayedRun
from bandit_explorer.simulation.progress import Report, no_report
from bandit_explorer.simulation.regret import Regret, regret_from_sums
from bandit_explorer.simulation.replay import Replay, RowReplay
from bandit_explorer.simulation.state_checkpoints import StateCheckpoints
from bandit_explorer.simulation.tape import Tape

_MOST_STATE_BYTES = 2**25  # The states of the rounds that are read together may take so much.


class Trace(PlayedRun):
    """The record of what one policy did in one run.

    Public: `policy`, `arms`, `rewards`, `regret`, `realised_regret`, `contexts`, `context_rows`,
    `at`.

    It stores the arm of each round and some pull counts, which is two bytes a round. The tape gives
    the rest. A policy's own state is replayed from its nearest checkpoint. Where means vary, it
    also stores the regret after each round.

    With `per_context`, all that the policy saw and thought in a round is of that row's own copy.
    """

    def __init__(
        self,
        policy: Policy,
        tape: Tape,
        choices: NDArray[np.uint8],
        checkpoints: StateCheckpoints | None = None,
        recorder: Callable[[Report], Floats] | None = None,
    ) -> None:
        """Make the trace of a run that has been played.

        Args:
            policy: The policy whose numbers the trace gives.
            tape: The luck of the run.
            choices: The arm (from 0) of each round.
            checkpoints: The policy's own state, if it has one and no `lag`.
            recorder: A function that gives a user's class's indices after each round. It is
                called when they are first wanted.
        """
        super().__init__(policy, tape, choices)
        self.notice = ""  # why the policy did not play, if it did not
        self.question: MethodQuestion | None = None  # Its answer would let a user's class play.
        self.recognised = ""  # These sentences say how a user's class was read.
        self.initial_pulls = policy.initial_pulls(self.problem)
        self.checkpoints = checkpoints
        self._replay: Replay | None = None
        self._row_replay: RowReplay | None = None
        if checkpoints and policy.per_context:
            self._row_replay = RowReplay(self, checkpoints)
        elif checkpoints:
            self._replay = Replay(checkpoints)
        self._recorder = recorder
        self._recorded_indices = np.empty((0, 0))
        # On fixed means, the regret follows from the pull counts.
        self._summed_regret = None if self.environment.has_fixed_means else self._sum_regret()

    @classmethod
    def unplayed(cls, policy: Policy, tape: Tape, notice: str) -> "Trace":
        """A stand-in for the trace of a policy that failed or is held back. It is never drawn."""
        choices = np.zeros(tape.environment.horizon, np.uint8)
        rule = policy.as_played(tape.declared)
        first = State.repeated(rule.initial_state(policy.problem(tape.declared)), rows=1)
        trace = cls(policy, tape, choices, StateCheckpoints(first, count=1, stride=1))
        trace.notice = notice
        return trace

    def batches(self) -> list[Ints]:
        """Rounds 1 to T, in pieces of a size that suits the methods that take arrays."""
        step = self._pull_counts.rounds_at_once
        end = self.environment.horizon + 1
        return [np.arange(start, min(start + step, end)) for start in range(1, end, step)]

    # These tell the true means, and the regret.

    def means(self, round: int) -> Floats:
        """The true means in a round of this run."""
        return np.asarray(self.means_in(np.array([round]))[0])

    def means_in(self, rounds: Ints) -> Floats:
        """A row of true means for each of some rounds."""
        if self.environment.has_fixed_means:
            return np.tile(self.environment.means, (len(rounds), 1))
        return self.tape.means.at(rounds)

    @property
    def mean_limits(self) -> tuple[float, float]:
        """The lowest and the highest true mean of this run."""
        return self.tape.means.limits

    def gaps_in(self, rounds: Ints) -> Floats:
        """How far the mean of each round's pull lies below that round's best mean."""
        gaps = gaps_of(self.means_in(rounds), self.environment.scale)
        return self._of_pulled_arm(gaps, rounds)

    def is_best_in(self, rounds: Ints) -> NDArray[np.bool_]:
        """Whether each round pulls an arm that is best in that round."""
        if self.environment.has_fixed_means:
            return np.asarray(self.environment.gaps[self.choices[rounds - 1]] == 0)
        return np.asarray(self.gaps_in(rounds) == 0)

    def best_pulls_after(self, rounds: Ints) -> Ints:
        """How many rounds have pulled an arm that was best in that round."""
        if self.environment.has_fixed_means:
            return np.asarray(self.pulls_after(rounds)[:, self.environment.gaps == 0].sum(axis=1))
        return self._summed_best_pulls[rounds].astype(np.int64)

    @cached_property
    def _summed_best_pulls(self) -> NDArray[np.int32]:
        """The best pulls after 0 to T rounds, on means that vary. A chart reads them each frame."""
        is_best = [self.is_best_in(batch) for batch in self.batches()]
        return np.concatenate([[False], *is_best]).cumsum(dtype=np.int32)

    @cached_property
    def regret(self) -> Floats:
        """Cumulative pseudo-regret, the sum of the gaps, after each round."""
        return np.concatenate([self.regret_after(rounds) for rounds in self.batches()])

    @cached_property
    def realised_regret(self) -> Floats:
        """The sum of the best means, less the rewards received, after each round."""
        return np.concatenate([self.realised_regret_after(rounds) for rounds in self.batches()])

    def regret_after(self, rounds: Ints) -> Floats:
        if self._summed_regret is None:
            return self.environment.regret(self.pulls_after(rounds))
        return np.asarray(self._summed_regret.pseudo[rounds])

    def realised_regret_after(self, rounds: Ints) -> Floats:
        if self._summed_regret is None:
            benchmark = rounds * self.environment.means.max()
        else:
            benchmark = self._summed_regret.benchmark[rounds]
        return np.asarray(benchmark - self.total_after(rounds))

    def _sum_regret(self) -> Regret:
        """The regret after 0 to T rounds, on means that vary."""
        environment = self.environment
        pseudo = np.zeros(environment.horizon + 1)
        benchmark = np.zeros(environment.horizon + 1)
        # Each of these sums goes on from its last entry in the batch before.
        pulled_gaps = np.zeros(1)
        best_means = np.zeros(1)
        arm_gaps = np.zeros((1, environment.arm_count)) if environment.best_fixed else None
        for rounds in self.batches():
            means = self.means_in(rounds)
            gaps = gaps_of(means, environment.scale)
            pulled_gaps = _summed_on(pulled_gaps[-1], self._of_pulled_arm(gaps, rounds))
            best_means = _summed_on(best_means[-1], means.max(axis=1))
            if arm_gaps is not None:
                arm_gaps = arm_gaps[-1] + gaps.cumsum(axis=0)
            pseudo[rounds], benchmark[rounds] = regret_from_sums(pulled_gaps, best_means, arm_gaps)
        return Regret(pseudo, benchmark)

    def _of_pulled_arm(self, values: Floats, rounds: Ints) -> Floats:
        """The pulled arm's value in each round, given a row of all the arms' values for each."""
        return values[np.arange(len(rounds)), self.choices[rounds - 1]]

    # These tell what the policy saw and thought.

    def at(self, round: int) -> Round:
        """The state in which the choice of `round` (from 1) was made."""
        return self.state(self.environment.check_round(round), updated=False)

    def state(self, round: int, *, updated: bool) -> Round:
        """The round as `at` gives it; or, if `updated`, with its own reward counted."""
        arm = int(self.choices[round - 1])
        if updated:
            pulls = self.pulls_after(np.array([round]))
            this_pull = pulls[0, arm]
        else:
            pulls = self.pulls_after(np.array([round - 1]))
            this_pull = pulls[0, arm] + 1
        stats = self.stats(np.array([round]), pulls)
        estimates, indices = self.estimates_and_indices(stats)
        lower, upper = self._interval(stats)
        return Round(
            round=round,
            arm=arm + 1,
            reward=float(self._payouts.rewards(arm, this_pull)[0]),
            pulls=stats.pulls[0].astype(np.int64),
            estimates=estimates[0],
            indices=indices[0],
            lower=lower[0],
            upper=upper[0],
        )

    def estimates_and_indices(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        """The policy's estimates and indices. An arm that is `owed` a pull has an infinite one."""
        with np.errstate(divide="ignore", invalid="ignore"):
            estimates = self.policy.estimates(stats)
            indices = self.policy.indices(stats)
        return estimates, np.where(self.owed(stats.pulls), np.inf, indices)

    def _interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        """The ends of each arm's interval: NaN if the policy has none, else infinite if `owed`."""
        with np.errstate(divide="ignore", invalid="ignore"):
            interval = self.policy.interval(stats)
        if interval is None:
            missing = np.full(stats.pulls.shape, np.nan)
            return missing, missing
        lower, upper = interval
        is_owed = self.owed(stats.pulls)
        return np.where(is_owed, -np.inf, lower), np.where(is_owed, np.inf, upper)

    def own_rounds(self, rounds: Ints) -> Ints:
        """Some rounds by the policy's own count. With `per_context`, each row counts its own."""
        if self._row_replay is None:
            return rounds
        return self._row_replay.own_rounds(self.rows_in(rounds), rounds)

    def is_initial_pull(self, round: int) -> bool:
        """Whether a round's pull is one of those that come before any score."""
        return bool(self.own_rounds(np.array([round]))[0] <= self.initial_pulls)

    def owed(self, pulls: Floats | Ints) -> NDArray[np.bool_]:
        """Which arms are still to have one of the policy's initial pulls."""
        gets_initial_pull = np.arange(self.environment.arm_count) < self.initial_pulls
        return np.asarray(gets_initial_pull & (pulls == 0))

    def stats(self, rounds: Ints, pulls: Ints) -> ArmStatistics:
        """What the policy sees in each of `rounds`, given a row of pull counts for each.

        The pulls may count the round's own. The state is the one that goes with the pulls.
        """
        completed = pulls.sum(axis=1)
        if self._row_replay is not None:
            return self._row_replay.stats(self, self.rows_in(rounds), rounds, completed)
        if self.policy.is_user_class and self.environment.has_context and self.policy.uses_context:
            completed = rounds - 1  # The indices that it gave next were for the next context.
        contexts = self.tape.contexts_in(rounds)
        return self.stats_with(self._state_after(completed), rounds, pulls, contexts)

    def stats_at(self, round: int, *, updated: bool) -> ArmStatistics:
        """What the policy sees in one round: at its choice or, if `updated`, after its reward."""
        completed = round if updated else round - 1
        return self.stats(np.array([round]), self.pulls_after(np.array([completed])))

    def stats_by_row(self, round: int, *, updated: bool) -> ArmStatistics:
        """As `stats_at`, but with a row for each row of the context, as if that one had come."""
        context = self.environment.context
        assert context is not None
        rows = np.arange(context.row_count)
        rounds = np.full(len(rows), round)
        completed = rounds if updated else rounds - 1
        if self._row_replay is not None:
            return self._row_replay.stats(self, rows, rounds, completed)
        state = self._state_after(completed[:1]).take(np.zeros_like(rows))
        contexts = Seen(context.table.array if context.table else None, rows)
        return self.stats_with(state, rounds, self.pulls_after(completed), contexts)

    def read(
        self, reader: Callable[[ArmStatistics], Sequence[NDArray[Any]]], rounds: Ints, pulls: Ints
    ) -> list[NDArray[Any]]:
        """The arrays that `reader` makes of `stats(rounds, pulls)`, each with a row for each round.

        A state can be large, so only so many rounds' states are held at once.
        """
        if self._replay is None or len(rounds) * self._replay.state_bytes <= _MOST_STATE_BYTES:
            return list(reader(self.stats(rounds, pulls)))
        step = max(_MOST_STATE_BYTES // self._replay.state_bytes, 1)
        pieces = [slice(start, start + step) for start in range(0, len(rounds), step)]
        readings = [reader(self.stats(rounds[piece], pulls[piece])) for piece in pieces]
        return [np.concatenate(arrays) for arrays in zip(*readings, strict=True)]

    def _state_after(self, rounds: Ints) -> State:
        """The policy's state, with a row for each number of completed rounds."""
        recorded = self.record()
        if recorded.size:
            # The last row that was recorded stands for all later rounds.
            return State({"indices": recorded.take(rounds, axis=0, mode="clip")})
        if self.policy.lag:
            pulls = self.pulls_after(np.maximum(rounds - self.policy.lag, 0))
            return State({"lagged_pulls": pulls, "lagged_totals": self._totals(pulls)})
        if self._replay is None:
            return NO_STATE
        return self._replay.state_after(self, rounds)

    def record(self, report: Report = no_report) -> Floats:
        """A user's class's indices after each round, as far as they are kept; else empty."""
        if self._recorder:
            self._recorded_indices = self._recorder(report)
            self._recorder = None
        return self._recorded_indices

    @property
    def index_style(self) -> IndexStyle:
        """The policy's style; but the plain one for a user's class that has no indices."""
        if self.policy.is_user_class and not self.record().size:
            return IndexStyle.PLAIN
        return self.policy.index_style


def _summed_on(total: float, terms: Floats) -> Floats:
    """The running sums of the terms from a total, rounded as a loop of `total += term` does."""
    return np.concatenate([[total], terms]).cumsum()[1:]
