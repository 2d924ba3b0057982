"""The lesson that is open, the place in it, and going through it a beat at a time."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.charts.request import ChartRequest
from bandit_explorer.presentation.game import new_game
from bandit_explorer.presentation.view.scene import Scene

if TYPE_CHECKING:
    from bandit_explorer.lessons.lesson import Lesson, Page
    from bandit_explorer.presentation.game import Game

_PAGES_AHEAD = 12
_ROUND_MS, _LONGEST_PLAY_MS = 450, 4000
_STEP_EASE_MS = 320


class _Step(NamedTuple):
    """What to go back to, or on to again."""

    text: str
    lesson: "Lesson"
    place: int
    beats: int
    strayed: Scene | None


class LessonPlayer(QObject):
    """The lecturer may stray from a page. A beat then changes only what it is about."""

    changed = Signal()  # the lesson, or the place in it
    drafted = Signal()
    left_edits = Signal()  # of the scenario, which were no part of the page
    said = Signal(str)

    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__(session)
        self._session, self._playback = session, playback
        self.lesson: Lesson | None = None
        # The lesson as it would be with the page that is being written, and that page's place.
        self.draft: tuple[Lesson, int] | None = None
        self.place = self.beats = 0
        self._earlier: list[_Step] = []
        self._later: list[_Step] = []
        self._route = (Cursor(1), Cursor(1))
        self._playing = QVariantAnimation(self)
        self._playing.setStartValue(0.0)
        self._playing.setEndValue(1.0)
        self._playing.valueChanged.connect(self._on_played)
        self._typesetting = QTimer(self, singleShot=True, interval=400)
        self._typesetting.timeout.connect(self._typeset_ahead)
        self._games: dict[Page, Game] = {}
        playback.changed.connect(self._playing.stop)
        session.edited.connect(self._keep_game)

    @property
    def page(self) -> "Page":
        assert self.lesson is not None
        return self.lesson.pages[self.place]

    @property
    def is_playing(self) -> bool:
        return self._playing.state() == QVariantAnimation.State.Running

    @property
    def has_strayed(self) -> bool:
        """In what matters beyond the cursor, which any key moves."""
        written, scene = self.page.scene(self.beats), self._session.scene
        return (written.scenario, written.run, written.options.chart) != (
            scene.scenario,
            scene.run,
            scene.options.chart,
        )

    def begin(self, lesson: "Lesson") -> None:
        self.lesson, self._earlier, self._later, self._games = lesson, [], [], {}
        self._show_page(0)
        self._session.set_options(notation=lesson.notation)

    def end(self) -> None:
        self._playing.stop()
        self._typesetting.stop()
        self.lesson, self._earlier, self._later = None, [], []
        self._session.experiment_worker.look_ahead(())
        self.changed.emit()

    def turn_to(self, place: int, beats: int = 0) -> None:
        if self.page.scenario != self._session.scenario:
            self._note("leaving the page's edits")
            self.left_edits.emit()
        self._show_page(place, beats)

    def _show_page(self, place: int, beats: int = 0, strayed: Scene | None = None) -> None:
        self._playback.pause()
        self.place, self.beats = place, beats
        scene, game = strayed or self.page.scene(beats), None
        if scene.game:  # a slip of the clicker does not cost the class its game
            game = self._games.get(self.page) or new_game(scene.scenario)
            game = replace(game, is_revealed=not scene.options.means_hidden)
        self._session.load_scene(scene, game)
        self._look_ahead()
        self.changed.emit()

    def return_to_page(self) -> None:
        if self.lesson:
            self._games.pop(self.page, None)
            self.turn_to(self.place, self.beats)

    def advance(self) -> None:
        """A beat that is playing ends first. One that the lecturer has done is passed over."""
        assert self.lesson is not None
        if self.is_playing:
            self._playing.setCurrentTime(self._playing.duration())
            return
        while self.beats < len(self.page.steps):
            self.beats += 1
            if self._take(self.page.steps[self.beats - 1].kind, forwards=True):
                return
        if self.place + 1 < len(self.lesson.pages):
            self.turn_to(self.place + 1)
        else:
            self.changed.emit()
            self.said.emit("That was the last page")

    def retreat(self) -> None:
        assert self.lesson is not None
        self._playing.stop()
        if self.beats:
            self.beats -= 1
            self._take(self.page.steps[self.beats].kind, forwards=False)
        elif self.place:
            self.turn_to(self.place - 1, len(self.lesson.pages[self.place - 1].steps))

    def _take(self, kind: str, *, forwards: bool) -> bool:
        """Bring what a beat is about to how the page has it now. False if it was so already."""
        session, written, now = self._session, self.page.scene(self.beats), self._session.scene
        self.changed.emit()
        if kind == "reveal answer":
            return True
        if kind == "policy N":
            session.select(min(written.policy, len(now.scenario.policies) - 1))
            return True
        if kind == "reveal means":
            hidden = written.options.means_hidden
            if session.game:
                session.set_game(replace(session.game, is_revealed=not hidden))
            else:
                session.set_options(means_hidden=hidden)
            return hidden != now.options.means_hidden
        goal = written.cursor.within(now.scenario.horizon)
        if kind == "play to N" and forwards and goal.round > now.cursor.round + 1:
            self._playback.pause()
            self._route = (now.cursor, goal)
            self._playing.setDuration(
                min(_ROUND_MS * (goal.round - now.cursor.round), _LONGEST_PLAY_MS)
            )
            self._playing.start()
        else:
            self._playback.go_to(goal, _STEP_EASE_MS)
        return goal != now.cursor

    def _on_played(self, share: float) -> None:
        """Slowly at first, when each round changes most."""
        if not self.is_playing:
            return
        start, goal = self._route
        rounds = goal.round - start.round
        few = rounds * _ROUND_MS <= _LONGEST_PLAY_MS
        cursor = Cursor(start.round + round(rounds * share ** (1 if few else 2.5)))
        cursor = goal if share >= 1 else min(max(cursor, start), goal)
        if cursor != self._session.scene.cursor:
            self._session.move_to(cursor, _STEP_EASE_MS * few)

    def rewrite(self, lesson: "Lesson", place: int | None = None) -> None:
        """Take changed pages, undoably, and turn to one; or leave the screen as it is."""
        if self.lesson:
            self._note("change of the lesson")
        self.lesson = lesson
        if place is None:
            self.changed.emit()
        else:
            self._show_page(place)

    def move_page(self, origin: int, place: int) -> None:
        if self.lesson and origin != place and 0 <= place < len(pages := list(self.lesson.pages)):
            pages.insert(place, pages.pop(origin))
            self.rewrite(replace(self.lesson, pages=pages), place)

    def set_draft(self, draft: "tuple[Lesson, int] | None") -> None:
        self.draft = draft
        self.drafted.emit()

    @property
    def undo_text(self) -> str:
        return self._earlier[-1].text if self._earlier else ""

    @property
    def redo_text(self) -> str:
        return self._later[-1].text if self._later else ""

    def undo(self) -> None:
        self._travel(self._earlier, self._later, "Undid")

    def redo(self) -> None:
        self._travel(self._later, self._earlier, "Redid")

    def _now(self, text: str) -> _Step:
        assert self.lesson is not None
        scene = self._session.scene
        strayed = scene if scene.scenario != self.page.scenario else None
        return _Step(text, self.lesson, self.place, self.beats, strayed)

    def _note(self, text: str) -> None:
        self._earlier.append(self._now(text))
        self._later.clear()

    def _travel(self, source: list[_Step], other: list[_Step], verb: str) -> None:
        if source:
            other.append(self._now(source[-1].text))
            text, self.lesson, place, beats, strayed = source.pop()
            self._show_page(place, beats, strayed)
            self.said.emit(f"{verb}: {text}")

    def _keep_game(self) -> None:
        if self.lesson and self._session.game and self.page.activity == "game":
            self._games[self.page] = self._session.game

    def _look_ahead(self) -> None:
        assert self.lesson is not None
        pages = self.lesson.pages
        near = [
            *pages[self.place : self.place + 1 + _PAGES_AHEAD],
            *pages[max(self.place - 3, 0) : self.place],
        ]
        scenes = (page.scene(beats) for page in near for beats in range(len(page.steps) + 1))
        self._session.experiment_worker.look_ahead(
            list(filter(None, dict.fromkeys(map(_request, scenes))))
        )
        self._typesetting.start()

    def _typeset_ahead(self) -> None:
        """A formula takes tens of milliseconds, and is then remembered."""
        from bandit_explorer.lessons.lesson import WORDS
        from bandit_explorer.render.prose import words_of

        if self.is_playing or self._playback.playing:
            self._typesetting.start()
        elif self.lesson:
            for page in self.lesson.pages[self.place + 1 : self.place + 2]:
                for key in WORDS:
                    words_of(getattr(page, key), self._session.options.notation)


def _request(scene: Scene) -> ChartRequest | None:
    return (
        None
        if scene.game
        else ChartRequest.of(scene.scenario, scene.policy, scene.run, scene.options)
    )
