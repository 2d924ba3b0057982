"""Words on the plot: notes on points, arrows for bounds off the scale, and names beside lines."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter

# Lengths and sizes of type are in ems.
_SIZE = 0.8
_HEIGHT = 1.05
_TOP_OVERHANG = 0.6  # A label may reach this far above the plot.
_NOTE_GAP = 0.8  # A note beside its point stands this far from it.
_NOTE_RIGHT_OVERHANG = 1.3
_ARROW_WIDTH = 0.9
_ARROW_GAP = 0.3  # An arrow stands this far right of where its line leaves the plot.
_NAME_GAP = 0.2  # A name stands this far above or below its line.
_NAME_STEP = 2  # Places for a name are tried this far apart along its line.

# A note beside its point tries these shifts downwards, which are in its own heights.
_NOTE_SHIFTS = (0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2)
# It then tries these offsets of its top left corner: across in its own widths, and down in ems.
_NOTE_OFFSETS = ((-0.5, -1.8), (-1.1, -1.5), (0.1, -1.5), (-1.1, 0.6), (-0.5, 0.8))
_HEIGHT_SAMPLES = 12


class _Note(NamedTuple):
    text: str
    colour: str
    x: float
    y: float


class _Arrow(NamedTuple):
    text: str
    colour: str
    leaves_at: float  # At this x the line leaves the top of the plot.


class _Name(NamedTuple):
    text: str
    colour: str
    polyline: Floats


class Annotations:
    """The words on a plot, each of which goes where no line and no other words are.

    They are collected while the marks are drawn, and placed once all lines are known. Every
    position is in pixels, and a polyline is an array with a row of (x, y) for each point.
    """

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._polylines: list[Floats] = []
        self._notes: list[_Note] = []
        self._arrows: list[_Arrow] = []
        self._names: list[_Name] = []
        self._taken: list[QRectF] = []

    def keep_clear_of(self, polylines: list[Floats]) -> None:
        self._polylines += polylines

    def add_note(self, text: str, colour: str, x: float, y: float) -> None:
        """Add words that should stand near a point."""
        self._notes.append(_Note(text, colour, x, y))

    def add_arrow(self, text: str, colour: str, leaves_at: float) -> None:
        """Add words and an arrow for a line that leaves the top of the plot at this x."""
        self._arrows.append(_Arrow(text, colour, leaves_at))

    def add_name(self, text: str, colour: str, polyline: Floats) -> None:
        """Add a name that should stand beside a line. With no clear place, it is left out."""
        self._names.append(_Name(text, colour, polyline))

    def gaps_at(self, x: float) -> Iterator[tuple[float, float]]:
        """The top and bottom of each stretch of a vertical line that crosses no words."""
        top = self._axes.top
        for box in sorted(self._taken, key=QRectF.top):
            if box.left() <= x <= box.right():
                yield top, box.top()
                top = box.bottom()
        yield top, self._axes.bottom

    def draw(self, painter: Painter) -> None:
        for note in sorted(self._notes, key=lambda note: note.y):
            self._draw_note(painter, note)
        for arrow in self._arrows:
            self._draw_arrow(painter, arrow)
        for name in self._names:
            self._draw_name(painter, name)

    def _draw_note(self, painter: Painter, note: _Note) -> None:
        axes, em = self._axes, painter.em
        width, height = painter.width(note.text, _SIZE), _HEIGHT * em
        boxes = []
        # Past the end of all the curves, several notes can stack up beside their points.
        left = note.x + _NOTE_GAP * em
        fits_beside = left + width < axes.right + _NOTE_RIGHT_OVERHANG * em
        if fits_beside and not self._is_crossed(QRectF(left, axes.top, width, axes.height)):
            for shift in _NOTE_SHIFTS:
                boxes.append(QRectF(left, note.y + (shift - 0.5) * height, width, height))
        for across, down in _NOTE_OFFSETS:
            left = min(max(note.x + across * width, axes.left), axes.right + em - width)
            boxes.append(QRectF(left, note.y + down * em, width, height))
        self._write(painter, note.text, note.colour, boxes, may_cross=True)

    def _draw_arrow(self, painter: Painter, arrow: _Arrow) -> None:
        axes, em = self._axes, painter.em
        text = painter.elided(arrow.text, axes.width - em, _SIZE)
        width, height = painter.width(text, _SIZE) + _ARROW_WIDTH * em, _HEIGHT * em
        left = max(axes.left, min(arrow.leaves_at + _ARROW_GAP * em, axes.right - width))
        rows = np.arange(axes.top, axes.top + axes.height / 2, height).tolist()
        # Each box is a little short, so that those in neighbouring rows do not intersect.
        boxes = [QRectF(left, top, width, height - 0.1) for top in rows[: len(self._arrows) + 1]]
        box = self._write(painter, text, arrow.colour, boxes, may_cross=True)
        if box:
            # The block is the arrow's shaft, and the marker is its head.
            middle = box.center().y()
            painter.block(left + 0.28 * em, middle, 0.14 * em, 0.45 * em, arrow.colour)
            painter.marker(left + 0.35 * em, middle - 0.18 * em, "up", 0.3 * em, arrow.colour)

    def _draw_name(self, painter: Painter, name: _Name) -> None:
        """Try above and below the line, from its right end leftwards."""
        em = painter.em
        width, height = painter.width(name.text, _SIZE), _HEIGHT * em
        rights = np.arange(name.polyline[-1, 0], self._axes.left + width, -_NAME_STEP * em).tolist()
        if len(name.polyline) == 1:  # A lone marker's name must stay next to it.
            rights = rights[:1]
        boxes = []
        for right in rights:
            line_top, line_bottom = _extent(name.polyline, right - width, right)
            boxes.append(QRectF(right - width, line_top - height - _NAME_GAP * em, width, height))
            boxes.append(QRectF(right - width, line_bottom + _NAME_GAP * em, width, height))
        self._write(painter, name.text, name.colour, boxes, may_cross=False)

    def _write(
        self, painter: Painter, text: str, colour: str, boxes: list[QRectF], *, may_cross: bool
    ) -> QRectF | None:
        """Write in the first free box that no line crosses, and return that box.

        If lines cross all the free boxes, the first is used if `may_cross`, and otherwise none.
        """
        top, bottom = self._axes.top - _TOP_OVERHANG * painter.em, self._axes.bottom
        inside = [box for box in boxes if top <= box.top() and box.bottom() <= bottom]
        free = [box for box in inside if not any(map(box.intersects, self._taken))]
        chosen = next((box for box in free if not self._is_crossed(box)), None)
        if chosen is None and may_cross and free:
            chosen = free[0]
        if chosen:
            self._taken.append(chosen)
            x, y = chosen.right(), chosen.center().y()
            painter.text(x, y, text, colour, _SIZE, "right", backing=painter.theme.paper)
        return chosen

    def _is_crossed(self, box: QRectF) -> bool:
        """Whether a line passes through the box, or within a pixel of it."""
        for polyline in self._polylines:
            if polyline[0, 0] < box.right() and polyline[-1, 0] > box.left():
                line_top, line_bottom = _extent(polyline, box.left(), box.right())
                if line_top < box.bottom() + 1 and line_bottom > box.top() - 1:
                    return True
        return False


def _extent(polyline: Floats, left: float, right: float) -> tuple[float, float]:
    """The least and the greatest y of a line between two x."""
    ys = np.interp(np.linspace(left, right, _HEIGHT_SAMPLES), polyline[:, 0], polyline[:, 1])
    return float(ys.min()), float(ys.max())
