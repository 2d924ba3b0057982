"""Where data lands in pixels, and the ticks that say so."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, fixed
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.render.painter import Painter

Values = TypeVar("Values", float, Floats)
LABEL_SIZE = 0.85
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def ticks(span: Span, most: float, *, log: bool = False, whole: bool = False) -> dict[float, str]:
    """Ticks at round numbers, with their labels. A log axis is spanned in powers of ten."""
    most = max(most, 2.5)
    if log:
        return _log_ticks(span, most, whole)
    power = 10.0 ** math.floor(math.log10(span.length / most))
    step = next(n * power for n in (1, 2, 5, 10) if span.length / (n * power) <= most * 1.001)
    step = max(step, 1.0) if whole else step
    first, last = math.ceil(span.low / step - 1e-9), math.floor(span.high / step + 1e-9)
    return {n * step: _label(n * step, step) for n in range(first, last + 1)}


def _log_ticks(span: Span, most: float, whole: bool) -> dict[float, str]:
    if span.length < 0.7:
        even = ticks(Span(10**span.low, 10**span.high), most / 1.6, whole=whole)
        return {math.log10(value): label for value, label in even.items() if value > 0}
    stride = math.ceil(span.length / most)
    multiples = (1, 2, 5) if span.length * 3.3 <= most else (1,)
    found = {}
    for power in range(math.floor(span.low / stride) * stride, math.ceil(span.high) + 1, stride):
        for n in multiples:
            plain, raised = -3 <= power <= 3, "10" + str(power).translate(_SUPERSCRIPTS)
            label = brief(n * 10.0**power) if plain else f"{n}×{raised}".removeprefix("1×")
            found[power + math.log10(n)] = label
    return {at: label for at, label in found.items() if span.low - 1e-9 <= at <= span.high + 1e-9}


def _label(value: float, step: float) -> str:
    if value == 0:
        return "0"
    if step < 1e-6 or step >= 1e9:
        return f"{value:.10g}".replace("e+", "e").replace("-", "−")
    if step >= 1e5 and abs(value) >= 1e6:
        return f"{value / 1e6:g}M".replace("-", "−")
    if step >= 1e4:
        return f"{value / 1e3:g}k".replace("-", "−")
    return fixed(value, max(0, -math.floor(math.log10(step) + 1e-9)))


@dataclass(frozen=True)
class Axes:
    """A frame of data laid over a rectangle of pixels."""

    left: float
    top: float
    right: float
    bottom: float
    frame: Frame

    @property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def x(self, value: Values) -> Values:
        return self.left + (value - self.frame.x.low) * (self.width / self.frame.x.length)

    def y(self, value: Values) -> Values:
        return self.bottom - (value - self.frame.y.low) * (self.height / self.frame.y.length)

    def x_at(self, pixel: float) -> float:
        return self.frame.x.low + (pixel - self.left) * self.frame.x.length / self.width

    def y_at(self, pixel: float) -> float:
        return self.frame.y.low + (self.bottom - pixel) * self.frame.y.length / self.height

    def clamp(self, pixel: float) -> float:
        return min(max(pixel, self.top), self.bottom)

    def draw_y(
        self,
        painter: Painter,
        title: str,
        *,
        log: bool = False,
        whole: bool = False,
        percent: bool = False,
    ) -> None:
        """Draw the grid lines, their labels and the y axis's title."""
        theme, em = painter.theme, painter.em
        labels = ticks(self.frame.y, min(self.height / (2.1 * em), 10), log=log, whole=whole)
        labels = {at: f"{100 * at:g}%" for at in labels} if percent else labels
        widest = max((painter.width(label, LABEL_SIZE) for label in labels.values()), default=1)
        size = LABEL_SIZE * min(1, (self.left - 1.9 * em) / widest)
        for value, label in labels.items():
            y = self.y(value)
            colour = theme.rule if value or log else theme.tint(theme.ink, 0.4)
            painter.rule(self.left, self.right, math.floor(y) + 0.5, colour, 1)
            painter.text(self.left - 0.4 * em, y, label, theme.muted, size, "right")
        size = painter.fitting(title, room := self.height + 2 * em, LABEL_SIZE, 0.62)
        title = painter.elided(title, room, size)
        painter.upright_text(0.95 * em, self.top + self.height / 2, title, theme.muted, size)

    def draw_x(
        self, painter: Painter, title: str, *, log: bool, whole: bool, names: Sequence[str] = ()
    ) -> None:
        """Draw the x axis. `names` label the places 0, 1, ... in place of numbers."""
        theme, em = painter.theme, painter.em
        painter.rule(self.left, self.right, self.bottom, theme.muted, 0.08 * em)
        labels = ticks(self.frame.x, self.width / (3.4 * em), log=log, whole=whole)
        if names:
            room, (low, high) = self.width / self.frame.x.length - 0.5 * em, self.frame.x
            labels = {
                k: painter.elided(name, room, LABEL_SIZE)
                for k, name in enumerate(names)
                if low <= k <= high
            }
            is_cut = any(text != names[int(k)] for k, text in labels.items())
            is_clear = (
                len({*labels.values()}) == len(labels)
                and min(map(len, labels.values()), default=3) > 2
            )
            if is_cut and not is_clear:
                labels = {k: f"{k + 1}" for k in labels}
        free = -math.inf
        for value, label in labels.items():
            x, half = self.x(value), painter.width(label, LABEL_SIZE) / 2
            painter.block(x - 0.04 * em, self.bottom, 0.08 * em, 0.3 * em, theme.muted)
            centre = min(x, self.right + 1.3 * em - half)
            if centre - half > free:
                painter.text(
                    centre, self.bottom + 0.85 * em, label, theme.muted, LABEL_SIZE, "centre"
                )
                free = centre + half + 0.4 * em
        middle = self.left + self.width / 2
        y, room = self.bottom + 1.9 * em, self.width + 2 * em
        painter.text(middle, y, title, theme.muted, LABEL_SIZE, "centre", room=room, least=0.62)

    def visible_runs(self, x: Floats, y: Floats) -> list[Floats]:
        """The parts of a curve inside the frame, as rows of pixel points.

        Cut by geometry, because some SVG readers ignore a clip path.
        """
        known = np.isfinite(x) & np.isfinite(y)
        limit = 1e6 * self.frame.y.length
        y = np.clip(y[known], self.frame.y.low - limit, self.frame.y.high + limit)
        points = np.column_stack([self.x(x[known]), self.y(y)])
        starts, steps = points[:-1], np.diff(points, axis=0)
        steps[steps == 0] = 1e-12
        # Liang and Barsky: the share of each segment at which it enters and leaves the rectangle.
        edges = np.array(
            [[[self.left - 0.01, self.top]], [[self.right + 0.01, self.bottom + 0.01]]]
        )
        crossings = (edges - starts) / steps
        enter = crossings.min(axis=0).max(axis=1, initial=0)
        leave = crossings.max(axis=0).min(axis=1, initial=1)
        kept = np.flatnonzero(enter < leave)
        breaks = np.flatnonzero((np.diff(kept) > 1) | (leave[kept[:-1]] < 1)) + 1
        heads, tails = starts + enter[:, None] * steps, starts + leave[:, None] * steps
        return [
            np.vstack([heads[run[0]], tails[run]]) for run in np.split(kept, breaks) if len(run)
        ]
