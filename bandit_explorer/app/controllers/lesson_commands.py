"""Lessons in the window: the page's words on stage, the panel of pages, and their commands."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from bandit_explorer.app.controllers.dock_layout import Arrangement
from bandit_explorer.app.controllers.plot_layout import Viewpoint
from bandit_explorer.app.panels.plot_area import Stage
from bandit_explorer.app.state.lesson_player import Course
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.view.scene import Scene

if TYPE_CHECKING:
    from bandit_explorer.app.controllers.authoring import Authoring
    from bandit_explorer.app.panels.lesson_panel import LessonPanel

_AUTHORING = ("add-page", "edit-page", "update-page", "page-up", "page-down", "delete-page")
_IN_A_LESSON = (*_AUTHORING[1:], "next-page", "previous-page", "as-written", "deck", "close-lesson")


class Lectern(QObject):
    """Its parts are imported and made when first wanted, which keeps the launch short."""

    def __init__(
        self,
        session: Session,
        playback: Playback,
        course: Course,
        stage: Stage,
        viewpoint: Viewpoint,
        arrangement: Arrangement,
        commands: Mapping[str, QAction],
        file: Callable[[], Path],
    ) -> None:
        super().__init__(stage)
        self._file = file
        self._session, self._playback, self._course, self._stage = session, playback, course, stage
        self._viewpoint, self._arrangement, self._commands = viewpoint, arrangement, commands
        self.panel: LessonPanel | None = None
        self._open = False
        course.changed.connect(self._refresh)
        self._refresh()

    def handlers(self) -> dict[str, Callable[..., object]]:
        course = self._course

        def author(command: str) -> None:
            self._playback.pause()
            getattr(self._authoring(), command.replace("-", "_"))()

        return {
            "advance": self._advance,
            "retreat": lambda: course.retreat() if course.lesson else self._playback.step_phase(-1),
            "next-page": partial(self._turn, 1),
            "previous-page": partial(self._turn, -1),
            "as-written": course.return_to_page,
            "undo-pages": course.undo,
            **{command: partial(author, command) for command in (*_AUTHORING, "deck")},
        }

    def display(self) -> None:
        """After the plots, so that a page's words and its picture change together."""
        self._show_words()

    def _authoring(self) -> "Authoring":
        from bandit_explorer.app.controllers.authoring import Authoring

        return Authoring(self._stage, self._course, self._scene(), self._file())

    def _scene(self) -> Scene:
        return replace(self._session.scene, ranges=self._viewpoint.ranges)

    def _advance(self) -> None:
        game = self._session.game
        if self._course.lesson:
            self._course.advance()
        elif game and game.is_over:
            self._session.set_game(game.revealed())
        else:
            self._playback.step_phase(1)

    def _turn(self, step: int) -> None:
        course = self._course
        if course.lesson and 0 <= course.place + step < len(course.lesson.pages):
            course.turn_to(course.place + step)

    def _refresh(self) -> None:
        course, is_open = self._course, self._course.lesson is not None
        for key in _IN_A_LESSON:
            self._commands[key].setEnabled(is_open)
        self._commands["undo-pages"].setEnabled(bool(course.undo_text))
        if is_open and self.panel is None:
            from bandit_explorer.app.panels.lesson_panel import LessonPanel

            self.panel = LessonPanel(course, self._commands)
            self._arrangement.add_lesson_dock(self.panel)
        if is_open != self._open:
            self._open = is_open
            self._arrangement.show_lesson_dock(is_open)
            self._viewpoint.set_lecture("lesson", is_open)
        if not self._session.busy or not is_open:
            self._show_words()

    def _show_words(self) -> None:
        course, picture = self._course, self._session.picture
        if course.lesson is None or picture is None:
            self._stage.say(None)
            return
        from bandit_explorer.render.card import Words, goes_beside

        page, strayed = course.page, course.has_strayed
        words = Words(
            page,
            picture.options.notation,
            page.shows_answer(course.beats),
            "changed; Backspace returns  ·  " * strayed
            + f"{course.place + 1} / {len(course.lesson.pages)}",
            (course.beats, len(page.steps) * (not strayed)),
            course.lesson.credit,
        )
        self._stage.say(words, beside=goes_beside(picture.options))
