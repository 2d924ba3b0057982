"""The application, which hears of the files that macOS wants opened."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bandit_explorer.widgets.guard import guarded


@guarded
class Application(QApplication):
    file_wanted = Signal(Path)  # A file was dropped on the Dock's icon, or opened in the Finder.

    def __init__(self, arguments: list[str]) -> None:
        # macOS also announces each file on the command line, which may be a user's script. So the
        # first event for each of those is ignored.
        self._command_line_files = {Path(argument).absolute() for argument in sys.orig_argv}
        super().__init__(arguments)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        path = Path(event.file()).absolute()
        if path in self._command_line_files:
            self._command_line_files.remove(path)
        else:
            self.file_wanted.emit(path)
        return True
