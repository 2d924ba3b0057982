"""Two quick ways through one run, for a policy with no state, on means that do not drift."""

from abc import abstractmethod
from collections import deque

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.simulation.one_run_engine import OneRunEngine
from bandit_explorer.simulation.progress import Report
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

_LONGEST_STRETCH = 16_384  # rounds whose time terms are computed together
_OFFSETS = np.arange(_LONGEST_STRETCH, dtype=np.float64)
_SHORTEST_WINDOW = 24  # rounds that a step looks ahead to
_WINDOW_GROWTH = 3  # The next window is at least so many times the rounds that a step settled.
_MOST_SCORES_AT_ONCE = 2**14
_NO_ROUND = np.array(np.nan)  # A policy that `looks_ahead` has promised not to read the round.
_NO_CHOICES = np.empty(0, np.uint8)


class _LookaheadEngine(OneRunEngine):
    """What both engines share: they cut the run into stretches in which no mean changes."""

    skips_rounds = True

    def __init__(self, policy: Policy, tape: Tape) -> None:
        super().__init__(policy, tape)
        self._choices = np.empty(self._problem.horizon, np.uint8)
        self._pulls = np.zeros(self._problem.arm_count)
        self._totals = np.zeros(self._problem.arm_count)
        self._done = 0
        changes = [
            (change.round, position, change.mean)
            for position, arm in enumerate(tape.environment.arms)
            for change in arm.changes
        ]
        self._coming_changes = deque(sorted(changes))
        self._current_means = current_means = tape.environment.means.copy()
        if tape.environment.is_stationary:
            self._payouts = tape.fixed_payouts
        else:
            self._payouts = tape.payouts(lambda arm, pulls: current_means[arm])

    def play(self, report: Report) -> Trace:
        problem = self._problem
        for arm in range(min(self._policy.initial_pulls(problem), problem.horizon)):
            self._apply_changes()
            self._pull(arm, 1)
            report(self._done)
        while self._done < problem.horizon:
            self._apply_changes()
            rounds = self._next_stretch()
            self._play_stretch(rounds, self._policy.time_term(rounds, problem), report)
        return Trace(self._policy, self._tape, self._choices)

    @abstractmethod
    def _play_stretch(self, rounds: Floats, time_terms: Floats, report: Report) -> None:
        """Play the given rounds, which are the next ones."""

    @property
    def _next_change_round(self) -> float:
        if not self._coming_changes:
            return np.inf
        round, _, _ = self._coming_changes[0]
        return round

    def _apply_changes(self) -> None:
        """Give the arms any new means that hold from the next round on."""
        while self._next_change_round == self._done + 1:
            _, arm, mean = self._coming_changes.popleft()
            self._current_means[arm] = mean
            self._payouts.forget_after(arm, int(self._pulls[arm]))

    def _next_stretch(self) -> Floats:
        last_round = int(min(self._problem.horizon, self._next_change_round - 1))
        return _OFFSETS[: last_round - self._done] + (self._done + 1)

    def _pull(self, arm: int, times: int) -> None:
        pulls = int(self._pulls.item(arm)) + times
        self._pulls[arm] = pulls
        self._totals[arm] = self._payouts.totals(arm, pulls)[pulls]
        self._choices[self._done : self._done + times] = arm
        self._done += times


class StreakEngine(_LookaheadEngine):
    """The engine that plays a streak at a time, for a policy that `looks_ahead`.

    Each step makes one choice. It then scores the chosen arm alone over a window of coming rounds,
    as if it were pulled in all of them, and keeps the rounds in which it beats the most that any
    rival could score meanwhile. Those choices are certain, however long the window is.
    """

    def _play_stretch(self, rounds: Floats, time_terms: Floats, report: Report) -> None:
        start = self._done
        length = len(rounds)
        never_falls = bool((time_terms[1:] >= time_terms[:-1]).all())
        # Row 0 scores the arms now. Row 1 scores them at the window's highest time term, which
        # gives the ceiling of each arm that is not pulled meanwhile.
        now_and_peak = np.empty((2, 1))
        stats = ArmStatistics(
            pulls=self._pulls[None],
            totals=self._totals[None],
            round=_NO_ROUND,
            time_term=now_and_peak,
            problem=self._problem,
        )
        window_length = _SHORTEST_WINDOW
        previous_arm = -1
        previous_streak = 1
        while (now := self._done - start) < length:
            end = min(now + window_length, length)
            now_and_peak[0, 0] = time_terms[now]
            now_and_peak[1, 0] = time_terms[end - 1] if never_falls else time_terms[now:end].max()
            scores = self._policy.scores(stats)
            arm = self._choose(scores[0])
            streak = 1
            # Looking ahead is wasted while the arms take turns.
            is_worth_a_look = previous_streak > 1 or arm == previous_arm
            if is_worth_a_look and end - now > 1:
                streak += self._rounds_in_the_lead(arm, scores[1], time_terms[now + 1 : end])
                window_length = max(_SHORTEST_WINDOW, _WINDOW_GROWTH * streak, window_length // 2)
            self._pull(arm, streak)
            previous_arm = arm
            previous_streak = streak
            report(self._done)

    def _choose(self, scores: Floats) -> int:
        first_leader = int(scores.argmax())
        last_leader = len(scores) - 1 - int(scores[::-1].argmax())
        if first_leader == last_leader:
            return first_leader
        (tied,) = (scores == scores[first_leader]).nonzero()
        return self._tape.tie_breaks.winner(tied, self._done + 1)

    def _rounds_in_the_lead(self, arm: int, ceilings: Floats, time_terms: Floats) -> int:
        """For how many rounds after this one the arm, pulled in each, beats every rival's ceiling.

        It overwrites the arm's own entry of `ceilings`.
        """
        ceilings[arm] = -np.inf
        highest_ceiling = ceilings[ceilings.argmax()]  # On a short array this is quicker than max.
        count = len(time_terms)
        first = int(self._pulls.item(arm)) + 1
        stats = ArmStatistics(
            pulls=_OFFSETS[:count, None] + first,
            totals=self._payouts.totals(arm, first + count - 1)[first : first + count, None],
            round=_NO_ROUND,
            time_term=time_terms[:, None],
            problem=self._problem,
            arms=slice(arm, arm + 1),
        )
        leads = self._policy.exceeds(stats, highest_ceiling)
        first_miss = int(leads.argmin())  # It is 0 too if there is no miss.
        return count if leads[first_miss, 0] else first_miss


class GuessingEngine(_LookaheadEngine):
    """The engine that plays on guessed choices, for a policy without `looks_ahead`.

    Each step guesses a window of coming choices, and scores every one of those rounds as if the
    guesses before it were right. Its choices are certain up to and including the first that was
    guessed wrong. The rest become the next guess, and a good one, since a policy's own draws belong
    to the round and a pull more or less seldom changes a later choice.
    """

    def _play_stretch(self, rounds: Floats, time_terms: Floats, report: Report) -> None:
        start = self._done
        longest_window = max(_MOST_SCORES_AT_ONCE // self._problem.arm_count, _SHORTEST_WINDOW)
        window_length = _SHORTEST_WINDOW
        uncertain_choices = _NO_CHOICES  # These are left over from the step before.
        likeliest_arm = 0  # It is the guess for the rounds beyond those.
        previous_arm = 0
        was_stuck = False
        while (now := self._done - start) < len(rounds):
            window = slice(now, now + window_length)
            guess = _padded(uncertain_choices, len(rounds[window]), likeliest_arm)
            stats = self._stats_if_pulled(guess, rounds[window], time_terms[window])
            try:
                scores = self._policy.scores(stats)
            except NoScore as error:
                if error.row == 0:  # The first row rests on no guess, so its error is real.
                    raise error.in_run(self._tape.run) from None
                window_length = error.row
                continue
            choices = self._tape.tie_breaks.choose(scores, rounds[window])
            last_certain = _first_difference(choices, guess)
            self._accept(choices[:last_certain], stats)
            arm = int(choices[last_certain])
            self._pull(arm, 1)

            likeliest_arm = arm if arm == previous_arm else int(self._pulls.argmax())
            uncertain_choices = choices[last_certain + 1 :]
            is_stuck = last_certain == 0
            # Without draws to anchor them, choices made on a wrong guess can mislead for ever.
            is_misled = arm in uncertain_choices[:1] or (is_stuck and was_stuck)
            if is_misled and not self._policy.is_randomised:
                uncertain_choices = _NO_CHOICES
            previous_arm = arm
            was_stuck = is_stuck
            wanted = max(_SHORTEST_WINDOW, _WINDOW_GROWTH * last_certain, 3 * window_length // 4)
            window_length = min(wanted, longest_window)
            report(self._done)

    def _accept(self, choices: NDArray[np.uint8], stats: ArmStatistics) -> None:
        """Make the pulls that were guessed right. A row of `stats` has already counted them."""
        count = len(choices)
        self._choices[self._done : self._done + count] = choices
        self._pulls = stats.pulls[count].copy()
        self._totals = stats.totals[count].copy()
        self._done += count

    def _stats_if_pulled(
        self, guess: NDArray[np.uint8], rounds: Floats, time_terms: Floats
    ) -> ArmStatistics:
        """The statistics with a row for each round, had the guesses before it been pulled."""
        pulls, totals = np.empty((2, self._problem.arm_count, len(guess)))
        pulls[:] = self._pulls[:, None]
        totals[:] = self._totals[:, None]
        counted = guess[:-1]  # The last guess comes before no row.
        (guessed_arms,) = np.bincount(counted).nonzero()
        for arm in guessed_arms.tolist():
            own_pulls = int(self._pulls.item(arm)) + (counted == arm).cumsum()
            pulls[arm, 1:] = own_pulls
            totals[arm, 1:] = self._payouts.totals(arm, own_pulls[-1])[own_pulls]
        stats = ArmStatistics(
            pulls=pulls.T,
            totals=totals.T,
            round=rounds[:, None],
            time_term=time_terms[:, None],
            problem=self._problem,
        )
        if self._policy.is_randomised:
            stats.draws = self._tape.policy_draws(stats.round)
        return stats


def _padded(choices: NDArray[np.uint8], length: int, arm: int) -> NDArray[np.uint8]:
    """The choices, cut to a length or filled up to it with one arm."""
    padded = np.full(length, arm, np.uint8)
    padded[: len(choices)] = choices[:length]
    return padded


def _first_difference(choices: NDArray[np.uint8], guess: NDArray[np.uint8]) -> int:
    """The first position at which they differ, or else the last position."""
    differs = choices != guess
    differs[-1] = True
    return int(differs.argmax())
