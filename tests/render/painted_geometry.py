"""Records where words and curves are really painted, and finds those that collide.

It listens to the painter, and knows nothing of how the labels were placed.
"""

from contextlib import ExitStack
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from bandit_explorer.presentation.charts.marks import Role
from bandit_explorer.render.charts.marks import MarkPainter
from bandit_explorer.render.painter import Painter

_TOUCH = 0.75  # Glyphs whose boxes share fewer pixels than this only touch.


class Text(NamedTuple):
    words: str
    ink: QRectF  # This is the box round the glyphs.
    cover: QRectF  # This also holds any backing.


class Stroke(NamedTuple):
    name: str
    points: np.ndarray
    reach: float  # This is half of the line's width, or a marker's radius.


class Geometry:
    """The `texts` and the charts' `strokes` that are painted during a call, in device pixels.

    Grid lines, the cursor and the lines at changes of means are guides, and count as no curves.
    """

    def __init__(self, paint):
        self.texts = []
        self.strokes = []
        self._mark = None
        self._block = None
        listeners = {
            "glyphs": self._on_glyphs,
            "text": self._on_text,
            "block": self._on_block,
            "curve": self._on_curve,
            "line": self._on_line,
            "marker": self._on_marker,
            "ring": self._on_ring,
        }
        draw = MarkPainter.draw
        with ExitStack() as stack:
            for name, listener in listeners.items():
                stack.enter_context(patch.object(Painter, name, _heard(name, listener)))
            stack.enter_context(
                patch.object(MarkPainter, "draw", lambda it, marks: draw(it, self._noted(marks)))
            )
            paint()

    def _noted(self, marks):
        for mark in marks:
            is_curve = mark.role != Role.CHANGE and mark.form != "bars"
            self._mark = mark if is_curve else None
            yield mark
        self._mark = None

    def _on_text(self, painter, *arguments, **keywords):
        self._block = None

    def _on_block(self, painter, x, y, width, height, colour):
        self._block = QRectF(x, y, width, height)

    def _on_glyphs(self, painter, baseline, text, font, colour):
        if not text.strip():
            return
        ink = _ink_of(text, font).translated(baseline)
        has_backing = self._block is not None and self._block.contains(ink.center())
        cover = ink.united(self._block) if has_backing else ink
        to_device = painter.qpainter.transform().mapRect
        self.texts.append(Text(text.strip(), to_device(ink), to_device(cover)))

    def _add_stroke(self, painter, points, reach):
        if self._mark is None:
            return
        transform = painter.qpainter.transform()
        xy = np.array(points) * transform.m11()
        name = self._mark.label or f"{self._mark.role} {self._mark.form}"
        shift = [transform.dx(), transform.dy()]
        self.strokes.append(Stroke(name, xy + shift, reach * transform.m11()))

    def _on_curve(self, painter, points, colour, weight, dashes=()):
        self._add_stroke(painter, points, weight / 2)

    def _on_line(self, painter, line, colour, weight, dashes=()):
        self._add_stroke(painter, [line.p1().toTuple(), line.p2().toTuple()], weight / 2)

    def _on_marker(self, painter, x, y, shape, radius, colour, edge=""):
        self._add_stroke(painter, [(x, y)] * 2, radius)

    def _on_ring(self, painter, x, y, radius, colour):
        self._add_stroke(painter, [(x, y)] * 2, radius)

    @property
    def prose(self):
        return " ".join(text.words for text in self.texts)

    def overlapping_texts(self):
        """A sentence for each pair of texts of which one lies on the other."""
        texts = self.texts
        inks = _corners([text.ink for text in texts])[:, None]
        covers = _corners([text.cover for text in texts])
        top_lefts = np.maximum(inks[..., :2], covers[:, :2])
        bottom_rights = np.minimum(inks[..., 2:], covers[:, 2:])
        # A row is for a text's ink, and a column for the cover of a text that is painted later.
        is_covered = np.triu((bottom_rights - top_lefts).min(axis=2) > _TOUCH, k=1)
        return [
            f"{texts[later].words!r} overlaps {texts[earlier].words!r}"
            for earlier, later in np.argwhere(is_covered)
        ]

    def hidden_curves(self):
        """A sentence for each text that lies on a curve."""
        boxes = _corners([text.cover for text in self.texts])
        found = []
        for stroke in self.strokes:
            reach = stroke.reach - _TOUCH
            grown = boxes + np.array([-reach, -reach, reach, reach])
            for index in np.flatnonzero(_are_crossed(grown, stroke.points)):
                found.append(f"{self.texts[index].words!r} hides {stroke.name}")
        return list(dict.fromkeys(found))

    def texts_outside(self, width, height):
        page = QRectF(-1, -1, width + 2, height + 2)
        return [f"{text.words!r} is cut off" for text in self.texts if not page.contains(text.ink)]


@cache
def _ink_of(text, font):
    """The box round a text's glyphs, from the start of its baseline."""
    metrics = QFontMetricsF(font)
    indent = metrics.horizontalAdvance(text.removesuffix(text.lstrip()))
    return metrics.tightBoundingRect(text.strip()).translated(indent, 0)


def _corners(boxes):
    """A row of (left, top, right, bottom) for each box."""
    return np.array([box.getCoords() for box in boxes]).reshape(-1, 4)


def _heard(name, listener):
    """A method of the painter that first tells the listener of its call."""
    method = getattr(Painter, name)

    def heard(*arguments, **keywords):
        listener(*arguments, **keywords)
        return method(*arguments, **keywords)

    return heard


def _are_crossed(boxes, points):
    """For each box (left, top, right, bottom), whether a polyline enters it.

    A segment misses a box only if it lies wholly to one side of it, or if all four corners lie to
    one side of the segment.
    """
    (x0, y0), (x1, y1) = points[:-1].T, points[1:].T
    left, top, right, bottom = boxes.T[:, :, None]
    is_near = (np.maximum(x0, x1) > left) & (np.minimum(x0, x1) < right)
    is_near &= (np.maximum(y0, y1) > top) & (np.minimum(y0, y1) < bottom)
    corners = [(x, y) for x in (left, right) for y in (top, bottom)]
    sides = np.array([(x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) for x, y in corners])
    is_straddled = (sides.min(axis=0) <= 0) & (sides.max(axis=0) >= 0)
    return (is_near & is_straddled).any(axis=1)
