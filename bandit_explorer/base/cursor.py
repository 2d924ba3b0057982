"""The cursor: a position in a run. Playing a run only moves the cursor."""

from enum import IntEnum
from typing import NamedTuple

from bandit_explorer.base.parameters import Choice


class Phase(IntEnum):
    COMPARE = 0
    CHOOSE = 1
    DRAW = 2
    UPDATE = 3


PHASE = Choice("Phase", "The part of the round.", {phase.name.lower(): "" for phase in Phase})


class Cursor(NamedTuple):
    """A position in a run: a round, and a phase of it.

    Until a round's update, the arms stand as they did when its choice was made.
    A whole round is shown at DRAW, which has the indices, the choice and the reward together.
    """

    round: int
    phase: Phase = Phase.DRAW

    @property
    def completed(self) -> int:
        """How many rounds the pull counts and the regret include."""
        return self.round if self.phase is Phase.UPDATE else self.round - 1

    @property
    def played(self) -> int:
        """How many rounds have had their pull."""
        return self.round - (self.phase < Phase.DRAW)

    @property
    def is_deciding(self) -> bool:
        """Whether the choice is known, and the numbers on show are those that it was made on."""
        return self.phase in (Phase.CHOOSE, Phase.DRAW)

    def moved(self, phases: int) -> "Cursor":
        round, phase = divmod(self.round * len(Phase) + self.phase + phases, len(Phase))
        return Cursor(round, Phase(phase))

    def step_phase(self, step: int, *, asking: bool = False) -> "Cursor":
        """The cursor `step` phases on. While `asking`, a round has two stops: question, answer."""
        if not asking:
            return self.moved(step)
        stop = 2 * self.round + (self.phase > Phase.COMPARE) + step
        return Cursor(stop // 2, Phase.DRAW if stop % 2 else Phase.COMPARE)

    def step_round(self, step: int, *, asking: bool = False) -> "Cursor":
        """The cursor at the nearest whole round that way; from mid-round, it may be this one."""
        if asking:
            return self.step_phase(step, asking=True)
        own_is_ahead = (Phase.DRAW - self.phase) * step > 0
        return Cursor(self.round + (0 if own_is_ahead else step))

    def within(self, horizon: int) -> "Cursor":
        return max(START, min(self, end(horizon)))


START = Cursor(1, Phase.COMPARE)


def end(horizon: int) -> Cursor:
    return Cursor(horizon, Phase.UPDATE)
