"""Quick ways through one run, for a policy with no state, on means that do not drift.

Both make exactly the choices of a plain loop.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, choose, leaders
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.simulation.tape import Tape, TapeInPlay
from bandit_explorer.simulation.trace import Trace

_STRETCH = 16_384  # rounds whose time terms are computed together
_SHORTEST_LOOK = 24
_MOST_GUESSED = 2**14  # rounds × arms scored at once
_STEPS = np.arange(_STRETCH, dtype=np.float64)

Report = Callable[[int], None]  # hears the rounds done, very often, and may raise to stop


def play_ahead(policy: Policy, tape: Tape, report: Report) -> Trace:
    return (_Streaks if policy.looks_ahead else _Guesses)(policy, tape).play(report)


class _Player:
    def __init__(self, policy: Policy, tape: Tape) -> None:
        self._policy = policy
        self._shared = tape
        self._tape = tape if tape.environment.is_stationary else TapeInPlay(tape)
        arms = enumerate(tape.environment.arms)
        # Those still to come, as (round, arm, mean), with the next one last.
        self._changes = sorted((c.round, k, c.mean) for k, arm in arms for c in arm.changes)[::-1]
        self._problem = problem = policy.problem(tape.declared)
        self._choices = np.empty(problem.horizon, np.uint8)
        self._pulls = np.zeros(problem.arm_count)
        self._totals = np.zeros(problem.arm_count)
        self._done = 0

    def play(self, report: Report) -> Trace:
        problem = self._problem
        for arm in range(min(self._policy.initial_pulls(problem), problem.horizon)):
            self._take_changes()
            self._pull(arm, 1)
            report(self._done)
        while self._done < problem.horizon:
            self._take_changes()
            self._play_stretch(report)
        return Trace(self._policy, self._shared, self._choices)

    def _take_changes(self) -> None:
        while self._changes and self._changes[-1][0] == self._done + 1:
            _, arm, mean = self._changes.pop()
            assert isinstance(self._tape, TapeInPlay)
            self._tape.set_mean(arm, mean, int(self._pulls[arm]))

    def _play_stretch(self, report: Report) -> None:
        raise NotImplementedError

    def _coming(self) -> tuple[Floats, Floats]:
        """The rounds of the next stretch, and their time terms. No mean changes within it."""
        last = min([self._problem.horizon, *(round - 1 for round, _, _ in self._changes[-1:])])
        rounds = _STEPS[: last - self._done] + (self._done + 1)
        return rounds, self._policy.time_term(rounds, self._problem)

    def _pull(self, arm: int, times: int) -> None:
        pulls = int(self._pulls[arm]) + times
        self._pulls[arm] = pulls
        self._totals[arm] = self._tape.totals(arm, pulls)[pulls]
        self._choices[self._done : self._done + times] = arm
        self._done += times


class _Streaks(_Player):
    """The engine that plays a streak at a time, for a policy that `looks_ahead`.

    Each step makes one choice. It then scores the chosen arm alone over the coming rounds, as if it
    were pulled in all of them, and keeps the rounds in which it beats the most that any rival could
    score meanwhile. Those choices are certain, however far the step looks.
    """

    def _play_stretch(self, report: Report) -> None:
        policy, start, (rounds, time_terms) = self._policy, self._done, self._coming()
        rising, length = bool((time_terms[1:] >= time_terms[:-1]).all()), len(rounds)
        tie_breaks = None
        now_and_peak = np.empty((2, 1))
        stats = ArmStatistics(self._pulls[None], self._totals[None], now_and_peak, self._problem)
        look, arm, streak = _SHORTEST_LOOK, -1, 1
        while (at := self._done - start) < length:
            end = min(at + look, length)
            now_and_peak[0, 0] = time_terms[at]
            now_and_peak[1, 0] = time_terms[end - 1] if rising else time_terms[at:end].max()
            rows = policy.scores(stats)
            scores, previous, arm = rows[0], arm, int(rows[0].argmax())
            if arm + scores[::-1].argmax() != len(scores) - 1:  # the first top is not the last
                if tie_breaks is None:
                    tie_breaks = self._tape.tie_breaks(rounds)
                (tied,) = (scores == scores[arm]).nonzero()
                arm = int(tied[int(tie_breaks[at] * len(tied))])
            worth_a_look, streak = streak > 1 or arm == previous, 1  # not while arms take turns
            if worth_a_look and end - at > 1:
                rivals = rows[1]
                rivals[arm] = -np.inf
                streak += self._rounds_above(rivals[rivals.argmax()], arm, time_terms[at + 1 : end])
                look = max(_SHORTEST_LOOK, 3 * streak, look // 2)
            self._pull(arm, streak)
            report(self._done)

    def _rounds_above(self, ceiling: float, arm: int, time_terms: Floats) -> int:
        """For how many further rounds the arm, pulled in each, scores above the ceiling."""
        first, count = int(self._pulls[arm]) + 1, len(time_terms)
        totals = self._tape.totals(arm, first + count - 1)[first : first + count, None]
        pulls = _STEPS[:count, None] + first
        stats = ArmStatistics(
            pulls, totals, time_terms[:, None], self._problem, slice(arm, arm + 1)
        )
        above = self._policy.exceeds(stats, ceiling)
        first_below = int(above.argmin())
        return count if above[first_below, 0] else first_below


class _Guesses(_Player):
    """The engine that plays on guessed choices, for a policy without `looks_ahead`.

    Each step guesses the coming choices, and scores every one of those rounds as if the guesses
    before it were right. Its choices are certain up to and including the first that was guessed
    wrong. The rest become the next guess, and a good one, since a policy's own draws belong to the
    round and a pull more or less seldom changes a later choice.
    """

    def _play_stretch(self, report: Report) -> None:
        policy, start, (rounds, time_terms) = self._policy, self._done, self._coming()
        longest = max(_MOST_GUESSED // self._problem.arm_count, _SHORTEST_LOOK)
        look, choices, arm, usual, stuck = _SHORTEST_LOOK, self._choices[:0], 0, 0, False
        while (at := self._done - start) < len(rounds):
            coming = rounds[at : at + look]
            guess = np.full(len(coming), usual, np.uint8)
            guess[: len(choices)] = choices[:look][: len(guess)]
            stats = self._stats(guess, coming, time_terms[at : at + look])
            try:
                top = leaders(policy.scores(stats))
            except NoScore as error:
                if error.row == 0:  # which rests on no guess
                    raise error.in_run(self._tape.run) from None
                look = error.row
                continue
            choices = choose(top, lambda rows: self._tape.tie_breaks(coming[rows]))  # noqa: B023
            wrong = choices != guess
            wrong[-1] = True
            last = int(wrong.argmax())
            self._choices[self._done : self._done + last] = choices[:last]
            self._pulls, self._totals = stats.pulls[last].copy(), stats.totals[last].copy()
            self._done += last
            previous, arm = arm, int(choices[last])
            self._pull(arm, 1)
            usual = arm if arm == previous else int(self._pulls.argmax())
            choices = choices[last + 1 :]
            # Without draws to anchor them, choices made on a wrong guess can mislead for ever.
            misled, stuck = arm in choices[:1] or (stuck and not last), not last
            if misled and not policy.is_randomised:
                choices = choices[:0]
            look = min(max(_SHORTEST_LOOK, 3 * last, 3 * look // 4), longest)
            report(self._done)

    def _stats(self, guess: NDArray[np.uint8], rounds: Floats, time_terms: Floats) -> ArmStatistics:
        """The statistics, a row for each round, had the guesses before it been pulled."""
        pulls, totals = np.empty((2, self._problem.arm_count, len(guess)))
        pulls[:], totals[:] = self._pulls[:, None], self._totals[:, None]
        for arm in np.bincount(guess[:-1]).nonzero()[0].tolist():
            counts = int(self._pulls[arm]) + (guess[:-1] == arm).cumsum()
            pulls[arm, 1:], totals[arm, 1:] = counts, self._tape.totals(arm, counts[-1])[counts]
        stats = ArmStatistics(pulls.T, totals.T, time_terms[:, None], self._problem)
        if self._policy.is_randomised:
            return stats._replace(draws=self._tape.policy_draws(rounds[:, None]))
        return stats
