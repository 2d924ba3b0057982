"""Names beside the bounds' lines, arrows for bounds off the scale, and notes on points."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter

_SIZE, _HEIGHT = 0.8, 1.05


class BoundLabels:
    """The labels on a plot. A name goes where no line or label is, or is left to the legend."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._lines: list[Floats] = []
        self._arrows: list[tuple[str, str, float]] = []
        self._names: list[tuple[str, str, Floats]] = []
        self._notes: list[tuple[str, str, float, float]] = []
        self._taken: list[QRectF] = []

    def keep_clear_of(self, runs: list[Floats]) -> None:
        self._lines += runs

    def add_arrow(self, text: str, colour: str, leaves_at: float) -> None:
        self._arrows.append((text, colour, leaves_at))

    def add_name(self, text: str, colour: str, line: Floats) -> None:
        self._names.append((text, colour, line))

    def add_note(self, text: str, colour: str, x: float, y: float) -> None:
        self._notes.append((text, colour, x, y))

    def gaps_at(self, x: float) -> Iterator[tuple[float, float]]:
        """The stretches of a vertical line that strike no label through."""
        top = self._axes.top
        for place in sorted(self._taken, key=QRectF.top):
            if place.left() <= x <= place.right():
                yield top, place.top()
                top = place.bottom()
        yield top, self._axes.bottom

    def draw(self, painter: Painter) -> None:
        axes, em, height = self._axes, painter.em, _HEIGHT * painter.em
        for text, colour, x, y in sorted(self._notes, key=lambda note: note[3]):
            width, places = painter.width(text, _SIZE), []
            if x + 0.8 * em + width < axes.right + 1.3 * em and not self._is_crossed(
                QRectF(x + 0.8 * em, axes.top, width, axes.height)
            ):  # at the end of the curves, where the notes can stack up
                steps = (0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2)
                places = [
                    QRectF(x + 0.8 * em, y + (n - 0.5) * height, width, height) for n in steps
                ]
            for across, down in ((-0.5, -1.8), (-1.1, -1.5), (0.1, -1.5), (-1.1, 0.6), (-0.5, 0.8)):
                left = min(max(x + across * width, axes.left), axes.right + em - width)
                places.append(QRectF(left, y + down * em, width, height))
            self._write(painter, text, colour, places, may_cross=True)
        for text, colour, leaves_at in self._arrows:
            text = painter.elided(text, axes.width - em, _SIZE)
            width = painter.width(text, _SIZE) + 0.9 * em
            left = max(axes.left, min(leaves_at + 0.3 * em, axes.right - width))
            tops = np.arange(axes.top, axes.top + axes.height / 2, height)[
                : len(self._arrows) + 1
            ].tolist()
            places = [QRectF(left, top, width, height - 0.1) for top in tops]
            if place := self._write(painter, text, colour, places, may_cross=True):
                painter.block(left + 0.28 * em, place.center().y(), 0.14 * em, 0.45 * em, colour)
                painter.marker(
                    left + 0.35 * em, place.center().y() - 0.18 * em, "up", 0.3 * em, colour
                )
        for text, colour, line in self._names:
            width, places = painter.width(text, _SIZE), []
            for right in np.arange(line[-1, 0], axes.left + width, -2 * em).tolist():
                low, high = _heights(line, right - width, right)
                for top in (low - height - 0.2 * em, high + 0.2 * em):
                    places.append(QRectF(right - width, top, width, height))
            self._write(painter, text, colour, places[: 2 if len(line) == 1 else None])

    def _write(
        self,
        painter: Painter,
        text: str,
        colour: str,
        places: list[QRectF],
        *,
        may_cross: bool = False,
    ) -> QRectF | None:
        top, bottom = self._axes.top - 0.6 * painter.em, self._axes.bottom
        inside = (place for place in places if top <= place.top() and place.bottom() <= bottom)
        free = [place for place in inside if not any(map(place.intersects, self._taken))]
        clear = (place for place in free if not self._is_crossed(place))
        place = next(clear, free[0] if may_cross and free else None)
        if place:
            self._taken.append(place)
            y = place.center().y()
            painter.text(
                place.right(), y, text, colour, _SIZE, "right", backing=painter.theme.paper
            )
        return place

    def _is_crossed(self, place: QRectF) -> bool:
        for line in self._lines:
            if line[0, 0] < place.right() and line[-1, 0] > place.left():
                low, high = _heights(line, place.left(), place.right())
                if low < place.bottom() + 1 and high > place.top() - 1:
                    return True
        return False


def _heights(line: Floats, left: float, right: float) -> tuple[float, float]:
    """The least and the greatest y of a line between two x."""
    heights = np.interp(np.linspace(left, right, 12), line[:, 0], line[:, 1])
    return float(heights.min()), float(heights.max())
