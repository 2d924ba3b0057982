"""The document's file: new, open, save, recent files, and asking before work is lost."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Checkpoint
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import library
from bandit_explorer.io.tables.limits import SUFFIXES, is_table
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario, example
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import literal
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
        self.menus = {key: QMenu(window) for key in ("recent", "ready", "lessons")}
        self.menus["recent"].aboutToShow.connect(self._list_recent)
        for key, names in (("ready", library.SCENARIOS), ("lessons", library.LESSONS)):
            self.menus[key].aboutToShow.connect(
                partial(self._list_built_in, self.menus[key], names)
            )
        self._path: Path | None = None
        self._saved: Scenario | Lesson = session.scenario.as_saved
        self._is_recovered = False  # and so unlike any file, whatever is undone
        self._beneath: tuple[Scenario, Path | None] | None = None
        session.edited.connect(self._show_title)
        player.changed.connect(self._show_title)
        player.drafted.connect(self.changed)

    @property
    def document(self) -> Scenario | Lesson:
        return self._player.lesson or self._session.scenario.as_saved

    @property
    def path(self) -> Path | None:
        """The document's file. A new lesson must not overwrite the scenario that it began with."""
        return self._path if type(self.document) is type(self._saved) else None

    @property
    def modified(self) -> bool:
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

    def restore(self, document: Scenario | Lesson, path: Path | None, place: int) -> bool:
        """Take up work that was never saved to its file."""
        if not self.may_discard():
            return False
        self.adopt(document, path)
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

    def adopt(self, document: Scenario | Lesson | Scene, path: Path | None) -> None:
        if isinstance(document, Scene):
            self._beneath, path = None, None  # saving must not overwrite the figure
            self._session.start(Checkpoint(document))
            self._session.set_view(notation=document.view.notation)
        elif isinstance(document, Scenario):
            self._beneath = None
            self._session.open(document)
        else:
            if isinstance(self._saved, Scenario) and not self._is_recovered:
                self._beneath = self._saved, self._path
            self._player.begin(document)
        self.settle(path)
        self.opened.emit()

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def proposed_path(self) -> Path:
        return self.path or self.folder / f"{self._kind}.toml"

    def save_as(self) -> bool:
        start = self.proposed_path()
        path = messages.choose_file(
            self._window, f"Save the {self._kind}", start, _FILTER, saving=True
        )
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """True once the document is saved, or the user has let its changes go."""
        leave_field(self._window)
        if not self.modified:
            return True
        buttons = Button.Save | Button.Discard | Button.Cancel
        question = f"Save the changes to {self.path.name if self.path else f'this {self._kind}'}?"
        answer = messages.ask(self._window, question, "Otherwise they will be lost.", buttons)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def settle(self, path: Path | None) -> None:
        """Note that the document is now as its file has it."""
        self._saved, self._path = self.document, path and path.absolute()
        self._is_recovered = False
        if self.path:
            self._preferences.note_file(self.path)
        self._show_title()

    @property
    def _kind(self) -> str:
        return "lesson" if self._player.lesson else "scenario"

    def _write(self, path: Path) -> bool:
        leave_field(self._window)
        if self._player.lesson and self._player.has_edits:
            question = "Put the scenario on screen into this page?"
            detail = "It differs from the page's, and is otherwise not saved."
            answer = messages.ask(
                self._window, question, detail, Button.Yes | Button.No | Button.Cancel
            )
            if answer == Button.Cancel:
                return False
            if answer == Button.Yes:
                self.page_wanted.emit()
        try:
            library.write(self.document, path)
        except BanditError as error:
            messages.complain(
                self._window, f"The {self._kind} was not saved; it is still open.", error
            )
            return False
        self.settle(path)
        self.said.emit(f"Saved {path.name}")
        return True

    def _show_title(self) -> None:
        parts = (self.document.title, self.path.name if self.path else "")
        name = " – ".join(filter(None, parts)) or "Untitled"
        # Qt reads [*] as the place of the modified mark, and [*][*] as those characters.
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Bandit Explorer")
        self._window.setWindowModified(self.modified)
        self.changed.emit()

    def _list_recent(self) -> None:
        menu = self.menus["recent"]
        menu.clear()
        for path in self._preferences.recent_files:
            menu.addAction(literal(f"{path.name}  ({path.parent})"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _list_built_in(self, menu: QMenu, names: tuple[str, ...]) -> None:
        for name in names if menu.isEmpty() else ():
            menu.addAction(literal(library.title_of(name)), partial(self.open_built_in, name))
