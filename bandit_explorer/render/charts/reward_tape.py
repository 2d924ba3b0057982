"""The reward tape: for each arm, its cells round the next one to be read, and its running mean."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed, fixed, in_full
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.charts.reward_tape import RewardTape, Strip
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartLayout, SheetDrawing
from bandit_explorer.render.charts.legend import draw_title
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT

_TAPE_SHARE = 0.47  # of the width


class TapeDrawing(SheetDrawing):
    chart: RewardTape
    head, foot = 3.6, 2.6

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        em, size, strips = painter.em, layout.size, self.chart.strips
        top, pitch = layout.axes.top, layout.axes.height / len(strips)
        left = _TAPE_SHARE * size.width() + 3 * em
        right, plots = size.width() - 1.5 * em, []
        for row, strip in enumerate(strips):
            y, frame = top + row * pitch, _frame(snapshot, strip)
            plots.append(Axes(left, y + 0.5 * em, right, max(y + pitch - 0.5 * em, y + em), frame))

        def backdrop(painter: Painter) -> None:
            band = f"mean of the first n, in a band at δ = {as_typed(self.chart.delta)}"
            key = [(0.9 * em, "read cells are filled"), (left - 2 * em, band)]
            for x, words in key if painter.parts.legend else ():
                room = (left - 3 * em if x < em else size.width()) - x
                y = top - 0.7 * em
                painter.text(x, y, words, painter.theme.muted, 0.8, room=room, least=0.6)
            for axes, strip in zip(plots, strips, strict=True):
                self._draw_band(painter, axes, strip, snapshot)
            plots[-1].draw_x(painter, "draws n", log=True, whole=True)

        self._backdrop.draw(painter, size, (layout, painter.theme), backdrop)
        for axes, strip in zip(plots, strips, strict=True):
            self._draw_cells(painter, axes, strip.arm, snapshot, left - 3.9 * em)
            self._draw_read(painter, axes, strip, snapshot)
        shown, count = len(strips), len(snapshot.scenario.arms)
        rest = f"in round {snapshot.cursor.round:,}" + f", {shown} of {count} arms" * (
            shown < count
        )
        draw_title(painter, size.width(), "Reward tape", rest, hovered=False)

    def _draw_cells(
        self, painter: Painter, axes: Axes, arm: int, snapshot: Snapshot, right: float
    ) -> None:
        em, theme = painter.em, painter.theme
        colour, left = painter.theme.arm(arm), 0.9 * painter.em
        read, middle = int(snapshot.state.pulls[arm]), axes.top + axes.height / 2
        drawing = snapshot.cursor.phase is Phase.DRAW and snapshot.chosen == arm
        whole = all(float(end).is_integer() for end in snapshot.scenario.arms[arm].support)
        whole &= snapshot.scenario.arms[arm].kind != "beta"
        own = snapshot.scenario.arms[arm]
        decimals = 0 if whole else min(max(2 - math.trunc(math.log10(own.scale or 1)), 0), 9)
        widest = painter.width(fixed(-abs(own.mean) - 3 * own.scale, decimals), 0.7)
        count = max(int((right - left) / max((1.75 if whole else 2.9) * em, widest)), 2)
        width, height = (right - left) / count, min(1.8 * em, 0.42 * axes.height)
        # The window moves by half its length at a time, so that the cells do not stream past.
        first = max((read + 1 - count // 4 - 1) // (step := max(count // 2, 1)) * step, 0) + 1
        name = snapshot.scenario.arm_labels[arm]
        tally = f"{read:,} read"
        if read:
            tally += f", mean {snapshot.number(self.chart.mean_of_first(arm, read))}"
        y = middle - height / 2 - 0.75 * em
        size = painter.fitting(name, room := 0.45 * (right - left), 0.95, 0.7, bold=True)
        used = painter.text(left, y, name, theme.ink, size, bold=True, room=room)
        size = painter.fitting(tally, room := right - left - used + em, 0.85, 0.6)
        painter.text(left + used + 0.5 * em, y, tally, theme.muted, size, room=room)
        for place, reward in enumerate(self.chart.cells(arm, first, count).tolist()):
            x, number = left + place * width, first + place
            now = drawing and number == read + 1
            fill = theme.tint(colour, BONUS_TINT) if number <= read else theme.panel
            painter.block(x + 1, middle - height / 2, width - 2, height, theme.ink if now else fill)
            text = fixed(reward, decimals)
            shade = theme.paper if now else theme.ink if number <= read else theme.muted
            size = min(0.9, 0.9 * (width - 0.3 * em) / max(painter.width(text, 0.9, bold=True), 1))
            painter.text(
                x + width / 2, middle, text, shade, size, "centre", bold=now or number <= read
            )
            if place == 0 or (number == read + 1 and place > 1):
                label = f"n = {number:,}" if place == 0 else "next"
                painter.text(x + 1, middle + height / 2 + 0.55 * em, label, theme.muted, 0.7)

    def _draw_band(self, painter: Painter, axes: Axes, strip: Strip, snapshot: Snapshot) -> None:
        theme, colour = painter.theme, painter.theme.arm(strip.arm)
        mean = snapshot.scenario.arms[strip.arm].mean
        x = axes.x(np.log10(strip.samples.astype(np.float64)))
        edges = (
            np.clip(axes.y(mean + side * strip.widths), axes.top, axes.bottom) for side in (1, -1)
        )
        upper, lower = (np.column_stack([x, y]) for y in edges)
        painter.area(np.vstack([upper, lower[::-1]]), theme.tint(colour, LOWER_TINT))
        painter.line(
            QLineF(axes.left, axes.y(mean), axes.right, axes.y(mean)), theme.ink, 0.07 * painter.em
        )
        left, room = axes.left - 0.3 * painter.em, 2.8 * painter.em
        painter.text(
            left, axes.y(mean), in_full(mean), theme.ink, 0.8, "right", room=room, least=0.6
        )
        _draw_means(painter, axes, strip.samples, strip.means, theme.tint(colour, 0.6), 0.07)

    def _draw_read(self, painter: Painter, axes: Axes, strip: Strip, snapshot: Snapshot) -> None:
        read = int(snapshot.state.pulls[strip.arm])
        if read:
            mean = self.chart.mean_of_first(strip.arm, read)
            part, colour = strip.samples < read, painter.theme.arm(strip.arm)
            samples = np.append(strip.samples[part], read)
            means = np.append(strip.means[part], mean)
            _draw_means(painter, axes, samples, means, colour, 0.17)
            x, y = axes.x(math.log10(read)), axes.clamp(axes.y(mean))
            painter.marker(x, y, "circle", 0.36 * painter.em, colour, painter.theme.paper)


def _frame(snapshot: Snapshot, strip: Strip) -> Frame:
    arm = snapshot.scenario.arms[strip.arm]
    low = max(arm.support[0], arm.mean - 2.5 * arm.scale)
    high = min(arm.support[1], arm.mean + 2.5 * arm.scale)
    return Frame(
        Span(0, math.log10(max(snapshot.scenario.horizon, 2))), Span(low, high).padded(0.04)
    )


def _draw_means(
    painter: Painter, axes: Axes, samples: np.ndarray, means: np.ndarray, colour: str, weight: float
) -> None:
    for run in axes.visible_runs(np.log10(samples.astype(np.float64)), means):
        painter.curve([QPointF(*point) for point in run.tolist()], colour, weight * painter.em)
