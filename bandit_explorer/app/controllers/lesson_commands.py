"""Lessons in the window: the page's words in the plot area, the panel of pages, the commands."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.view.scene import Scene

if TYPE_CHECKING:
    from bandit_explorer.app.controllers.authoring import Authoring
    from bandit_explorer.app.panels.lesson_panel import LessonPanel

_AUTHORING = ("add-page", "edit-page", "update-page", "page-up", "page-down", "delete-page")
_IN_A_LESSON = (*_AUTHORING[1:], "next-page", "previous-page", "as-written", "deck", "close-lesson")


class LessonCommands(QObject):
    """The commands that play and edit a lesson, and the display of its page.

    Its parts are imported and made when first wanted, which keeps the launch short.
    """

    def __init__(
        self,
        session: Session,
        playback: Playback,
        player: LessonPlayer,
        plot_area: PlotArea,
        plot_layout: PlotLayout,
        dock_layout: DockLayout,
        commands: Mapping[str, QAction],
        file: Callable[[], Path],
    ) -> None:
        super().__init__(plot_area)
        self._file = file
        self._session, self._playback = session, playback
        self._player, self._plot_area = player, plot_area
        self._plot_layout, self._dock_layout, self._commands = plot_layout, dock_layout, commands
        self.panel: LessonPanel | None = None
        self._open = False
        player.changed.connect(self._refresh)
        self._refresh()

    def handlers(self) -> dict[str, Callable[..., object]]:
        player = self._player

        def author(command: str) -> None:
            self._playback.pause()
            getattr(self._authoring(), command.replace("-", "_"))()
            if self.panel and command != "deck":
                self.panel.editing.setChecked(True)

        return {
            "advance": self._advance,
            "retreat": lambda: player.retreat() if player.lesson else self._playback.step_phase(-1),
            "next-page": partial(self._turn, 1),
            "previous-page": partial(self._turn, -1),
            "as-written": player.return_to_page,
            **{command: partial(author, command) for command in (*_AUTHORING, "deck")},
        }

    @property
    def coming(self) -> str:
        """What the next click does, for the speaker."""
        if self._player.lesson:
            return self._player.coming
        if self._session.game:
            return "Reveal the means"
        return f"Step to the phase “{self._session.scene.cursor.moved(1).phase.name.lower()}”"

    def display(self) -> None:
        """Show the page's words. Called after the plots, so that both change together."""
        self._show_words()

    def _authoring(self) -> "Authoring":
        from bandit_explorer.app.controllers.authoring import Authoring

        return Authoring(self._plot_area, self._session, self._player, self._scene(), self._file())

    def _scene(self) -> Scene:
        return self._session.scene.viewed(ranges=self._plot_layout.ranges)

    def _advance(self) -> None:
        game = self._session.game
        if self._player.lesson:
            self._player.advance()
        elif game and game.is_over:
            self._session.set_game(game.revealed())
        else:
            self._playback.step_phase(1)

    def _turn(self, step: int) -> None:
        player = self._player
        if player.lesson and 0 <= player.place + step < len(player.lesson.pages):
            player.turn_to(player.place + step)

    def _refresh(self) -> None:
        player, is_open = self._player, self._player.lesson is not None
        for key in _IN_A_LESSON:
            self._commands[key].setEnabled(is_open)
        if is_open and self.panel is None:
            from bandit_explorer.app.panels.lesson_panel import LessonPanel

            self.panel = LessonPanel(self._session, player, self._commands)
            self._dock_layout.add_lesson_dock(self.panel)
        if is_open != self._open:
            self._open = is_open
            self._dock_layout.show_lesson_dock(is_open)
            self._plot_layout.set_lecture("lesson", is_open)
        if not self._session.busy or not is_open:
            self._show_words()

    def _show_words(self) -> None:
        player, snapshot = self._player, self._session.snapshot
        if player.lesson is None or snapshot is None:
            self._plot_area.say(None)
            return
        words = Words.of(player.lesson, player.place, player.beats, snapshot)
        self._plot_area.say(words._replace(has_strayed=player.has_strayed))
