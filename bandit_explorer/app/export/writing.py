"""Carrying an export out: a question before files are replaced, and Beamer's frame after."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.export.settings import ExportSettings, complaint
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import figure_numbers, numbered_files, round_tables
from bandit_explorer.presentation.figure_spec import TABLES
from bandit_explorer.render.export import series
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import MUTED, Note
from bandit_explorer.widgets.progress import run_with_progress


def is_numbered(settings: ExportSettings) -> bool:
    return settings.format in ("png", "svg") and settings.spacing != "one"


def write(parent: QWidget, figure: FigureContent, settings: ExportSettings, path: Path) -> bool:
    """Write the export, and say whether that was done. If not, the lecturer knows why."""
    try:
        rounds = settings.rounds(figure.snapshot)
    except BanditError as error:
        messages.ask(parent, "Nothing was saved.", complaint(error))
        return False
    if rounds and is_numbered(settings) and not _may_overwrite(parent, path, rounds):
        return False
    writing = partial(series.write, figure, settings.spec, rounds, path)
    if settings.format in TABLES:
        writing = partial(figure_numbers.write, figure.snapshot, settings.spec, rounds, path)
    if not run_with_progress(parent, "Exporting…", writing):
        return False
    if rounds and settings.format == "pdf":
        dialog = SnippetDialog(parent, round_tables.beamer(path.name, len(rounds)))
        dialog.exec()
        dialog.deleteLater()
    return True


def _may_overwrite(parent: QWidget, path: Path, rounds: Sequence[int]) -> bool:
    taken = next((p for p in numbered_files.numbered(path, len(rounds)) if p.exists()), None)
    yes, question = messages.Button.Yes, "Replace the numbered files that are there?"
    return taken is None or yes == messages.ask(
        parent, question, f"{taken.name} is one of them.", yes | messages.Button.Cancel
    )


class SnippetDialog(QDialog):
    def __init__(self, parent: QWidget, snippet: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("For Beamer")
        self.text = QPlainTextEdit(snippet, readOnly=True)
        self.text.setAccessibleName("The snippet")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setMinimumWidth(80 * self.text.fontMetrics().averageCharWidth())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(lambda: QApplication.clipboard().setText(snippet))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        note = Note(MUTED, "The PDF is saved. This frame steps through it.")
        for part in (note, self.text, buttons):
            column.addWidget(part)
