"""The scenario's file: new, open, save, recent files, and the question before work is lost."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from bandit_explorer.app import messages
from bandit_explorer.app.keyboard import leave_field
from bandit_explorer.app.messages import Button
from bandit_explorer.app.preferences import Preferences
from bandit_explorer.app.session import Session
from bandit_explorer.app.widgets import literal
from bandit_explorer.core import scenario_file
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.scenario import Scenario, example

_FILTER = "Scenarios (*.toml);;All files (*)"


class Documents(QObject):
    said = Signal(str)

    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, path: Path | None
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self.recent_menu = QMenu(window)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        session.edited.connect(self._show_title)
        self._settle(session.scenario, path)

    @property
    def modified(self) -> bool:
        return self._session.scenario != self._saved

    @property
    def folder(self) -> Path:
        recent = self._preferences.recent_files
        return recent[0].parent if recent else Path.cwd()

    def new(self) -> None:
        if self.may_discard():
            self._session.open(example())
            self._settle(self._session.scenario, None)

    def open(self, path: Path | None = None) -> None:
        path = path or messages.choose_file(
            self._window, "Open", self.folder, _FILTER, saving=False
        )
        if path is None:
            return
        try:
            scenario_file.load(path)  # a bad file is refused before any question is asked
            if self.may_discard():
                self._session.open(scenario_file.load(path))  # the answer may have rewritten it
                self._settle(self._session.scenario, path)
        except BanditError as error:
            if not path.is_file():
                self._preferences.note_file(path, usable=False)
            messages.complain(self._window, "The file was not opened.", error)

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        start = self.path or self.folder / "scenario.toml"
        path = messages.choose_file(self._window, "Save as", start, _FILTER, saving=True)
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """True once the scenario is saved, or the user has let its changes go."""
        leave_field(self._window)
        if not self.modified:
            return True
        buttons = Button.Save | Button.Discard | Button.Cancel
        question = f"Save the changes to {self._name()}?"
        answer = messages.ask(self._window, question, "Otherwise they will be lost.", buttons)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def _write(self, path: Path) -> bool:
        leave_field(self._window)
        try:
            scenario_file.save(self._session.scenario, path)
        except BanditError as error:
            messages.complain(self._window, "The scenario was not saved; it is still open.", error)
            return False
        self._settle(self._session.scenario, path)
        self.said.emit(f"Saved {path.name}")
        return True

    def _settle(self, scenario: Scenario, path: Path | None) -> None:
        self._saved = scenario
        self.path = path and path.absolute()
        if self.path:
            self._preferences.note_file(self.path)
        self._show_title()

    def _name(self) -> str:
        return self.path.name if self.path else "this scenario"

    def _show_title(self) -> None:
        parts = (self._session.scenario.title, self.path.name if self.path else "")
        name = " – ".join(filter(None, parts)) or "Untitled"
        # Qt reads [*] as the place of the modified mark, and [*][*] as those characters.
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Bandit Explorer")
        self._window.setWindowModified(self.modified)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self._preferences.recent_files:
            text = literal(f"{path.name}  ({path.parent})")
            self.recent_menu.addAction(text, partial(self.open, path))
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("No recent files").setEnabled(False)
