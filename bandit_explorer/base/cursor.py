"""The cursor: a position in a run. Playing a run only moves the cursor."""

from enum import IntEnum
from typing import NamedTuple

from bandit_explorer.base.parameters import Choice


class Phase(IntEnum):
    """The parts of a round, in order."""

    COMPARE = 0
    CHOOSE = 1
    DRAW = 2
    UPDATE = 3


PHASE = Choice("Phase", "The part of the round.", {phase.name.lower(): "" for phase in Phase})
_QUIZ_STOPS = (Phase.COMPARE, Phase.DRAW)  # These show the question, and then its answer.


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
        return self.round if self.phase >= Phase.DRAW else self.round - 1

    @property
    def shows_choice(self) -> bool:
        """Whether the choice is known, and the numbers on show are those that it was made on."""
        return self.phase in (Phase.CHOOSE, Phase.DRAW)

    def moved(self, phases: int) -> "Cursor":
        """The cursor so many phases later, or earlier if the number is negative."""
        round, phase = divmod(self.round * len(Phase) + self.phase + phases, len(Phase))
        return Cursor(round, Phase(phase))

    def step_phase(self, step: int, *, asking: bool = False) -> "Cursor":
        """The cursor `step` phases on. While `asking`, a round has two stops: question, answer."""
        if not asking:
            return self.moved(step)
        own_stop = 0 if self.phase == Phase.COMPARE else 1
        rounds, stop = divmod(own_stop + step, len(_QUIZ_STOPS))
        return Cursor(self.round + rounds, _QUIZ_STOPS[stop])

    def step_round(self, step: int, *, asking: bool = False) -> "Cursor":
        """The cursor at the nearest whole round in the direction of `step`.

        From another phase than DRAW, that may be the present round. While `asking`, the cursor
        stops at each question too.
        """
        if asking:
            return self.step_phase(step, asking=True)
        own_draw_is_next = self.phase < Phase.DRAW if step > 0 else self.phase > Phase.DRAW
        return Cursor(self.round if own_draw_is_next else self.round + step)

    def within(self, horizon: int) -> "Cursor":
        """The nearest cursor that lies within a run of so many rounds."""
        return max(START, min(self, end(horizon)))


START = Cursor(1, Phase.COMPARE)


def end(horizon: int) -> Cursor:
    """The last cursor of a run of so many rounds."""
    return Cursor(horizon, Phase.UPDATE)
