"""Taking arms from a table that is opened or dropped."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from bandit_explorer.app.state.documents import TABLE_FILTER, Documents
from bandit_explorer.app.state.preferences import Preferences


class TableCommands(QObject):
    said = Signal(str, int)

    def __init__(self, window: QWidget, documents: Documents, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._documents = documents
        self._preferences = preferences
        documents.table_chosen.connect(self.take)

    def choose_file(self) -> None:
        folder = str(self._documents.folder)
        dialog = QFileDialog(self._window, "Arms from a table", folder, TABLE_FILTER)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        is_accepted = dialog.exec() == QDialog.DialogCode.Accepted
        dialog.deleteLater()
        if is_accepted:
            self.take(*map(Path, dialog.selectedFiles()))

    def take(self, *files: Path) -> None:
        """Make a new scenario of one table or of several. It has no file, so Save spares them."""
        from bandit_explorer.app.dialogs.table_dialog import TRUE_MEAN, ask_for_scenario

        scenario = ask_for_scenario(self._window, files)
        if len(files) == 1 and (scenario or not files[0].is_file()):
            self._preferences.note_file(files[0].absolute(), usable=scenario is not None)
        if scenario and self._documents.restore(scenario, None, 0):
            self.said.emit(TRUE_MEAN, 6000)
