"""The one undo stack, for scenario and lesson alike. Like edits in one gesture are one step."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.guard import guarded

MAX_STEPS = 1000


class Bookmark(NamedTuple):
    """The open lesson, the position of the page on show, and the beats taken on that page."""

    lesson: Lesson
    place: int = 0
    beats: int = 0


class Checkpoint(NamedTuple):
    """The session's state before or after an undo step."""

    scene: Scene
    bookmark: Bookmark | None = None

    @property
    def content(self) -> object:
        """The part of the checkpoint that edits change."""
        if self.bookmark is None:
            return (self.scene.scenario,)
        return self.scene.scenario, self.bookmark.lesson, self.bookmark.place


# It takes the checkpoint to leave, the one to reach, and whether the step turns to another scene.
Restore = Callable[[Checkpoint, Checkpoint, bool], None]


@guarded
class UndoStep(QUndoCommand):
    """A step from one checkpoint to another.

    One that `turns` restores the whole scene. Any other restores only the scenario and the lesson.
    """

    def __init__(self, text: str, before: Checkpoint, after: Checkpoint, *, turns: bool) -> None:
        super().__init__(text)
        self._before = before
        self._after = after
        self._turns = turns
        # The stack sets these two when it takes the step.
        self.restore: Restore
        self.gesture_number = -1

    def id(self) -> int:
        """Qt merges consecutive steps that have the same id."""
        return self.gesture_number

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, UndoStep)
        self._after = other._after
        self.setObsolete(self._after.content == self._before.content)
        return True

    def redo(self) -> None:
        self.restore(self._before, self._after, self._turns)

    def undo(self) -> None:
        self.restore(self._after, self._before, self._turns)


class _Gesture(NamedTuple):
    """A series of like edits, such as those of one drag."""

    text: str
    number: int
    start_index: int  # Going back to this index of the stack undoes the gesture.


class UndoStack(QUndoStack):
    def __init__(self, parent: QObject, restore: Restore) -> None:
        super().__init__(parent)
        self.setUndoLimit(MAX_STEPS)
        self._restore = restore
        self._gesture: _Gesture | None = None
        self._gesture_numbers = itertools.count()

    def continues(self, text: str) -> bool:
        """Whether a step with this text would join the gesture under way."""
        return self._gesture is not None and self._gesture.text == text

    def take(self, step: UndoStep, *, gesture: bool = False) -> None:
        """Carry a step out and remember it. As part of a `gesture`, it merges with its like."""
        if gesture and self._gesture and self.continues(step.text()):
            current = self._gesture
        else:
            # A full stack drops its oldest step to take this one, which lowers every index.
            start_index = min(self.index(), self.undoLimit() - 1)
            current = _Gesture(step.text(), next(self._gesture_numbers), start_index)
        self._gesture = current if gesture else None
        step.restore = self._restore
        step.gesture_number = current.number
        self.push(step)

    def rewind_to(self, index: int) -> None:
        """Undo the steps from an index on, and forget them, so that they cannot be redone."""
        self.end_gesture()
        self.setIndex(min(index, self.index()))
        # A push drops all that could be redone, and an obsolete command is not itself kept.
        nothing = QUndoCommand()
        nothing.setObsolete(True)
        self.push(nothing)
        self.indexChanged.emit(self.index())

    def end_gesture(self) -> None:
        self._gesture = None

    def cancel_gesture(self) -> None:
        """Undo the gesture under way, if there is one, and end it."""
        if self._gesture:
            self.setIndex(min(self._gesture.start_index, self.index()))
        self.end_gesture()
