"""A bar with its number and a remark, as one line of the comparison of regret with the bounds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_explorer.presentation.charts.against_bounds import Bar, abbreviated
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.guard import guarded

# These lengths and sizes of type are in ems.
_HEIGHT = 1.45
_LEAST_WIDTH = 9
_THICKNESS = 0.85
_SHORTEST_ROOM = 2  # The words are cut short before the bar has less room than this.
_FAIR_ROOM = 3.5  # The remarks are abbreviated if it would have less than this.
_OUTLINE_WEIGHT = 0.08
_GAP = 0.55
_REMARK_SIZE = 0.94
_LEAST_REMARK_SIZE = 0.8

_USUAL_VALUE = "0.000"
_USUAL_REMARK = "after 1,000 rounds"
_LEAST_BAR_PIXELS = 1.5


class Widest(NamedTuple):
    """About the widest texts among all the lines, for which each line keeps room."""

    value: str = ""
    remark: str = ""
    abbreviated_remark: str = ""

    @staticmethod
    def of(bars: Sequence[Bar]) -> "Widest":
        """They start as wide as they usually come to be, so that the columns hold still."""
        values = [bar.value for bar in bars]
        if any(values):
            values.append(_USUAL_VALUE)
        remarks = [_USUAL_REMARK, *(bar.remark for bar in bars)]
        shorter = map(abbreviated, remarks)
        return Widest(max(values, key=len), max(remarks, key=len), max(shorter, key=len))


@guarded
class BoundBar(QWidget):
    """Paints a `Bar`. The number and the remark each have a column, so that lines align."""

    clicked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.bar = Bar()
        self._theme = LIGHT
        self._colour = LIGHT.ink
        self._widest = Widest()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        # Qt then need not repaint the panel behind it in each frame.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_colours(self, theme: Theme, colour: str) -> None:
        self._theme = theme
        self._colour = colour
        self.update()

    def display(self, bar: Bar, widest: Widest) -> None:
        """Show a bar, with columns that hold the `widest` number and remark of all the lines."""
        if (bar, widest) != (self.bar, self._widest):
            self.bar = bar
            self._widest = widest
            self.update()

    def sizeHint(self) -> QSize:
        em = self.fontInfo().pixelSize()
        return QSize(_LEAST_WIDTH * em, round(_HEIGHT * em))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as qpainter:
            self.draw(Painter(qpainter, TextMetrics(self._theme, self.fontInfo().pixelSize())))

    def draw(self, painter: Painter) -> None:
        theme, em = painter.theme, painter.em
        width, middle = self.width(), self.height() / 2
        painter.block(0, 0, width, self.height(), theme.paper)
        widest = self._widest
        value_width = painter.width(widest.value) + 2 * _GAP * em
        remark = self.bar.remark
        room = width - value_width - painter.width(widest.remark, _REMARK_SIZE) - 1
        if room < _FAIR_ROOM * em:
            remark = abbreviated(remark)
            room = width - value_width - painter.width(widest.abbreviated_remark, _REMARK_SIZE) - 1
        room = max(room, _SHORTEST_ROOM * em if widest.value else 0)
        if not math.isnan(self.bar.share):
            self._draw_bar(painter, room, middle)
        left = room + value_width
        painter.text(left - _GAP * em, middle, self.bar.value, theme.ink, align="right")
        painter.text(
            left,
            middle,
            remark,
            theme.muted,
            _REMARK_SIZE,
            room=width - left,
            least=_LEAST_REMARK_SIZE,
        )

    def _draw_bar(self, painter: Painter, room: float, middle: float) -> None:
        bar, em = self.bar, painter.em
        if bar.share <= 0:
            return
        colour = self._colour
        length = max(bar.share * (room - 1), _LEAST_BAR_PIXELS)
        box = QRectF(1, round(middle - _THICKNESS * em / 2), length, round(_THICKNESS * em))
        corners = [
            (box.left(), box.top()),
            (box.right(), box.top()),
            (box.right(), box.bottom()),
            (box.left(), box.bottom()),
        ]
        if bar.is_ceiling:
            painter.area(np.array(corners), colour)
        else:
            painter.curve([*corners, corners[0]], colour, _OUTLINE_WEIGHT * em)
