"""The lesson that is open, the place in it, and going through it a beat at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_explorer.app.jobs.experiment_worker import ToStore
from bandit_explorer.app.state.lesson_stage import LessonStage
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark, Checkpoint
from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.request import ChartRequest
from bandit_explorer.experiments.result_cache import stored_values
from bandit_explorer.experiments.stored.traces import RunRequest
from bandit_explorer.io.documents import document_scenarios
from bandit_explorer.io.toml.counterparts import counterparts
from bandit_explorer.lessons.lesson import WORDS, Lesson, Page
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import ghost_request, request_for
from bandit_explorer.presentation.compute import KnownResults
from bandit_explorer.presentation.game import new_game
from bandit_explorer.presentation.view.activity import Game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.render.prose import as_plain, typeset_ahead

# The experiments of so many pages around the open one are computed in advance.
_PAGES_AHEAD = 12
_PAGES_BEHIND = 3
_TYPESETTING_DELAY_MS = 400  # The next page is typeset so long after a turn, once that is drawn.


def _requests_of(
    pages: Iterable[Page], with_code: Callable[[Scenario], Scenario]
) -> Iterator[ChartRequest]:
    """What the charts of some pages need after each beat, and what their ghosts need."""
    for page in pages:
        for scene in page.scenes:
            yield from requests_of_scene(scene, with_code)


def requests_of_scene(
    scene: Scene, with_code: Callable[[Scenario], Scenario]
) -> Iterator[ChartRequest]:
    """What a scene's chart needs, and what its ghost needs."""
    scenario = with_code(scene.scenario)
    view = scene.view
    if view.ghost:
        view = replace(view, ghost=with_code(view.ghost))
    return filter(None, (request_for(scenario, view), ghost_request(scenario, view)))


def _worth_storing(pages: Sequence[Page]) -> Iterator[ToStore]:
    """The runs that some pages show, and then their experiments."""
    for page in pages:
        for scene in page.scenes:
            for scenario in filter(None, (scene.scenario, scene.view.ghost)):
                yield RunRequest(scenario, scene.view.run)
    # The results of a user's class are never stored, so its code is not needed.
    yield from _requests_of(pages, lambda scenario: scenario)


def stored_results(session: Session, lesson: Lesson, progress: Progress) -> KnownResults:
    """What the session's disk has of a lesson's experiments, which an export need not run again."""
    disk = session.coordinator.experiment_worker.disk
    if disk is None:
        return {}
    requests = _requests_of(lesson.pages, session.code.given)
    return stored_values(disk, requests, lambda share: progress(0.0))


def name_of(lesson: Lesson, page: Page, notation: str) -> str:
    """A page's title as plain text, or else the name of its slide or picture. It may be empty."""
    if page.title:
        return as_plain(page.title, notation, lesson.macros)
    return lesson.picture_name(page)


class LessonPlayer(QObject):
    """The player of a lesson's pages and beats.

    The lecturer may stray from a page. A beat then changes only what it is about.
    """

    changed = Signal()  # The lesson, or the place in it, has changed.
    drafted = Signal()  # `draft` has changed.
    left_edits = Signal()  # A page was left with edits of its scenario, which are no part of it.
    said = Signal(str)

    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__(session)
        self._session = session
        self._playback = playback
        self._stage = LessonStage(self, session, playback)
        # This is the lesson as it would be with the page being written, and that page's position.
        self.draft: tuple[Lesson, int] | None = None
        self._last_page: tuple[Lesson | None, int] | None = None  # It tells a turn from a beat.
        # Each page's game is kept, so that a slip of the clicker does not cost the class its game.
        self._games: dict[Page, Game] = {}
        self._typesetting_timer = QTimer(self, singleShot=True, interval=_TYPESETTING_DELAY_MS)
        self._typesetting_timer.timeout.connect(self._typeset_next_page)
        session.edited.connect(self._keep_game)
        session.turned.connect(self._on_turned)

    @property
    def lesson(self) -> Lesson | None:
        return self._session.bookmark.lesson if self._session.bookmark else None

    @property
    def place(self) -> int:
        """The position of the open page."""
        return self._session.bookmark.place if self._session.bookmark else 0

    @property
    def beats(self) -> int:
        """How many of the open page's beats have been taken."""
        return self._session.bookmark.beats if self._session.bookmark else 0

    @property
    def page(self) -> Page:
        assert self.lesson is not None
        return self.lesson.pages[self.place]

    @property
    def is_playing(self) -> bool:
        """Whether a beat is playing through rounds."""
        return self._stage.is_playing

    @property
    def has_strayed(self) -> bool:
        """Whether the scenario, run or chart differs from the page's. The cursor does not count."""
        written = self.page.scene(self.beats)
        view = self._session.view
        return (
            written.scenario.as_saved != self._session.scenario.as_saved
            or written.view.run != view.run
            or written.view.chart != view.chart
        )

    @property
    def has_edits(self) -> bool:
        """Whether the scenario on show differs from the one that the page's beats have led to."""
        return self.page.scene(self.beats).scenario != self._session.scenario.as_saved

    @property
    def coming(self) -> str:
        """What the next click does, for the speaker."""
        assert self.lesson is not None
        if self.beats < len(self.page.steps):
            next_stop = next(stop for stop in self.page.stops if stop > self.beats)
            return "; ".join(self._describe_beat(beat) for beat in range(self.beats, next_stop))
        next_place = self.place + 1
        if next_place == len(self.lesson.pages):
            return "Nothing: this is the last page"
        turn = f"Turn to page {next_place + 1}"
        title = name_of(self.lesson, self.lesson.pages[next_place], self._session.view.notation)
        return f"{turn}: {title}" if title else turn

    def _describe_beat(self, position: int) -> str:
        line = self.page.line_revealed_by(position)
        if line and self.lesson:
            return f"Reveal “{as_plain(line, self._session.view.notation, self.lesson.macros)}”"
        return self.page.steps[position].describe(self.page.scene(position))

    def begin(self, lesson: Lesson) -> None:
        """Open a lesson on its first page, with nothing to undo."""
        self._games = {}
        self._session.start(self._pause_for(Bookmark(document_scenarios.as_saved(lesson))))
        self._session.set_view(notation=lesson.notation)

    def end(self) -> None:
        """Close the lesson, and leave the screen as it is."""
        self._session.history.clear()
        self._session.set_bookmark(None)
        self._session.set_view(question_open=False)

    def turn_to(self, place: int, beats: int = 0) -> None:
        """Show the page at a position, after so many beats. Undo brings back any edits."""
        assert self.lesson is not None
        has_edits = self.has_edits
        goal = self._pause_for(Bookmark(self.lesson, place, beats))
        if has_edits:
            self._session.turn(goal, "leaving the page's edits")
            self.left_edits.emit()
        else:
            self._session.turn(goal)

    def _pause_for(self, bookmark: Bookmark) -> Checkpoint:
        """Pause before a turn, and return the checkpoint of a page as it is written."""
        self._playback.pause()
        page = bookmark.lesson.pages[bookmark.place]
        scene = page.scene(bookmark.beats)
        if scene.view.game:
            game = self._games[page] if page in self._games else new_game(scene.scenario)
            scene = replace(scene, view=scene.view.playing(game).pointing_at(None))
        return Checkpoint(scene, bookmark)

    def return_to_page(self) -> None:
        """Show the open page as it is written, with a new game if it has one."""
        if self.lesson:
            self._games.pop(self.page, None)
            self.turn_to(self.place, self.beats)

    def advance(self) -> None:
        """Take the next beat, or turn the page.

        A beat that is playing ends first. One that the lecturer has done is passed over.
        """
        assert self.lesson is not None
        if self._stage.is_playing:
            self._stage.finish_playing()
            return
        while self.beats < len(self.page.steps):
            if self._click(forwards=True):
                return
        if self.place + 1 < len(self.lesson.pages):
            self.turn_to(self.place + 1)
        else:
            self.changed.emit()
            self.said.emit("That was the last page")

    def retreat(self) -> None:
        """Take the last beat back, or turn to the end of the page before."""
        assert self.lesson is not None
        self._stage.stop_playing()
        if self.beats:
            self._click(forwards=False)
        elif self.place:
            self.turn_to(self.place - 1, len(self.lesson.pages[self.place - 1].steps))

    def _click(self, *, forwards: bool) -> bool:
        """Take a beat with those joined to it, or take them back. False means nothing changed."""
        has_changed = self._perform_beat(forwards=forwards)
        while self.beats not in self.page.stops:
            has_changed |= self._perform_beat(forwards=forwards)
        return has_changed

    def _perform_beat(self, *, forwards: bool) -> bool:
        assert self.lesson is not None
        beat = self.page.steps[self.beats if forwards else self.beats - 1]
        taken = self.beats + 1 if forwards else self.beats - 1
        self._session.set_bookmark(Bookmark(self.lesson, self.place, taken))
        written = self.page.scene(taken)
        if written.view.question_open != self._session.view.question_open:
            self._session.set_view(question_open=written.view.question_open)
        return beat.perform(self._stage, written, forwards=forwards)

    def rewrite(self, lesson: Lesson, place: int) -> None:
        """Take a lesson whose pages have changed, undoably, and turn to the page at `place`."""
        self._session.turn(self._pause_for(Bookmark(lesson, place)), "change of the pages")

    def reload(self, lesson: Lesson) -> None:
        """Take another version of the lesson, undoably, and stay on the page wherever it now is."""
        old = self.lesson
        assert old is not None
        origins = counterparts(
            [page.declared_fields for page in old.pages],
            [page.declared_fields for page in lesson.pages],
        )
        if self.place in origins:
            place = origins.index(self.place)
            beats = self.beats if lesson.pages[place].steps == self.page.steps else 0
        else:
            place = min(self.place, len(lesson.pages) - 1)
            beats = 0
        self._session.turn(self._pause_for(Bookmark(lesson, place, beats)), "reloading")
        if lesson.notation != old.notation:
            self._session.set_view(notation=lesson.notation)

    def exchange(self, lesson: Lesson, place: int, *, is_same_page: bool = True) -> None:
        """Take a version of the lesson that differs through no edit, and so is no step to undo.

        If the page at `place` is the one on show, the screen stays as the lecturer has it.
        """
        if is_same_page:
            self._last_page = (lesson, place)  # A beat that is playing goes on.
            self._session.set_bookmark(Bookmark(lesson, place, self.beats))
        else:
            self._session.turn(self._pause_for(Bookmark(lesson, place)))

    def move_page(self, origin: int, place: int) -> None:
        """Move the page at `origin` to `place`, unless that is outside the lesson."""
        if self.lesson is None or place == origin or not 0 <= place < len(self.lesson.pages):
            return
        pages = list(self.lesson.pages)
        pages.insert(place, pages.pop(origin))
        self.rewrite(replace(self.lesson, pages=pages), place)

    def set_draft(self, draft: tuple[Lesson, int] | None) -> None:
        self.draft = draft
        self.drafted.emit()

    def _keep_game(self) -> None:
        if self.lesson and self._session.game and self.page.opening.view.game:
            self._games[self.page] = self._session.game

    def _on_turned(self) -> None:
        if (self.lesson, self.place) != self._last_page:
            is_new_lesson = self._last_page is None or self._last_page[0] is not self.lesson
            self._last_page = (self.lesson, self.place)
            self._stage.stop_playing()
            self._compute_ahead(is_new_lesson=is_new_lesson)
        self.changed.emit()

    def _compute_ahead(self, *, is_new_lesson: bool) -> None:
        """Ask for the experiments of the pages ahead, then of those behind, then of all others."""
        pages = self.lesson.pages if self.lesson else ()
        ahead = pages[self.place : self.place + 1 + _PAGES_AHEAD]
        behind = pages[max(self.place - _PAGES_BEHIND, 0) : self.place]
        nearby = dict.fromkeys(_requests_of((*ahead, *behind), self._session.code.given))
        to_store = _worth_storing(pages) if is_new_lesson else None
        self._session.coordinator.experiment_worker.look_ahead(list(nearby), to_store)
        if self.lesson:
            self._typesetting_timer.start()

    def _typeset_next_page(self) -> None:
        """Typeset ahead of time. A formula takes tens of milliseconds, and is then remembered."""
        if self.is_playing or self._playback.playing:  # It would make the picture stutter.
            self._typesetting_timer.start()
            return
        if self.lesson is None or self.place + 1 == len(self.lesson.pages):
            return
        page = self.lesson.pages[self.place + 1]
        for key in WORDS:
            typeset_ahead(getattr(page, key), self._session.view.notation, self.lesson.macros)
