"""Paints the arms view into an image, as a window would, and reads the result."""

import math

from PySide6.QtCore import QPoint, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render import typeset
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.support.lecturer import painted_texts
from tests.support.shared_runs import sharing_runs

# These are about what the arms get in a window of 1280 by 720.
SIZE = QSize(600, 600)
EM = 15


def snapshot_at(scenario, round, phase=Phase.DRAW, **view):
    with sharing_runs():
        return snapshot_of(Scene(scenario, Cursor(round, phase), ViewState(**view)))


class PaintedArms:
    """A painting of a snapshot. `texts` holds each piece of text in it, in the order drawn."""

    def __init__(self, snapshot, theme=LIGHT, hovered=None, size=SIZE, metrics=None):
        typeset.load()
        self._drawing = ArmsDrawing(snapshot)
        self._snapshot = snapshot
        self._metrics = metrics or TextMetrics(theme, EM)
        self.layout = None
        self.image = QImage(size, QImage.Format.Format_RGB32)
        self._paint(snapshot, hovered)

    def move_to(self, cursor):
        """Paint another moment of the run in place of this one."""
        self._paint(self._snapshot.at(cursor), hovered=None)

    def _paint(self, snapshot, hovered):
        drawing, metrics = self._drawing, self._metrics
        frame = drawing.frame(snapshot).with_ranges(snapshot.view.ranges, of_arms=True)
        if self.layout is None or frame != self.layout.axes.frame:
            self.layout = drawing.layout(QSizeF(self.image.size()), metrics, frame)
        with QPainter(self.image) as qpainter:
            painter = Painter(qpainter, metrics, live=True)

            def paint():
                self.marks = drawing.draw(painter, self.layout, snapshot, hovered=hovered)

            self.texts = painted_texts(paint)

    @property
    def prose(self):
        """All the text as one string, so that a sentence can be found across its lines."""
        return " ".join(" ".join(self.texts).split())

    def colour(self, arm, reward, shift=0):
        """The colour at a reward in an arm's column, `shift` pixels right of its centre."""
        return self.image.pixelColor(self._pixel(arm, reward, shift)).name()

    def has_colour_near(self, arm, reward, colour, shift=0):
        """This suits thin lines and small markers, whose edges are blended."""
        centre = self._pixel(arm, reward, shift)
        around = (centre + QPoint(dx, dy) for dx in range(-2, 3) for dy in range(-2, 3))
        wanted = QColor(colour).getRgb()
        return any(math.dist(self.image.pixelColor(at).getRgb(), wanted) < 8 for at in around)

    def _pixel(self, arm, reward, shift):
        axes = self.layout.axes
        return QPoint(round(axes.x(float(arm))) + shift, round(axes.y(float(reward))))
