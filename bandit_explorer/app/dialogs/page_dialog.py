"""Editing a page's words, picture, beats and layout, with a preview of what will be projected."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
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
from bandit_explorer.app.dialogs.macros_dialog import MacrosDialog
from bandit_explorer.app.dialogs.page_preview import PagePreview
from bandit_explorer.app.dialogs.picture_field import PictureField
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.lesson import LAYOUTS, Page
from bandit_explorer.lessons.printing import last_beat
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import DETAILS, OPTIONS, ViewState
from bandit_explorer.render.word_problems import problems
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

# These are the page's fields of many lines, each with the least height of its editor in lines.
_TEXT_LINES = {"caption": 9, "question": 2, "answer": 2, "notes": 3}
_EDITOR_PADDING_PX = 12
_FORM_WIDTH_LINES = 28
_PREVIEW_WIDTH_LINES = 40
_TYPING_PAUSE_MS = 300  # The preview follows this long after the last key.
_MOST_WARNINGS = 3
_HINT = (
    r"$\hat{\mu} + \sqrt{L/2N}$ is maths, and \live{curve 1} in it a number on show. "
    "The rest is Markdown: **bold**, *italics*, `code`, lists and tables. "
    "Each press of PageDown takes a beat, and then turns the page. Select a beat to preview it."
)
_QUIZ_HINT = " A prediction takes two beats: one asks, and the next reveals the choice."
_PLOTS = {"both": "Both plots", "arms": "Arms alone", "chart": "Chart alone"}


def _plots_of(view: ViewState) -> str:
    """The key of `_PLOTS` for the plots that a view state shows."""
    if view.enlarged:
        return "chart"
    return "arms" if view.arms_alone else "both"


def _may_have_chart_alone(scene: Scene) -> bool:
    """Whether a page can do without its arms. A game or a prediction is played on them."""
    try:
        Page.of(scene.viewed(enlarged=True, arms_alone=False))
    except BanditError:  # The chart may need many runs.
        return False
    return scene.view.activity is None


@guarded
class PageDialog(QDialog):
    """The dialog that edits a lesson's page. `page` is the last valid page that its fields made.

    `macros` are the lesson's, which can be edited from here too.

    Args:
        parent: The window.
        title: The dialog's title.
        at: The lesson, and the place in it of the page to edit.
        session: The window's session, whose results the preview reuses.
        folder: Where the search for a picture starts.
        pasted_folder: Where a pasted picture is kept.
    """

    changed = Signal(object)  # It gives each new valid page.

    def __init__(
        self,
        parent: QWidget,
        title: str,
        at: Bookmark,
        session: Session,
        folder: Path,
        pasted_folder: Path,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAcceptDrops(True)
        self._at = at
        self._original_page = at.lesson.pages[at.place]
        self.page = self._original_page
        self.macros = at.lesson.macros
        self._what_if_paths = list(self.page.opening.view.what_if)
        self._read_timer = QTimer(self, singleShot=True)
        self._read_timer.timeout.connect(self._read_fields)
        self.title = QLineEdit(self.page.title)
        self.texts = {key: self._make_text_editor(key) for key in _TEXT_LINES}
        self.picture = PictureField(self.page, folder, pasted_folder)
        self.picture.changed.connect(self._read_fields)
        self.picture.alt.textChanged.connect(lambda _: self._read_timer.start(_TYPING_PAUSE_MS))
        self.beats = BeatList(self.page.beats, lambda: self.page.scene(len(self.page.beats)))
        self.beats.changed.connect(self._read_fields)
        self.beats.rows.currentRowChanged.connect(lambda _: self._read_timer.start(0))
        self.preview = PagePreview(session, self._preview_width())
        self.preview.drawn.connect(self._warn)
        self.finished.connect(self.preview.session.close)
        self.message = Note(ERROR)
        self.warning = Note(CAUTION)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self._accept_if_valid)
        self.buttons.rejected.connect(self.reject)
        self.layouts = self._make_dropdown("Layout", LAYOUTS, self.page.layout)
        details = {"auto": "The usual detail", **DETAILS}
        self.details = self._make_dropdown("Detail", details, self.page.opening.view.detail)
        self.plots = self._make_plots_dropdown()
        self.what_if = self._make_what_if_button()
        tip = "Define commands for the formulas of every page"
        self.macros_button = tool_button(
            "function-variant", tip, self._edit_macros, text="LaTeX macros…"
        )
        grid = QGridLayout(self)
        grid.addLayout(self._left_column(), 0, 0)
        grid.addLayout(self._right_column(), 0, 1)
        grid.addWidget(self.macros_button, 1, 0, Qt.AlignmentFlag.AlignLeft)
        grid.addWidget(self.buttons, 1, 1)
        grid.setColumnMinimumWidth(0, _FORM_WIDTH_LINES * self.fontMetrics().height())
        self._read_fields()
        self.title.setFocus()

    def _make_text_editor(self, key: str) -> QPlainTextEdit:
        editor = QPlainTextEdit(getattr(self.page, key), tabChangesFocus=True)
        height = _TEXT_LINES[key] * self.fontMetrics().height() + _EDITOR_PADDING_PX
        if key == "caption":  # It alone grows with the dialog.
            editor.setMinimumHeight(height)
        else:
            editor.setFixedHeight(height)
        return editor

    def _preview_width(self) -> int:
        half_the_screen = self.screen().availableSize().width() // 2
        return min(_PREVIEW_WIDTH_LINES * self.fontMetrics().height(), half_the_screen)

    def _make_dropdown(self, name: str, titles: Mapping[str, str], current: str) -> Dropdown:
        box = Dropdown()
        box.offer([(title, key) for key, title in titles.items()], current)
        box.setAccessibleName(name)
        box.activated.connect(lambda _: self._read_fields())
        return box

    def _make_plots_dropdown(self) -> Dropdown:
        view = self.page.opening.view
        titles = dict(_PLOTS)
        if not view.enlarged and not _may_have_chart_alone(self.page.opening):
            del titles["chart"]
        return self._make_dropdown("Plots", titles, _plots_of(view))

    def _make_what_if_button(self) -> QToolButton:
        """A button whose menu has a tick for each number that the what-if strip could offer."""
        scene = self.page.opening
        menu = QMenu(self)
        for path, control in what_if.controls(scene).items():
            tick = menu.addAction(literal(control.title(scene)))
            tick.setCheckable(True)
            tick.setChecked(path in self._what_if_paths)
            tick.toggled.connect(partial(self._on_what_if_ticked, path))
        tip = "The numbers that the what-if strip offers; with none ticked, the usual ones"
        button = tool_button("tune", tip, text="What if")
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(menu)
        return button

    def _left_column(self) -> QFormLayout:
        form = QFormLayout()
        editors: dict[str, QLineEdit | QPlainTextEdit] = {"title": self.title, **self.texts}
        for key, editor in editors.items():
            form.addRow(f"&{key.capitalize()}", editor)
            editor.setAccessibleName(key.capitalize())
            editor.textChanged.connect(lambda *_: self._read_timer.start(_TYPING_PAUSE_MS))
        form.addRow("&Slide" if self.page.pdf else "&Picture", self.picture)
        form.addRow("&Beats", self.beats)
        return form

    def _right_column(self) -> QVBoxLayout:
        choices = QHBoxLayout()
        for choice in (self.layouts, self.plots, self.details, self.what_if):
            choices.addWidget(choice)
        hint = _HINT + _QUIZ_HINT if self.page.opening.view.quiz else _HINT
        column = QVBoxLayout()
        column.addLayout(choices)
        for part in (self.preview, self.message, self.warning, Note(MUTED, hint)):
            column.addWidget(part)
        column.addStretch()
        return column

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.picture.takes(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.picture.take(event.mimeData())
        event.acceptProposedAction()

    def reject(self) -> None:
        """Close without keeping the page. If anything was changed, ask first."""
        is_unchanged = self._read_fields() and self.page == self._original_page
        if (is_unchanged and self.macros == self._at.lesson.macros) or self._may_discard():
            super().reject()

    def _may_discard(self) -> bool:
        question = "Discard what you have written?"
        buttons = messages.Button.Discard | messages.Button.Cancel
        answer = messages.ask(self, question, "The page stays as it was.", buttons)
        return answer == messages.Button.Discard

    def _accept_if_valid(self) -> None:
        if self._read_fields():
            self.accept()

    def _edit_macros(self) -> None:
        dialog = MacrosDialog(self, replace(self._at.lesson, macros=self.macros))
        if dialog.exec():
            self.macros = dialog.editor.toPlainText()
            self._read_fields()
        messages.dismiss(dialog)

    def _on_what_if_ticked(self, path: str, ticked: bool) -> None:
        self._what_if_paths = [other for other in self._what_if_paths if other != path]
        if ticked:
            self._what_if_paths.append(path)
        self._read_fields()

    def _read_fields(self) -> bool:
        """Make `page` from the fields and preview it. If they are invalid, say why and fail."""
        self._read_timer.stop()
        try:
            self.page = self._page_from_fields()
        except BanditError as error:
            self.message.say(error.about(f"The {error.field}"))
            return False
        self.message.say("")
        self._name_layouts()
        self.plots.setEnabled(self.page.has_plot and not self.page.opening.view.game)
        self.changed.emit(self.page)
        self._show_preview()
        self._warn()
        return True

    def _name_layouts(self) -> None:
        """Words are not alone on a page that has a slide or a picture, so its layouts say less."""
        titles = {**LAYOUTS, "text": "No plot"} if self.page.file else LAYOUTS
        for row, title in enumerate(titles.values()):
            self.layouts.setItemText(row, title)

    def _page_from_fields(self) -> Page:
        with inside("what-if numbers"):
            paths = OPTIONS["what_if"].read(self._what_if_paths, self.page.scenario)
        opening = self.page.opening.viewed(detail=self.details.currentData(), what_if=paths)
        plots = self.plots.currentData()
        if plots != _plots_of(opening.view):
            opening = opening.viewed(enlarged=plots == "chart", arms_alone=plots == "arms")
        texts = {key: editor.toPlainText() for key, editor in self.texts.items()}
        return self.page.revised(
            opening,
            layout=self.layouts.currentData(),
            title=self.title.text(),
            beats=self.beats.texts,
            **texts,
            **self.picture.fields,
        )

    def _show_preview(self) -> None:
        """Preview the page after the selected beat.

        With none selected, it is shown as it is printed. A prediction then shows its question.
        """
        pages = list(self._at.lesson.pages)
        pages[self._at.place] = self.page
        lesson = replace(self._at.lesson, pages=pages, macros=self.macros)
        row = self.beats.rows.currentRow()
        if row >= 0:
            beats_taken = row + 1
        elif self.page.opening.view.quiz:
            beats_taken = 0
        else:
            beats_taken = last_beat(self.page)
        self.preview.display(Bookmark(lesson, self._at.place, beats_taken))

    def _warn(self) -> None:
        """Warn of mistakes in the page's markup, and of words that crowd the plots."""
        warnings: list[str] = []
        if problem := lesson_pictures.problem_of(self.page):
            warnings.append(problem)
        lesson = self._at.lesson
        for key in ("title", *_TEXT_LINES):
            warnings.extend(problems(getattr(self.page, key), lesson.notation, self.macros))
        lines = [*warnings[:_MOST_WARNINGS], self.preview.crowding]
        self.warning.say("\n".join(lines).strip())
