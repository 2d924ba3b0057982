"""Playing policies against the tape."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.core.errors import inside
from bandit_explorer.core.limits import MAX_RUNS
from bandit_explorer.core.parameters import Number
from bandit_explorer.core.policies.contract import Evidence, Policy
from bandit_explorer.core.scenario import Scenario
from bandit_explorer.core.tape import Tape
from bandit_explorer.core.trace import Trace

RUN_NUMBER = Number("Run", "Which of the seed's runs to play.", 1, MAX_RUNS, whole=True)

_STRETCH = 16_384  # rounds whose levels are computed together
_SHORTEST_LOOK = 24
_STEPS = np.arange(_STRETCH, dtype=np.float64)
_ALL = slice(None)


@dataclass(frozen=True)
class Run:
    """Every policy of a scenario on one tape."""

    scenario: Scenario
    tape: Tape
    traces: tuple[Trace, ...]


def play(
    scenario: Scenario,
    run: int = 1,
    progress: Callable[[float], None] | None = None,
    earlier: Run | None = None,
) -> Run:
    """Compute a run. `progress` hears the share done, very often, and may raise to stop it.

    Whatever an `earlier` run has in common with this one is not computed again.
    """
    with inside("run"):
        RUN_NUMBER.clean(run)
    tape = Tape(scenario.setting, scenario.seed, int(run))
    known: dict[Policy, Trace] = {}
    if earlier and earlier.tape.holds_the_same_as(tape):
        tape = earlier.tape
        known = {replace(trace.policy, name=""): trace for trace in earlier.traces}
    all_rounds = scenario.horizon * len(scenario.policies)
    traces: list[Trace] = []

    def report(rounds: int) -> None:
        if progress:
            progress((len(traces) * scenario.horizon + rounds) / all_rounds)

    for policy in scenario.policies:
        if trace := copy(known.get(replace(policy, name=""))):
            trace.policy = policy
        traces.append(trace or Trace(policy, tape, _Player(policy, tape).play(report)))
    return Run(scenario, tape, tuple(traces))


class _Player:
    """One policy's way through one run.

    Each step makes one choice exactly as a plain loop would. For a policy that `looks_ahead`, it
    then scores the chosen arm alone over the coming rounds, as if it were pulled in all of them,
    and keeps the rounds in which it beats the most that any rival could score meanwhile. Those
    choices are certain, so the result is the plain loop's, however far the step looks.
    """

    def __init__(self, policy: Policy, tape: Tape) -> None:
        self._policy = policy
        self._tape = tape
        self._setting = setting = tape.setting
        self._choices = np.empty(setting.horizon, np.uint8)
        self._pulls = np.zeros(setting.arm_count)
        self._totals = np.zeros(setting.arm_count)
        self._done = 0

    def play(self, report: Callable[[int], None]) -> NDArray[np.uint8]:
        horizon = self._setting.horizon
        if self._policy.opens_with_each_arm:
            for arm in range(min(self._setting.arm_count, horizon)):
                self._pull(arm, 1)
                report(self._done)
        while self._done < horizon:
            self._play_stretch(min(_STRETCH, horizon - self._done), report)
        return self._choices

    def _pull(self, arm: int, times: int) -> None:
        pulls = int(self._pulls[arm]) + times
        self._pulls[arm] = pulls
        self._totals[arm] = self._tape.totals(arm, pulls)[pulls]
        self._choices[self._done : self._done + times] = arm
        self._done += times

    def _play_stretch(self, length: int, report: Callable[[int], None]) -> None:
        policy, setting, start = self._policy, self._setting, self._done
        rounds = _STEPS[:length] + (start + 1)
        levels = policy.level(rounds, setting)
        rising = bool((levels[1:] >= levels[:-1]).all())
        tie_breaks = None
        now_and_peak = np.empty((2, 1))
        look, arm, streak = _SHORTEST_LOOK, -1, 1
        while (at := self._done - start) < length:
            end = min(at + look, length)
            now_and_peak[0, 0] = levels[at]
            now_and_peak[1, 0] = levels[end - 1] if rising else levels[at:end].max()
            draws = partial(self._tape.policy_draws, self._done + 1)
            level = now_and_peak if policy.looks_ahead else now_and_peak[:1]
            evidence = Evidence(self._pulls[None], self._totals[None], level, setting, _ALL, draws)
            rows = policy.scores(evidence)
            scores, previous, arm = rows[0], arm, int(rows[0].argmax())
            if arm + scores[::-1].argmax() != len(scores) - 1:  # the first top is not the last
                if tie_breaks is None:
                    tie_breaks = self._tape.tie_breaks(rounds)
                (tied,) = (scores == scores[arm]).nonzero()
                arm = int(tied[int(tie_breaks[at] * len(tied))])
            worth_a_look, streak = streak > 1 or arm == previous, 1  # not while arms take turns
            if policy.looks_ahead and worth_a_look and end - at > 1:
                rivals = rows[1]
                rivals[arm] = -np.inf
                streak += self._rounds_above(rivals[rivals.argmax()], arm, levels[at + 1 : end])
                look = max(_SHORTEST_LOOK, 3 * streak, look // 2)
            self._pull(arm, streak)
            report(self._done)

    def _rounds_above(self, ceiling: float, arm: int, levels: NDArray[np.float64]) -> int:
        """For how many further rounds the arm, pulled in each, scores above the ceiling."""
        first, count = int(self._pulls[arm]) + 1, len(levels)
        totals = self._tape.totals(arm, first + count - 1)[first : first + count, None]
        pulls = _STEPS[:count, None] + first
        evidence = Evidence(pulls, totals, levels[:, None], self._setting, slice(arm, arm + 1))
        above = self._policy.scores(evidence) > ceiling
        first_below = int(above.argmin())
        return count if above[first_below, 0] else first_below
