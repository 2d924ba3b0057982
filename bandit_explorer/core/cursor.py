"""A moment in a run. Playing a run only moves this."""

from enum import IntEnum
from typing import NamedTuple


class Phase(IntEnum):
    COMPARE = 0
    CHOOSE = 1
    DRAW = 2
    UPDATE = 3


class Cursor(NamedTuple):
    """Until a round's update, the arms stand as they did when its choice was made.

    A whole round is shown at DRAW, which has the indices, the choice and the reward together.
    """

    round: int
    phase: Phase = Phase.DRAW

    @property
    def completed(self) -> int:
        """How many rounds the pull counts and the regret include."""
        return self.round if self.phase is Phase.UPDATE else self.round - 1

    def moved(self, phases: int) -> "Cursor":
        round, phase = divmod(self.round * len(Phase) + self.phase + phases, len(Phase))
        return Cursor(round, Phase(phase))

    def within(self, horizon: int) -> "Cursor":
        return max(START, min(self, end(horizon)))


START = Cursor(1, Phase.COMPARE)


def end(horizon: int) -> Cursor:
    return Cursor(horizon, Phase.UPDATE)
