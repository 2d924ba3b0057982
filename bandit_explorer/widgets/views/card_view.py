"""A lesson page's words on screen."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bandit_explorer.lessons.lesson import WORDS
from bandit_explorer.render.card import PageCard
from bandit_explorer.render.painter import Painter
from bandit_explorer.widgets.guard import guarded


@guarded
class CardView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.card: PageCard | None = None
        self.setAccessibleName("Lesson page")

    def display(self, card: PageCard) -> None:
        self.card = card
        lines = [line for key in WORDS for line in card.words.shown_lines(key)]
        self.setAccessibleDescription(" ".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.card:
            with QPainter(self) as qpainter:
                self.card.draw(Painter(qpainter, self.card.metrics))
