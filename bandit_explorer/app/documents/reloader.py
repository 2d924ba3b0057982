"""Answering what another program has done to the open document's file."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.documents import questions
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.documents.open_file import FileVersion
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.keyboard import leave_field


class Reloader(QObject):
    """Offers to reload a file that has been changed elsewhere, and tells of one that has gone.

    Args:
        window: The parent of the dialogs.
        documents: What holds the document and watches its file.
        session: What takes a reloaded scenario, as a step to undo.
        player: What takes a reloaded lesson.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(
        self, window: QWidget, documents: Documents, session: Session, player: LessonPlayer
    ) -> None:
        super().__init__(window)
        self._window = window
        self._documents = documents
        self._session = session
        self._player = player
        self._file = documents.watched_file
        self._file.outdated.connect(self._offer_reload)
        self._file.vanished.connect(self._say_gone)

    def _offer_reload(self) -> None:
        leave_field(self._window)
        documents = self._documents
        if documents.path is None:
            return
        file = FileVersion.now(documents.path)
        try:
            document = library.read(file.path)
        except BanditError as error:
            self._file.decline(file.text)
            text = f"{file.path.name} has been changed elsewhere, and cannot be reloaded."
            messages.ask(self._window, text, f"{error}\n\nWhat is open here stays as it is.")
            return
        is_undoable = type(document) is type(documents.document)
        if document == documents.document:
            documents.settle(file)
        elif not questions.may_reload(
            self._window, file.path, has_edits=documents.has_edits, is_undoable=is_undoable
        ):
            self._file.decline(file.text)
        elif is_undoable:
            self._reload(document, file)
        else:
            documents.adopt(document, file)

    def _reload(self, document: Scenario | Lesson | Scene, file: FileVersion) -> None:
        if isinstance(document, Lesson):
            self._player.reload(document)
        elif isinstance(document, Scenario):
            self._session.edit("reloading", document)
        self._documents.settle(file)
        self.said.emit(f"Reloaded {file.path.name}")
        self._documents.opened.emit()

    def _say_gone(self) -> None:
        if path := self._documents.path:
            self.said.emit(f"{path.name} has been deleted or moved. Save to keep it")
