"""Undo and Redo, whose menu items name the steps that they would take."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from bandit_explorer.app.state.session import Session


class UndoCommands(QObject):
    """Moves through the session's history. `commands` are the window's actions, by key."""

    said = Signal(str)  # It names a step that has changed the page or the lesson.

    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__(session)
        self._session = session
        self._commands = commands
        session.history.indexChanged.connect(self.name_steps)

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        return {"undo": partial(self._undo_or_redo, -1), "redo": partial(self._undo_or_redo, 1)}

    def name_steps(self) -> None:
        """Name the steps that Undo and Redo would take, in their menu items."""
        history = self._session.history
        for key, text in (("undo", history.undoText()), ("redo", history.redoText())):
            self._commands[key].setEnabled(bool(text))
            self._commands[key].setText(f"&{key.capitalize()} {text}")

    def _undo_or_redo(self, step: int) -> None:
        """Undo if `step` is -1, and redo if it is 1.

        A step that changes the page or the lesson is named in a toast, since it may not show.
        """
        history = self._session.history
        old_bookmark = self._session.bookmark
        message = f"Undid: {history.undoText()}" if step < 0 else f"Redid: {history.redoText()}"
        history.setIndex(history.index() + step)
        if self._session.bookmark != old_bookmark:
            self.said.emit(message)
