"""A lesson page's slide or picture on screen."""

from contextlib import suppress

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.pictures import lesson_pictures, store
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.words import Words
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.pictures.drawing import draw_picture
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.widgets.guard import guarded


@guarded
class PictureView(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._shown: tuple[Words, TextMetrics] | None = None

    def display(self, words: Words, metrics: TextMetrics) -> None:
        page = words.page
        if self._shown is None or self._shown[0].page is not page:
            self.setAccessibleName("Slide" if page.pdf else "Picture")
            self.setAccessibleDescription(_description(page))
        self._shown = (words, metrics)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None:
            return
        words, metrics = self._shown
        with QPainter(self) as qpainter:
            qpainter.fillRect(self.rect(), metrics.theme.paper)
            draw_picture(Painter(qpainter, metrics), QSizeF(self.size()), words)


def _description(page: Page) -> str:
    """What a screen reader says: any fault, or else the page's `alt`, or else a slide's words."""
    if problem := lesson_pictures.problem_of(page):
        return problem
    if page.pdf and not page.alt:
        with suppress(BanditError):
            return " ".join(store.pdf_at(page.pdf).text(page.slide_number).split())
    return page.alt
