"""A page of words alone, laid out and painted with no window."""

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.words import Words
from bandit_explorer.render.card import PageCard
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.support.lecturer import painted_texts


def card_of(caption, *, reveals=0, beats=0, width=800, **fields):
    page = Page(caption=caption, layout="text", beats=["next line"] * reveals)
    words = Words(page, "short", beats, **fields)
    return PageCard(words, QSizeF(width, 450), TextMetrics(LIGHT, 14), "text")


def picture_of(card):
    image = QImage(card.size.toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as qpainter:
        card.draw(Painter(qpainter, card.metrics))
    return image


def texts_of_card(caption, **choices):
    card = card_of(caption, **choices)
    return [text for text in painted_texts(lambda: picture_of(card)) if text]
