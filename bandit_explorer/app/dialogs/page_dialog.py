"""Editing a page's words and beats, with a preview of the words."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QInputDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

from bandit_explorer.base.errors import BanditError
from bandit_explorer.lessons.beats import BEATS, Beat
from bandit_explorer.lessons.lesson import WORDS, Page
from bandit_explorer.render.card import Words
from bandit_explorer.render.theme import LIGHT
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.card_view import CardView
from bandit_explorer.widgets.controls import ERROR, MUTED, Note, tool_button
from bandit_explorer.widgets.guard import guarded

_PREVIEW_AREA = QSize(854, 480)
_PREVIEW_THEME = replace(LIGHT, panel=LIGHT.paper)  # so that it stands out from the dialog
_HINT = (
    r"Maths goes between dollar signs: $\hat{\mu} + \sqrt{L/2N}$. "
    "Each press of PageDown takes the next beat, and then turns the page."
)
_PREDICTING = " While the class predicts, one step reveals the choice and the next asks again."


@guarded
class PageDialog(QDialog):
    """The dialog that edits a page. `page` is the last valid page that its fields made."""

    changed = Signal(object)  # that page

    def __init__(self, parent: QWidget, title: str, page: Page, notation: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.page = self._first = page
        self._notation = notation
        self._pause = QTimer(self, singleShot=True, interval=300)
        self._pause.timeout.connect(self._read)
        self.title = QLineEdit(page.title)
        self.texts = {
            key: QPlainTextEdit(getattr(page, key), tabChangesFocus=True) for key in WORDS[1:]
        }
        form, line = QFormLayout(), self.fontMetrics().height()
        editors: dict[str, QLineEdit | QPlainTextEdit] = {"title": self.title, **self.texts}
        for key, editor in editors.items():
            form.addRow(f"&{key.capitalize()}", editor)
            editor.setAccessibleName(key.capitalize())
            editor.textChanged.connect(lambda *_: self._pause.start())
            if key != "title":
                editor.setFixedHeight((6 if key == "caption" else 3) * line + 12)
        self.beats = QListWidget()
        self.beats.setAccessibleName("Beats")
        self.beats.addItems([str(beat) for beat in page.beats])
        self.beats.setFixedHeight(5 * line + 12)
        form.addRow("&Beats", self.beats)
        form.addRow("", self._beat_buttons())
        self.preview, self.message = CardView(), Note(ERROR)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(lambda: self.accept() if self._read() else None)
        self.buttons.rejected.connect(self.reject)
        grid = QGridLayout(self)
        grid.addLayout(form, 0, 0)
        grid.addWidget(self.preview, 0, 1, Qt.AlignmentFlag.AlignTop)
        hint = Note(MUTED, _HINT + _PREDICTING * (page.opening.view.guesses is not None))
        for row, part in enumerate((hint, self.message, self.buttons), 1):
            grid.addWidget(part, row, 0, 1, 2)
        grid.setColumnMinimumWidth(0, 30 * line)
        self._read()
        self.title.setFocus()

    def reject(self) -> None:
        buttons = messages.Button.Discard | messages.Button.Cancel
        if (self._read() and self.page == self._first) or messages.ask(
            self, "Discard what you have written?", "The page stays as it was.", buttons
        ) == messages.Button.Discard:
            super().reject()

    def _beat_buttons(self) -> QHBoxLayout:
        self.add_button = tool_button("plus", "Add a beat", text="Add")
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.add_button.setMenu(menu := QMenu(self))
        for kind, title in BEATS.items():
            menu.addAction(title + "…" * kind.endswith("N"), partial(self._add, kind))
        self.remove_button = tool_button(
            "minus", "Remove the selected beat", lambda: self._move(None)
        )
        row = QHBoxLayout()
        row.addWidget(self.add_button)
        row.addWidget(self.remove_button)
        row.addWidget(tool_button("arrow-up", "Take the beat earlier", lambda: self._move(-1)))
        row.addWidget(tool_button("arrow-down", "Take the beat later", lambda: self._move(1)))
        row.addStretch()
        return row

    def _add(self, kind: str) -> None:
        number, scenario = 0, self.page.scenario
        if kind.endswith("N"):
            most = scenario.horizon if kind == "play to N" else len(scenario.policies)
            label = f"{BEATS[kind]}, from 1 to {most:,}:"
            number, sure = QInputDialog.getInt(self, "Add a beat", label, most, 1, most)
            if not sure:
                return
        self.beats.addItem(str(Beat(kind, number)))
        self.beats.setCurrentRow(self.beats.count() - 1)
        self._read()

    def _move(self, step: int | None) -> None:
        """Move the selected beat by `step` rows; None removes it."""
        if (row := self.beats.currentRow()) < 0:
            return
        item = self.beats.takeItem(row)
        if step is not None:
            self.beats.insertItem(row := min(max(row + step, 0), self.beats.count()), item)
            self.beats.setCurrentRow(row)
        self._read()

    def _read(self) -> bool:
        self._pause.stop()
        words = {key: editor.toPlainText() for key, editor in self.texts.items()}
        beats = [self.beats.item(row).text() for row in range(self.beats.count())]
        try:
            self.page = replace(self.page, title=self.title.text(), beats=beats, **words)  # type: ignore[arg-type]
        except BanditError as error:
            self.message.say(error.about(f"The {error.field}"))
            return False
        self.message.say("")
        self.changed.emit(self.page)
        self.preview.display(
            Words(self.page, self._notation, True, ""), _PREVIEW_AREA, _PREVIEW_THEME, beside=True
        )
        assert self.preview.card is not None
        self.preview.setFixedSize(self.preview.card.size.toSize())
        return True
