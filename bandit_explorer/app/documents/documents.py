"""Which document is open, whether it is saved, and going from one document to another."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.documents import questions
from bandit_explorer.app.documents.file_filters import OPEN_FILTER
from bandit_explorer.app.documents.menus import document_menus
from bandit_explorer.app.documents.open_file import FileVersion, OpenFile
from bandit_explorer.app.documents.saver import Saver
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Checkpoint
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import library
from bandit_explorer.io.documents import lost_backslashes
from bandit_explorer.io.exports import numbered_files
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario, example
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.keyboard import leave_field
from bandit_explorer.widgets.messages import Button


class UnsavedWork(NamedTuple):
    document: Scenario | Lesson
    place: int  # In a lesson, this is the position of the open page.


class _SavedScenario(NamedTuple):
    scenario: Scenario
    file: FileVersion | None


class Documents(QObject):
    """The open document and its file.

    While a lesson is open it is the document, and straying from a page is no change to it.
    """

    said = Signal(str)
    changed = Signal()
    opened = Signal()
    lesson_opened = Signal()  # This follows `opened`, but not when a lesson is only reloaded.
    settled = Signal()  # The document has just been opened, reloaded or saved.
    table_chosen = Signal(object)  # This passes the path of a table to import.

    def __init__(
        self, window: QWidget, session: Session, player: LessonPlayer, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._player = player
        self._preferences = preferences
        self.menus = document_menus(window, preferences, self.open, self.open_built_in)
        self.watched_file = OpenFile(window)
        self.watched_file.changed.connect(self._show_title)
        self.saver = Saver(window, self, self.watched_file, player)
        self._saved: Scenario | Lesson = session.scenario.as_saved
        # This is the saved document as it was before it followed any change of a PDF.
        self._settled: Scenario | Lesson = self._saved
        self._is_recovered = False  # Recovered work counts as unsaved, whatever is undone.
        self._before_lesson: _SavedScenario | None = None  # Closing the lesson returns to it.
        session.edited.connect(self._show_title)
        player.changed.connect(self._show_title)
        player.drafted.connect(self.changed)

    @property
    def document(self) -> Scenario | Lesson:
        return self._player.lesson or self._session.scenario.as_saved

    @property
    def file(self) -> FileVersion | None:
        """The document's file. A new lesson must not overwrite the scenario that it began with."""
        return self.watched_file.known if type(self.document) is type(self._saved) else None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def file_text(self) -> str | None:
        """The text of the document's file, whose comments a copy keeps; empty if it has none."""
        return self.file.text if self.file else ""

    @property
    def modified(self) -> bool:
        return self.has_edits or self.watched_file.is_lost

    @property
    def has_edits(self) -> bool:
        """Whether the document differs from the one that was last opened or saved."""
        # Comparing identities first spares the comparison of a large document with itself.
        differs = self.document is not self._saved and self.document != self._saved
        return (differs and not self._only_runs_differ) or self._is_recovered

    @property
    def _only_runs_differ(self) -> bool:
        """Whether a scenario with no file has only changed its number of runs, which is no work."""
        document, saved = self.document, self._saved
        if self.file or not (isinstance(document, Scenario) and isinstance(saved, Scenario)):
            return False
        return document.runs != saved.runs and replace(document, runs=saved.runs) == saved

    @property
    def unsaved(self) -> UnsavedWork | None:
        """What would be lost now, including any page that is being written."""
        if self._player.draft:
            return UnsavedWork(*self._player.draft)
        if self.modified:
            return UnsavedWork(self.document, self._player.place)
        return None

    @property
    def folder(self) -> Path:
        return self._preferences.folder

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of the commands on documents does, by the command's key."""
        return {
            "new": self.new,
            "open": self.open,
            "save": self.save,
            "save-as": self.save_as,
            "close-lesson": self.close_lesson,
            "tour": partial(self.open_built_in, "tour"),
        }

    def set_presenting(self, presenting: bool) -> None:
        """Hold back questions about changes to the file while a class is watching."""
        self.watched_file.is_presenting = presenting

    def new(self) -> None:
        if self.may_discard():
            self.adopt(example(), None)

    def open(self, path: Path | None = None) -> None:
        """Open a file, or ask for one if no `path` is given."""
        if path is None:
            path = messages.choose_file(
                self._window, "Open", self.folder, OPEN_FILTER, saving=False
            )
        if path is None:
            return
        if is_table(path):
            self.table_chosen.emit(path)
            return
        try:
            document = library.read(path)  # A bad file is refused before any question is asked.
            version = FileVersion.now(path)
            if not self.may_discard():
                return
            if not version.text or FileVersion.now(path) != version:
                document = library.read(path)  # Saving may have just rewritten it.
            self.adopt(document, path)
        except BanditError as error:
            if not path.is_file():
                self._preferences.note_file(path, usable=False)
            messages.complain(self._window, "The file was not opened.", error)

    def open_built_in(self, name: str) -> None:
        if self.may_discard():
            self.adopt(library.built_in(name), None)

    def restore(self, document: Scenario | Lesson, file: FileVersion | None, place: int) -> bool:
        """Take up work that was never saved to its `file`, on the page at `place`.

        Returns False if the user chose to keep what is open.
        """
        if not self.may_discard():
            return False
        self.adopt(document, file)
        lesson = self._player.lesson
        if lesson and 0 < place < len(lesson.pages):
            self._player.turn_to(place)
        self._is_recovered = True
        self._show_title()
        return True

    def close_lesson(self) -> None:
        """Close the lesson and return to the scenario it was opened over, or keep the screen."""
        if not self.may_discard():
            return
        if self._before_lesson:
            self.adopt(self._before_lesson.scenario, self._before_lesson.file)
            return
        self._player.end()
        self._session.set_view(arms_alone=False)
        self.settle(None)

    def leave_lesson(self) -> bool:
        """Close any lesson and keep the screen. Returns False if the user chose to stay in it."""
        if self._player.lesson is None:
            return True
        if not self.may_discard():
            return False
        self._player.end()
        self.settle(None)
        return True

    def adopt(self, document: Scenario | Lesson | Scene, file: Path | FileVersion | None) -> None:
        """Make this the open document, with no question. A `Scene` is a reopened figure."""
        if isinstance(file, Path) and library.is_pdf(file):
            self._preferences.note_file(file.absolute())
            # The offer waits, since at launch no window is on show yet.
            QTimer.singleShot(0, self, partial(self._offer_saved_lesson, file))
            file = None  # Saving must not overwrite the slides.
            self.said.emit("Lessons ▸ Slides and pictures puts live pages between these")
        if isinstance(document, Scene):
            file = None  # Saving must not overwrite the figure.
            self._before_lesson = None
            self._session.start(Checkpoint(document))
            self._session.set_view(notation=document.view.notation)
        elif isinstance(document, Scenario):
            self._before_lesson = None
            self._session.open(document)
        else:
            if isinstance(self._saved, Scenario) and not self._is_recovered:
                self._before_lesson = _SavedScenario(self._saved, self.watched_file.known)
            self._player.begin(document)
        self.settle(file)
        self.opened.emit()
        self._warn_of_lost_backslashes(document)
        if isinstance(document, Lesson):
            self.lesson_opened.emit()

    def _offer_saved_lesson(self, pdf: Path) -> None:
        saved = library.lesson_beside(pdf)
        if saved and questions.may_open_lesson(self._window, pdf, saved):
            self.open(saved)

    def note_followed(self) -> None:
        """Note that a PDF has changed. The lesson counts as saved if its file would open as it."""
        if isinstance(self._settled, Lesson):
            self._saved = lesson_pictures.up_to_date(self._settled)

    def _warn_of_lost_backslashes(self, document: Scenario | Lesson | Scene) -> None:
        def warn() -> None:
            messages.inform(self._window, "A backslash may have been lost.", "\n\n".join(notices))

        notices = lost_backslashes.notices(document)
        if notices:
            QTimer.singleShot(0, self, warn)  # It waits, since at launch no window is on show yet.

    def save(self) -> bool:
        """Save the document, and return whether that was done."""
        if self.file and self.file.has_folder:
            return self._write(self.file.path)
        return self.save_as()

    def proposed_path(self) -> Path:
        """The document's file, or else a name for one. A new lesson's name is no other file's."""
        if self.path:
            return self.path
        lesson = self._player.lesson
        path = self.folder / f"{self.kind}.toml"
        if lesson and lesson.decks:
            path = Path(lesson.decks[0].pdf).with_suffix(".toml")
        if lesson and numbered_files.is_taken(path):
            return numbered_files.next_free(path)
        return path

    def save_as(self) -> bool:
        """Save the document under a name that the user chooses, and return whether it was saved."""
        return self._write(self.saver.ask_for_path(self.proposed_path()))

    def may_discard(self) -> bool:
        """True once the document is saved, or the user has let its changes go."""
        leave_field(self._window)
        self.watched_file.check()  # The file may have been deleted only now.
        if not self.modified:
            return True
        name = self.path.name if self.path else f"this {self.kind}"
        is_gone = self.file is not None and self.file.is_gone
        answer = questions.about_saving(self._window, name, is_gone=is_gone)
        if answer == Button.Save:
            return self.save()
        return answer == Button.Discard

    def settle(self, file: Path | FileVersion | None) -> None:
        """Note that the document is now as this file has it, or has no file and no edits."""
        self._saved = self._settled = self.document
        self._is_recovered = False
        self.watched_file.watch(FileVersion.now(file) if isinstance(file, Path) else file)
        if self.path:
            self._preferences.note_file(self.path)
            earlier_file = self._before_lesson.file if self._before_lesson else None
            if earlier_file and earlier_file.is_at(self.path):
                self._before_lesson = None  # The lesson has taken that scenario's file.
        self.settled.emit()
        self._show_title()

    @property
    def kind(self) -> str:
        """What a message calls the document."""
        return "lesson" if self._player.lesson else "scenario"

    def _write(self, path: Path | None) -> bool:
        """Save at a path. None stands for a file dialog that was cancelled."""
        file = self.saver.write(path)
        if file is None:
            return False
        self.settle(file)
        self.said.emit(f"Saved {file.path.name}")
        return True

    @property
    def pasted_folder(self) -> Path:
        """Where a pasted picture is kept until its lesson is saved."""
        return Path(os.path.realpath(self._preferences.own_folder), "pasted")

    def _show_title(self) -> None:
        file_name = self.path.name if self.path else ""
        parts = [part for part in (self.document.title, file_name) if part]
        name = " – ".join(parts) if parts else "Untitled"
        # Qt reads [*] as the place of the modified mark, and [*][*] as those characters.
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Bandit Explorer")
        self._window.setWindowModified(self.modified)
        self.changed.emit()
