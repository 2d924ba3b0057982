"""Making and changing a lesson's pages, and printing them.

A page opens on a scene. Its beats are the steps that follow, one for each press of the clicker.
"""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_explorer.app.dialogs.deck_dialog import DeckDialog
from bandit_explorer.app.dialogs.page_dialog import PageDialog
from bandit_explorer.app.dialogs.word_warnings import warn_of_words
from bandit_explorer.app.documents.file_filters import PDF_FILTER
from bandit_explorer.app.state.lesson_player import LessonPlayer, stored_results
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.documents import document_scenarios
from bandit_explorer.lessons.beat_base import Beat
from bandit_explorer.lessons.beat_kinds import NextQuestion, RevealChoice
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.render.export.deck import write_deck
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button
from bandit_explorer.widgets.progress import run_with_progress

_QUIZ_QUESTIONS = 3  # A new page of a quiz asks so many.


def _first_beats(scene: Scene) -> list[Beat]:
    """The beats that a new page starts with: in a quiz, those of its questions and answers."""
    if scene.view.quiz is None:
        return []
    beats: list[Beat] = []
    questions_left = _QUIZ_QUESTIONS
    if scene.cursor.is_before_choice:  # The page opens on its first question.
        beats.append(RevealChoice())
        questions_left -= 1
    rounds_left = scene.scenario.horizon - scene.cursor.round
    return beats + [NextQuestion(), RevealChoice()] * min(questions_left, rounds_left)


def _ask_about_sharing(parent: QWidget, places: list[int]) -> Button:
    numbers = ", ".join(str(place + 1) for place in places)
    others = f"Page {numbers} has" if len(places) == 1 else f"Pages {numbers} have"
    return messages.ask(
        parent,
        f"{others} the same scenario. Change it there too?",
        "Each page keeps its own round, chart, words and beats.",
        Button.YesToAll | Button.Yes | Button.Cancel,
        {Button.YesToAll: "On &all of them", Button.Yes: "On &this page only"},
        default=Button.Yes,
        icon=messages.Icon.Question,
    )


class Authoring:
    """The commands that change or print a lesson's pages. An instance serves one command.

    `scene` is what is on screen, and `file` is the lesson's file, or a name for one.
    A pasted picture is kept in `pasted_folder`.
    """

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        player: LessonPlayer,
        scene: Scene,
        file: Path,
        pasted_folder: Path,
    ) -> None:
        self._parent = parent
        self._session = session
        self._player = player
        self._scene = scene
        self._file = file
        self._pasted_folder = pasted_folder
        self._pages = list(player.lesson.pages) if player.lesson else []
        self._macros = player.lesson.macros if player.lesson else ""

    def add_page(self) -> None:
        """Add this moment as a page after the present one, or as the first of a new lesson."""
        place = self._player.place + 1 if self._pages else 0
        if self._insert_page(place):
            self._edit(place, "Add this moment as a page")

    def start_lesson(self) -> None:
        """Make this moment the only page of a new lesson, with no words yet. None may be open."""
        if self._insert_page(0):
            self._adopt(0)
            self._player.said.emit("A new lesson: F2 writes this page")

    def _insert_page(self, place: int) -> bool:
        """Put this moment among the pages, and return whether that could be done."""
        beats = _first_beats(self._scene)
        try:
            self._pages.insert(place, Page.of(self._scene, beats=beats))
        except BanditError as error:  # The zoom may be past what a file can hold.
            messages.complain(self._parent, "The page cannot be added.", error)
            return False
        return True

    def edit_page(self) -> None:
        self._edit(self._player.place, "Edit the page")

    def update_page(self) -> None:
        """Make the page open on what is on screen. Its words and beats stay.

        A slide has no plot to open on, so the moment becomes a page after it.
        """
        page = self._player.page
        if page.pdf and not page.has_plot:
            place = self._player.place + 1
            if self._insert_page(place):
                self._adopt(place)
                self._player.said.emit("This moment is now a page after the slide")
            return
        words_layout_and_beats = page.declared_fields
        try:
            self._pages[self._player.place] = Page.of(self._scene, **words_layout_and_beats)
        except BanditError as error:
            messages.complain(
                self._parent, "The page was not changed. Edit its beats first.", error
            )
            return
        if page.figure and not self._offer_to_share(page.scenario):
            return
        self._adopt(self._player.place)
        self._player.said.emit("The page now opens on this moment")

    def _offer_to_share(self, old: Scenario) -> bool:
        """Offer the open page's new scenario to the pages that have its `old` one.

        Returns False if the whole change is to be dropped.
        """
        new = self._pages[self._player.place].scenario
        sharing = [
            place
            for place, page in enumerate(self._pages)
            if page.figure and page.scenario == old and place != self._player.place
        ]
        if new == old or not sharing:
            return True
        answer = _ask_about_sharing(self._parent, sharing)
        if answer != Button.YesToAll:
            return answer == Button.Yes
        try:
            for place in sharing:
                with inside(f"page {place + 1}"):
                    self._pages[place] = self._pages[place].with_scenario(new)
        except BanditError as error:
            messages.complain(self._parent, "No page was changed, since one does not suit.", error)
            return False
        return True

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

    def print_deck(self) -> None:
        """Ask what to include and where to save it, and print the lesson as a PDF."""
        assert self._player.lesson is not None
        lesson = replace(self._player.lesson, notation=self._scene.view.notation)
        dialog = DeckDialog(self._parent, lesson)
        is_wanted = dialog.exec()
        every_beat = dialog.beats.isChecked()
        every_overlay = dialog.overlays.isChecked()
        with_notes = dialog.notes.isChecked()
        messages.dismiss(dialog)
        if not is_wanted:
            return
        proposed = self._file.with_suffix(".pdf")
        if any(Path(file).name == proposed.name for file in lesson.files):  # Those are its slides.
            proposed = proposed.with_stem(f"{proposed.stem}-printed")
        path = messages.choose_file(
            self._parent, "Print the lesson", proposed, PDF_FILTER, saving=True
        )
        if path is None:
            return
        with_allowed_code = self._session.code.given  # A user's class needs its code to be run.
        lesson = document_scenarios.with_scenarios(lesson, with_allowed_code)

        def write(progress: Progress) -> None:
            known = stored_results(self._session, lesson, progress)
            write_deck(
                lesson,
                FigureSpec(),
                path,
                progress,
                beats=every_beat,
                overlays=every_overlay,
                notes=with_notes,
                known=known,
            )

        if run_with_progress(self._parent, "Running the lesson's experiments…", write):
            self._player.said.emit(f"Saved {path.name}")
            warn_of_words(self._parent, lesson, notes=with_notes)

    def _edit(self, place: int, title: str) -> None:
        """Open the page at a position in a dialog. The autosave keeps each draft meanwhile."""

        def keep_draft(page: Page) -> None:
            self._pages[place] = page
            self._macros = dialog.macros
            self._player.set_draft((self._lesson(), place))

        try:
            bookmark = Bookmark(self._lesson(), place)
        except BanditError as error:  # There may be too many pages, which is best said at once.
            messages.complain(self._parent, "The page cannot be added.", error)
            return
        dialog = PageDialog(
            self._parent, title, bookmark, self._session, self._file.parent, self._pasted_folder
        )
        dialog.changed.connect(keep_draft)
        if dialog.exec():
            self._adopt(place)
        self._player.set_draft(None)
        messages.dismiss(dialog)

    def _lesson(self) -> Lesson:
        """The lesson with the pages as they now are."""
        lesson = self._player.lesson
        notation = self._scene.view.notation
        if lesson is None:
            return Lesson(pages=self._pages, notation=notation, macros=self._macros)
        return replace(lesson, pages=self._pages, notation=notation, macros=self._macros)

    def _adopt(self, place: int) -> None:
        """Make the changed lesson the open one, on the page at a position."""
        self._player.rewrite(self._lesson(), place)
