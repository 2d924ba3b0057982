"""The slides' four intervals side by side: a stack from many runs, and how often each missed."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.base.typed_numbers import brief, percent
from bandit_explorer.experiments.proofs.coverage import EVENTS
from bandit_explorer.experiments.proofs.sums import FIRST_RUNS
from bandit_explorer.model.policies.ucb.ucb_hoeffding import log_latex
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.charts.proofs.coverage import Column, Coverage
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render import typeset
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartLayout, SheetDrawing
from bandit_explorer.render.charts.title import LEFT_MARGIN, draw_title
from bandit_explorer.render.painter import Painter

# Lengths and sizes of type are in ems.
_SIDE_MARGIN = 0.6
_COLUMN_PADDING = 0.35
_PLATE_TOP = 1.95  # The plate behind a highlighted column starts here.
_PLATE_EXTRA_HEIGHT = 2.6  # It is this much taller than the distance down to the stacks' foot.
_PLATE_RADIUS = 0.4
_FORMULA_MIDDLE = 3.0
_FORMULA_SIZE = 1.25
_EVENT_MIDDLE = 4.2
_EVENT_LINE = 0.95
_TEXT_SIZE = 0.8
_THICKEST_INTERVAL = 0.5
_MEAN_LINE_WEIGHT = 0.1
_MEAN_LINE_OVERHANG = 0.2
_MEAN_LABEL_SIZE = 0.75
_RATE_SIZE = 1.5
_VERDICT_LINE = 0.92
_FOOTNOTE_RISE = 0.6
# These three say how far below the stack each line's middle is.
_MEAN_LABEL_DROP = 0.65
_RATE_DROP = 1.9
_VERDICT_DROP = 3.05

_INTERVALS_IN_THE_PICTURE = 25  # The back row of a class can still tell so many apart.
_INTERVAL_TINT = 0.55
_INTERVAL_THICKNESS = 0.55  # An interval that holds its mean fills this share of its row.
_CROSS_OFFSET = 0.46  # A cross stands this share of the column's width from its middle.


class CoverageDrawing(SheetDrawing):
    chart: Coverage

    head = 6.1
    foot = 5.7

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        self._draw_cached_backdrop(painter, layout)  # Nothing on this chart follows the pointer.

    def _draw_backdrop(self, painter: Painter, layout: ChartLayout) -> None:
        chart, em = self.chart, painter.em
        width = layout.size.width()
        draw_title(painter, width, chart.title, chart.subtitle(None), hovered=False)
        mean = chart.scenario.arms[chart.arm].mean
        frame = self._frame_around(mean)
        is_picture = painter.parts.detail(chart.view) == "picture"
        run_count = min(
            len(chart.estimates), _INTERVALS_IN_THE_PICTURE if is_picture else FIRST_RUNS
        )
        pitch = (width - 2 * _SIDE_MARGIN * em) / len(chart.columns)
        padding = _COLUMN_PADDING * em
        highlighted = chart.view.highlight_column
        for index, column in enumerate(chart.columns):
            left = _SIDE_MARGIN * em + index * pitch
            axes = replace(
                layout.axes, left=left + padding, right=left + pitch - padding, frame=frame
            )
            plate = QRectF(left, _PLATE_TOP * em, pitch, axes.bottom + _PLATE_EXTRA_HEIGHT * em)
            is_highlighted = index + 1 == highlighted
            if is_highlighted:
                painter.plate(plate, _PLATE_RADIUS * em, painter.theme.paper, painter.theme.accent)
            self._draw_heading(painter, axes, column)
            self._draw_stack(painter, axes, column, mean, run_count)
            _draw_true_mean(painter, axes, mean)
            self._draw_rate(painter, axes, column)
            if highlighted and not is_highlighted:
                # The veil is a little narrow, so that it spares the edge of the plate next to it.
                painter.veil(plate.adjusted(0.1 * em, 0, -0.1 * em, 0))
        self._draw_footnote(painter, layout, run_count)

    def _frame_around(self, mean: float) -> Frame:
        """The frame that holds most of the widest kind of interval.

        It leaves out the fifth that reach furthest, since a run that soon stopped pulling the arm
        would dwarf the rest.
        """
        estimates = self.chart.estimates
        reaches = np.abs(estimates - mean) + self.chart.columns[-1].widths
        reaches = reaches[np.isfinite(reaches)]
        reach = 1.5 * float(np.quantile(reaches, 0.8)) if len(reaches) else 1.0
        return Frame(Span(mean - reach, mean + reach), Span(0, len(estimates)))

    def _draw_heading(self, painter: Painter, axes: Axes, column: Column) -> None:
        """Draw the interval's logarithm, and under it the promise that the interval makes."""
        theme, em = painter.theme, painter.em
        middle = axes.left + axes.width / 2
        formula = typeset.TypesetFormula(
            notation.written(log_latex(column.union), self.chart.view.notation)
        )
        # All four formulas get the size at which the longest fits.
        longest = typeset.TypesetFormula(log_latex("all"))
        pixels = min(_FORMULA_SIZE * em, axes.width / longest.shape.width(1))
        left = middle - formula.shape.width(pixels) / 2
        formula.draw(painter, left, _FORMULA_MIDDLE * em, pixels, theme.ink)
        room = axes.width + 0.6 * em  # The words may use most of the column's padding.
        for row, words in enumerate(EVENTS[column.union].split(", ")):
            y = (_EVENT_MIDDLE + _EVENT_LINE * row) * em
            painter.text(middle, y, words, theme.muted, _TEXT_SIZE, "centre", room=room)

    def _draw_stack(
        self, painter: Painter, axes: Axes, column: Column, mean: float, run_count: int
    ) -> None:
        """Draw the intervals of the first runs, one under another. Those that missed lie on top."""
        theme = painter.theme
        estimates, widths = self.chart.estimates[:run_count], column.widths[:run_count]
        lefts = np.clip(axes.x(estimates - widths), axes.left, axes.right).tolist()
        rights = np.clip(axes.x(estimates + widths), axes.left, axes.right).tolist()
        pitch = axes.height / len(estimates)
        arm_colour = theme.tint(theme.arm(self.chart.arm), _INTERVAL_TINT)
        for row in np.argsort(column.missed[:run_count], kind="stable").tolist():
            y = axes.top + (row + 0.5) * pitch
            missed = column.missed[row]
            weight = pitch if missed else pitch * _INTERVAL_THICKNESS
            weight = min(weight, _THICKEST_INTERVAL * painter.em)
            colour = theme.alert if missed else arm_colour
            painter.block(lefts[row], y - weight / 2, rights[row] - lefts[row], weight, colour)
            if missed:  # The cross goes on the other side of the true mean, where there is room.
                offset = _CROSS_OFFSET if estimates[row] < mean else -_CROSS_OFFSET
                x = axes.left + axes.width * (0.5 + offset)
                painter.text(x, y, "×", theme.alert, 1.0, "centre", bold=True)

    def _draw_rate(self, painter: Painter, axes: Axes, column: Column) -> None:
        """Draw how often the interval missed in all the runs, and whether that is within δ."""
        theme, em = painter.theme, painter.em
        middle = axes.left + axes.width / 2
        delta = self.chart.delta
        is_too_often = column.share > delta
        colour = theme.alert if is_too_often else theme.ink
        rate = percent(column.share)
        fitting_size = _RATE_SIZE * axes.width / painter.width(rate, _RATE_SIZE, bold=True)
        size = min(_RATE_SIZE, fitting_size)
        painter.text(middle, axes.bottom + _RATE_DROP * em, rate, colour, size, "centre", bold=True)

        error = f"± {percent(column.error)} missed" if column.share else "none missed"
        verdict = f"{'above' if is_too_often else 'within'} δ = {percent(delta)}"
        for row, (words, shade) in enumerate([(error, theme.muted), (verdict, colour)]):
            size = _size_to_fit(painter, words, room=axes.width + 0.4 * em, least=0.6)
            y = axes.bottom + (_VERDICT_DROP + _VERDICT_LINE * row) * em
            painter.text(middle, y, words, shade, size, "centre")

    def _draw_footnote(self, painter: Painter, layout: ChartLayout, run_count: int) -> None:
        chart, em = self.chart, painter.em
        width = layout.size.width()
        words = f"The first {run_count} runs of {chart.scenario.policy_labels[chart.policy]}."
        if painter.parts.legend:
            words += " A cross: the promise failed."
        size = _size_to_fit(painter, words, room=width - 2 * LEFT_MARGIN * em, least=0.62)
        y = layout.size.height() - _FOOTNOTE_RISE * em
        painter.text(LEFT_MARGIN * em, y, words, painter.theme.muted, size, room=width - 1.4 * em)


def _draw_true_mean(painter: Painter, axes: Axes, mean: float) -> None:
    theme, em = painter.theme, painter.em
    x = axes.x(mean)
    weight, overhang = _MEAN_LINE_WEIGHT * em, _MEAN_LINE_OVERHANG * em
    painter.block(
        x - weight / 2, axes.top - overhang, weight, axes.height + 2 * overhang, theme.ink
    )
    y = axes.bottom + _MEAN_LABEL_DROP * em
    painter.text(x, y, f"μ = {brief(mean)}", theme.muted, _MEAN_LABEL_SIZE, "centre")


def _size_to_fit(painter: Painter, words: str, *, room: float, least: float) -> float:
    """The usual size of type, or a smaller one down to `least` at which the words fit the room."""
    rounding = 0.03  # Type comes in whole pixels, so it may be drawn a little larger than asked.
    return min(_TEXT_SIZE, max(least, room / painter.width(words) - rounding))
