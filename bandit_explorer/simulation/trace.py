"""One policy's run, with any round's state at hand."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.bandit.contexts.arrivals import Seen
from bandit_explorer.model.bandit.instance import gaps_of
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.model.policy_base.state import NO_STATE, State
from bandit_explorer.simulation.progress import Report, no_report
from bandit_explorer.simulation.pull_counts import PullCounts
from bandit_explorer.simulation.regret import Regret, regret_from_sums
from bandit_explorer.simulation.state_checkpoints import StateCheckpoints
from bandit_explorer.simulation.tape import Tape

_LOOKUP_COST = 10  # Finding one round's reward costs as much as listing so many in order.


class Trace:
    """The record of what one policy did in one run.

    Public: `policy`, `arms`, `rewards`, `regret`, `realised_regret`, `contexts`, `context_rows`,
    `at`.

    It stores the arm of each round and some pull counts, which is two bytes a round. The tape gives
    the rest. A policy's own state is replayed from its nearest checkpoint. Where means vary, it
    also stores the regret after each round.

    A method named `..._in` takes an array of rounds, from 1 to the horizon. One named `..._after`
    takes an array of numbers of completed rounds, from 0 to the horizon.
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
        self.policy = policy
        self.environment = tape.environment
        self.choices = choices
        self.notice = ""  # why the policy did not play, if it did not
        self._problem = tape.problem_of(policy)
        self.initial_pulls = policy.initial_pulls(self._problem)
        self._tape = tape
        self._payouts = tape.payouts_of(choices)
        self._pull_counts = PullCounts(choices, self.environment.arm_count)
        self.checkpoints = checkpoints
        self._recorder = recorder
        self._recorded_indices = np.empty((0, 0))
        # On fixed means, the regret follows from the pull counts.
        self._summed_regret = None if self.environment.has_fixed_means else self._sum_regret()

    @classmethod
    def unplayed(cls, policy: Policy, tape: Tape, notice: str) -> "Trace":
        """A stand-in for the trace of a policy that failed or is held back. It is never drawn."""
        choices = np.zeros(tape.environment.horizon, np.uint8)
        first = State.repeated(policy.initial_state(policy.problem(tape.declared)), rows=1)
        trace = cls(policy, tape, choices, StateCheckpoints(first, count=1, stride=1))
        trace.notice = notice
        return trace

    def batches(self) -> list[Ints]:
        """Rounds 1 to T, in pieces of a size that suits the methods that take arrays."""
        step = self._pull_counts.rounds_at_once
        end = self.environment.horizon + 1
        return [np.arange(start, min(start + step, end)) for start in range(1, end, step)]

    # These tell what was pulled, and what it paid.

    @property
    def arms(self) -> Ints:
        """The arm pulled in each round, counted from 1."""
        return self.choices.astype(np.int64) + 1

    @property
    def rewards(self) -> Floats:
        """The reward of each round."""
        rewards = np.empty(self.environment.horizon)
        for arm in range(self.environment.arm_count):
            is_pulled = self.choices == arm
            rewards[is_pulled] = self._payouts.rewards(arm, np.arange(1, is_pulled.sum() + 1))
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
        arrivals = self._tape.means.arrivals(rounds)
        return arrivals.vectors[:, :, 0].T if arrivals else np.empty((len(rounds), 0))

    def context_rows_in(self, rounds: Ints) -> Ints | None:
        """The context's row (from 0) in each of some rounds; None if it has no rows."""
        arrivals = self._tape.means.arrivals(rounds)
        if arrivals is None or arrivals.rows is None:
            return None
        return arrivals.rows[:, 0]

    # These tell the true means, and the regret.

    def means(self, round: int) -> Floats:
        """The true means in a round of this run."""
        return np.asarray(self.means_in(np.array([round]))[0])

    def means_in(self, rounds: Ints) -> Floats:
        """A row of true means for each of some rounds."""
        if self.environment.has_fixed_means:
            return np.tile(self.environment.means, (len(rounds), 1))
        return self._tape.means.at(rounds)

    @property
    def mean_limits(self) -> tuple[float, float]:
        """The lowest and the highest true mean of this run."""
        return self._tape.means.limits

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
        is_best = [self.is_best_in(batch) for batch in self.batches()]
        return np.concatenate([[False], *is_best]).cumsum()[rounds]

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
            pulls=pulls[0],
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

    def owed(self, pulls: Floats | Ints) -> NDArray[np.bool_]:
        """Which arms are still to have one of the policy's initial pulls."""
        gets_initial_pull = np.arange(self.environment.arm_count) < self.initial_pulls
        return np.asarray(gets_initial_pull & (pulls == 0))

    def stats(self, rounds: Ints, pulls: Ints) -> ArmStatistics:
        """What the policy sees in each of `rounds`, given a row of pull counts for each.

        The pulls may count the round's own. The state is the one that goes with the pulls.
        """
        state = self._state_after(pulls.sum(axis=1))
        return self._stats_with(state, rounds, pulls, self._tape.contexts_in(rounds))

    def _stats_with(self, state: State, rounds: Ints, pulls: Ints, contexts: Seen) -> ArmStatistics:
        times = rounds.astype(np.float64)
        return ArmStatistics(
            pulls=pulls.astype(np.float64),
            totals=self._totals(pulls),
            round=times[:, None],
            time_term=self.policy.time_term(times, self._problem)[:, None],
            problem=self._problem,
            state=state,
            draws=self._tape.policy_draws(rounds[:, None]),
            context=contexts.vectors,
            context_row=contexts.rows,
        )

    def _state_after(self, rounds: Ints) -> State:
        """The policy's state, with a row for each number of completed rounds."""
        recorded = self.record()
        if recorded.size:
            # The last row that was recorded stands for all later rounds.
            return State({"indices": recorded.take(rounds, axis=0, mode="clip")})
        if self.policy.lag:
            pulls = self.pulls_after(np.maximum(rounds - self.policy.lag, 0))
            return State({"lagged_pulls": pulls, "lagged_totals": self._totals(pulls)})
        if self.checkpoints is None:
            return NO_STATE
        return self._replay(self.checkpoints, rounds)

    def _replay(self, checkpoints: StateCheckpoints, rounds: Ints) -> State:
        """Update each row's latest checkpoint up to its round. All the rows advance together."""
        state, rounds_behind = checkpoints.latest(rounds)
        for rounds_left in reversed(range(rounds_behind.max(initial=0))):
            (rows,) = (rounds_behind > rounds_left).nonzero()
            played = rounds[rows] - rounds_left
            contexts = self._tape.contexts_in(played)
            stats = self._stats_with(
                state.take(rows), played + 1, self.pulls_after(played), contexts
            )
            self.policy.update(stats, self.choices[played - 1], self.rewards_in(played))
            state.put(rows, stats.state)
        return state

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
