"""Taking arms from a table that is opened or dropped."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.state.documents import TABLE_FILTER, Documents
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.widgets import messages


class TableCommands(QObject):
    said = Signal(str, int)

    def __init__(self, window: QWidget, documents: Documents, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._documents, self._preferences = window, documents, preferences
        documents.table_chosen.connect(self.take)

    def choose_file(self) -> None:
        title, folder = "Arms from a table", self._documents.folder
        if path := messages.choose_file(self._window, title, folder, TABLE_FILTER, saving=False):
            self.take(path)

    def take(self, table: Path | str) -> None:
        """Make a new scenario of a file or of text. It has no file, so Save spares the table."""
        from bandit_explorer.app.dialogs.table_dialog import TRUE_MEAN, ask_for_scenario

        scenario = ask_for_scenario(self._window, table)
        if isinstance(table, Path) and (scenario or not table.is_file()):
            self._preferences.note_file(table.absolute(), usable=scenario is not None)
        if scenario and self._documents.restore(scenario, None, 0):
            self.said.emit(TRUE_MEAN, 6000)
