"""The export dialog: what to save and where, beside a preview."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.export import writing
from bandit_explorer.app.export.choices import Choices
from bandit_explorer.app.export.destination import Destination
from bandit_explorer.app.export.preview import Preview
from bandit_explorer.app.export.settings import ExportSettings, complaint
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.request import Failed
from bandit_explorer.io.exports import figure_numbers
from bandit_explorer.presentation.charts.contract import RUNNING
from bandit_explorer.presentation.charts.registry import CHARTS, notice_for
from bandit_explorer.presentation.figure_spec import (
    ANIMATIONS,
    FORMATS,
    REOPENABLE,
    TABLES,
    format_of,
)
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import CAUTION, ERROR, Note, Scroller, Slider

_PREVIEW_LINES = 60  # The preview of a table has only its first lines.
_CENTIMETRES_PER_INCH = 2.54
# These sizes are multiples of the height of a line of text.
_CHOICES_WIDTH_LINES = 20
_USUAL_SIZE_LINES = QSize(76, 52)
_LEAST_SIZE_LINES = QSize(40, 24)
_MOST_OF_SCREEN = 0.9
# Each of these commands exports the whole lesson, and has a button with these words.
_LESSON_COMMANDS = {"web-page": "&Web page for students…", "deck": "PDF &deck…"}
_GIVES_AWAY = (
    "The file will hold the whole scenario: its title, every name, "
    "the true means, and any values from a table."
)


class Exporter(Protocol):
    """What the dialog needs from the window."""

    def snapshot(self) -> Snapshot: ...

    def figure(self, settings: ExportSettings) -> FigureContent: ...

    def proposed_path(self, settings: ExportSettings) -> Path: ...

    def make_problem_set(self, parent: QWidget) -> bool: ...

    def copy_as(self, parent: QWidget, settings: ExportSettings) -> bool: ...

    def save_as(self, parent: QWidget, settings: ExportSettings, path: Path) -> bool: ...


class ExportDialog(QDialog):
    """Edits the export settings beside a preview, and closes once it has copied or saved.

    In a lesson it also closes if the whole lesson is asked for. `wanted_command` is then the key
    of the command that exports that.

    Args:
        parent: The window.
        settings: The choices to start from.
        exporter: What makes the figures, and copies and saves them.
    """

    def __init__(self, parent: QMainWindow, settings: ExportSettings, exporter: Exporter) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setFont(parent.menuBar().font())  # The window's type grows with its size.
        self._exporter = exporter
        self._is_unfinished = False
        self._why_impossible = ""
        self.wanted_command = ""
        self.lesson_buttons: dict[str, QPushButton] = {}
        words = exporter.figure(replace(settings, words=True)).words
        self._page = words.page if words else None
        self.choices = Choices(self, settings, exporter.snapshot(), self._page)
        self.preview = Preview()
        self.table = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        fixed_font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed_font.setPixelSize(self.fontInfo().pixelSize())
        self.table.setFont(fixed_font)
        self.frame = Slider()
        self.frame.setAccessibleName("The frame in the preview")
        self.caution = Note(CAUTION)
        self.refusal = Note(ERROR)
        self.destination = Destination()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.setToolTip("Put it on the clipboard, and save no file.")
        self.save_button = buttons.addButton("&Save", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)

        self.choices.changed.connect(self._on_chosen)
        self.choices.problem_set_button.clicked.connect(self._make_problem_set)
        self.frame.valueChanged.connect(self._show_preview)
        self.destination.format_typed.connect(self._take_format)
        self.destination.name.textEdited.connect(self._show_refusal)
        self.destination.browse_button.clicked.connect(self._save_elsewhere)
        self.copy_button.clicked.connect(self._copy)
        self.save_button.clicked.connect(self._save)
        buttons.rejected.connect(self.reject)
        self.save_button.setDefault(True)
        self._on_chosen()
        self.destination.select_stem()

    @property
    def settings(self) -> ExportSettings:
        """The present choices."""
        return self.choices.settings

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        """Put the choices on the left, the preview on the right, and the file's name below."""
        line = self.fontMetrics().height()
        scroller = Scroller(self.choices)
        scroller.setFixedWidth(_CHOICES_WIDTH_LINES * line)
        previews = QVBoxLayout()
        for preview in (self.preview, self.table):  # Only one of them shows at a time.
            preview.setAccessibleName("Preview")
            previews.addWidget(preview, 1)
        for part in (self.frame, self.caution, self.refusal):
            previews.addWidget(part)
        self.destination.put_buttons(buttons)
        grid = QGridLayout(self)
        if self._page:
            grid.addLayout(self._lesson_row(), 0, 0, 1, 2)
        grid.addWidget(scroller, 1, 0)
        grid.addLayout(previews, 1, 1)
        grid.addWidget(self.destination, 2, 0, 1, 2)
        grid.setRowStretch(1, 1)
        room = self.screen().availableSize() * _MOST_OF_SCREEN
        self.setMinimumSize((_LEAST_SIZE_LINES * line).boundedTo(room))
        self.resize((_USUAL_SIZE_LINES * line).boundedTo(room))

    def _lesson_row(self) -> QHBoxLayout:
        """The heading of the page's choices, and the buttons that export the whole lesson."""
        row = QHBoxLayout()
        row.addWidget(QLabel("<b>This page</b>"), stretch=1)
        row.addWidget(QLabel("Or the whole lesson:"))
        for command, text in _LESSON_COMMANDS.items():
            button = QPushButton(text, autoDefault=False)
            button.clicked.connect(partial(self._hand_over, command))
            self.lesson_buttons[command] = button
            row.addWidget(button)
        return row

    def _hand_over(self, command: str, checked: bool = False) -> None:
        self.wanted_command = command
        self.reject()

    def follow(self, *, unfinished: bool) -> None:
        """Update the preview as an experiment goes on, with a caution while it is `unfinished`."""
        self._is_unfinished = unfinished
        self.choices.follow(self._exporter.snapshot())
        self._show_preview()

    def _on_chosen(self) -> None:
        self.destination.propose(self._exporter.proposed_path(self.settings))
        self._show_preview()

    def _take_format(self, format: str) -> None:
        if format in self.choices.formats:
            self.choices.choose("format", format)

    def _offered_format(self, path: Path) -> str:
        """The format that a path names. It raises if what is on screen cannot have that."""
        format = format_of(path)
        if format not in self.choices.formats:
            raise BanditError("must end in .png, .svg or .pdf, since this page has no plot")
        return format

    def _show_preview(self) -> None:
        """Show the picture or the table, the notes on it, and whether it can be exported."""
        settings = self.settings
        figure = self._exporter.figure(settings)
        is_table = settings.format in TABLES
        rounds = None
        self._why_impossible = ""
        try:
            rounds = settings.rounds(figure.snapshot)
            if is_table:
                self._show_table(figure, rounds)
        except BanditError as error:
            self.table.clear()
            self._why_impossible = complaint(error)
        has_frames = bool(rounds) and not is_table
        self.frame.setVisible(has_frames)
        if not is_table:
            if rounds:
                figure = self._chosen_frame(figure, rounds)
            self.preview.display(figure, settings.spec)
        self.preview.setVisible(not is_table)
        self.table.setVisible(is_table)
        self.choices.summary.say(_summary(settings, len(rounds) if rounds else 0))
        self.caution.say(self._caution(figure))
        self._show_refusal()
        is_possible = not self._why_impossible and not _awaits_results(figure)
        self.save_button.setEnabled(is_possible)
        self.destination.browse_button.setEnabled(is_possible)
        self.copy_button.setEnabled(is_possible and not has_frames)

    def _show_refusal(self) -> None:
        """Say why these settings cannot be exported, in place of any complaint about the name."""
        self.refusal.say(self._why_impossible)

    def _show_table(self, figure: FigureContent, rounds: Sequence[int] | None) -> None:
        settings = self.settings
        lines = figure_numbers.lines(figure.snapshot, settings.spec, rounds, settings.format)
        self.table.setPlainText("".join(islice(lines, _PREVIEW_LINES)))

    def _chosen_frame(self, figure: FigureContent, rounds: Sequence[int]) -> FigureContent:
        """Fit the slider to a series of rounds, and give the figure at the round it points to."""
        with QSignalBlocker(self.frame):
            self.frame.setMaximum(len(rounds) - 1)
        return figure.for_series(rounds).at(rounds[self.frame.value()])

    def _caution(self, figure: FigureContent) -> str:
        if self.settings.metadata and self.settings.format in REOPENABLE:
            if figure.snapshot.hides_future:
                return f"{_GIVES_AWAY} That gives away what the picture hides."
            return _GIVES_AWAY
        if isinstance(figure.snapshot.result, Failed):
            return figure.snapshot.result.reason
        if self._is_unfinished:
            return "The experiment is unfinished. This has its results so far."
        return ""

    def _make_problem_set(self) -> None:
        if self._exporter.make_problem_set(self):
            self.accept()

    def _copy(self) -> None:
        if self.choices.commit() and self._exporter.copy_as(self, self.settings):
            self.accept()

    def _save(self) -> None:
        """Save to the file that is shown. If that exists, ask first."""
        if not self.choices.commit():
            return
        try:
            path = self.destination.path()
            self._offered_format(path)
        except BanditError as error:
            self.refusal.say(error.about("The file's name"))
            self.destination.name.setFocus()
            return
        # Numbered files have other names than this, and are asked about when they are written.
        would_replace = os.path.lexists(path) and not writing.is_numbered(self.settings)
        if would_replace and not messages.may_replace(self, path):
            return
        if self._exporter.save_as(self, self.settings, path):
            self.accept()

    def _save_elsewhere(self) -> None:
        """Save to a file that is chosen in the system's dialog, which asks before it replaces."""
        if not self.choices.commit():
            return
        try:
            start = self.destination.path()
        except BanditError:
            start = self._exporter.proposed_path(self.settings)
        format = self.settings.format
        file_filter = f"{FORMATS[format].split()[0]} files (*.{format})"
        path = messages.choose_file(self, "Export", start, file_filter, saving=True)
        if path is None:
            return
        try:
            typed_format = self._offered_format(path)
        except BanditError as error:
            messages.complain(self, "Nothing was saved.", error)
            return
        if typed_format != format:
            self._take_format(typed_format)
        if self._exporter.save_as(self, self.settings, path):
            self.accept()


def _awaits_results(figure: FigureContent) -> bool:
    """Whether the figure is of one chart alone, which has nothing to show yet."""
    return figure.view in CHARTS and notice_for(figure.snapshot.laid_out(figure.view)) == RUNNING


def _summary(settings: ExportSettings, frames: int) -> str:
    """Words on the size of an export. `frames` is its number of rounds, or 0 for a moment."""
    if settings.format in TABLES:
        return f"{frames:,} rounds of the selected policy." if frames else ""
    if settings.format in ANIMATIONS:
        return f"{frames:,} frames, {frames / settings.fps:,.0f} s." if frames else ""
    inches = (settings.width / settings.dpi, settings.height / settings.dpi)
    centimetres = [side * _CENTIMETRES_PER_INCH for side in inches]
    size = f"{_sides(centimetres)} cm ({_sides(inches)} inches)."
    if not frames:
        return size
    if settings.format == "pdf":
        return f"{size} {frames:,} pages, with a snippet for Beamer."
    return f"{size} {frames:,} numbered files."


def _sides(lengths: Sequence[float]) -> str:
    return " × ".join(f"{length:.3g}" for length in lengths)
