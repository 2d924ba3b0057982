"""A chart's title, and its legend for when the marks are too many to be labelled."""

import math

from PySide6.QtCore import QLineF, QRectF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Stop
from bandit_explorer.presentation.view import notation
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.end_labels import Labels, warning_in
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.painter import Painter, TextMetrics

_SIZE, _TAG_SIZE = 0.9, 0.76
_ROW, _SAMPLE, _GUTTER = 1.15, 2.2, 1.2  # in ems
# Which marks go first when there is no room for all; the selected policy's own goes last.
_EXPENDABLE = {"bound": 1, "realised": 4, "quantile": 1, "band": 3, "run": 3}

Line = Mark | str  # a mark, or a line of plain words


def draw_title(painter: Painter, width: float, title: str, rest: str, *, hovered: bool) -> None:
    if not painter.parts.title:
        return
    em, theme = painter.em, painter.theme
    used = 0.9 * em + painter.text(0.9 * em, 1.1 * em, title, theme.ink, 1.1, bold=True)
    room, rest = width - used - 0.3 * em, f" {rest}"
    painter.text(
        used, 1.16 * em, rest, theme.accent if hovered else theme.muted, 0.95, room=room, least=0.7
    )


def _gist(remark: str) -> str:
    """The part of a remark to keep where there is no room for all."""
    return warning_in(remark).partition(" (")[0] or remark.partition(", ")[0]


def _more(count: int, thing: str) -> list[str]:
    return [f"and {count} more {thing}{'s' * (count > 1)}"] if count else []


class Legend(Labels):
    """A chart's legend, in as many columns as fit. Marks that would overflow are only counted."""

    def __init__(self, chart: Chart, box: QRectF, metrics: TextMetrics) -> None:
        em, self._chart, self._metrics = metrics.em, chart, metrics
        self._widest = {mark: chart.widest_readout(mark) for mark in chart.labelled}
        values = (metrics.width(value, _SIZE, bold=True) for value, _ in self._widest.values())
        self._value = max(values, default=0) + 0.5 * em
        width, around = box.width(), (_SAMPLE + _GUTTER) * em + self._value
        most_rows = max(3, int(box.height() / (_ROW * em)))
        widest = max(map(self._text_width, self._widest), default=em)
        self._columns = max(1, int((width + _GUTTER * em) / (widest + around)))
        if len(chart.curves) > self._columns * most_rows and not chart.bounds:
            self._columns = max(self._columns, int(width / (around + 4.5 * em)))
        pitch = min((width + _GUTTER * em) / self._columns, widest + around + 2 * em)
        self._room = min(pitch - around, widest) if self._columns > 1 else pitch - around

        self._terse = False  # remarks are cut short sooner than marks are left out
        self._terse = sum(map(self._rows, self._widest)) + 1 > self._columns * most_rows
        lines = self._lines(self._columns * most_rows) if metrics.parts.legend else []
        per_column = math.ceil(sum(map(self._rows, lines)) / self._columns)
        self._places: list[tuple[Line, float, float]] = []
        column = row = deepest = 0
        for line in lines:
            if row >= max(per_column, 1) and column < self._columns - 1:
                column, row = column + 1, 0
            x, y = box.left() + column * pitch, box.top() + (row + 0.5) * _ROW * em
            self._places.append((line, x, y))
            row += self._rows(line)
            deepest = max(deepest, row)
        self.bottom = box.top() + deepest * _ROW * em

    def _lines(self, most_rows: int) -> list[Line]:
        chart = self._chart

        def rank(mark: Mark) -> int:
            own = mark.role == "class" or (
                mark.role == "policy" and mark.position == chart.view.policy
            )
            return 0 if own else _EXPENDABLE.get(mark.role, 2)

        kept = sorted(chart.labelled, key=rank)
        curves = [mark for mark in chart.labelled if mark not in chart.bounds]
        del kept[most_rows:]
        while True:
            lines: list[Line] = [mark for mark in curves if mark in kept]
            bounds = [mark for mark in chart.bounds if mark in kept]
            lines += _more(len(curves) - len(lines), "curve")
            lines += bounds
            lines += _more(len(chart.bounds) - len(bounds), "bound")
            if sum(map(self._rows, lines)) <= most_rows:
                return lines
            kept.pop()

    def _text_width(self, mark: Mark) -> float:
        width, tag = self._metrics.width, self._widest[mark][1]
        return width(mark.label, _SIZE) + (width(f"  {tag}", _TAG_SIZE) if tag else 0)

    def _rows(self, line: Line) -> int:
        if isinstance(line, str) or self._terse or not self._widest[line][1]:
            return 1
        return 2 if self._text_width(line) > self._room + self._spare(line) + 1 else 1

    def _spare(self, mark: Mark) -> float:
        """What a short value leaves of its column, when that is aligned to the right."""
        own = self._metrics.width(self._widest[mark][0], _SIZE, bold=True) + 0.8 * self._metrics.em
        return max(self._value - own, 0) * (self._columns == 1)

    def mark_at(self, x: float, y: float) -> Mark | None:
        em = self._metrics.em
        for line, left, middle in self._places:
            across = 0 <= x - left <= _SAMPLE * em + self._room + self._value
            if isinstance(line, Mark) and across and abs(y - middle) <= _ROW * em / 2:
                return line
        return None

    def draw_names(self, painter: Painter, axes: Axes) -> None:
        theme, em = painter.theme, painter.em
        for line, x, y in self._places:
            if isinstance(line, str):
                room = self._room + _SAMPLE * em + self._value
                painter.text(x, y + 0.08 * em, line, theme.muted, _TAG_SIZE, room=room)
                continue
            style, left = style_of(line, painter), x + _SAMPLE * em
            if style.weight:
                painter.line(
                    QLineF(x, y, left - 0.4 * em, y), style.colour, style.weight, style.dashes
                )
            if style.shape:
                painter.marker(x + 0.9 * em, y, style.shape, 0.32 * em, style.colour)
            room = self._room + self._spare(line) + 1
            painter.text(left, y, line.label, theme.ink, _SIZE, room=room)

    def draw_values(self, painter: Painter, axes: Axes, read: Stop, resting: Stop) -> None:
        theme, em = painter.theme, painter.em
        for mark, x, y in self._places:
            if isinstance(mark, str):
                continue
            (text, tag), left = self._chart.readout(mark, read), x + _SAMPLE * em
            tag = notation.said(tag, self._chart.view.notation)
            bold = mark.role in ("policy", "arm", "realised", "measured", "class")
            size = _SIZE * min(
                1, (self._value - 0.2 * em) / max(painter.width(text, _SIZE, bold), 1)
            )
            if self._columns > 1:  # close to its own name, and far from the next column's
                painter.text(left + self._room + 0.6 * em, y, text, theme.ink, size, bold=bold)
            else:
                painter.text(
                    left + self._room + self._value, y, text, theme.ink, size, "right", bold=bold
                )
            if self._rows(mark) == 2:
                room = self._room + self._value
                painter.text(
                    left, y + 1.05 * em, tag, theme.muted, _TAG_SIZE, room=room, least=0.66
                )
            elif tag:
                used = painter.width(mark.label, _SIZE)
                room = self._room + self._spare(mark) + 0.4 * em - used
                if painter.width(f"  {tag}", _TAG_SIZE) > room:
                    tag = _gist(tag)
                painter.text(
                    left + used, y + 0.05 * em, f"  {tag}", theme.muted, _TAG_SIZE, room=room
                )
