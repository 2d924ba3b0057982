"""Lessons in the window: the page's words in the plot area, the panel of pages, the commands."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark, Checkpoint
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState

if TYPE_CHECKING:
    from bandit_explorer.app.controllers.authoring import Authoring
    from bandit_explorer.app.panels.lesson_panel import LessonPanel

# These commands are disabled unless a lesson is open.
_IN_A_LESSON = (
    "next-page",
    "previous-page",
    "as-written",
    "set-up-page",
    "edit-page",
    "update-page",
    "page-up",
    "page-down",
    "delete-page",
    "deck",
    "close-lesson",
)


def _scene_to_set_up(at: Bookmark) -> Scene:
    """The scene that a new live page starts from: the end of the nearest live page before it."""
    earlier = [page for page in at.lesson.pages[: at.place] if page.has_plot]
    if earlier:
        return earlier[-1].scenes[-1].viewed(activity=None, question_open=False)
    return replace(at.lesson.pages[at.place].opening, view=ViewState())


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
        documents: Documents,
    ) -> None:
        super().__init__(plot_area)
        self._session = session
        self._playback = playback
        self._player = player
        self._plot_area = plot_area
        self._plot_layout = plot_layout
        self._dock_layout = dock_layout
        self._commands = commands
        self._documents = documents
        # On this page, which has no plot, the lecturer has asked to set up the next one.
        self._setting_up_at: Bookmark | None = None
        self.panel: LessonPanel | None = None
        self._shows_lesson = False
        player.changed.connect(self._refresh)
        commands["present"].toggled.connect(lambda _: self._display_unless_busy())
        self._refresh()

    def handlers(self) -> dict[str, Callable[..., object]]:
        return {
            "advance": self._advance,
            "retreat": self._retreat,
            "next-page": partial(self._turn, 1),
            "previous-page": partial(self._turn, -1),
            "as-written": self._return_to_page,
            "set-up-page": self._set_up_page,
            "add-page": partial(self._change_pages, lambda tools: tools.add_page()),
            "edit-page": partial(self._change_pages, lambda tools: tools.edit_page()),
            "update-page": partial(self._change_pages, lambda tools: tools.update_page()),
            "page-up": partial(self._change_pages, lambda tools: tools.page_up()),
            "page-down": partial(self._change_pages, lambda tools: tools.page_down()),
            "delete-page": partial(self._change_pages, lambda tools: tools.delete_page()),
            "deck": lambda: self._start_authoring().print_deck(),
        }

    @property
    def coming(self) -> str:
        """What the next click does, for the speaker."""
        if self._player.lesson:
            return self._player.coming
        if self._session.game:
            return "Reveal the means"
        next_phase = self._session.scene.cursor_after(1).phase
        return f"Step to the phase “{next_phase.name.lower()}”"

    def start_lesson(self) -> None:
        """Begin a lesson whose one page is what is on screen. No lesson may be open."""
        self._change_pages(lambda tools: tools.start_lesson())

    def display(self) -> None:
        """Show the page's words. It is called after the plots are, so that both change together."""
        player = self._player
        snapshot = self._session.snapshot
        if player.lesson is None or snapshot is None:
            self._plot_area.say(None)
            return
        words = Words.of(player.lesson, player.place, player.beats, snapshot)
        if self._is_setting_up(words):
            self._plot_area.say(words._replace(page=self._coming_page, beats=0, place="", foot=""))
        else:
            shows_scene = words.shows_run or not words.page.file
            self._plot_area.say(words._replace(has_strayed=player.has_strayed and shows_scene))

    def _is_setting_up(self, words: Words) -> bool:
        """Whether the plots stand in for a page that has none, since the lecturer works on them."""
        if words.page.has_plot or self._commands["present"].isChecked():
            return False
        is_asked_for = self._session.bookmark == self._setting_up_at
        return is_asked_for or (self._player.has_strayed and not words.numbers)

    @cached_property
    def _coming_page(self) -> Page:
        """What is shown with the plots while a live page is being set up."""
        add = self._commands["add-page"].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        caption = f"Set it up, and press **{add}** to add it here. **Backspace** goes back."
        return Page.of(self._player.page.opening, title="A new live page", caption=caption)

    def _set_up_page(self) -> None:
        """Bring out the plots and the set-up, so that the next page is not made blind."""
        bookmark = self._session.bookmark
        assert bookmark is not None
        self._playback.pause()
        if not self._commands["present"].isChecked():
            self._dock_layout.set_shown("setup", True)
            self._dock_layout.setup_dock.raise_()
        self._setting_up_at = bookmark
        if not self._player.page.has_plot and not self._player.has_strayed:
            self._session.turn(Checkpoint(_scene_to_set_up(bookmark), bookmark))
        self._refresh()

    def _return_to_page(self) -> None:
        if self._setting_up_at:
            self._dock_layout.raise_lesson_dock()
        self._setting_up_at = None
        self._player.return_to_page()

    def _start_authoring(self) -> "Authoring":
        """Pause, and return the authoring commands for the moment that is on screen."""
        from bandit_explorer.app.controllers.authoring import Authoring

        self._playback.pause()
        scene = self._session.scene.viewed(ranges=self._plot_layout.ranges)
        file = self._documents.proposed_path()
        pasted_folder = self._documents.pasted_folder
        return Authoring(self._plot_area, self._session, self._player, scene, file, pasted_folder)

    def _change_pages(self, command: Callable[["Authoring"], None]) -> None:
        """Carry out an authoring command, and bring out the panel's tools for the next."""
        was_setting_up = self._setting_up_at is not None
        command(self._start_authoring())
        if was_setting_up and self._setting_up_at is None:
            self._dock_layout.raise_lesson_dock()
        if self.panel:
            self.panel.editing.setChecked(True)

    def _advance(self) -> None:
        game = self._session.game
        if self._player.lesson:
            self._player.advance()
        elif game and game.is_over:
            self._session.set_game(game.revealed())
        else:
            self._playback.step_phase(1)

    def _retreat(self) -> None:
        if self._player.lesson:
            self._player.retreat()
        else:
            self._playback.step_phase(-1)

    def _turn(self, step: int) -> None:
        player = self._player
        if player.lesson and 0 <= player.place + step < len(player.lesson.pages):
            player.turn_to(player.place + step)

    def _refresh(self) -> None:
        is_open = self._player.lesson is not None
        if self._session.bookmark != self._setting_up_at:
            self._setting_up_at = None
        for key in _IN_A_LESSON:
            self._commands[key].setEnabled(is_open)
        if is_open and self.panel is None:
            from bandit_explorer.app.panels.lesson_panel import LessonPanel

            self.panel = LessonPanel(self._session, self._player, self._commands)
            self._dock_layout.add_lesson_dock(self.panel)
        if is_open != self._shows_lesson:
            self._shows_lesson = is_open
            self._dock_layout.show_lesson_dock(is_open)
            self._plot_layout.set_lecture("lesson", is_open)
        self._display_unless_busy()

    def _display_unless_busy(self) -> None:
        waits_for_plots = self._player.lesson is not None and self._session.busy
        if not waits_for_plots:
            self.display()
