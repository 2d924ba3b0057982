"""Paints a chart into an image, at the sizes at which it is used."""

from typing import NamedTuple

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import Parts, TextMetrics
from bandit_explorer.render.theme import LIGHT, PRINT, PROJECTOR, Theme
from tests.render.painted_geometry import Geometry


class Place(NamedTuple):
    width: int
    height: int
    em: float
    medium: str
    theme: Theme


PANEL = Place(510, 420, 14.5, "window", LIGHT)
SLIDE = Place(1280, 600, 22, "lecture", PROJECTOR)
COLUMN = Place(590, 520, 20, "figure", PRINT)
PLACES = {"panel": PANEL, "slide": SLIDE, "column": COLUMN}


class PaintedChart:
    """A snapshot's chart, laid out once for a place."""

    def __init__(self, snapshot, place=PANEL):
        self.snapshot = snapshot
        self.place = place
        self.drawing = chart_drawing(snapshot)
        self.chart = self.drawing.chart
        self.metrics = TextMetrics(place.theme, place.em, Parts(medium=place.medium))
        frame = self.drawing.frame(snapshot).with_ranges(snapshot.view.ranges, of_arms=False)
        self.layout = self.drawing.layout(QSizeF(place.width, place.height), self.metrics, frame)
        self.image = QImage(place.width, place.height, QImage.Format.Format_RGB32)

    def paint(self, cursor=None, hovered=None):
        """Paint it, at another cursor if one is given, and return what was painted."""
        snapshot = self.snapshot if cursor is None else self.snapshot.at(cursor)
        self.image.fill(self.place.theme.paper)
        with QPainter(self.image) as qpainter:
            painter = Painter(qpainter, self.metrics)
            return Geometry(lambda: self.drawing.draw(painter, self.layout, snapshot, hovered))

    def faults(self, cursor=None, hovered=None):
        painted = self.paint(cursor, hovered)
        cut_off = painted.texts_outside(self.place.width, self.place.height)
        return painted.overlapping_texts() + painted.hidden_curves() + cut_off
