"""A chart's names on its marks: at the curves' ends, or as flags on upright lines."""

import math
import re
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Stop
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.shown_bounds import VACUOUS
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.style import style_of, text_colour
from bandit_explorer.render.painter import Painter, TextMetrics, spread_out

_SIZE, _SMALL, _LINE, _SMALL_LINE = 0.9, 0.74, 1.08, 0.9  # in ems
# How brief labels are: whole; with a bound's remark cut to its warning; with no tag or remark.
_FULL, _TERSE, _LEAST = range(3)
_GAP, _WIDEST, _MOST_LABELS = 0.6, 15, 12


class _Line(NamedTuple):
    text: str
    kind: Literal["name", "value", "remark"]

    @property
    def height(self) -> float:
        return _SMALL_LINE if self.kind == "remark" else _LINE


class _Label(NamedTuple):
    mark: Mark
    lines: list[_Line]
    x: float
    y: float  # of the mark's end, which may lie beyond the axis
    room: float
    leads_to: float | None = None  # the x at which the mark is read, if not at its end


class Labels:
    """What stands in for a legend. This class writes nothing, for marks that carry their words."""

    def mark_at(self, x: float, y: float) -> Mark | None:
        return None

    def top_of(self, mark: Mark, axes: Axes) -> float:
        """The height at which an upright line starts."""
        return axes.top

    def draw_names(self, painter: Painter, axes: Axes) -> None:
        """Draw what the cursor leaves as it is."""

    def draw_values(self, painter: Painter, axes: Axes, read: Stop, resting: Stop) -> None:
        """Draw what changes with the stop that is read."""


def warning_in(remark: str) -> str:
    """The part of a remark that must not be left out; empty if none."""
    return next((words for words in ("does not apply", VACUOUS) if words in remark), "")


class EndLabels(Labels):
    """A name and a value at the end of each curve, in a margin of `width` right of the plot.

    Labels are briefer where there is no room, in the picture, and for a bound off the axis.
    """

    def __init__(self, chart: Chart, size: QSizeF, metrics: TextMetrics) -> None:
        self._chart, self._metrics, em = chart, metrics, metrics.em
        self._marks = marks = chart.labelled
        self._is_narrow = size.width() < 38 * em
        self._at_rest: dict[Mark, _Label] = {}  # of the bounds, which no cursor moves
        self.width, self.fits = 0.0, len(marks) <= _MOST_LABELS
        if not self.fits:
            return
        widest = {mark: chart.widest_readout(mark) for mark in marks}
        if chart.unfolds:  # a bound's value says that it is the last
            widest |= {mark: (f"{widest[mark][0]} at T", widest[mark][1]) for mark in chart.bounds}
        is_picture = metrics.parts.detail(chart.view) == "picture"
        for self._brevity in range(_TERSE if is_picture else _FULL, _LEAST + 1):
            self._room = min(max(0.25 * size.width(), 6.4 * em), 10.5 * em)
            lines = [
                line
                for mark in marks
                for line in self._lines(mark, *widest[mark], self._room, self._brevity)
            ]
            height = sum(line.height for line in lines) + 0.3 * len(marks)
            self.fits = height * em <= size.height() - 4 * em
            if self.fits:
                break
        self._room = min(self._room, max(map(self._width_of, lines), default=0) + 1)
        self.width = self._room + (_GAP + 0.5) * em

    def _width_of(self, line: _Line) -> float:
        size = _SMALL if line.kind == "remark" else _SIZE
        return self._metrics.width(line.text, size, bold=line.kind == "name")

    def _wrapped(self, text: str, room: float, *, bold: bool = False) -> list[str]:
        """A name's or a value's lines. They break at a comma or a bracket, if that adds none."""
        lines = self._metrics.wrapped(text, room, _SIZE, bold=bold)
        if len(lines) < 2:
            return lines
        parts = re.split(r"(?<=,) | (?=\()", text, maxsplit=1)
        apart = [
            line for part in parts for line in self._metrics.wrapped(part, room, _SIZE, bold=bold)
        ]
        return apart if len(apart) == len(lines) else lines

    def _lines(self, mark: Mark, value: str, remark: str, room: float, brevity: int) -> list[_Line]:
        wrapped, said = self._metrics.wrapped, self._chart.view.notation
        if brevity >= _LEAST or (brevity and mark.role not in ("arm", "measured")):
            warning = warning_in(remark).partition(" (")[0]
            value, remark = ", ".join(filter(None, (value, warning))), ""
        names = self._wrapped(mark.label, room, bold=True)
        most = 2 if brevity >= _LEAST else 3
        names[most - 1 :] = [" ".join(names[most - 1 :])] if names[most - 1 :] else []
        names += (
            wrapped(mark.tag, room, _SIZE, bold=True)[:2] if mark.tag and brevity < _LEAST else []
        )
        values = (
            self._wrapped(notation.said(value, said), room)
            if ", " in value
            else [notation.said(value, said)]
        )
        remarks = wrapped(notation.said(remark, said), room, _SMALL)
        lines = [
            *(_Line(text, "name") for text in names),
            *(_Line(text, "value") for text in values),
        ]
        return [
            line for line in (*lines, *(_Line(text, "remark") for text in remarks)) if line.text
        ]

    def _at(self, mark: Mark, readout: tuple[str, str], axes: Axes, x: float, y: float) -> _Label:
        """A label at a point. Left of the margin, it has more room."""
        room = min(self._room + axes.right - x, max(self._room, _WIDEST * self._metrics.em))
        is_in_the_way = x < axes.right or (y < axes.top and self._is_narrow)
        brevity = max(self._brevity, _TERSE * (is_in_the_way and bool(mark.evaluation)))
        return _Label(mark, self._lines(mark, *readout, room, brevity), x, y, room)

    def _label(self, mark: Mark, axes: Axes, read: Stop, resting: Stop) -> _Label:
        chart, is_hovered = self._chart, read != resting
        if not isinstance(chart, OneRunChart):
            readout = chart.end_readout(mark, read)
            if ring := self._ring_of(mark):
                point, stop = ring, 0
            elif chart.home == -1:
                return self._at(mark, readout, axes, *self._end(mark, axes))
            else:
                point, stop = mark, chart.home if read is None else read
            x, y = chart.scale.x(point.x[[stop]])[0], chart.scale.y(point.y[[stop]])[0]
            label = self._at(
                mark, readout, axes, axes.right, axes.y(float(np.nan_to_num(y, nan=-1e9)))
            )
            return label._replace(leads_to=axes.x(float(x)))
        if mark in self._at_rest and not is_hovered:
            return self._at_rest[mark]
        last = chart.horizon if mark.is_marker else chart.stop_near(axes.frame.x.high)
        at = last if mark.evaluation else min(last, resting or 0)
        value, remark = chart.readout(mark, read if is_hovered else at)
        if mark.evaluation and not is_hovered:
            value += " at T" if at == chart.horizon else f" at {at:,}"
        rounds = np.array([max(at, chart.scale.first_round)])
        x, y = self._end(replace(mark, x=rounds, y=chart.readings(mark, rounds)), axes)
        if mark.evaluation or (mark.is_ghost and y > axes.bottom):  # its horizon may be shorter
            (line,) = chart.sampled([mark], axes.frame.x, 100, at)
            x, y = self._end(line, axes)
        label = self._at(mark, (value, remark), axes, x, y)
        return (
            self._at_rest.setdefault(mark, label) if mark.evaluation and not is_hovered else label
        )

    def _ring_of(self, mark: Mark) -> Mark | None:
        """A curve's ring, if that has no words of its own. The label then stands level with it."""
        rings = (m for m in self._chart.unlisted if m.form == "ring" and not m.caption)
        own = (m for m in rings if (m.role, m.position) == (mark.role, mark.position))
        return None if mark.is_ghost else next(own, None)

    def _end(self, mark: Mark, axes: Axes) -> tuple[float, float]:
        """Where a line ends in pixels, or where it leaves the top of the plot for good."""
        x, y = axes.x(self._chart.scale.x(mark.x)), axes.y(self._chart.scale.y(mark.y))
        (seen,) = (np.isfinite(y) & (x <= axes.right + 0.5)).nonzero()
        if not len(seen):
            return max(float(np.fmin.reduce(x, initial=axes.right)), axes.left), math.inf
        last, inside = seen[-1], seen[y[seen] >= axes.top]
        is_whole = mark.evaluation or not self._chart.unfolds
        if is_whole and y[last] < axes.top and len(inside):
            return max(float(x[inside[-1] + 1]), axes.left) + 0.3 * self._metrics.em, float(y[last])
        return max(float(x[last]), axes.left) if self._chart.unfolds else axes.right, float(y[last])

    def draw_values(self, painter: Painter, axes: Axes, read: Stop, resting: Stop) -> None:
        em = painter.em
        labels = [self._label(mark, axes, read, resting) for mark in self._marks]
        labels.sort(key=lambda label: label.y)  # those off the axis keep their order too
        heights = [(sum(line.height for line in label.lines) + 0.3) * em for label in labels]
        middles = [axes.clamp(label.y) for label in labels]
        tops = spread_out(middles, heights, axes.top - 0.4 * em, axes.bottom + 0.2 * em)
        for label, top in zip(labels, tops, strict=True):
            self._write(painter, axes, label, top + 0.15 * em)

    def _write(self, painter: Painter, axes: Axes, label: _Label, y: float) -> None:
        theme, em, mark = painter.theme, painter.em, label.mark
        colour, x = text_colour(mark, painter), label.x + _GAP * em
        plain = colour if mark.is_faded or mark.is_ghost else theme.ink
        shades = {
            "name": colour,
            "value": plain,
            "remark": colour if mark.is_faded else theme.muted,
        }
        if label.y < axes.top - 1:  # off the axis: an arrow says so
            painter.block(label.x + 0.03 * em, y + 0.5 * em, 0.14 * em, 0.6 * em, colour)
            painter.marker(label.x + 0.1 * em, y + 0.35 * em, "up", 0.3 * em, colour)
        if label.leads_to is not None and axes.rect.contains(label.leads_to, label.y):
            leader = QLineF(label.leads_to, label.y, label.x, label.y)
            own = style_of(mark, painter).colour
            painter.line(leader, own, 0.09 * em, (1, 3))
            painter.marker(label.leads_to, label.y, "circle", 0.25 * em, own)
        for line in label.lines:
            size, is_name = _SMALL if line.kind == "remark" else _SIZE, line.kind == "name"
            painter.text(
                *(x, y + line.height * em / 2, line.text, shades[line.kind], size),
                bold=is_name and not mark.is_ghost,
                room=label.room + 0.2 * em,
                least=0.62,
                backing=theme.paper * (label.x < axes.right),
            )
            y += line.height * em


class Flags(Labels):
    """A name and a value at the top of each upright line, each starting lower than the last."""

    def __init__(self, chart: Chart, axes: Axes, metrics: TextMetrics) -> None:
        self._chart, self._em = chart, metrics.em
        self._flags: dict[Mark, tuple[QRectF, str, str]] = {}
        em, is_picture = metrics.em, metrics.parts.detail(chart.view) == "picture"
        flags = []
        for mark in chart.labelled:
            value, remark = chart.readout(mark, None)
            remark = notation.said(remark, chart.view.notation)
            name = f"{mark.label}{', ' * bool(mark.tag)}{mark.tag}  {value}"
            x = min(max(axes.x(float(np.clip(mark.x[0], -1e250, 1e250))), axes.left), axes.right)
            rooms = axes.right + 0.5 * em - x, x - axes.left - 0.7 * em
            width = metrics.width(name, _SIZE, bold=True)
            is_long = width + metrics.width(f"  {remark}", _SMALL) > max(rooms)
            if is_long or (is_picture and mark.role != "policy"):
                remark = warning_in(remark)
            width = min(width + metrics.width(f"  {remark}" * bool(remark), _SMALL) + 2, max(rooms))
            to_right = width <= rooms[0]
            left = x + 0.7 * em if to_right else x - 0.7 * em - width
            # In this order, a line seldom crosses the flag of another.
            flags.append(((to_right, x if to_right else -x), mark, left, width, name, remark))
        flags.sort(key=lambda flag: flag[0])
        for row, (_, mark, left, width, name, remark) in enumerate(
            flags[: int(axes.height / 1.25 / em)]
        ):
            self._flags[mark] = (
                QRectF(left, axes.top + (1.25 * row - 0.2) * em, width, 1.2 * em),
                name,
                remark,
            )

    def mark_at(self, x: float, y: float) -> Mark | None:
        reach = 1.2 * self._em
        hits = (
            m
            for m, flag in self._flags.items()
            if flag[0].adjusted(-reach, 0, reach, 0).contains(x, y)
        )
        return next(hits, None)

    def top_of(self, mark: Mark, axes: Axes) -> float:
        return self._flags[mark][0].center().y() if mark in self._flags else axes.top

    def draw_names(self, painter: Painter, axes: Axes) -> None:
        theme = painter.theme
        for mark, (box, name, remark) in self._flags.items() if painter.parts.legend else ():
            x, y, colour = box.left(), box.center().y(), text_colour(mark, painter)
            if not axes.frame.x.low <= mark.x[0] <= axes.frame.x.high:
                side, shape = (
                    (axes.left, "left") if mark.x[0] < axes.frame.x.low else (axes.right, "right")
                )
                painter.marker(side, y, shape, 0.34 * painter.em, colour)
            used = painter.text(
                x,
                y,
                name,
                colour,
                _SIZE,
                bold=True,
                room=box.width(),
                least=0.62,
                backing=theme.paper,
            )
            if remark and (room := box.width() - used) > painter.em:
                painter.text(
                    x + used, y, f"  {remark}", theme.muted, _SMALL, room=room, backing=theme.paper
                )
