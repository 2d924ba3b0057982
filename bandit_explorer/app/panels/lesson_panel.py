"""The open lesson's list of pages; and, a click away, the tools that change it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from bandit_explorer.app.dialogs.macros_dialog import MacrosDialog
from bandit_explorer.app.state.lesson_player import LessonPlayer, name_of
from bandit_explorer.app.state.session import Session
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import FlatButton, button_for, tool_button
from bandit_explorer.widgets.editors.form import ParameterForm
from bandit_explorer.widgets.keyboard import leave_field

# These are the commands whose buttons show only while the lesson is being edited.
_EDITING_COMMANDS = (
    "set-up-page",
    "add-page",
    "edit-page",
    "update-page",
    "page-up",
    "page-down",
    "delete-page",
)
_ICON_SIZE = 1.2  # lines of text


class LessonPanel(QWidget):
    """The contents of the lesson's dock.

    Args:
        session: The session, which takes the edits of the lesson's title and credit.
        player: What holds the open lesson and turns its pages.
        commands: The window's actions by key. The buttons trigger these.
    """

    def __init__(
        self, session: Session, player: LessonPlayer, commands: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._session = session
        self._player = player
        self._commands = commands
        self._listed: Lesson | None = None
        declared = Lesson.parameters()
        self.form = ParameterForm(
            {key: declared[key] for key in ("title", "credit")}, self._apply, session
        )
        self.macros = tool_button("function-variant", declared["macros"].help, text="LaTeX macros…")
        self.macros.clicked.connect(self._edit_macros)
        self.pages = self._make_page_list()
        tip = "Show the tools that change the lesson"
        self.editing = tool_button("pencil-outline", tip, text="Edit")
        self.editing.setCheckable(True)
        self.buttons: dict[str, FlatButton] = {}
        editing_buttons = [self._make_button(key) for key in _EDITING_COMMANDS]
        self._lay_out(
            [self._make_button("retreat", "Back"), self._make_button("advance", "Next")],
            [
                self._make_button("present", "Present"),
                self.editing,
                self._make_button("close-lesson"),
            ],
            editing_buttons,
        )
        for tool in (self.form, self.macros, *editing_buttons):
            tool.hide()
            self.editing.toggled.connect(tool.setVisible)
        self.buttons["delete-page"].removes = True
        player.changed.connect(self._refresh)
        self._refresh()

    def _make_page_list(self) -> QListWidget:
        pages = QListWidget()
        pages.setAccessibleName("Pages")
        pages.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        pages.setWordWrap(True)
        pages.setSpacing(1)
        pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        pages.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        pages.model().rowsMoved.connect(self._on_dragged)
        pages.currentRowChanged.connect(self._on_row_selected)
        pages.clicked.connect(self._hand_back_the_keys)
        pages.activated.connect(self._hand_back_the_keys)
        pages.doubleClicked.connect(lambda: self._commands["edit-page"].trigger())
        return pages

    def _make_button(self, command: str, text: str = "") -> FlatButton:
        self.buttons[command] = button_for(self._commands[command], text, _ICON_SIZE)
        return self.buttons[command]

    def _lay_out(self, *button_rows: list[FlatButton]) -> None:
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 4, 4, 4)
        column.setSpacing(3)
        column.addWidget(self.pages, stretch=1)
        for buttons in button_rows:
            row = QHBoxLayout()
            row.setSpacing(0)
            column.addLayout(row)
            for button in buttons:
                row.addWidget(button)
        column.addWidget(self.form)
        column.addWidget(self.macros)

    def _refresh(self) -> None:
        lesson = self._player.lesson
        if lesson is None:
            return
        with QSignalBlocker(self.pages):
            if lesson is not self._listed:  # A turn among 300 slides must not list them all again.
                self._list_pages(lesson)
            self.pages.setCurrentRow(self._player.place)
        self.form.display(lesson)

    def _list_pages(self, lesson: Lesson) -> None:
        """Fill the list. Among slides, the pages with plots are set in bold."""
        self._listed = lesson
        titles = [
            f"{number}  {name_of(lesson, page, lesson.notation) or 'Untitled'}"
            for number, page in enumerate(lesson.pages, 1)
        ]
        if titles != [self.pages.item(row).text() for row in range(self.pages.count())]:
            self.pages.clear()
            self.pages.addItems(titles)
        bold = QFont()
        bold.setBold(True)
        for row, page in enumerate(lesson.pages):
            stands_out = page.has_plot and bool(lesson.decks)
            self.pages.item(row).setData(Qt.ItemDataRole.FontRole, bold if stands_out else None)

    def _on_row_selected(self, row: int) -> None:
        """Turn to the selected page, so that the buttons always act on the page on show."""
        if self._player.lesson and row >= 0 and row != self._player.place:
            self._player.turn_to(row)

    def _hand_back_the_keys(self) -> None:
        leave_field(self)

    def _on_dragged(
        self, old_parent: object, origin: int, last: int, new_parent: object, before_row: int
    ) -> None:
        """Move the page that was dragged from row `origin`. The arguments are `rowsMoved`'s."""
        # Qt counts `before_row` as if the dragged row were still in its old place.
        place = before_row - 1 if before_row > origin else before_row
        # The move refills the list, so it must wait until the drop has finished.
        QTimer.singleShot(0, self, lambda: self._player.move_page(origin, place))

    def _edit_macros(self) -> None:
        if self._player.lesson is None:
            return
        dialog = MacrosDialog(self, self._player.lesson)
        if dialog.exec():
            self._apply("macros", dialog.editor.toPlainText())
        messages.dismiss(dialog)

    def _apply(self, key: str, value: Any) -> None:
        if lesson := self._player.lesson:
            self._session.edit_lesson(f"{key} of the lesson", replace(lesson, **{key: value}))
