"""Editing a page's words, beats and layout, with a preview of what will be projected."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.dialogs.beat_list import BeatList
from bandit_explorer.app.dialogs.page_preview import PagePreview
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.lessons.lesson import LAYOUTS
from bandit_explorer.lessons.printing import last_beat
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.state import DETAILS, OPTIONS
from bandit_explorer.render.prose import problems
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import (
    CAUTION,
    ERROR,
    MUTED,
    Dropdown,
    Note,
    literal,
    tool_button,
)
from bandit_explorer.widgets.guard import guarded

_LINES = {"caption": 7, "question": 2, "answer": 2, "notes": 3}
_HINT = (
    r"$\hat{\mu} + \sqrt{L/2N}$ is maths, and \live{curve 1} in it a number on show. "
    "**So** is bold, and a line that starts with - or 1. is a list item. "
    "Each press of PageDown takes a beat, and then turns the page. Select a beat to preview it."
)
_PREDICTING = " While the class predicts, one step reveals the choice and the next asks again."


@guarded
class PageDialog(QDialog):
    """The dialog that edits a lesson's page. `page` is the last valid page that its fields made."""

    changed = Signal(object)  # that page

    def __init__(self, parent: QWidget, title: str, at: Bookmark, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._at = at
        self.page = self._first = page = at.lesson.pages[at.place]
        self._pause = QTimer(self, singleShot=True, interval=300)
        self._pause.timeout.connect(self._read)
        self.title = QLineEdit(page.title)
        self.texts = {
            key: QPlainTextEdit(getattr(page, key), tabChangesFocus=True) for key in _LINES
        }
        form, line = QFormLayout(), self.fontMetrics().height()
        editors: dict[str, QLineEdit | QPlainTextEdit] = {"title": self.title, **self.texts}
        for key, editor in editors.items():
            form.addRow(f"&{key.capitalize()}", editor)
            editor.setAccessibleName(key.capitalize())
            editor.textChanged.connect(lambda *_: self._pause.start())
            if key != "title":
                editor.setFixedHeight(_LINES[key] * line + 12)
        self.beats = BeatList(page.beats, lambda: self.page.scene(len(self.page.beats)))
        self.beats.changed.connect(self._read)
        self.beats.rows.currentRowChanged.connect(lambda _: self._pause.start(0))
        form.addRow("&Beats", self.beats)
        self.preview = PagePreview(
            session, min(40 * line, self.screen().availableSize().width() // 2)
        )
        self.preview.drawn.connect(self._warn)
        self.finished.connect(self.preview.session.close)
        self.message, self.warning = Note(ERROR), Note(CAUTION)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(lambda: self.accept() if self._read() else None)
        self.buttons.rejected.connect(self.reject)
        hint = Note(MUTED, _HINT + _PREDICTING * (page.opening.view.quiz is not None))
        right, grid = QVBoxLayout(), QGridLayout(self)
        right.addLayout(self._choices())
        for part in (self.preview, self.message, self.warning, hint):
            right.addWidget(part)
        right.addStretch()
        grid.addLayout(form, 0, 0)
        grid.addLayout(right, 0, 1)
        grid.addWidget(self.buttons, 1, 0, 1, 2)
        grid.setColumnMinimumWidth(0, 28 * line)
        self._read()
        self.title.setFocus()

    def reject(self) -> None:
        buttons = messages.Button.Discard | messages.Button.Cancel
        if (self._read() and self.page == self._first) or messages.ask(
            self, "Discard what you have written?", "The page stays as it was.", buttons
        ) == messages.Button.Discard:
            super().reject()

    def _choices(self) -> QHBoxLayout:
        """The row of the layout, the level of detail, and the numbers on the what-if strip."""
        scene, row = self.page.opening, QHBoxLayout()
        self.layouts, self.details = Dropdown(), Dropdown()
        levels = {"auto": "The usual detail", **DETAILS}
        for box, name, options, value in (
            (self.layouts, "Layout", LAYOUTS, self.page.layout),
            (self.details, "Detail", levels, scene.view.detail),
        ):
            box.offer([(title, key) for key, title in options.items()], value)
            box.setAccessibleName(name)
            box.activated.connect(lambda _: self._read())
            row.addWidget(box)
        tip = "The numbers that the what-if strip offers; with none ticked, the usual ones"
        self.what_if = tool_button("tune", tip, text="What if")
        self.what_if.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.what_if.setMenu(menu := QMenu(self))
        self._paths = list(scene.view.what_if)
        for path, control in what_if.controls(scene).items():
            tick = menu.addAction(literal(control.title(scene)))
            tick.setCheckable(True)
            tick.setChecked(path in self._paths)
            tick.toggled.connect(partial(self._offer, path))
        row.addWidget(self.what_if)
        return row

    def _offer(self, path: str, on: bool) -> None:
        self._paths = [other for other in self._paths if other != path] + [path] * on
        self._read()

    def _read(self) -> bool:
        self._pause.stop()
        self._pause.setInterval(300)
        fields: dict[str, Any] = {key: editor.toPlainText() for key, editor in self.texts.items()}
        fields |= {"title": self.title.text(), "beats": self.beats.texts}
        try:
            with inside("what-if numbers"):
                paths = OPTIONS["what_if"].read(self._paths, self.page.scenario)
            opening = self.page.opening.viewed(detail=self.details.currentData(), what_if=paths)
            self.page = replace(
                self.page, opening=opening, layout=self.layouts.currentData(), **fields
            )
        except BanditError as error:
            self.message.say(error.about(f"The {error.field}"))
            return False
        self.message.say("")
        self.changed.emit(self.page)
        lesson, place, _ = self._at
        pages = [*lesson.pages[:place], self.page, *lesson.pages[place + 1 :]]
        row = self.beats.rows.currentRow()
        beats = row + 1 if row >= 0 else last_beat(self.page)
        self.preview.display(Bookmark(replace(lesson, pages=pages), place, beats))
        self._warn()
        return True

    def _warn(self) -> None:
        notation, texts = (
            self._at.lesson.notation,
            (getattr(self.page, k) for k in ("title", *_LINES)),
        )
        found = [problem for text in texts for problem in problems(text, notation)][:3]
        self.warning.say("\n".join([*found, self.preview.crowding]).strip())
