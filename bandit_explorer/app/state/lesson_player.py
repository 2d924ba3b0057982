"""The lesson that is open, the place in it, and going through it a beat at a time."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark, Checkpoint
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import permission
from bandit_explorer.io.counterparts import counterparts
from bandit_explorer.lessons.beats import HIGHLIGHTS, SET
from bandit_explorer.lessons.lesson import WORDS, Lesson, Page
from bandit_explorer.lessons.markup import lines_of
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.charts.registry import request_for
from bandit_explorer.presentation.game import Game, new_game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.render.prose import as_plain, words_of

_PAGES_AHEAD = 12
_ROUND_MS, _LONGEST_PLAY_MS = 450, 4000
_STEP_EASE_MS = 320


class LessonPlayer(QObject):
    """The player of a lesson's pages and beats.

    The lecturer may stray from a page. A beat then changes only what it is about.
    """

    changed = Signal()  # the lesson, or the place in it
    drafted = Signal()
    left_edits = Signal()  # of the scenario, which were no part of the page
    said = Signal(str)

    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__(session)
        self._session, self._playback = session, playback
        # The lesson as it would be with the page that is being written, and that page's place.
        self.draft: tuple[Lesson, int] | None = None
        self._prepared: object = None  # the lesson and place that were last looked ahead from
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
        session.turned.connect(self._on_turned)

    @property
    def lesson(self) -> Lesson | None:
        return self._session.bookmark.lesson if self._session.bookmark else None

    @property
    def place(self) -> int:
        return self._session.bookmark.place if self._session.bookmark else 0

    @property
    def beats(self) -> int:
        return self._session.bookmark.beats if self._session.bookmark else 0

    @property
    def page(self) -> Page:
        assert self.lesson is not None
        return self.lesson.pages[self.place]

    @property
    def is_playing(self) -> bool:
        return self._playing.state() == QVariantAnimation.State.Running

    @property
    def has_strayed(self) -> bool:
        """Whether the scenario, run or chart differs from the page's. The cursor does not count."""
        scenes = self.page.scene(self.beats), self._session.scene
        written, now = ((s.scenario.as_saved, s.view.run, s.view.chart) for s in scenes)
        return written != now

    @property
    def has_edits(self) -> bool:
        """Whether the scenario on show is none that the page's beats have led to."""
        return self.page.scene(self.beats).scenario != self._session.scenario.as_saved

    @property
    def coming(self) -> str:
        """What the next click does, for the speaker."""
        assert self.lesson is not None
        if self.beats < len(self.page.steps):
            stop = next(stop for stop in self.page.stops if stop > self.beats)
            return "; ".join(map(self._said, range(self.beats, stop)))
        for following in self.lesson.pages[self.place + 1 :][:1]:
            title = as_plain(following.title, self._session.view.notation)
            return f"Turn to page {self.place + 2}" + f": {title}" * bool(title)
        return "Nothing: this is the last page"

    def _said(self, taken: int) -> str:
        if (beat := self.page.steps[taken]).kind != "next line":
            return beat.said(self.page.scene(taken))
        line = lines_of(self.page.caption)[-self.page.hidden_lines(taken)]
        return f"Reveal “{as_plain(line, self._session.view.notation)}”"

    def begin(self, lesson: Lesson) -> None:
        self._games = {}
        self._session.start(self._checkpoint(Bookmark(permission.as_saved(lesson))))
        self._session.set_view(notation=lesson.notation)

    def end(self) -> None:
        """Close the lesson, and leave the screen as it is."""
        self._session.history.clear()
        self._session.set_bookmark(None)
        self._session.set_view(question_open=False)

    def turn_to(self, place: int, beats: int = 0) -> None:
        assert self.lesson is not None
        has_edits = self.has_edits
        goal = self._checkpoint(Bookmark(self.lesson, place, beats))
        self._session.turn(goal, "leaving the page's edits" if has_edits else "")
        if has_edits:
            self.left_edits.emit()

    def _checkpoint(self, bookmark: Bookmark) -> Checkpoint:
        """The checkpoint of a page as it is written."""
        self._playback.pause()
        page = bookmark.lesson.pages[bookmark.place]
        scene = page.scene(bookmark.beats)
        if scene.view.game:  # a slip of the clicker does not cost the class its game
            game = self._games.get(page) or new_game(scene.scenario)
            scene = replace(scene, view=scene.view.playing(game).pointing_at(None))
        return Checkpoint(scene, bookmark)

    def return_to_page(self) -> None:
        if self.lesson:
            self._games.pop(self.page, None)
            self.turn_to(self.place, self.beats)

    def advance(self) -> None:
        """Take the next beat, or turn the page.

        A beat that is playing ends first. One that the lecturer has done is passed over.
        """
        assert self.lesson is not None
        if self.is_playing:
            self._playing.setCurrentTime(self._playing.duration())
            return
        while self.beats < len(self.page.steps):
            if self._click(1):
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
            self._click(-1)
        elif self.place:
            self.turn_to(self.place - 1, len(self.lesson.pages[self.place - 1].steps))

    def _click(self, step: int) -> bool:
        """Take a beat with those joined to it, or take them back. False if all was so already."""
        has_changed = self._take(step)
        while self.beats not in self.page.stops:
            has_changed |= self._take(step)
        return has_changed

    def _take(self, step: int) -> bool:
        """Take a beat, or take one back, in what it is about alone. False if it was so already."""
        assert self.lesson is not None
        session, beat = self._session, self.page.steps[self.beats + min(step, 0)]
        kind = beat.kind
        session.set_bookmark(Bookmark(self.lesson, self.place, self.beats + step))
        written = self.page.scene(self.beats)
        if written.view.question_open != session.view.question_open:
            session.set_view(question_open=written.view.question_open)
        now = session.scene
        if kind in ("reveal answer", "next line"):
            return True
        if kind == SET:
            return self._set(beat.path, written, now)
        if kind == "what if":
            session.set_view(strip=written.view.strip)
            return written.view.strip != now.view.strip
        if kind.startswith("highlight"):
            view = written.view.following(written.scenario, now.scenario)
            session.set_view(**{key: getattr(view, key) for key in HIGHLIGHTS})
            return True
        if kind == "policy N":
            session.select(min(written.view.policy, len(now.scenario.policies) - 1))
            return True
        if kind == "reveal means":
            hidden = written.view.means_hidden
            if session.game:
                session.set_game(replace(session.game, is_revealed=not hidden))
            else:
                session.set_view(means_hidden=hidden)
            return hidden != now.view.means_hidden
        goal = written.cursor.within(now.scenario.horizon)
        if kind == "play to N" and step > 0 and goal.round > now.cursor.round + 1:
            self._playback.pause()
            self._route = (now.cursor, goal)
            self._playing.setDuration(
                min(_ROUND_MS * (goal.round - now.cursor.round), _LONGEST_PLAY_MS)
            )
            self._playing.start()
        else:
            self._playback.go_to(goal, _STEP_EASE_MS)
        return goal != now.cursor

    def _set(self, path: str, written: Scene, now: Scene) -> bool:
        """Give one number the value that it has as written. False if that number has gone."""
        try:
            goal = what_if.control(now, path).with_value(what_if.control(written, path).value)
        except BanditError:
            return False
        if path == "epsilon":
            self._session.set_view(epsilon=goal.view.epsilon)
        else:
            is_as_written = goal.scenario.as_saved == written.scenario and not now.view.pinned
            self._session.keep_to_end()
            self._session.take_beat(goal.scenario, (written if is_as_written else goal).view.ghost)
        return True

    def _on_played(self, share: float) -> None:
        """Move the cursor along a playing beat: slowly at first, when each round changes most."""
        if not self.is_playing:
            return
        start, goal = self._route
        rounds = goal.round - start.round
        few = rounds * _ROUND_MS <= _LONGEST_PLAY_MS
        cursor = Cursor(start.round + round(rounds * share ** (1 if few else 2.5)))
        cursor = goal if share >= 1 else min(max(cursor, start), goal)
        if cursor != self._session.scene.cursor:
            self._session.move_to(cursor, _STEP_EASE_MS * few)

    def rewrite(self, lesson: Lesson, place: int) -> None:
        """Take changed pages, undoably, and turn to one."""
        self._session.turn(self._checkpoint(Bookmark(lesson, place)), "change of the pages")

    def reload(self, lesson: Lesson) -> None:
        """Take another version of the lesson, undoably, and stay on the page wherever it now is."""
        assert self.lesson is not None
        old, keys = self.lesson, Page.parameters()
        origins = counterparts(
            *(
                [{key: getattr(page, key) for key in keys} for page in it.pages]
                for it in (old, lesson)
            )
        )
        is_kept = self.place in origins
        place = origins.index(self.place) if is_kept else min(self.place, len(origins) - 1)
        beats = self.beats if is_kept and lesson.pages[place].steps == self.page.steps else 0
        self._session.turn(self._checkpoint(Bookmark(lesson, place, beats)), "reloading")
        if lesson.notation != old.notation:
            self._session.set_view(notation=lesson.notation)

    def move_page(self, origin: int, place: int) -> None:
        if self.lesson and origin != place and 0 <= place < len(pages := list(self.lesson.pages)):
            pages.insert(place, pages.pop(origin))
            self.rewrite(replace(self.lesson, pages=pages), place)

    def set_draft(self, draft: tuple[Lesson, int] | None) -> None:
        self.draft = draft
        self.drafted.emit()

    def _keep_game(self) -> None:
        if self.lesson and self._session.game and self.page.opening.view.game:
            self._games[self.page] = self._session.game

    def _on_turned(self) -> None:
        if (self.lesson, self.place) != self._prepared:
            self._prepared = self.lesson, self.place
            self._playing.stop()
            self._look_ahead()
        self.changed.emit()

    def _look_ahead(self) -> None:
        pages, place = self.lesson.pages if self.lesson else (), self.place
        near = [*pages[place : place + 1 + _PAGES_AHEAD], *pages[max(place - 3, 0) : place]]
        scenes = (page.scene(beats) for page in near for beats in range(len(page.steps) + 1))
        requests = dict.fromkeys(
            request_for(self._session.code.given(s.scenario), s.view) for s in scenes
        )
        self._session.experiment_worker.look_ahead(list(filter(None, requests)))
        if near:
            self._typesetting.start()

    def _typeset_ahead(self) -> None:
        """Typeset the next page: a formula takes tens of milliseconds, and is then remembered."""
        if self.is_playing or self._playback.playing:
            self._typesetting.start()
        elif self.lesson:
            for page in self.lesson.pages[self.place + 1 : self.place + 2]:
                for line in (line for key in WORDS for line in lines_of(getattr(page, key))):
                    words_of(line, self._session.view.notation)
