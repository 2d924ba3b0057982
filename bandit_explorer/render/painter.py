"""Drawing in pixels, the same on a screen, an image, an SVG and a PDF.

Pens here are never cosmetic, so lines keep their weight at any scale, and text is never read as
markup.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPainterStateGuard,
    QPen,
    QPixmap,
    QPolygonF,
)

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.theme import Theme

Align = Literal["left", "centre", "right"]
MarkerShape = str  # "circle" or a key of _CORNERS; after "open ", it is hollow
Shape = MarkerShape

_SHIFT = {"left": 0.0, "centre": 0.5, "right": 1.0}
_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
_CORNERS = {
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "diamond": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
    "up": [(0, -1), (1.1, 0.8), (-1.1, 0.8)],
    "down": [(0, 1), (1.1, -0.8), (-1.1, -0.8)],
    "left": [(-1, 0), (0.8, 1.1), (0.8, -1.1)],
    "right": [(1, 0), (-0.8, 1.1), (-0.8, -1.1)],
    "star": [
        (radius * math.sin(i * math.pi / 5), -radius * math.cos(i * math.pi / 5))
        for i, radius in enumerate([1.3, 0.6] * 5)
    ],
}


@lru_cache(maxsize=2048)
def _colour(name: str) -> QColor:
    return QColor(name)


@lru_cache(maxsize=1024)
def _pen(colour: str, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    pen = QPen(_colour(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        pen.setDashPattern(list(dashes))
    return pen


@lru_cache(maxsize=256)
def _font(pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont(QGuiApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # widths then scale
    return font, QFontMetricsF(font)


@lru_cache(maxsize=8192)
def _width(text: str, pixels: int, bold: bool) -> float:
    return _font(pixels, bold)[1].horizontalAdvance(text)


class Parts(NamedTuple):
    """Where a drawing is shown, and what it may do without."""

    title: bool = True
    legend: bool = True
    paper: bool = True
    cursor: bool = True
    medium: Literal["window", "lecture", "figure"] = "window"

    def detail(self, view: ViewState) -> str:
        """The level of detail for a view state: its own, or the usual one here."""
        if view.detail != "auto":
            return view.detail
        return "picture" if self.medium == "lecture" else "formula"


class TextMetrics:
    """A theme and a text size. Lengths in the drawings are multiples of that size, the em."""

    def __init__(self, theme: Theme, em: float, parts: Parts | None = None) -> None:
        self.theme = theme
        self.em = em
        self.parts = parts or Parts()

    def pixels(self, size: float) -> int:
        return max(1, round(self.em * size))

    def width(self, text: str, size: float = 1.0, bold: bool = False) -> float:
        return _width(text, self.pixels(size), bold)

    def elided(self, text: str, room: float, size: float = 1.0, bold: bool = False) -> str:
        if self.width(text, size, bold) <= room:
            return text
        return _font(self.pixels(size), bold)[1].elidedText(text, Qt.TextElideMode.ElideRight, room)

    def fitting(
        self, text: str, room: float, size: float, least: float, bold: bool = False
    ) -> float:
        """The largest size up to `size` at which the text fits, but no less than `least`."""
        pixels = self.pixels(size)
        while _width(text, pixels, bold) > room and pixels - 1 >= least * self.em:
            pixels -= 1
        return pixels / self.em

    def wrapped(
        self, text: str, room: float, size: float = 1.0, *, bold: bool = False, indent: float = 0
    ) -> list[str]:
        """The text in lines, the first of which starts at `indent`."""
        lines, used, space = [""], indent, self.width(" ", size, bold)
        for word in text.split(" "):
            width = self.width(word, size, bold)
            if used and used + width > room:
                lines.append("")
                used = 0.0
            lines[-1] += f" {word}" if lines[-1] else word
            used += width + space
        return lines


class Painter(TextMetrics):
    """A painter with metrics. `live` is true on screen, where speed counts and caches may serve."""

    def __init__(
        self,
        qpainter: QPainter,
        metrics: TextMetrics,
        *,
        live: bool = False,
        outline_text: bool = False,
    ) -> None:
        super().__init__(metrics.theme, metrics.em, metrics.parts)
        self.qpainter = qpainter
        self.live = live
        self._outline_text = outline_text
        qpainter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str,
        size: float = 1.0,
        align: Align = "left",
        *,
        bold: bool = False,
        room: float | None = None,
        least: float = 0,
        backing: str = "",
    ) -> float:
        """Draw one line whose middle is at height y, and return its width.

        Text wider than its `room` shrinks, if there is a `least` size, and is then cut short.
        """
        if room is not None:
            size = self.fitting(text, room, size, least, bold) if least else size
            text = self.elided(text, room, size, bold)
        pixels = self.pixels(size)
        width = _width(text, pixels, bold)
        x -= _SHIFT[align] * width
        if backing:
            self.block(
                x - 0.15 * pixels, y - 0.58 * pixels, width + 0.3 * pixels, 1.16 * pixels, backing
            )
        self.glyphs(QPointF(x, y + 0.36 * pixels), text, _font(pixels, bold)[0], colour)
        return width

    def glyphs(self, baseline: QPointF, text: str, font: QFont, colour: str) -> None:
        if self._outline_text:
            path = QPainterPath()
            path.setFillRule(Qt.FillRule.WindingFill)
            path.addText(baseline, font, text)
            self.fill(path, colour)
        else:
            self.qpainter.setFont(font)
            self.qpainter.setPen(_pen(colour))
            self.qpainter.drawText(baseline, text)

    def upright_text(self, x: float, y: float, text: str, colour: str, size: float) -> None:
        with QPainterStateGuard(self.qpainter):
            self.qpainter.translate(x, y)
            self.qpainter.rotate(-90)
            self.text(0, 0, text, colour, size, "centre")

    def fill(self, path: QPainterPath, colour: str) -> None:
        self.qpainter.fillPath(path, _colour(colour))

    def area(self, points: Floats, colour: str) -> None:
        """Fill the polygon whose corners are the rows."""
        self.qpainter.setPen(_NO_PEN)
        self.qpainter.setBrush(_colour(colour))
        self.qpainter.drawPolygon(QPolygonF([QPointF(*point) for point in points.tolist()]))

    def block(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        if width > 0 and height > 0 and (self.parts.paper or colour != self.theme.paper):
            self.qpainter.fillRect(QRectF(x, y, width, height), _colour(colour))

    def veil(self, rect: QRectF) -> None:
        """Fade what has been drawn in a rectangle."""
        colour = QColor(self.theme.paper)
        colour.setAlphaF(0.62)
        self.qpainter.fillRect(rect, colour)

    def pill(self, rect: QRectF, colour: str) -> None:
        self.plate(rect, rect.height() / 2, colour)

    def plate(self, rect: QRectF, radius: float, colour: str, edge: str = "") -> None:
        """A rectangle with rounded corners."""
        self.qpainter.setPen(_pen(edge, 0.14 * self.em) if edge else _NO_PEN)
        self.qpainter.setBrush(_colour(colour))
        self.qpainter.drawRoundedRect(rect, radius, radius)

    def ring(self, x: float, y: float, radius: float, colour: str) -> None:
        self.qpainter.setPen(_pen(colour, 0.1 * self.em))
        self.qpainter.setBrush(_NO_BRUSH)
        self.qpainter.drawEllipse(QPointF(x, y), radius, radius)

    def rule(self, left: float, right: float, y: float, colour: str, weight: float) -> None:
        """A solid horizontal line."""
        weight *= self.theme.boldness if weight > 1 else 1
        self.block(left, y - weight / 2, right - left, weight, colour)

    def line(
        self, line: QLineF, colour: str, weight: float, dashes: tuple[float, ...] = ()
    ) -> None:
        self.qpainter.setPen(_pen(colour, weight * self.theme.boldness, dashes))
        self.qpainter.drawLine(line)

    def curve(
        self, points: Sequence[QPointF], colour: str, weight: float, dashes: tuple[float, ...] = ()
    ) -> None:
        self.qpainter.setPen(_pen(colour, weight * self.theme.boldness, dashes))
        self.qpainter.setBrush(_NO_BRUSH)
        # Stroking costs more than linearly in the length. Pieces overlap so that no seam shows.
        step = 32 if self.live and not dashes else len(points)
        for start in range(0, len(points) - 1, max(step, 1)):
            self.qpainter.drawPolyline(QPolygonF(points[start : start + step + 2]))

    def marker(
        self, x: float, y: float, shape: MarkerShape, radius: float, colour: str, edge: str = ""
    ) -> None:
        if shape.startswith("open "):
            shape, colour, edge = shape.removeprefix("open "), self.theme.paper, colour
        self.qpainter.setPen(_pen(edge, 0.1 * self.em) if edge else _NO_PEN)
        self.qpainter.setBrush(_colour(colour))
        if shape == "circle":
            self.qpainter.drawEllipse(QPointF(x, y), radius, radius)
        else:
            corners = [QPointF(x + dx * radius, y + dy * radius) for dx, dy in _CORNERS[shape]]
            self.qpainter.drawPolygon(QPolygonF(corners))


class CachedLayer:
    """A part of a drawing that seldom changes. On screen it is painted once, then copied."""

    def __init__(self) -> None:
        self._key: Hashable = None
        self._pixmap = QPixmap()

    def draw(
        self,
        painter: Painter,
        size: QSizeF,
        key: Hashable,
        paint: Callable[[Painter], None],
        part: QRectF | None = None,
    ) -> None:
        """Show `part` of what `paint` draws over the whole `size`, repainting if `key` is new."""
        if not painter.live:
            paint(painter)
            return
        ratio = painter.qpainter.device().devicePixelRatioF()
        if (key, ratio) != self._key:
            self._pixmap = QPixmap(
                math.ceil(size.width() * ratio), math.ceil(size.height() * ratio)
            )
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(_colour(painter.theme.paper))
            with QPainter(self._pixmap) as qpainter:
                paint(Painter(qpainter, painter, live=True))
            self._key = (key, ratio)
        painter.qpainter.save()
        if part is not None:
            painter.qpainter.setClipRect(part.toRect(), Qt.ClipOperation.IntersectClip)
        painter.qpainter.drawPixmap(0, 0, self._pixmap)
        painter.qpainter.restore()


def spread_out(
    middles: Sequence[float], heights: Sequence[float], top: float, bottom: float
) -> list[float]:
    """The tops of labels that want these middles, moved just enough to be apart and inside."""
    order = sorted(range(len(middles)), key=middles.__getitem__)
    above = np.cumsum([0, *(heights[k] for k in order)])
    wanted = [middles[k] - heights[k] / 2 - above[n] for n, k in enumerate(order)]
    stacks: list[list[float]] = []  # of labels that touch, and so move together
    for start in wanted:
        stacks.append([start])
        while len(stacks) > 1 and fmean(stacks[-2]) > fmean(stacks[-1]):
            stacks[-2:] = [stacks[-2] + stacks[-1]]
    starts = [max(min(fmean(stack), bottom - above[-1]), top) for stack in stacks for _ in stack]
    tops = {k: float(starts[n] + above[n]) for n, k in enumerate(order)}
    return [tops[k] for k in range(len(middles))]
