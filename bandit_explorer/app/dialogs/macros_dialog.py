"""Editing a lesson's LaTeX macros."""

from dataclasses import replace

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.lessons.macros import macros_in
from bandit_explorer.widgets.controls import CAUTION, MUTED, Note

_HINT = "Paste your preamble. Its definitions hold on every page, and the rest is passed over."
_EXAMPLE = "\\newcommand{\\E}{\\mathbb{E}}\n\\DeclareMathOperator{\\KL}{KL}"
_MOST_WARNINGS = 3
_WIDTH_LINES = 36
_HEIGHT_LINES = 22


class MacrosDialog(QDialog):
    """Has the macros of `lesson` in its `editor`. It is accepted only if the lesson takes them."""

    def __init__(self, parent: QWidget, lesson: Lesson) -> None:
        super().__init__(parent)
        self._lesson = lesson
        self.setWindowTitle("LaTeX macros")
        hint = Note(MUTED, _HINT)
        self.editor = QPlainTextEdit(lesson.macros)
        self.editor.setAccessibleName("Macros")
        self.editor.setPlaceholderText(_EXAMPLE)
        self.editor.setTabChangesFocus(True)
        font = self.font()
        font.setFamily(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family())
        self.editor.setFont(font)
        self.editor.textChanged.connect(self._check)
        self.warning = Note(CAUTION)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        for part in (hint, self.editor, self.warning, self.buttons):
            column.addWidget(part)
        line = self.fontMetrics().height()
        self.resize(_WIDTH_LINES * line, _HEIGHT_LINES * line)
        self._check()

    def _check(self) -> None:
        ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        try:
            lesson = replace(self._lesson, macros=self.editor.toPlainText())
        except BanditError as error:
            self.warning.say(str(error))
            ok.setEnabled(False)
            return
        self.warning.say("\n".join(macros_in(lesson.macros).problems[:_MOST_WARNINGS]))
        ok.setEnabled(True)
