"""Taking arms from a table that is opened or dropped."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.documents.file_filters import TABLE_FILTER
from bandit_explorer.app.state.preferences import Preferences


class TableCommands(QObject):
    """Opens a table of data as a new scenario.

    Args:
        window: The parent of the dialogs.
        documents: What takes the new scenario in place of the open document.
        preferences: Where the recent files are listed.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(self, window: QWidget, documents: Documents, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._documents = documents
        self._preferences = preferences
        documents.table_chosen.connect(self.take)

    def choose_file(self) -> None:
        """Ask for one table or for several, and take them."""
        folder = str(self._documents.folder)
        dialog = QFileDialog(self._window, "Arms from a table", folder, TABLE_FILTER)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        is_accepted = dialog.exec() == QDialog.DialogCode.Accepted
        dialog.deleteLater()
        if is_accepted:
            self.take(*map(Path, dialog.selectedFiles()))

    def take(self, *files: Path) -> None:
        """Make a new scenario of these tables. It has no path, so Save never overwrites one."""
        from bandit_explorer.app.dialogs.table_dialog import TRUE_MEAN, ask_for_scenario

        scenario = ask_for_scenario(self._window, files)
        if len(files) == 1:  # Only a single table can be listed among the recent files.
            if scenario:
                self._preferences.note_file(files[0].absolute(), usable=True)
            elif not files[0].is_file():
                self._preferences.note_file(files[0].absolute(), usable=False)
        if scenario and self._documents.restore(scenario, None, 0) and not scenario.context:
            self.said.emit(TRUE_MEAN)
