"""What is dropped on the window or pasted into it, and which part of the app takes that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer.app.controllers.class_commands import ClassCommands
from bandit_explorer.app.controllers.grading.commands import GradingCommands
from bandit_explorer.app.controllers.picture_commands import PictureCommands
from bandit_explorer.app.controllers.table_commands import TableCommands
from bandit_explorer.app.documents import questions
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import library
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.model.class_code import user_code
from bandit_explorer.widgets.dragged_files import files_in
from bandit_explorer.widgets.intervals import INTERVALS
from bandit_explorer.widgets.messages import Button


def _can_be_reopened(picture: Path) -> bool:
    """Whether a picture is a figure that holds its scenario."""
    try:
        library.read(picture)
    except BanditError:
        return False
    return True


class DropsAndPastes:
    """The controller that hands dropped and pasted things to whatever can take them.

    Args:
        window: The window on which they arrive.
        documents: It opens scenarios, lessons and figures.
        pictures: They put a picture into the open lesson.
        tables: They turn tables into arms.
        classes: They offer to run a policy from a Python file.
        grading: It offers to grade a folder.
        paste_means: It reads the clipboard's text as the arms' means.
    """

    def __init__(
        self,
        window: QWidget,
        documents: Documents,
        pictures: PictureCommands,
        tables: TableCommands,
        classes: ClassCommands,
        grading: GradingCommands,
        paste_means: Callable[[], object],
    ) -> None:
        self._window = window
        self._documents = documents
        self._pictures = pictures
        self._tables = tables
        self._classes = classes
        self._grading = grading
        self._paste_means = paste_means

    def can_drop(self, data: QMimeData) -> bool:
        return bool(files_in(data)) or self._pictures.takes(data)

    def drop(self, data: QMimeData) -> bool:
        """Take the first file that is dropped; or all of them, if they are tables or pictures.

        Returns whether there was anything to take.
        """
        files = files_in(data)
        if len(files) == 1 and self._pictures.takes(data) and _can_be_reopened(files[0]):
            take = partial(self._add_or_reopen, files[0])
        elif self._pictures.take(data):
            return True
        elif not files:
            return False
        elif len(files) > 1 and all(map(is_table, files)):
            take = partial(self._tables.take, *files)
        else:
            take = partial(self.take_file, files[0])
        # This waits, or the program dragged from would hang on any question that opening asks.
        QTimer.singleShot(0, self._window, take)
        return True

    def _add_or_reopen(self, figure: Path) -> None:
        answer = questions.about_figure(self._window, figure)
        if answer == Button.Yes:
            self._pictures.add([figure])
        elif answer == Button.Open:
            self.take_file(figure)

    def take_file(self, path: Path) -> None:
        """Open a file or grade a folder that was dropped, once any dialog has closed.

        The macOS Dock hands over files even while a modal dialog is open.
        """
        if QApplication.activeModalWidget():
            QTimer.singleShot(INTERVALS.dialog_poll_ms, self._window, partial(self.take_file, path))
        elif path.is_dir():
            self._grading.offer(path)
        elif path.suffix.lower() in user_code.SUFFIXES:
            self._classes.offer(path)
        else:
            self._documents.open(path)

    def paste(self) -> None:
        """Paste means, a table or a picture; or take those that were copied in a file manager."""
        data = QApplication.clipboard().mimeData()
        if self._pictures.take(data):
            return
        files = files_in(data)
        if files and all(map(is_table, files)):
            self._tables.take(*files)
        else:
            self._paste_means()
