"""The cursor: a position in a run. Playing a run only moves the cursor."""

from enum import IntEnum
from typing import NamedTuple

from bandit_explorer.base.parameters import Choice


class Phase(IntEnum):
    """The parts of a round, in order. Only a scenario that has a context has the first."""

    CONTEXT = -1
    COMPARE = 0
    CHOOSE = 1
    DRAW = 2
    UPDATE = 3


Phases = tuple[Phase, ...]  # These are the phases that a scenario's rounds have.
ALL_PHASES: Phases = tuple(Phase)
USUAL_PHASES: Phases = (Phase.COMPARE, Phase.CHOOSE, Phase.DRAW, Phase.UPDATE)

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
    def is_before_choice(self) -> bool:
        """Whether the round's arm has yet to be chosen."""
        return self.phase < Phase.CHOOSE

    @property
    def shows_choice(self) -> bool:
        """Whether the choice is known, and the numbers on show are those that it was made on."""
        return self.phase in (Phase.CHOOSE, Phase.DRAW)

    def among(self, phases: Phases) -> "Cursor":
        """This cursor, or the start of its round if that has only other `phases`."""
        return self if self.phase in phases else Cursor(self.round, phases[0])

    def moved(self, steps: int, phases: Phases = USUAL_PHASES) -> "Cursor":
        """The cursor so many phases later, or earlier if `steps` is negative, but not before 1."""
        own_place = phases.index(self.among(phases).phase)
        rounds, place = divmod(own_place + steps, len(phases))
        return max(Cursor(self.round + rounds, phases[place]), Cursor(1, phases[0]))

    def step_phase(
        self, step: int, phases: Phases = USUAL_PHASES, *, asking: bool = False
    ) -> "Cursor":
        """The cursor `step` phases on. While `asking`, a round has two stops: question, answer."""
        if not asking:
            return self.moved(step, phases)
        own_stop = 0 if self.is_before_choice else 1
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
        return START if self.round < 1 else min(self, end(horizon))


START = Cursor(1, Phase.COMPARE)  # Every run has this cursor, at which nothing has been chosen.


def end(horizon: int) -> Cursor:
    """The last cursor of a run of so many rounds."""
    return Cursor(horizon, Phase.UPDATE)
