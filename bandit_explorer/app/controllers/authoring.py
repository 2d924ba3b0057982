"""Making and changing a lesson's pages, and printing them."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from bandit_explorer.app.dialogs.deck_dialog import DeckDialog
from bandit_explorer.app.dialogs.page_dialog import PageDialog
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import permission
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.render.export.deck import write_deck
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.progress import run_with_progress


class Authoring:
    """The commands that change or print a lesson's pages. An instance serves one command.

    `scene` is what is on screen, and `file` is the lesson's file, or a name for one.
    """

    def __init__(
        self, parent: QWidget, session: Session, player: LessonPlayer, scene: Scene, file: Path
    ) -> None:
        self._session, self._file = session, file
        self._parent, self._player, self._scene = parent, player, scene
        self._pages = list(player.lesson.pages) if player.lesson else []

    def add_page(self) -> None:
        """Add this moment as a page after the present one, or as the first of a new lesson."""
        beats = ["round"] * 5 if self._scene.view.quiz is not None else []  # three questions
        place = self._player.place + 1 if self._pages else 0
        try:
            self._pages.insert(place, Page.of(self._scene, beats=beats))
        except BanditError as error:  # such as a zoom past what a file can hold
            messages.complain(self._parent, "The page cannot be added.", error)
            return
        self._edit(place, "Add this moment as a page")

    def edit_page(self) -> None:
        self._edit(self._player.place, "Edit the page")

    def update_page(self) -> None:
        """Make the page open on what is on screen. Its words and beats stay."""
        page = self._player.page
        kept: dict[str, Any] = {key: getattr(page, key) for key in Page.parameters()}
        try:
            self._pages[self._player.place] = Page.of(self._scene, **kept)
        except BanditError as error:
            messages.complain(
                self._parent, "The page was not changed. Edit its beats first.", error
            )
            return
        self._adopt(self._player.place)
        self._player.said.emit("The page now opens on this moment")

    def page_up(self) -> None:
        self._player.move_page(self._player.place, self._player.place - 1)

    def page_down(self) -> None:
        self._player.move_page(self._player.place, self._player.place + 1)

    def delete_page(self) -> None:
        if len(self._pages) == 1:
            self._player.said.emit("A lesson needs at least one page")
            return
        del self._pages[self._player.place]
        self._adopt(min(self._player.place, len(self._pages) - 1))
        self._player.said.emit("Page deleted. Undo brings it back")

    def deck(self) -> None:
        assert self._player.lesson is not None
        lesson = replace(self._player.lesson, notation=self._scene.view.notation)
        parent, start = self._parent, self._file.with_suffix(".pdf")
        dialog = DeckDialog(parent, lesson)
        is_wanted, beats, notes = dialog.exec(), dialog.beats.isChecked(), dialog.notes.isChecked()
        messages.dismiss(dialog)
        if not is_wanted:
            return
        path = messages.choose_file(
            parent, "Print the lesson", start, "PDF files (*.pdf)", saving=True
        )
        lesson = permission.with_scenarios(lesson, self._session.code.given)
        writing = partial(write_deck, lesson, FigureSpec(), path or "", beats=beats, notes=notes)
        if path and run_with_progress(parent, "Running the lesson's experiments…", writing):
            self._player.said.emit(f"Saved {path.name}")

    def _edit(self, place: int, title: str) -> None:
        def draft(page: Page) -> None:
            self._pages[place] = page
            self._player.set_draft((self._lesson(), place))

        try:
            at = Bookmark(self._lesson(), place)
        except BanditError as error:  # before any words are written
            messages.complain(self._parent, "The page cannot be added.", error)
            return
        dialog = PageDialog(self._parent, title, at, self._session)
        dialog.changed.connect(draft)
        if dialog.exec():
            self._adopt(place)
        self._player.set_draft(None)
        messages.dismiss(dialog)

    def _lesson(self) -> Lesson:
        lesson, notation = self._player.lesson, self._scene.view.notation
        if lesson is None:
            return Lesson(pages=self._pages, notation=notation)
        return replace(lesson, pages=self._pages, notation=notation)

    def _adopt(self, place: int) -> None:
        self._player.rewrite(self._lesson(), place)
