"""Keeping the open lesson in step with its PDFs and pictures, and its next slides ready."""

import threading
from pathlib import Path

from PySide6.QtCore import QObject, QSizeF, QTimer, Signal
from PySide6.QtWidgets import QApplication

from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.file_watcher import FileWatcher
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.io.pictures import lesson_pictures, store
from bandit_explorer.lessons.following import new_place
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.widgets.intervals import INTERVALS

_PATIENCE_MS = 4000  # A file that stays unreadable for so long is not just being written.
_AHEAD_DELAY_MS = 40  # The neighbouring slides are rendered so long after a turn, once it is drawn.


class SlideFollower(QObject):
    """The watch on the files that a lesson shows.

    While a file is missing or half written, its last whole version stays on show.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(self, player: LessonPlayer, documents: Documents, plot_area: PlotArea) -> None:
        super().__init__(plot_area)
        self._player = player
        self._documents = documents
        self._plot_area = plot_area
        self._watched: Lesson | None = None
        self._files: list[str] = []
        # Following always starts from the lesson as last edited. So slides that are left out of
        # one compilation return with the next, with their notes and before their live pages.
        self._last_edited: Lesson | None = None
        self._followed: Lesson | None = None
        self._reported: set[str] = set()
        self._renderer: threading.Thread | None = None
        self._watcher = FileWatcher(self)
        self._watcher.may_have_changed.connect(self._follow)
        self._follow_timer = QTimer(self, singleShot=True)
        self._follow_timer.timeout.connect(self._follow)
        self._patience_timer = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience_timer.timeout.connect(self._report_unreadable)
        self._ahead_timer = QTimer(self, singleShot=True, interval=_AHEAD_DELAY_MS)
        self._ahead_timer.timeout.connect(self._render_ahead)
        player.changed.connect(self._on_turned)
        plot_area.resized.connect(self._render_ahead_soon)

    def close(self) -> None:
        self._files = []
        self._watcher.watch([])
        if self._renderer:
            self._renderer.join()

    def _on_turned(self) -> None:
        lesson = self._player.lesson
        if lesson is not self._watched:
            self._watched = lesson
            files = lesson.files if lesson else []
            if files != self._files:
                self._files = files
                self._watcher.watch(map(Path, files))
            if files:  # Undo may have brought back a lesson that suits an earlier PDF.
                self._follow_timer.start(0)
        self._render_ahead_soon()

    def _follow(self) -> None:
        lesson = self._player.lesson
        if lesson is None or not self._files:
            return
        if QApplication.activeModalWidget():  # The dialog may be editing or printing the pages.
            self._follow_timer.start(INTERVALS.dialog_poll_ms)
            return
        changed = [file for file in self._files if store.refresh(file, keep_last=True)]
        if lesson_pictures.up_to_date(lesson) is not lesson:
            self._take_new_slides(lesson)
        if changed and self._plot_area.picture:
            self._plot_area.picture.update()
        self._reported = {file for file in self._reported if store.problem_of(file)}
        if any(map(store.problem_of, self._files)):
            self._patience_timer.start()

    def _take_new_slides(self, lesson: Lesson) -> None:
        if lesson is not self._followed or self._last_edited is None:
            self._last_edited = lesson
        followed = lesson_pictures.up_to_date(self._last_edited)
        self._followed = followed
        self._documents.note_followed()
        place = new_place(lesson, self._player.place, followed)
        if place is None:
            nearest = min(self._player.place, len(followed.pages) - 1)
            self._player.exchange(followed, nearest, is_same_page=False)
        else:
            self._player.exchange(followed, place)
        for deck in followed.decks:
            if deck != lesson.deck_of(deck.pdf):
                news = f"{Path(deck.pdf).name} has changed, and the lesson follows it"
                self.said.emit(news)

    def _report_unreadable(self) -> None:
        """Say once for each file that it cannot be read, though its pages still show."""
        lesson = self._player.lesson
        for page in lesson.pages if lesson else ():
            problem = store.problem_of(page.file)
            if problem and page.file not in self._reported and not lesson_pictures.problem_of(page):
                self._reported.add(page.file)
                news = f"{Path(page.file).name} {problem}. Its last version stays on show"
                self.said.emit(news)

    def _render_ahead_soon(self) -> None:
        if self._files:
            self._ahead_timer.start()

    def _render_ahead(self) -> None:
        """Prepare the files of the next page and the one before, so that a turn need not wait."""
        lesson = self._player.lesson
        if lesson is None or not self._files:
            return
        if self._renderer and self._renderer.is_alive():
            self._ahead_timer.start()
            return
        from bandit_explorer.render.pictures.pixels import render_ahead

        holder = self._plot_area.slide_holder
        room = QSizeF(holder.size()) * holder.devicePixelRatioF()
        places = (self._player.place + 1, self._player.place - 1)
        neighbours = [lesson.pages[place] for place in places if 0 <= place < len(lesson.pages)]
        self._renderer = render_ahead(neighbours, room)
