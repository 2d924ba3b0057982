"""The undo history of a scenario. Like edits in one gesture are undone together."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.widgets.guard import guarded


class State(NamedTuple):
    scenario: Scenario
    selected: int


class _Gesture(NamedTuple):
    text: str
    key: int  # edits with one key merge
    start: int  # the place in the history before its first edit


@guarded
class _Edit(QUndoCommand):
    def __init__(
        self, text: str, restore: Callable[[State], None], before: State, after: State, key: int
    ) -> None:
        super().__init__(text)
        self._restore, self._before, self._after, self._key = restore, before, after, key

    def id(self) -> int:
        return self._key

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True

    def redo(self) -> None:
        self._restore(self._after)

    def undo(self) -> None:
        self._restore(self._before)


class UndoStack(QUndoStack):
    def __init__(self, parent: QObject, restore: Callable[[State], None]) -> None:
        super().__init__(parent)
        self._restore = restore
        self._gesture: _Gesture | None = None
        self._keys = itertools.count()

    def record(self, text: str, before: State, after: State, *, gesture: bool) -> None:
        current = self._gesture
        if not (gesture and current and current.text == text):
            current = _Gesture(text, next(self._keys), self.index())
        self._gesture = current if gesture else None
        self.push(_Edit(text, self._restore, before, after, current.key))

    def end_gesture(self) -> None:
        self._gesture = None

    def cancel_gesture(self) -> None:
        if self._gesture:
            self.setIndex(min(self._gesture.start, self.index()))
        self.end_gesture()
