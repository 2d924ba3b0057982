"""The open lesson's list of pages; and, a click away, the tools that change it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.session import Session
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.render.prose import as_plain
from bandit_explorer.widgets.controls import button_for, tool_button
from bandit_explorer.widgets.form import Form
from bandit_explorer.widgets.keyboard import leave_field

_ROWS = (
    {"retreat": "Back", "advance": "Next"},
    {"present": "Present", "close-lesson": ""},
    dict.fromkeys(
        ("add-page", "edit-page", "update-page", "page-up", "page-down", "delete-page"), ""
    ),
)


class LessonPanel(QWidget):
    def __init__(
        self, session: Session, player: LessonPlayer, commands: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._session, self._player = session, player
        declared = Lesson.parameters()
        self.form = Form({key: declared[key] for key in ("title", "credit")}, self._apply, session)
        self.pages = QListWidget()
        self.pages.setAccessibleName("Pages")
        self.pages.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.pages.setWordWrap(True)
        self.pages.setSpacing(1)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.pages.model().rowsMoved.connect(self._on_dragged)
        self.pages.currentRowChanged.connect(self._on_row)
        self.pages.clicked.connect(self._on_chosen)
        self.pages.activated.connect(self._on_chosen)
        self.pages.doubleClicked.connect(lambda: commands["edit-page"].trigger())
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 4, 4, 4)
        column.setSpacing(3)
        column.addWidget(self.pages, 1)
        self.editing = tool_button(
            "pencil-outline", "Show the tools that change the lesson", text="Edit"
        )
        self.editing.setCheckable(True)
        self.buttons = {}
        for words in _ROWS:
            column.addLayout(row := QHBoxLayout())
            row.setSpacing(0)
            for key, text in words.items():
                self.buttons[key] = button_for(commands[key], text, 1.2)
                row.addWidget(self.buttons[key])
                if key == "present":
                    row.addWidget(self.editing)
        column.addWidget(self.form)
        for tool in (self.form, *(self.buttons[key] for key in _ROWS[-1])):
            tool.hide()
            self.editing.toggled.connect(tool.setVisible)
        self.buttons["delete-page"].removes = True
        player.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if (lesson := self._player.lesson) is None:
            return
        titles = [
            f"{n}  {as_plain(page.title, lesson.notation) or 'Untitled'}"
            for n, page in enumerate(lesson.pages, 1)
        ]
        with QSignalBlocker(self.pages):
            if titles != [self.pages.item(row).text() for row in range(self.pages.count())]:
                self.pages.clear()
                self.pages.addItems(titles)
            self.pages.setCurrentRow(self._player.place)
        self.form.display(lesson)

    def _on_row(self, row: int) -> None:
        """Turn to the marked page, so that the buttons always act on the page on show."""
        if self._player.lesson and row not in (-1, self._player.place):
            self._player.turn_to(row)

    def _on_chosen(self) -> None:
        leave_field(self)

    def _on_dragged(self, _: object, origin: int, end: int, __: object, before: int) -> None:
        place = before - (before > origin)
        QTimer.singleShot(0, self, lambda: self._player.move_page(origin, place))  # after the drop

    def _apply(self, key: str, value: Any) -> None:
        if lesson := self._player.lesson:
            self._session.edit_lesson(f"{key} of the lesson", replace(lesson, **{key: value}))
