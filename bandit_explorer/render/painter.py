"""Drawing in pixels, the same on a screen, an image, an SVG and a PDF.

Pens here are never cosmetic, so lines keep their weight at any scale, and text is never read as
markup.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPainter,
    QPainterPath,
    QPainterStateGuard,
    QPen,
    QPixmap,
    QPolygonF,
)
from shiboken6 import VoidPtr

from bandit_explorer.base.arrays import Floats
from bandit_explorer.render.text_metrics import TextMetrics, sized_font, text_width

Align = Literal["left", "centre", "right"]
# A marker's shape is "circle" or a key of _CORNERS. With "open " before it, the marker is hollow.
MarkerShape = str
Points = Floats | Sequence[tuple[float, float]]  # There is a row of (x, y) for each point.

# Text that was already wrapped or sized to its room is drawn with this many pixels more, so that
# rounding does not cut it short.
ROOM_SLACK = 2

_NO_PEN = Qt.PenStyle.NoPen
_NO_BRUSH = Qt.BrushStyle.NoBrush
_SMOOTH_EDGES = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
_SHARE_LEFT_OF_X = {"left": 0.0, "centre": 0.5, "right": 1.0}

# These are shares of the font's size.
BASELINE_DROP = 0.36  # The baseline lies this far below the middle of a line.
_BACKING_MARGIN = 0.15
_BACKING_HEIGHT = 1.16
# These are in ems.
_PLATE_EDGE_WEIGHT = 0.14
_MARKER_EDGE_WEIGHT = 0.1

_VEIL_OPACITY = 0.62
_POINTS_PER_STROKE = 32
_BYTES_PER_POINT = 16  # Qt keeps a point as two doubles.

# Each marker's corners are given from its centre, in radii.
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
_FURTHEST_CORNER = max(math.hypot(*corner) for shape in _CORNERS.values() for corner in shape)
_PLACES_IN_PIXEL = 4  # A marker on screen has an image for so many places along each axis.


@lru_cache(maxsize=2048)
def _colour(name: str) -> QColor:
    return QColor(name)


def _polygon(points: Points) -> QPolygonF:
    """Some points as Qt's polygon. Writing to its memory is far quicker than making each point."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    if len(points):
        is_writable = True
        size = len(points) * _BYTES_PER_POINT
        # PySide's type hints know only the form of this call that takes a bare address.
        memory: Any = VoidPtr(polygon.data(), size, is_writable)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points
    return polygon


def translucent(colour: str, opacity: float) -> str:
    """A colour that lets what lies beneath show through, for marks that overlap."""
    return f"#{round(255 * opacity):02x}{colour.removeprefix('#')}"


@lru_cache(maxsize=1024)
def _pen(colour: str, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    pen = QPen(_colour(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        pen.setDashPattern(list(dashes))
    return pen


class Painter(TextMetrics):
    """Draws text and shapes with a QPainter, in the theme and the text size of `metrics`.

    Positions, lengths and the weights of lines are in pixels. Text sizes are in ems, and the
    lengths of dashes are in line weights. Colours are written as "#rrggbb".

    Args:
        live: Whether it paints the screen, where speed counts and caches may serve.
        outline_text: Whether text is drawn as filled shapes, for a format that embeds no fonts.
    """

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
        qpainter.setRenderHints(_SMOOTH_EDGES)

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
        """Draw one line of text, and return its width.

        Args:
            x: The text's left end, centre or right end, as `align` says.
            y: The text's middle.
            room: The most width that it may take. Wider text is cut short with an ellipsis.
            least: If this is given, wide text first shrinks, but not below this size.
            backing: If this is given, a rectangle of this colour is drawn behind the text.
        """
        pixels = self.pixels(size)
        width = text_width(text, pixels, bold)
        if room is not None and width > room:
            if least:
                size = self.fitting(text, room, size, least, bold)
            text = self.elided(text, room, size, bold)
            pixels = self.pixels(size)
            width = text_width(text, pixels, bold)
        left = x - _SHARE_LEFT_OF_X[align] * width
        if backing:
            margin = _BACKING_MARGIN * pixels
            height = _BACKING_HEIGHT * pixels
            self.block(left - margin, y - height / 2, width + 2 * margin, height, backing)
        baseline = QPointF(left, y + BASELINE_DROP * pixels)
        self.glyphs(baseline, text, sized_font(pixels, bold), colour)
        return width

    def glyphs(self, baseline: QPointF, text: str, font: QFont, colour: str) -> None:
        """Draw text in any font, from the left end of its baseline. All text is drawn here."""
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
        """Draw text that reads upwards, centred on a point."""
        with QPainterStateGuard(self.qpainter):
            self.qpainter.translate(x, y)
            self.qpainter.rotate(-90)
            self.text(0, 0, text, colour, size, "centre")

    def fill(self, path: QPainterPath, colour: str) -> None:
        self.qpainter.fillPath(path, _colour(colour))

    def area(self, points: Floats, colour: str) -> None:
        """Fill a polygon. Each row of `points` is the (x, y) of a corner."""
        self.qpainter.setPen(_NO_PEN)
        self.qpainter.setBrush(_colour(colour))
        self.qpainter.drawPolygon(_polygon(points))

    def block(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        """Fill a rectangle. On a transparent background, one in the paper's colour is skipped."""
        if width > 0 and height > 0 and (self.parts.paper or colour != self.theme.paper):
            self.qpainter.fillRect(QRectF(x, y, width, height), _colour(colour))

    def veil(self, rect: QRectF) -> None:
        """Fade what has been drawn in a rectangle."""
        colour = QColor(self.theme.paper)
        colour.setAlphaF(_VEIL_OPACITY)
        self.qpainter.fillRect(rect, colour)

    def pill(self, rect: QRectF, colour: str) -> None:
        """Fill a rectangle whose ends are half circles."""
        self.plate(rect, rect.height() / 2, colour)

    def plate(self, rect: QRectF, radius: float, colour: str, edge: str = "") -> None:
        """Fill a rectangle with rounded corners, and outline it if `edge` gives a colour."""
        self.qpainter.setPen(_pen(edge, _PLATE_EDGE_WEIGHT * self.em) if edge else _NO_PEN)
        self.qpainter.setBrush(_colour(colour))
        self.qpainter.drawRoundedRect(rect, radius, radius)

    def ring(self, x: float, y: float, radius: float, colour: str) -> None:
        """Draw the outline of a circle."""
        self.qpainter.setPen(_pen(colour, _MARKER_EDGE_WEIGHT * self.em))
        self.qpainter.setBrush(_NO_BRUSH)
        self.qpainter.drawEllipse(QPointF(x, y), radius, radius)

    def dots(self, points: Floats, radius: float, colour: str) -> None:
        """Fill many small circles. Each row of `points` is the (x, y) of a centre."""
        dot = _Marker("circle", radius, colour, edge="", edge_weight=0)
        for x, y in points.tolist():
            if self.live:
                self._stamp(dot, x, y)
            else:
                dot.paint(self.qpainter, x, y)

    def rule(self, left: float, right: float, y: float, colour: str, weight: float) -> None:
        """Draw a solid horizontal line. A bold theme thickens it, unless it is a hairline."""
        if weight > 1:
            weight *= self.theme.boldness
        self.block(left, y - weight / 2, right - left, weight, colour)

    def hairline(self, left: float, right: float, y: float, colour: str) -> None:
        """Draw a horizontal line that fills exactly one row of pixels, so that it is sharp."""
        self.rule(left, right, math.floor(y) + 0.5, colour, 1)

    def line(
        self, line: QLineF, colour: str, weight: float, dashes: tuple[float, ...] = ()
    ) -> None:
        self.qpainter.setPen(_pen(colour, weight * self.theme.boldness, dashes))
        self.qpainter.drawLine(line)

    def curve(
        self, points: Points, colour: str, weight: float, dashes: tuple[float, ...] = ()
    ) -> None:
        """Draw a line through some points."""
        self.qpainter.setPen(_pen(colour, weight * self.theme.boldness, dashes))
        self.qpainter.setBrush(_NO_BRUSH)
        # The cost of a stroke grows faster than its length, so on screen a solid curve is drawn in
        # pieces. They overlap by a segment, so that no seam shows.
        step = _POINTS_PER_STROKE if self.live and not dashes else len(points)
        for start in range(0, len(points) - 1, max(step, 1)):
            self.qpainter.drawPolyline(_polygon(points[start : start + step + 2]))

    def marker(
        self, x: float, y: float, shape: MarkerShape, radius: float, colour: str, edge: str = ""
    ) -> None:
        """Draw a marker centred on a point, and outline it if `edge` gives a colour."""
        if shape.startswith("open "):
            shape = shape.removeprefix("open ")
            edge = colour
            colour = self.theme.paper
        marker = _Marker(shape, radius, colour, edge, _MARKER_EDGE_WEIGHT * self.em)
        if self.live and edge:  # An outline is slow to draw, so the screen copies a kept image.
            self._stamp(marker, x, y)
        else:
            marker.paint(self.qpainter, x, y)

    def _stamp(self, marker: "_Marker", x: float, y: float) -> None:
        """Copy a marker's image to a point, to within a small part of a screen's pixel."""
        if not (math.isfinite(x) and math.isfinite(y)):
            return
        ratio = self.qpainter.device().devicePixelRatioF()
        column, across = divmod(round(x * ratio * _PLACES_IN_PIXEL), _PLACES_IN_PIXEL)
        row, down = divmod(round(y * ratio * _PLACES_IN_PIXEL), _PLACES_IN_PIXEL)
        image = _marker_image(marker, ratio, across / _PLACES_IN_PIXEL, down / _PLACES_IN_PIXEL)
        reach = image.width() // 2
        self.qpainter.drawImage(QPointF((column - reach) / ratio, (row - reach) / ratio), image)


class _Marker(NamedTuple):
    """How a marker looks. It has an outline if `edge` gives a colour."""

    shape: MarkerShape
    radius: float
    colour: str
    edge: str
    edge_weight: float

    def paint(self, qpainter: QPainter, x: float, y: float) -> None:
        radius = self.radius
        qpainter.setPen(_pen(self.edge, self.edge_weight) if self.edge else _NO_PEN)
        qpainter.setBrush(_colour(self.colour))
        if self.shape == "circle":
            qpainter.drawEllipse(QPointF(x, y), radius, radius)
        else:
            corners = [(x + dx * radius, y + dy * radius) for dx, dy in _CORNERS[self.shape]]
            qpainter.drawPolygon(_polygon(corners))


@lru_cache(maxsize=1024)
def _marker_image(marker: _Marker, ratio: float, across: float, down: float) -> QImage:
    """A square image of a marker, for a screen that has `ratio` pixels to each logical one.

    The marker's centre lies `across` and `down` from the image's, both in parts of a pixel.
    """
    reach = math.ceil((_FURTHEST_CORNER * marker.radius + marker.edge_weight) * ratio) + 1
    image = QImage(2 * reach, 2 * reach, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as qpainter:
        qpainter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.paint(qpainter, (reach + across) / ratio, (reach + down) / ratio)
    return image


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
        """Draw the layer.

        Args:
            size: The size of the whole layer.
            key: All that the layer depends on. It is painted again when this changes.
            paint: Paints the whole layer with the painter that it is given.
            part: On screen, only this part is shown, if it is given.
        """
        if not painter.live:
            paint(painter)
            return
        ratio = painter.qpainter.device().devicePixelRatioF()
        if (key, ratio) != self._key:
            pixels = QSize(math.ceil(size.width() * ratio), math.ceil(size.height() * ratio))
            if pixels != self._pixmap.size():  # Fresh memory is slow to write to.
                self._pixmap = QPixmap(pixels)
            self._key = None  # The old picture is lost, even if painting the new one fails.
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
