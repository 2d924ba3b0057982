"""A lesson page's words on screen."""

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bandit_explorer.render.card import Card, Words
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.guard import guarded


@guarded
class CardView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.card: Card | None = None
        self.setAccessibleName("Lesson page")

    def display(
        self, words: Words, area: QSize, theme: Theme, *, beside: bool, zoom: float = 1
    ) -> None:
        self.card = Card(words, QSizeF(area), theme, beside=beside, zoom=zoom)
        page = words.page
        said = (page.title, page.caption, page.question, page.answer * words.answered)
        self.setAccessibleDescription(" ".join(filter(None, said)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.card:
            with QPainter(self) as qpainter:
                self.card.draw(Painter(qpainter, self.card.metrics))
