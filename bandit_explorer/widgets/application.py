"""The application, which hears of the files that macOS wants opened."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bandit_explorer.widgets.guard import guarded


@guarded
class Application(QApplication):
    file_wanted = Signal(Path)  # dropped on the Dock's icon, or opened in the Finder

    def __init__(self, arguments: list[str]) -> None:
        # macOS also announces each file on the command line, a user's script among them.
        self._announced = {Path(argument).absolute() for argument in sys.orig_argv}
        super().__init__(arguments)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        if (path := Path(event.file()).absolute()) in self._announced:
            self._announced.remove(path)
        else:
            self.file_wanted.emit(path)
        return True
