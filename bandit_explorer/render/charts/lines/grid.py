"""The drawing of the grid of rows by arms. A cell holds as many of its numbers as fit."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.presentation.charts.lines import meanings
from bandit_explorer.presentation.charts.lines.grid import GridCells, RowGrid
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartLayout, SheetDrawing
from bandit_explorer.render.charts.labelling.labels import Labels
from bandit_explorer.render.charts.lines.plot import round_subtitle
from bandit_explorer.render.charts.title import (
    draw_note,
    draw_title,
    head_height,
    note_lines,
)
from bandit_explorer.render.context_pill import pill_colours
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import POSTERIOR_TINT

# These sizes and lengths are in ems.
_NAMES_HEIGHT = 1.6
_MARGIN = 0.6
_LABEL_PADDING = 0.5
_LABEL_SIZE = 0.95
_LEAST_SIZE = 0.6
_VALUE_SIZE = 1.3
_DETAIL_SIZE = 0.85
_PILL_HEIGHT = 1.5
_TALLEST_CELL = 10
_CELL_GAP = 0.3
_LEAST_WIDTH_FOR_WORDS = 2.0
_LEAST_HEIGHT_FOR_WORDS = 0.9
# A cell of at least these heights has its true mean, and its pulls as well.
_HEIGHT_FOR_MEAN = 2.1
_HEIGHT_FOR_PULLS = 3.2
_TALLEST_TEXT_ROW = 1.3
# In a cell that is larger than this, the words grow with it.
_USUAL_CELL_WIDTH = 5.6
_USUAL_CELL_HEIGHT = 5.2
_TAG_SIZE = 0.75
_TAG_HEIGHT = 1.0
# The tag of the best arm fits beside a value this wide, or above it in a cell this tall.
_WIDEST_VALUE = 3.4
_HEIGHT_FOR_TAG = 5.8

_MOST_LABEL_SHARE = 0.27  # The rows' labels take at most this share of the width.
_MOST_GAP_SHARE = 0.12
_MOST_GROWTH = 1.5


class GridDrawing(SheetDrawing):
    """A line for each row and a column for each arm. Cell (line, arm) starts at x = arm."""

    chart: RowGrid

    def _lay_out(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> tuple[Axes, Labels]:
        chart, em = self.chart, metrics.em
        line_count, arm_count = chart.means.shape
        top = head_height(metrics, note_lines(chart, metrics, size.width())) + _NAMES_HEIGHT * em
        widest = max(metrics.width(label, _LABEL_SIZE, bold=True) for label in chart.labels)
        labels_width = min(widest, _MOST_LABEL_SHARE * size.width()) + 2 * _LABEL_PADDING * em
        left = (_MARGIN + _CELL_GAP) * em + labels_width
        right = max(size.width() - _MARGIN * em, left + em)
        height = min(size.height() - _MARGIN * em - top, line_count * _TALLEST_CELL * em)
        cells = Frame(Span(0, arm_count), Span(0, line_count))
        return Axes(left, top, right, top + max(height, em), cells), Labels()

    def on_the_way(self, layout: ChartLayout, frame: Frame) -> ChartLayout:
        return layout

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        chart, axes = self.chart, layout.axes
        width = layout.size.width()
        cells = chart.cells(snapshot)

        def draw_backdrop(painter: Painter) -> None:
            draw_note(painter, note_lines(chart, painter, width))
            _draw_arm_names(painter, axes, snapshot)

        self._backdrop.draw(painter, layout.size, (layout, painter.theme), draw_backdrop)
        draw_title(painter, width, chart.title, round_subtitle(snapshot), hovered=False)
        for line, label in enumerate(chart.labels):
            phase = snapshot.cursor.phase if line == cells.current else None
            _draw_row_label(painter, _cell_rect(axes, line, 0, painter.em), label, phase)
            for arm in range(len(snapshot.scenario.arms)):
                self._draw_cell(
                    painter, _cell_rect(axes, line, arm, painter.em), snapshot, cells, line, arm
                )

    def _draw_cell(
        self,
        painter: Painter,
        rect: QRectF,
        snapshot: Snapshot,
        cells: GridCells,
        line: int,
        arm: int,
    ) -> None:
        """Draw a cell. The arm's share of the row's pulls fills it, or tints it if it is small."""
        theme, em = painter.theme, painter.em
        is_chosen = (
            line == cells.current
            and not snapshot.cursor.is_before_choice
            and arm == snapshot.chosen
        )
        if is_chosen:
            spread = _CELL_GAP * em / 2
            painter.plate(rect.adjusted(-spread, -spread, spread, spread), spread, theme.ink)
        painter.block(rect.x(), rect.y(), rect.width(), rect.height(), theme.panel)
        share = cells.share(line, arm)
        has_room = (
            rect.width() >= _LEAST_WIDTH_FOR_WORDS * em
            and rect.height() >= _LEAST_HEIGHT_FOR_WORDS * em
        )
        if has_room:
            filled, colour = share * rect.height(), theme.tint(theme.arm(arm), POSTERIOR_TINT)
            painter.block(rect.x(), rect.bottom() - filled, rect.width(), filled, colour)
            self._write_in_cell(painter, rect, snapshot, cells, line, arm)
        elif share:
            colour = theme.tint(theme.arm(arm), round(share, 2))
            painter.block(rect.x(), rect.y(), rect.width(), rect.height(), colour)
        if self.chart.is_best[line, arm]:
            _mark_as_best(painter, rect)

    def _write_in_cell(
        self,
        painter: Painter,
        rect: QRectF,
        snapshot: Snapshot,
        cells: GridCells,
        line: int,
        arm: int,
    ) -> None:
        theme, em = painter.theme, painter.em
        decimals = max(snapshot.decimals - 1, 0)
        value, mean = cells.values[line, arm], self.chart.means[line, arm]
        if self.chart.is_gathered:
            value_text = f"{cells.share(line, arm):.0%}"
        else:
            value_text = snapshot.written(value, decimals) if math.isfinite(value) else "?"
        details = []
        if math.isfinite(mean) and rect.height() >= _HEIGHT_FOR_MEAN * em:
            details.append(f"true {snapshot.written(mean, decimals)}")
        if rect.height() >= (_HEIGHT_FOR_PULLS if details else _HEIGHT_FOR_MEAN) * em:
            details.append(counted(int(cells.pulls[line, arm]), "pull"))

        growth = min(rect.width() / _USUAL_CELL_WIDTH, rect.height() / _USUAL_CELL_HEIGHT) / em
        growth = min(max(growth, 1), _MOST_GROWTH)
        pitch = min(rect.height() / (len(details) + 1), growth * _TALLEST_TEXT_ROW * em)
        x, y = rect.center().x(), rect.center().y() - pitch * len(details) / 2
        room = rect.width() - _CELL_GAP * em
        size = min(growth * _VALUE_SIZE, pitch / em)
        painter.text(
            x, y, value_text, theme.ink, size, "centre", bold=True, room=room, least=_LEAST_SIZE
        )
        for row, text in enumerate(details, 1):
            painter.text(
                x,
                y + row * pitch,
                text,
                theme.ink,
                growth * _DETAIL_SIZE,
                "centre",
                room=room,
                least=_LEAST_SIZE,
            )

    def meaning_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> str:
        axes = layout.axes
        if not (axes.left <= x < axes.right and axes.top <= y < axes.bottom):
            return ""
        line = int((y - axes.top) / axes.height * axes.frame.y.length)
        cells = self.chart.cells(snapshot)
        return meanings.of_cell(self.chart, snapshot, cells, line, int(axes.x_at(x)))


def _cell_rect(axes: Axes, line: int, arm: int, em: float) -> QRectF:
    width = axes.width / axes.frame.x.length
    height = axes.height / axes.frame.y.length
    inset = min(_CELL_GAP * em, _MOST_GAP_SHARE * min(width, height)) / 2
    whole = QRectF(axes.left + arm * width, axes.top + line * height, width, height)
    return whole.adjusted(inset, inset, -inset, -inset)


def _mark_as_best(painter: Painter, rect: QRectF) -> None:
    """Mark the cell of a row's best arm in its top right corner: with a word, if there is room."""
    theme, em = painter.theme, painter.em
    right, top = rect.right(), rect.top()
    width = painter.width("best", _TAG_SIZE, bold=True) + _CELL_GAP * em
    height = _TAG_HEIGHT * em
    has_room = (
        rect.width() >= 2 * width + _WIDEST_VALUE * em or rect.height() >= _HEIGHT_FOR_TAG * em
    )
    if has_room and rect.width() >= width and rect.height() >= height:
        painter.block(right - width, top, width, height, theme.ink)
        painter.text(
            right - width / 2, top + height / 2, "best", theme.paper, _TAG_SIZE, "centre", bold=True
        )
        return
    side = min(height, rect.width() / 3, rect.height() / 2)
    painter.area(np.array([[right - side, top], [right, top], [right, top + side]]), theme.ink)


def _draw_arm_names(painter: Painter, axes: Axes, snapshot: Snapshot) -> None:
    """Name each column; or number it, if it is too narrow for a name."""
    theme, em = painter.theme, painter.em
    room = axes.width / axes.frame.x.length
    y = axes.top - _NAMES_HEIGHT * em / 2
    for arm, label in enumerate(snapshot.scenario.arm_labels):
        if (
            room < _LEAST_WIDTH_FOR_WORDS * em
            and painter.width(label, _LEAST_SIZE, bold=True) > room
        ):
            label = str(arm + 1)
            if painter.width(label, _LEAST_SIZE, bold=True) > room:
                return
        x, colour = axes.x(arm + 0.5), theme.legible(theme.arm(arm))
        painter.text(
            x, y, label, colour, _LABEL_SIZE, "centre", bold=True, room=room, least=_LEAST_SIZE
        )


def _draw_row_label(painter: Painter, first_cell: QRectF, label: str, phase: Phase | None) -> None:
    """Write a line's label. That of the round's row, which alone has a `phase`, is on a pill."""
    theme, em = painter.theme, painter.em
    left, right = _MARGIN * em, first_cell.left() - _CELL_GAP * em
    y = first_cell.center().y()
    height = min(_PILL_HEIGHT * em, first_cell.height())
    if height < _LEAST_SIZE * em and phase is None:
        return
    ink = theme.ink
    if phase is not None:
        fill, ink = pill_colours(theme, phase)
        painter.pill(QRectF(left, y - height / 2, right - left, height), fill)
    size = min(_LABEL_SIZE, max(height / em, _LEAST_SIZE))
    room = right - left - _LABEL_PADDING * em
    is_bold = phase is not None
    painter.text(
        (left + right) / 2,
        y,
        label,
        ink,
        size,
        "centre",
        bold=is_bold,
        room=room,
        least=_LEAST_SIZE,
    )
