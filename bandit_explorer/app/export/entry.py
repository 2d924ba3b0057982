"""The way from the window's commands into the export, whose code is loaded on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.state.session import Session
from bandit_explorer.widgets.toast import Toast

if TYPE_CHECKING:
    from bandit_explorer.app.export.commands import ExportCommands


class ExportEntry:
    """The commands that export or copy what is on screen.

    Args:
        window: The parent of the dialogs.
        session: The session whose snapshot or lesson is exported.
        playback: What is paused before an export.
        documents: What knows the open file, after which an export is named.
        plot_area: What takes the keyboard from any field before an export.
        plot_layout: What knows the zoom and the detail on screen.
        preferences: Where the settings are remembered.
        commands: The window's actions by key.
        toast: Where the outcome is told.
    """

    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        playback: Playback,
        documents: Documents,
        plot_area: PlotArea,
        plot_layout: PlotLayout,
        preferences: Preferences,
        commands: Mapping[str, QAction],
        toast: Toast,
    ) -> None:
        self._window = window
        self._session = session
        self._playback = playback
        self._documents = documents
        self._plot_area = plot_area
        self._plot_layout = plot_layout
        self._preferences = preferences
        self._commands = commands
        self._toast = toast

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of these commands does, by the command's key."""
        return {
            "export": lambda: self._export(self.figures.ask_and_export),
            "export-again": lambda: self._export(self.figures.export_again),
            "web-page": lambda: self._export(self._export_web_page),
            "copy": self._copy_what_is_in_front,
            "copy-arms": lambda: self.figures.copy("arms"),
            "copy-chart": lambda: self.figures.copy(self._session.view.chart),
        }

    @cached_property
    def figures(self) -> "ExportCommands":
        """The export of figures and tables, made on first use, which keeps the launch short."""
        from bandit_explorer.app.export.commands import ExportCommands

        figures = ExportCommands(
            self._window, self._session, self._documents, self._plot_layout, self._preferences
        )
        figures.said.connect(self._toast.say)
        figures.command_wanted.connect(lambda key: self._commands[key].trigger())
        return figures

    def _copy_what_is_in_front(self) -> None:
        view = self._session.view
        self.figures.copy(view.chart if view.enlarged else "dashboard")

    def _export(self, command: Callable[[], None]) -> None:
        self._plot_area.take_focus()  # This applies anything that is half typed.
        self._playback.pause()
        command()

    def _export_web_page(self) -> None:
        from bandit_explorer.app.export.web_page import ask_and_write

        bookmark = self._session.bookmark
        lesson = bookmark.lesson if bookmark else None
        proposed = self._documents.proposed_path()
        if path := ask_and_write(self._window, self._session, lesson, proposed):
            self._toast.say(f"Saved {path.name} in {path.parent}")
