"""Choosing how a lesson is printed."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from bandit_explorer.io.pictures.lesson_pictures import earlier_overlays
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.presentation.wording import counted
from bandit_explorer.render.export.deck import sheets_of
from bandit_explorer.widgets.controls import MUTED, Note, checkbox


class DeckDialog(QDialog):
    """Asks whether to print a sheet for every beat and overlay of `lesson`, and with its notes.

    A beat is a step within a page, which the presenter takes with a click.
    """

    def __init__(self, parent: QWidget, lesson: Lesson) -> None:
        super().__init__(parent)
        self.setWindowTitle("Print the lesson")
        self._lesson = lesson
        self.beats = checkbox("Every &beat")
        self.overlays = checkbox("Every &overlay of a slide, not only the last")
        self.notes = checkbox("With the speaker's &notes")
        self.count = Note(MUTED)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        for part in (self.beats, self.overlays, self.notes, self.count, self.buttons):
            column.addWidget(part)
        self.overlays.setVisible(bool(earlier_overlays(lesson, notes=False)))
        for tick in (self.beats, self.overlays, self.notes):
            tick.toggled.connect(self._show_count)
        self._show_count()

    def _show_count(self) -> None:
        sheets = sheets_of(
            self._lesson,
            beats=self.beats.isChecked(),
            overlays=self.overlays.isChecked(),
            notes=self.notes.isChecked(),
        )
        self.count.say(counted(len(sheets), "sheet"))
