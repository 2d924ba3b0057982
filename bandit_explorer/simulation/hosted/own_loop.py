"""The run of a class that pulls its bandit itself, in a method for one round or for all of them.

Each pull is a round. A class whose pulls do not add up to one run is refused.
"""

from collections.abc import Callable
from typing import Any

from bandit_explorer.simulation.hosted.faults import BadAnswer
from bandit_explorer.simulation.hosted.serving import ROUND, Board
from bandit_explorer.simulation.hosted.stand_in import StandIn
from bandit_explorer.simulation.progress import Report, no_report
from bandit_explorer.simulation.tape import Tape

WHOLE_REWARDS = {0.0: 0, 1.0: 1}  # A class may use them as subscripts.
ROUNDS_AT_ONCE = 64


class _Stop(BaseException):
    """It leaves the class's loop, past any `except Exception` of the class's own."""


class OwnLoop:
    """Pays the pulls that a class makes of its stand-in bandit, and notes them in `choices`."""

    def __init__(
        self, stand_in: StandIn, tape: Tape, board: Board, as_arm: Callable[[Any], int]
    ) -> None:
        """Take over the pulls of `stand_in`. `as_arm` checks what the class gives as an arm."""
        self.choices = bytearray()
        self.interruption: Exception | None = None  # A report of progress has raised it.
        self._stand_in = stand_in
        self._board = board
        self._as_arm = as_arm
        self._report: Report = no_report
        self._reward = tape.reader()
        self._horizon = tape.environment.horizon
        # A class may pull each arm once before its loop over the horizon.
        self._most_pulls = self._horizon + stand_in.arm_count
        self._pulls_of = [0] * stand_in.arm_count
        self._last_reward: float = 0
        stand_in.pull = self._pull

    def play(self, method: Any, call: Callable[[], Any], report: Report) -> None:
        """Play the run with `call`, which calls the class's `method`."""
        self._report = report
        try:
            made = self._pulls_made_by(call)
            if made == 1:  # The method plays one round.
                while made == 1 and len(self.choices) < self._horizon:
                    made = self._pulls_made_by(call)
                if made != 1:
                    problem = f"pulled {made:,} times in one round. Let it pull once in each call"
                    raise BadAnswer(method, f"{method.__name__}() {problem}")
        except _Stop:
            pass
        if not (self.interruption or self._horizon <= self._stand_in.pulls <= self._most_pulls):
            raise BadAnswer(method, f"{method.__name__}() {self._wrong_count()}")

    def _pulls_made_by(self, call: Callable[[], Any]) -> int:
        before = self._stand_in.pulls
        self._board[ROUND] = len(self.choices) + 1
        call()
        return self._stand_in.pulls - before

    def _pull(self, given: Any) -> float:
        arm = self._as_arm(given)
        self._stand_in.pulls += 1
        round = self._stand_in.pulls
        if round > self._most_pulls or self.interruption:
            raise _Stop
        if round > self._horizon:  # The run is over, so this pull only lets the loop end.
            return self._last_reward
        self._board[ROUND] = round
        self._pulls_of[arm] += 1
        self.choices.append(arm)
        if round % ROUNDS_AT_ONCE == 0:
            self._report_progress(round)
        reward = self._reward(arm, self._pulls_of[arm], round)
        self._last_reward = WHOLE_REWARDS.get(reward, reward)
        return self._last_reward

    def _report_progress(self, round: int) -> None:
        try:
            self._report(round)
        except Exception as error:
            self.interruption = error
            raise _Stop from None

    def _wrong_count(self) -> str:
        pulls = self._stand_in.pulls
        if not pulls:
            return "never pulled its bandit. Let it take each reward from bandit.pull(arm)"
        made = f"only {pulls:,}" if pulls < self._horizon else f"more than {self._most_pulls:,}"
        return (
            f"pulled {made} times, but the horizon is {self._horizon:,}. Let it play one run, with "
            'one pull in each round. If a parameter sets the number of rounds, give that "T"'
        )
