"""A page as it will be projected, drawn small."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.state.lesson_player import requests_of_scene
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark, Checkpoint
from bandit_explorer.lessons.lesson import LAYOUTS
from bandit_explorer.lessons.words import Words
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.game import deal_game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.card import placement
from bandit_explorer.render.export.figure import FigureContent, draw_slide
from bandit_explorer.render.slide import card_for, lecture_type
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import PROJECTOR
from bandit_explorer.widgets.guard import guarded

_SCREEN = QSize(1280, 694)  # This is a projector's size, less the timeline.
_MOST_EMS_ABOVE_PLOTS = 5
_SHRUNK = "The words are set smaller than on other pages, to fit."
_SQUEEZING = "The words squeeze the two plots."
_USE_ONE_PLOT = "Choose one plot above the preview, and they go at its side."
_USE_WIDE_LAYOUT = f"The layout “{LAYOUTS['wide']}” gives them more room."
_USE_TWO_PAGES = "Move some of them to another page."


@guarded
class PagePreview(QWidget):
    """The preview of a page after some beats. It computes its run in a session of its own.

    Args:
        main_session: The window's session, whose results and permissions to run code are shared.
        width: The width of the preview, in pixels.
    """

    drawn = Signal()  # The picture and `crowding` have been made anew.

    def __init__(self, main_session: Session, width: int) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.set_width(width)
        self.picture = QImage()
        self.crowding = ""  # This is a warning if the page has too many words.
        self._main_worker = main_session.coordinator.experiment_worker
        self.session = Session(example(), self, main_session.code)
        self.session.shown.connect(self._draw)
        self._at: Bookmark | None = None
        self._scene: Scene | None = None

    def set_width(self, width: int) -> None:
        self.setFixedSize(width, width * _SCREEN.height() // _SCREEN.width())

    def clear(self) -> None:
        self._at = None
        self.picture = QImage()
        self.update()

    def needs_experiment(self, at: Bookmark) -> bool:
        """Whether showing a page would start an experiment that the window has yet to finish."""
        scene = at.lesson.pages[at.place].scene(at.beats)
        requests = requests_of_scene(scene, self.session.code.given)
        return any(request not in self._main_worker.known for request in requests)

    def display(self, at: Bookmark) -> None:
        """Show the page and the beat that a bookmark points to, once its run is computed."""
        scene = at.lesson.pages[at.place].scene(at.beats).viewed(notation=at.lesson.notation)
        self._at = at
        if scene == self._scene:  # Only the words have changed.
            self._draw()
            return
        self._scene = scene
        if scene.view.game:
            scene = replace(scene, view=scene.view.playing(deal_game(scene.scenario, 1)))
        self.session.coordinator.experiment_worker.ready |= self._main_worker.known
        self.session.turn(Checkpoint(scene))
        self.session.set_view(notation=at.lesson.notation)

    def _draw(self) -> None:
        snapshot = self.session.snapshot
        if self._at is None or snapshot is None:
            return
        words = Words.of(*self._at, snapshot)
        self.picture = QImage(_SCREEN, QImage.Format.Format_RGB32)
        self.picture.fill(PROJECTOR.paper)
        with QPainter(self.picture) as qpainter:
            figure = FigureContent(snapshot, snapshot.view.layout, words=words)
            draw_slide(qpainter, figure, _SCREEN, FigureSpec(theme=PROJECTOR.name))
        self.crowding = _crowding(words, snapshot.view)
        self.update()
        self.drawn.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.size() * self.devicePixelRatioF()
        with QPainter(self) as qpainter:
            if not self.picture.isNull():
                smooth = Qt.TransformationMode.SmoothTransformation
                qpainter.drawImage(self.rect(), self.picture.scaled(size, mode=smooth))
            qpainter.drawRect(self.rect().adjusted(0, 0, -1, -1))


def _crowding(words: Words, view: ViewState) -> str:
    """A warning if a page's words take too much of the screen. It is empty if they fit."""
    metrics = TextMetrics(PROJECTOR, lecture_type(_SCREEN))
    card = card_for(words, view, _SCREEN, metrics)
    if card is None:
        return ""
    if card.shrinkage < 1:
        return f"{_SHRUNK} {_remedy(words, view)}"
    is_above_plots = words.page.has_plot and placement(words.page, view) == "above"
    if is_above_plots and card.size.height() > _MOST_EMS_ABOVE_PLOTS * metrics.em:
        return f"{_SQUEEZING} {_remedy(words, view)}"
    return ""


def _remedy(words: Words, view: ViewState) -> str:
    """What gives a page's words more room."""
    if not words.page.has_plot or view.beside is not None:
        return _USE_TWO_PAGES
    if placement(words.page, view) == "above":
        return _USE_ONE_PLOT
    return _USE_WIDE_LAYOUT if words.page.layout == "plot" else _USE_TWO_PAGES
