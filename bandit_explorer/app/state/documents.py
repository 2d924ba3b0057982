"""The document's file: new, open, save, reload, and asking before work is lost."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.state import file_questions
from bandit_explorer.app.state.document_menus import document_menus
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.open_file import FileVersion, OpenFile
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Checkpoint
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import document_file, library, round_series, slips
from bandit_explorer.io.tables.limits import SUFFIXES, is_table
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario, example
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.keyboard import leave_field
from bandit_explorer.widgets.messages import Button

_FILTER = "Scenarios and lessons (*.toml);;All files (*)"
_TABLES = " ".join(f"*{suffix}" for suffix in SUFFIXES)
_OPEN_FILTER = (
    f"Scenarios, lessons, figures and tables (*.toml *.png *.svg {_TABLES});;All files (*)"
)
TABLE_FILTER = f"Tables ({_TABLES});;All files (*)"


class Documents(QObject):
    """The open document and its file.

    While a lesson is open it is the document, and straying from a page is no change to it.
    """

    said = Signal(str)
    changed = Signal()
    opened = Signal()
    table_chosen = Signal(object)  # its path
    page_wanted = Signal()  # the page is to open on what is on screen

    def __init__(
        self, window: QWidget, session: Session, player: LessonPlayer, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._player = window, session, player
        self._preferences = preferences
        self.menus = document_menus(window, preferences, self.open, self.open_built_in)
        self._file = OpenFile(window)
        self._file.changed.connect(self._show_title)
        self._file.outdated.connect(self._offer_reload)
        self._file.vanished.connect(self._say_gone)
        self._saved: Scenario | Lesson = session.scenario.as_saved
        self._is_recovered = False  # and so unlike any file, whatever is undone
        self._beneath: tuple[Scenario, FileVersion | None] | None = None
        session.edited.connect(self._show_title)
        player.changed.connect(self._show_title)
        player.drafted.connect(self.changed)

    @property
    def document(self) -> Scenario | Lesson:
        return self._player.lesson or self._session.scenario.as_saved

    @property
    def file(self) -> FileVersion | None:
        """The document's file. A new lesson must not overwrite the scenario that it began with."""
        return self._file.known if type(self.document) is type(self._saved) else None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def modified(self) -> bool:
        return self._has_edits or self._file.is_lost

    @property
    def _has_edits(self) -> bool:
        differs = self.document is not self._saved and self.document != self._saved
        return differs or self._is_recovered

    @property
    def unsaved(self) -> tuple[Scenario | Lesson, int] | None:
        """What would be lost now, with any page that is being written, and the place in it."""
        return self._player.draft or (
            (self.document, self._player.place) if self.modified else None
        )

    @property
    def folder(self) -> Path:
        return self._preferences.folder

    def new(self) -> None:
        if self.may_discard():
            self.adopt(example(), None)

    def open(self, path: Path | None = None) -> None:
        path = path or messages.choose_file(
            self._window, "Open", self.folder, _OPEN_FILTER, saving=False
        )
        if path is None:
            return
        if is_table(path):
            self.table_chosen.emit(path)
            return
        try:
            library.read(path)  # a bad file is refused before any question is asked
            if self.may_discard():
                self.adopt(library.read(path), path)  # the answer may have rewritten it
        except BanditError as error:
            if not path.is_file():
                self._preferences.note_file(path, usable=False)
            messages.complain(self._window, "The file was not opened.", error)

    def open_built_in(self, name: str) -> None:
        if self.may_discard():
            self.adopt(library.built_in(name), None)

    def restore(self, document: Scenario | Lesson, file: FileVersion | None, place: int) -> bool:
        """Take up work that was never saved to its file."""
        if not self.may_discard():
            return False
        self.adopt(document, file)
        if (lesson := self._player.lesson) and 0 < place < len(lesson.pages):
            self._player.turn_to(place)
        self._is_recovered = True
        self._show_title()
        return True

    def close_lesson(self) -> None:
        """Close the lesson and return to the scenario it was opened over, or keep the screen."""
        if not self.may_discard():
            return
        if self._beneath:
            self.adopt(*self._beneath)
            return
        self._player.end()
        self._session.set_view(arms_alone=False)
        self.settle(None)

    def adopt(self, document: Scenario | Lesson | Scene, file: Path | FileVersion | None) -> None:
        if isinstance(document, Scene):
            self._beneath, file = None, None  # saving must not overwrite the figure
            self._session.start(Checkpoint(document))
            self._session.set_view(notation=document.view.notation)
        elif isinstance(document, Scenario):
            self._beneath = None
            self._session.open(document)
        else:
            if isinstance(self._saved, Scenario) and not self._is_recovered:
                self._beneath = self._saved, self._file.known
            self._player.begin(document)
        self.settle(file)
        self.opened.emit()
        if notices := slips.notices(document):  # later, since at launch no window is on show yet
            text, detail = "A backslash may have been lost.", "\n\n".join(notices)
            QTimer.singleShot(0, self, lambda: messages.inform(self._window, text, detail))

    def save(self) -> bool:
        return self._write(self.path) if self.file and self.file.has_folder else self.save_as()

    def proposed_path(self) -> Path:
        return self.path or self.folder / f"{self._kind}.toml"

    def save_as(self) -> bool:
        return self._write(self._ask_for_path(self.proposed_path()))

    def may_discard(self) -> bool:
        """True once the document is saved, or the user has let its changes go."""
        leave_field(self._window)
        self._file.other_text()  # it may have gone only now
        if not self.modified:
            return True
        name = self.path.name if self.path else f"this {self._kind}"
        is_gone = self.file is not None and self.file.is_gone
        answer = file_questions.about_saving(self._window, name, is_gone=is_gone)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def settle(self, file: Path | FileVersion | None) -> None:
        """Note that the document is now as its file has it."""
        self._saved, self._is_recovered = self.document, False
        self._file.take(FileVersion.now(file) if isinstance(file, Path) else file)
        if self.path:
            self._preferences.note_file(self.path)
            if self._beneath and self._beneath[1] and self._beneath[1].is_at(self.path):
                self._beneath = None  # the lesson has taken that scenario's file
        self._show_title()

    @property
    def _kind(self) -> str:
        return "lesson" if self._player.lesson else "scenario"

    def _ask_for_path(self, start: Path) -> Path | None:
        title = f"Save the {self._kind}"
        return messages.choose_file(self._window, title, start, _FILTER, saving=True)

    def _write(self, path: Path | None) -> bool:
        leave_field(self._window)
        if path and self._player.lesson and self._player.has_edits:
            if (answer := file_questions.about_page(self._window)) == Button.Cancel:
                return False
            if answer == Button.Yes:
                self.page_wanted.emit()
        if (path := self._sparing_others(path)) is None:
            return False
        try:
            text = document_file.write(self.document, path, self.file.text if self.file else "")
        except BanditError as error:
            messages.complain(
                self._window, f"The {self._kind} was not saved; it is still open.", error
            )
            return False
        self.settle(FileVersion(path.absolute(), text))
        self.said.emit(f"Saved {path.name}")
        return True

    def _sparing_others(self, path: Path | None) -> Path | None:
        """Where to save, once the user has decided about changes that were made there by others.

        The file dialog asks before it replaces any other file.
        """
        allowed = None
        while (other := self._file.other_text()) not in (None, allowed):
            if not (path and self._file.known and self._file.known.is_at(path)):
                break
            self._file.decline(other or "")  # one question about it is enough
            answer = file_questions.about_overwriting(self._window, path)
            if answer == Button.Yes:
                allowed = other
            else:
                spare = round_series.next_free(path)
                path = self._ask_for_path(spare) if answer == Button.Save else None
        return path

    def _offer_reload(self) -> None:
        leave_field(self._window)
        if self.path is None:
            return
        file = FileVersion.now(self.path)
        try:
            document = library.read(file.path)
        except BanditError as error:
            self._file.decline(file.text or "")
            text = f"{file.path.name} has been changed elsewhere, and cannot be reloaded."
            messages.ask(self._window, text, f"{error}\n\nWhat is open here stays as it is.")
            return
        is_undoable = type(document) is type(self.document)
        if document == self.document:
            self.settle(file)
        elif not file_questions.may_reload(
            self._window, file.path, has_edits=self._has_edits, is_undoable=is_undoable
        ):
            self._file.decline(file.text or "")
        elif is_undoable:
            self._reload(document, file)
        else:
            self.adopt(document, file)

    def _reload(self, document: Scenario | Lesson | Scene, file: FileVersion) -> None:
        if isinstance(document, Lesson):
            self._player.reload(document)
        elif isinstance(document, Scenario):
            self._session.edit("reloading", document)
        self.settle(file)
        self.said.emit(f"Reloaded {file.path.name}")
        self.opened.emit()

    def _say_gone(self) -> None:
        if self.path:
            self.said.emit(f"{self.path.name} has been deleted or moved. Save to keep it")

    def _show_title(self) -> None:
        parts = (self.document.title, self.path.name if self.path else "")
        name = " – ".join(filter(None, parts)) or "Untitled"
        # Qt reads [*] as the place of the modified mark, and [*][*] as those characters.
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Bandit Explorer")
        self._window.setWindowModified(self.modified)
        self.changed.emit()
