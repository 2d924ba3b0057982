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
from bandit_explorer.io.exports import figure_numbers, numbered_files, round_tables
from bandit_explorer.presentation.figure_spec import TABLES
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export import series
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import MUTED, Note
from bandit_explorer.widgets.progress import run_with_progress

_SNIPPET_COLUMNS = 80


def is_numbered(settings: ExportSettings) -> bool:
    """Whether the export writes a numbered file for each round."""
    return settings.format in ("png", "svg") and settings.spacing != "one"


def numbered_count(settings: ExportSettings, snapshot: Snapshot) -> int:
    """How many numbered files the export writes. It is 0 for one file, or for bad rounds."""
    if not is_numbered(settings):
        return 0
    try:
        rounds = settings.rounds(snapshot)
    except BanditError:
        return 0
    return len(rounds) if rounds else 0


def write(parent: QWidget, figure: FigureContent, settings: ExportSettings, path: Path) -> bool:
    """Write an export, with a dialog of progress if it is slow.

    Args:
        parent: The parent of any dialog.
        figure: What is exported.
        settings: Its format, size and rounds.
        path: The file. Numbered files take their names from it.

    Returns:
        Whether it was written. If not, the lecturer has cancelled it or has been told why.
    """
    try:
        rounds = settings.rounds(figure.snapshot)
    except BanditError as error:
        messages.ask(parent, "Nothing was saved.", complaint(error))
        return False
    if rounds and is_numbered(settings) and not _may_overwrite(parent, path, rounds):
        return False
    if settings.format in TABLES:
        writing = partial(figure_numbers.write, figure.snapshot, settings.spec, rounds, path)
    else:
        writing = partial(series.write, figure, settings.spec, rounds, path)
    if not run_with_progress(parent, "Exporting…", writing):
        return False
    if rounds and settings.format == "pdf":
        dialog = SnippetDialog(parent, round_tables.beamer(path.name, len(rounds)))
        dialog.exec()
        dialog.deleteLater()
    return True


def _may_overwrite(parent: QWidget, path: Path, rounds: Sequence[int]) -> bool:
    """Whether the numbered files may be written. It asks first if any of them exists."""
    frame_paths = numbered_files.numbered(path, len(rounds))
    existing = next((frame_path for frame_path in frame_paths if frame_path.exists()), None)
    if existing is None:
        return True
    question = "Replace the numbered files that are there?"
    buttons = messages.Button.Yes | messages.Button.Cancel
    answer = messages.ask(parent, question, f"{existing.name} is one of them.", buttons)
    return answer == messages.Button.Yes


class SnippetDialog(QDialog):
    """Shows `snippet`, the LaTeX that steps through a saved PDF, and offers to copy it."""

    def __init__(self, parent: QWidget, snippet: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("For Beamer")
        self.text = QPlainTextEdit(snippet, readOnly=True)
        self.text.setAccessibleName("The snippet")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setMinimumWidth(_SNIPPET_COLUMNS * self.text.fontMetrics().averageCharWidth())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(lambda: QApplication.clipboard().setText(snippet))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        note = Note(MUTED, "The PDF is saved. This frame steps through it.")
        for part in (note, self.text, buttons):
            column.addWidget(part)
