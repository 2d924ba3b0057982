"""The slides' four intervals side by side: a stack from many runs, and how often each missed."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.base.typed_numbers import brief, percent
from bandit_explorer.experiments.probe import FIRST_RUNS
from bandit_explorer.experiments.proofs.coverage import EVENTS
from bandit_explorer.model.policies.ucb_hoeffding import log_latex
from bandit_explorer.presentation.charts.coverage import Column, Coverage
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render import typeset
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartLayout, SheetDrawing
from bandit_explorer.render.charts.legend import draw_title
from bandit_explorer.render.painter import Painter

_IN_THE_PICTURE = 25  # intervals, which the back row can tell apart


class CoverageDrawing(SheetDrawing):
    chart: Coverage

    head, foot = 6.1, 5.7

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        key = (layout, painter.theme)
        self._backdrop.draw(painter, layout.size, key, lambda painter: self._draw(painter, layout))

    def _draw(self, painter: Painter, layout: ChartLayout) -> None:
        coverage, em, width = self.chart, painter.em, layout.size.width()
        scenario = coverage.scenario
        draw_title(painter, width, coverage.title, coverage.subtitle(None), hovered=False)
        mean, pitch = scenario.arms[coverage.arm].mean, (width - 1.2 * em) / len(coverage.columns)
        ends = np.abs(coverage.estimates - mean) + coverage.columns[-1].widths
        ends = ends[np.isfinite(ends)]
        # Most intervals fit. Those of a run that stopped early would dwarf the rest.
        reach = 1.5 * float(np.quantile(ends, 0.8)) if len(ends) else 1.0
        frame = Frame(Span(mean - reach, mean + reach), Span(0, len(coverage.estimates)))
        is_picture = painter.parts.detail(coverage.view) == "picture"
        shown = min(len(coverage.estimates), _IN_THE_PICTURE if is_picture else FIRST_RUNS)
        for place, column in enumerate(coverage.columns):
            left = 0.6 * em + place * pitch
            axes = replace(
                layout.axes, left=left + 0.35 * em, right=left + pitch - 0.35 * em, frame=frame
            )
            whole = QRectF(left, 1.95 * em, pitch, axes.bottom + 2.6 * em)
            if place + 1 == (lit := coverage.view.highlight_column):
                painter.plate(whole, 0.4 * em, painter.theme.paper, painter.theme.accent)
            self._draw_heading(painter, axes, column)
            self._draw_stack(painter, axes, column, mean, shown)
            self._draw_rate(painter, axes, column)
            if lit and place + 1 != lit:
                painter.veil(whole.adjusted(0.1 * em, 0, -0.1 * em, 0))
        policy = scenario.policy_labels[coverage.policy]
        foot = f"The first {shown} runs of {policy}."
        if painter.parts.legend:
            foot += " A cross: the promise failed."
        size = min(0.8, max(0.62, (width - 1.8 * em) / painter.width(foot) - 0.03))
        y = layout.size.height() - 0.6 * em
        painter.text(0.9 * em, y, foot, painter.theme.muted, size, room=width - 1.4 * em)

    def _draw_heading(self, painter: Painter, axes: Axes, column: Column) -> None:
        em, middle = painter.em, axes.left + axes.width / 2
        formula = typeset.Worked(
            notation.written(log_latex(column.union), self.chart.view.notation)
        )
        pixels = min(1.25 * em, axes.width / typeset.Worked(log_latex("all")).set.width(1))
        formula.draw(
            painter, middle - formula.set.width(pixels) / 2, 3.0 * em, pixels, painter.theme.ink
        )
        for row, words in enumerate(EVENTS[column.union].split(", ")):
            y = (4.2 + 0.95 * row) * em
            painter.text(
                middle, y, words, painter.theme.muted, 0.8, "centre", room=axes.width + 0.6 * em
            )

    def _draw_stack(
        self, painter: Painter, axes: Axes, column: Column, mean: float, count: int
    ) -> None:
        theme, estimates = painter.theme, self.chart.estimates[:count]
        pitch, colour = axes.height / len(estimates), theme.tint(theme.arm(self.chart.arm), 0.55)
        sides = (axes.x(estimates + side * column.widths[:count]) for side in (-1, 1))
        lefts, rights = (np.clip(x, axes.left, axes.right).tolist() for x in sides)
        for row in np.argsort(column.missed[:count], kind="stable").tolist():
            y, missed = axes.top + (row + 0.5) * pitch, column.missed[row]
            weight = min(pitch * (1.0 if missed else 0.55), 0.5 * painter.em)
            shade = theme.alert if missed else colour
            painter.block(lefts[row], y - weight / 2, rights[row] - lefts[row], weight, shade)
            if missed:  # across the true mean from its interval
                side = 1 if estimates[row] < mean else -1
                x = axes.left + axes.width * (0.5 + 0.46 * side)
                painter.text(x, y, "×", theme.alert, 1.0, "centre", bold=True)
        x, em = axes.x(mean), painter.em
        painter.block(
            x - 0.05 * em, axes.top - 0.2 * em, 0.1 * em, axes.height + 0.4 * em, theme.ink
        )
        label = f"μ = {brief(mean)}"
        painter.text(
            axes.x(mean), axes.bottom + 0.65 * painter.em, label, theme.muted, 0.75, "centre"
        )

    def _draw_rate(self, painter: Painter, axes: Axes, column: Column) -> None:
        theme, em, delta = painter.theme, painter.em, self.chart.delta
        middle, over = axes.left + axes.width / 2, column.share > delta
        rate = percent(column.share)
        size = min(1.5, 1.5 * axes.width / painter.width(rate, 1.5, bold=True))
        colour = theme.alert if over else theme.ink
        painter.text(middle, axes.bottom + 1.9 * em, rate, colour, size, "centre", bold=True)
        lines = (
            f"± {percent(column.error)} missed" if column.share else "none missed",
            f"{'above' if over else 'within'} δ = {percent(delta)}",
        )
        for row, (words, shade) in enumerate(zip(lines, (theme.muted, colour), strict=True)):
            size = min(0.8, max(0.6, (axes.width + 0.4 * em) / painter.width(words) - 0.03))
            painter.text(
                middle, axes.bottom + (3.05 + 0.92 * row) * em, words, shade, size, "centre"
            )
