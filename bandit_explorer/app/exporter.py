"""Carrying an export out, with progress, a way to cancel, and a question before overwriting."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QProgressDialog,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app import messages
from bandit_explorer.app.export_settings import ExportSettings, complaint
from bandit_explorer.app.widgets import MUTED, Note
from bandit_explorer.core import figure_numbers, round_series, round_tables
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.figures import TABLES
from bandit_explorer.views import export, series

_STEPS = 1000


class _Cancelled(Exception):
    pass


def is_numbered(settings: ExportSettings) -> bool:
    return settings.format in ("png", "svg") and settings.spacing != "one"


def write(parent: QWidget, figure: export.Figure, settings: ExportSettings, path: Path) -> bool:
    """Whether it was done. If not, the lecturer knows why."""
    try:
        rounds = settings.rounds(figure.picture)
        if rounds and is_numbered(settings) and not _may_overwrite(parent, path, rounds):
            return False
        with _progress(parent, wanted=bool(rounds)) as progress:
            if settings.format in TABLES:
                figure_numbers.write(figure.picture, figure.view, rounds, path, progress)
            else:
                series.write(figure, settings.spec, rounds, path, progress)
    except _Cancelled:
        return False
    except BanditError as error:
        messages.ask(parent, "Nothing was saved.", str(error) if error.file else complaint(error))
        return False
    except MemoryError:
        messages.ask(
            parent, "Nothing was saved.", "There is not enough memory. Try a smaller size."
        )
        return False
    if rounds and settings.format == "pdf":
        dialog = SnippetDialog(parent, round_tables.beamer(path.name, len(rounds)))
        dialog.exec()
        dialog.deleteLater()
    return True


def _may_overwrite(parent: QWidget, path: Path, rounds: Sequence[int]) -> bool:
    taken = next((p for p in round_series.numbered(path, len(rounds)) if p.exists()), None)
    yes, question = messages.Button.Yes, "Replace the numbered files that are there?"
    return taken is None or yes == messages.ask(
        parent, question, f"{taken.name} is one of them.", yes | messages.Button.Cancel
    )


@contextmanager
def _progress(parent: QWidget, *, wanted: bool) -> Iterator[series.Progress | None]:
    """Frames are drawn on the window's thread, which owns the fonts; events are served between."""
    if not wanted:
        yield None
        return
    dialog = QProgressDialog("Exporting…", "Cancel", 0, _STEPS, parent)
    dialog.setWindowTitle("Export")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.show()

    def advance(share: float) -> None:
        if dialog.wasCanceled() or not dialog.isVisible():
            raise _Cancelled
        dialog.setValue(min(round(share * _STEPS), _STEPS - 1))
        QApplication.processEvents()

    try:
        yield advance
    finally:
        dialog.hide()
        dialog.deleteLater()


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
        for part in (
            Note(MUTED, "The PDF is saved. This frame steps through it."),
            self.text,
            buttons,
        ):
            column.addWidget(part)
