"""Writing the open document to a file, with the questions that come before that."""

from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.documents import questions
from bandit_explorer.app.documents.file_filters import SAVE_FILTER
from bandit_explorer.app.documents.open_file import FileVersion, OpenFile
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.exports import numbered_files
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.keyboard import leave_field
from bandit_explorer.widgets.messages import Button


class OpenDocument(Protocol):
    """What a `Saver` reads from `Documents`. An answer to a question can change any of it."""

    @property
    def document(self) -> Scenario | Lesson: ...

    @property
    def kind(self) -> str: ...

    @property
    def file_text(self) -> str | None: ...

    @property
    def pasted_folder(self) -> Path: ...


class Saver(QObject):
    """Writes the open document, once the user has decided about anything that would be lost.

    Args:
        window: The parent of the dialogs.
        source: What holds the document.
        file: The watch on the document's file, which knows of changes by other programs.
        player: What holds any open lesson.
    """

    page_wanted = Signal()  # The open page is to take what is on screen.

    def __init__(
        self, window: QWidget, source: OpenDocument, file: OpenFile, player: LessonPlayer
    ) -> None:
        super().__init__(window)
        self._window = window
        self._source = source
        self._file = file
        self._player = player

    def ask_for_path(self, start: Path) -> Path | None:
        """The path that the user chooses in a dialog that proposes `start`, if any."""
        title = f"Save the {self._source.kind}"
        return messages.choose_file(self._window, title, start, SAVE_FILTER, saving=True)

    def write(self, path: Path | None) -> FileVersion | None:
        """Save at a path, after any questions, and return the file if it was written.

        A `path` of None stands for a file dialog that was cancelled.
        """
        leave_field(self._window)
        if path and self._player.lesson and self._player.has_edits:
            answer = questions.about_page(self._window)
            if answer == Button.Cancel:
                return None
            if answer == Button.Yes:
                self.page_wanted.emit()
        path = self._confirm_overwriting(path)
        if path is None:
            return None
        try:
            self._take_pasted_pictures_to(path)
            text = document_file.write(self._source.document, path, self._source.file_text)
        except BanditError as error:
            messages.complain(
                self._window, f"The {self._source.kind} was not saved; it is still open.", error
            )
            return None
        return FileVersion(path.absolute(), text)

    def _take_pasted_pictures_to(self, path: Path) -> None:
        """Copy a lesson's pasted pictures beside the file in which it is about to be saved."""
        lesson = self._player.lesson
        if lesson is None:
            return
        lesson_pictures.check_is_not_shown(lesson, path)
        files = map(Path, lesson.files)
        folder = self._source.pasted_folder
        pasted = [str(file) for file in files if file.parent == folder and file.exists()]
        if pasted:
            from bandit_explorer.io.pictures.gathering import with_copies_in

            self._player.exchange(with_copies_in(path.parent, lesson, pasted), self._player.place)

    def _confirm_overwriting(self, path: Path | None) -> Path | None:
        """Where to save, once the user has decided about changes that were made there by others.

        The file dialog asks before it replaces any other file.
        """
        may_overwrite = None  # This is the text that the user has agreed to lose.
        while True:  # The file may change again while a question is open.
            outside_text = self._file.check()
            if path is None or outside_text in (None, may_overwrite):
                return path
            if self._file.known is None or not self._file.known.is_at(path):
                return path
            self._file.decline(outside_text)  # One question about it is enough.
            answer = questions.about_overwriting(self._window, path)
            if answer == Button.Yes:
                may_overwrite = outside_text
            elif answer == Button.Save:
                path = self.ask_for_path(numbered_files.next_free(path))
            else:
                path = None
