"""The one undo stack, for scenario and lesson alike. Like edits in one gesture are one step."""

import itertools
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, cast

from PySide6.QtCore import QObject, QSignalBlocker
from PySide6.QtGui import QUndoCommand, QUndoStack

from bandit_explorer.base.memory import bytes_beyond
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.presentation.game import Game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.guard import guarded

MAX_STEPS = 1000
MAX_BYTES = 100 * 2**20  # roughly, of what only the history keeps
_KEPT = 0.9  # of each limit, once one is reached


class Bookmark(NamedTuple):
    """The open lesson, and how far it has got."""

    lesson: Lesson
    place: int = 0  # of the page
    beats: int = 0  # those taken on that page


class Checkpoint(NamedTuple):
    """The session's state before or after an undo step."""

    scene: Scene
    bookmark: Bookmark | None = None
    game: Game | None = None

    @property
    def content(self) -> object:
        """The part of the checkpoint that edits change."""
        return self.scene.scenario, self.bookmark and self.bookmark[:2]


# Takes the checkpoint to leave, the one to reach, and whether the step turns to another scene.
Restore = Callable[[Checkpoint, Checkpoint, bool], None]


@guarded
class Step(QUndoCommand):
    def __init__(self, text: str, before: Checkpoint, after: Checkpoint, *, turns: bool) -> None:
        super().__init__(text)
        self._before, self._after, self._turns = before, after, turns
        self.restore: Restore
        self.gesture = -1  # steps of one gesture merge

    @cached_property
    def weight(self) -> int:
        """Roughly the bytes that the step lets go of. It is first asked for once it is whole."""
        return bytes_beyond(self._before, self._after)

    def copy(self) -> "Step":
        step = Step(self.text(), self._before, self._after, turns=self._turns)
        step.gesture, step.weight = self.gesture, self.weight
        return step

    def id(self) -> int:
        return self.gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, Step)
        self._after = other._after
        self.setObsolete(self._after.content == self._before.content)
        return True

    def redo(self) -> None:
        self.restore(self._before, self._after, self._turns)

    def undo(self) -> None:
        self.restore(self._after, self._before, self._turns)


class _Gesture(NamedTuple):
    text: str
    number: int
    start: int  # the stack's index before its first step


class UndoStack(QUndoStack):
    def __init__(self, parent: QObject, restore: Restore) -> None:
        super().__init__(parent)
        self._restore = restore
        self._gesture: _Gesture | None = None
        self._numbers = itertools.count()
        self._weights: list[int] = []  # of the first steps

    def continues(self, text: str) -> bool:
        """Whether a step with this text would join the gesture under way."""
        return self._gesture is not None and self._gesture.text == text

    def take(self, step: Step, *, gesture: bool = False) -> None:
        """Carry a step out, and remember it."""
        current = self._gesture
        if not (gesture and current and self.continues(step.text())):
            self._make_room()
            current = _Gesture(step.text(), next(self._numbers), self.index())
        self._gesture = current if gesture else None
        step.restore, step.gesture = self._restore, current.number
        self.push(step)

    def _make_room(self) -> None:
        """Forget the oldest steps, if there are too many. Qt's own limit knows only a count."""
        weights = self._weights
        del weights[max(self.index() - 1, 0) :]  # the last may have been another, or have grown
        weights += (self._step(place).weight for place in range(len(weights), self.index()))
        if len(weights) < MAX_STEPS and sum(weights) <= MAX_BYTES:
            return
        newest = itertools.accumulate(weights[::-1][: int(_KEPT * MAX_STEPS)])
        count = max(sum(total <= _KEPT * MAX_BYTES for total in newest), 1)
        kept = [self._step(place).copy() for place in range(len(weights) - count, len(weights))]
        del weights[:-count]
        with QSignalBlocker(self):
            self.clear()
            for step in kept:
                step.restore = lambda *_: None  # pushing it would carry it out again
                self.push(step)
                step.restore = self._restore

    def _step(self, place: int) -> Step:
        return cast(Step, self.command(place))

    def end_gesture(self) -> None:
        self._gesture = None

    def cancel_gesture(self) -> None:
        if self._gesture:
            self.setIndex(min(self._gesture.start, self.index()))
        self.end_gesture()
