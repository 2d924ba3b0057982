"""The drawing of a leaderboard: for each line a rank, a name, a bar with its error, and a value."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF

from bandit_explorer.presentation.charts.leaderboard.chart import (
    DEPARTS_SIGN,
    LeaderboardChart,
    Line,
)
from bandit_explorer.presentation.charts.marks import Stop, Target
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.leaderboard import Entry
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes, ticks
from bandit_explorer.render.charts.cautions import Cautions
from bandit_explorer.render.charts.drawing import ChartDrawing, ChartLayout
from bandit_explorer.render.charts.labelling.labels import Labels
from bandit_explorer.render.charts.leaderboard.columns import (
    AXIS_HEIGHT,
    PADDING,
    Columns,
    columns_for,
)
from bandit_explorer.render.charts.title import draw_note, draw_title, head_height, note_lines
from bandit_explorer.render.painter import Painter, translucent
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are in ems.
_SIDE_MARGIN = 0.6
_TOP_MARGIN = 0.3
_FOOT_MARGIN = 0.2
_PHONE_HEAD = 6
_PHONE_PITCH = 1.4

# These are multiples of the lines' own size of type.
_BAR_HEIGHT = 0.86
_WHISKER_WEIGHT = 0.09
_WHISKER_CAP = 0.5
_ARROW_LENGTH = 0.5
_REFERENCE_WEIGHT = 0.08
_TICK_SPACING = 3.2
_SMALL_TYPE = 0.75
_LEAST_NAME_TYPE = 0.8

_MOST_LINES_ON_A_PHONE = 250
_REFERENCE_DASHES = (3.0, 2.5)
_BAR_TINT = 0.42
_REFERENCE_ROW_TINT = 0.09
_HOVER_OPACITY = 0.16


@dataclass(frozen=True, eq=False)
class _Layout(ChartLayout):
    columns: Columns


class LeaderboardDrawing(ChartDrawing):
    """The drawing of a leaderboard. It paints the whole area and never zooms."""

    chart: LeaderboardChart

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> ChartLayout:
        em = metrics.em
        top = head_height(metrics, note_lines(self.chart, metrics, size.width())) + _TOP_MARGIN * em
        width = max(size.width() - 2 * _SIDE_MARGIN * em, em)
        height = max(size.height() - top - _FOOT_MARGIN * em, em)
        area = QRectF(_SIDE_MARGIN * em, top, width, height)
        axes = Axes(area.left(), area.top(), area.right(), area.bottom(), self._frame)
        columns = columns_for(self.chart, area, metrics)
        return _Layout(size, axes, Labels(), Cautions([], size, metrics), columns)

    def on_the_way(self, layout: ChartLayout, frame: Frame) -> ChartLayout:
        return layout

    @property
    def scrolled_height(self) -> float:
        return _PHONE_HEAD + _PHONE_PITCH * min(len(self.chart.lines), _MOST_LINES_ON_A_PHONE)

    def stop_at(self, layout: ChartLayout, x: float, y: float) -> Stop:
        assert isinstance(layout, _Layout)
        line = layout.columns.line_at(x, y)
        return line if line is not None and line < len(self.chart.lines) else None

    def target_at(self, layout: ChartLayout, em: float, x: float, y: float) -> Target | None:
        stop = self.stop_at(layout, x, y)
        return None if stop is None else self.chart.target(stop, lambda reading: 0)

    def meaning_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> str:
        stop = self.stop_at(layout, x, y)
        if stop is None:
            return ""
        entry = self.chart.lines[stop].entry
        return entry.message if entry else ""

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        assert isinstance(layout, _Layout)
        chart = self.chart
        columns = layout.columns
        width = layout.size.width()

        def draw_board(painter: Painter) -> None:
            draw_note(painter, note_lines(chart, painter, width))
            _BoardPainter(painter, chart, columns, self._frame.x).draw()

        self._backdrop.draw(painter, layout.size, (layout, painter.theme), draw_board)
        stop = chart.stop_read(snapshot, hovered)
        if stop is not None:
            painter.plate(columns.rect(stop), 0, translucent(painter.theme.accent, _HOVER_OPACITY))
        draw_title(painter, width, chart.title, chart.subtitle(stop), hovered=stop is not None)


class _BoardPainter:
    """Paints the lines of a leaderboard in their columns, on an axis with this span of regret."""

    def __init__(
        self, painter: Painter, chart: LeaderboardChart, columns: Columns, span: Span
    ) -> None:
        self._painter = painter
        self._theme = painter.theme
        self._chart = chart
        self._columns = columns
        self._span = span
        self._unit = columns.size * painter.em

    def draw(self) -> None:
        columns, lines = self._columns, self._chart.lines
        for number, line in enumerate(lines):
            self._draw_line(line, columns.rect(number))
        for first in range(0, len(lines), columns.depth):
            in_column = lines[first : first + columns.depth]
            scored = sum(line.score.regret is not None for line in in_column)
            if scored:
                self._draw_axis(columns.rect(first), scored)

    def _x(self, rect: QRectF, regret: float) -> float:
        """The pixel of a regret in a line's rectangle. One beyond the axis lies at its end."""
        columns = self._columns
        share = min(max((regret - self._span.low) / self._span.length, 0), 1)
        return rect.left() + columns.bar_left + share * (columns.bar_right - columns.bar_left)

    def _draw_line(self, line: Line, rect: QRectF) -> None:
        painter = self._painter
        theme = self._theme
        columns = self._columns
        entry, y = line.entry, rect.center().y()
        if entry is None:
            colour = theme.policy(line.position)
            ink = theme.legible(colour)
            painter.plate(rect, 0, theme.tint(colour, _REFERENCE_ROW_TINT))
        else:
            is_wrong = line.sign == DEPARTS_SIGN
            colour = theme.caution if is_wrong else theme.accent
            ink = theme.caution if is_wrong else theme.ink
            self._draw_rank_and_note(entry, rect)
            x = rect.left() + (columns.name_right + columns.bar_left) / 2
            painter.text(x, y, line.sign, colour, columns.size, "centre", bold=True)
        # A reference has no rank, so its name may start further left.
        left = PADDING * self._unit if entry is None else columns.name_left
        right = columns.bar_left - PADDING * self._unit if entry is None else columns.name_right
        painter.text(
            rect.left() + left,
            y,
            line.label,
            ink if line.name else theme.muted,
            columns.size,
            bold=entry is None,
            room=right - left + 1,
            least=_LEAST_NAME_TYPE * columns.size,
        )
        if line.score.regret is None:
            return
        self._draw_bar(rect, line.score.regret, line.score.se, colour)
        value = self._chart.regret_text(line.score, with_error=columns.shows_errors)
        x = rect.right() - PADDING * self._unit
        painter.text(x, y, value, ink, columns.size, "right", bold=entry is None)

    def _draw_rank_and_note(self, entry: Entry, rect: QRectF) -> None:
        painter = self._painter
        theme = self._theme
        columns = self._columns
        y, size = rect.center().y(), columns.size
        rank = str(entry.rank) if entry.rank else "–"
        painter.text(rect.left() + columns.rank_right, y, rank, theme.ink, size, "right", bold=True)
        if entry.regret is None:
            left = rect.left() + columns.bar_left
            room = rect.right() - left
            least = _SMALL_TYPE * size
            painter.text(left, y, entry.note, theme.alert, size, room=room, least=least)

    def _draw_bar(self, rect: QRectF, regret: float, error: float | None, colour: str) -> None:
        """Draw a bar with its error; or with an arrowhead, if it runs off the axis."""
        painter, y = self._painter, rect.center().y()
        height = _BAR_HEIGHT * self._unit
        top, bottom = y - height / 2, y + height / 2
        fill = self._theme.tint(colour, _BAR_TINT)
        left, right = sorted((self._x(rect, 0), self._x(rect, regret)))
        if regret > self._span.high:
            neck = max(right - _ARROW_LENGTH * self._unit, left)
            corners = [[left, top], [neck, top], [right, y], [neck, bottom], [left, bottom]]
            painter.area(np.array(corners), fill)
            return
        painter.block(left, top, right - left, height, fill)
        if not error:
            return
        low, high = self._x(rect, regret - error), self._x(rect, regret + error)
        weight = max(_WHISKER_WEIGHT * self._unit, 1)
        cap = _WHISKER_CAP * self._unit
        painter.block(low, y - weight / 2, high - low, weight, self._theme.ink)
        for x in (low, high):
            painter.block(x - weight / 2, y - cap / 2, weight, cap, self._theme.ink)

    def _draw_axis(self, first: QRectF, bar_count: int) -> None:
        """Draw the references down a column's bars, and the ticks above its `first` line."""
        painter = self._painter
        theme = self._theme
        columns = self._columns
        bottom = first.top() + bar_count * columns.pitch
        weight = max(_REFERENCE_WEIGHT * self._unit, 1)
        for position, reference in enumerate(self._chart.board.references):
            if reference.regret is not None and reference.regret <= self._span.high:
                x = self._x(first, reference.regret)
                line = QLineF(x, first.top(), x, bottom)
                painter.line(line, theme.policy(position), weight, _REFERENCE_DASHES)
        left, right = self._x(first, self._span.low), self._x(first, self._span.high)
        painter.hairline(left, right, first.top(), theme.muted)
        y = first.top() - AXIS_HEIGHT * self._unit / 2
        size = _SMALL_TYPE * columns.size
        free_from = first.left()
        for value, label in ticks(
            self._span, (right - left) / (_TICK_SPACING * self._unit)
        ).items():
            x, half_width = self._x(first, value), painter.width(label, size) / 2
            if x - half_width > free_from:
                painter.text(x, y, label, theme.muted, size, "centre")
                free_from = x + half_width + PADDING * self._unit
