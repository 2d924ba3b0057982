"""Choosing how a lesson is printed."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.lessons.printing import moments
from bandit_explorer.widgets.controls import checkbox


class DeckDialog(QDialog):
    """Asks whether to print a sheet for every beat of `lesson`, and whether with its notes.

    A beat is a step within a page, which the presenter takes with a click.
    """

    def __init__(self, parent: QWidget, lesson: Lesson) -> None:
        super().__init__(parent)
        self.setWindowTitle("Print the lesson")
        sheets = len(moments(lesson, every_beat=True))
        self.beats = checkbox(f"Every &beat: {sheets:,} sheets, not {len(lesson.pages):,}")
        self.notes = checkbox("With the speaker's &notes")
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        for part in (self.beats, self.notes, self.buttons):
            column.addWidget(part)
