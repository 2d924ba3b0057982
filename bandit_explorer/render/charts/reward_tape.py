"""The reward tape: for each arm, its cells round the next one to be read, and its running mean."""

import math

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed, fixed, in_full
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.charts.proofs.reward_tape import RewardTape, Strip
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import joined
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartLayout, SheetDrawing
from bandit_explorer.render.charts.title import LEFT_MARGIN, draw_title
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT

_TAPE_SHARE = 0.47  # The tapes take about this share of the width, and the plots the rest.
_CELL_SHARE = 0.42  # A cell takes at most this share of its row's height.
_PLOT_REACH = 2.5  # A plot reaches so many of its arm's scales each way from the mean.
_UNREAD_TINT = 0.6
_MOST_DECIMALS = 9

# Lengths and sizes of type are in ems.
_MEAN_COLUMN = 3  # The true means are written in a column this wide, left of the plots.
_TAPE_TO_PLOT = 3.9
_RIGHT_MARGIN = 1.5
_ROW_PADDING = 0.5
_KEY_RISE = 0.7
_CELL_HEIGHT = 1.8
_NARROWEST_WHOLE_CELL = 1.75
_NARROWEST_DECIMAL_CELL = 2.9
_CELL_PADDING = 0.3
_HEADING_RISE = 0.75
_HEADING_GAP = 0.5
_CELL_LABEL_DROP = 0.55
_TEXT_SIZE = 0.8
_CELL_SIZE = 0.9
_SMALL_SIZE = 0.7
_LEAST_SIZE = 0.6
_THIN_WEIGHT = 0.07
_READ_WEIGHT = 0.17
_MARKER_RADIUS = 0.36


class TapeDrawing(SheetDrawing):
    """A row for each arm: its cells on the left, and a plot of their running mean on the right."""

    chart: RewardTape

    head = 3.6
    foot = 2.6

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        chart = self.chart
        plots = self._plots(layout, snapshot, painter.em)

        def draw_backdrop(painter: Painter) -> None:
            if painter.parts.legend:
                self._draw_key(painter, layout, plots[0].left)
            for axes, strip in zip(plots, chart.strips, strict=True):
                _draw_band(painter, axes, strip, snapshot.scenario.arms[strip.arm].mean)
            plots[-1].draw_x(painter, "draws n", log=True, whole=True)

        self._backdrop.draw(painter, layout.size, (layout, painter.theme), draw_backdrop)
        for axes, strip in zip(plots, chart.strips, strict=True):
            self._draw_tape(painter, axes, strip.arm, snapshot)
            self._draw_read_part(painter, axes, strip, int(snapshot.state.pulls[strip.arm]))
        subtitle = joined(", ", f"in round {snapshot.cursor.round:,}", chart.subtitle(None))
        draw_title(painter, layout.size.width(), chart.title, subtitle, hovered=False)

    def _plots(self, layout: ChartLayout, snapshot: Snapshot, em: float) -> list[Axes]:
        """The axes of each arm's running mean."""
        strips = self.chart.strips
        pitch = layout.axes.height / len(strips)
        left = _TAPE_SHARE * layout.size.width() + _MEAN_COLUMN * em
        right = layout.size.width() - _RIGHT_MARGIN * em
        plots = []
        for row, strip in enumerate(strips):
            row_top = layout.axes.top + row * pitch
            bottom = max(row_top + pitch - _ROW_PADDING * em, row_top + em)
            frame = _frame_of(snapshot.scenario.arms[strip.arm], snapshot.scenario.horizon)
            plots.append(Axes(left, row_top + _ROW_PADDING * em, right, bottom, frame))
        return plots

    def _draw_key(self, painter: Painter, layout: ChartLayout, plots_left: float) -> None:
        """Say what the tapes and the plots show, over each."""
        em = painter.em
        y = layout.axes.top - _KEY_RISE * em

        def write(words: str, left: float, right: float) -> None:
            muted = painter.theme.muted
            painter.text(left, y, words, muted, _TEXT_SIZE, room=right - left, least=_LEAST_SIZE)

        write("read cells are filled", LEFT_MARGIN * em, plots_left - _MEAN_COLUMN * em)
        band = f"mean of the first n, in a band at δ = {as_typed(self.chart.delta)}"
        write(band, plots_left - 2 * em, layout.size.width())

    def _draw_tape(self, painter: Painter, plot: Axes, arm: int, snapshot: Snapshot) -> None:
        """Draw the cells round an arm's next one, to the left of its plot."""
        theme, em = painter.theme, painter.em
        left = LEFT_MARGIN * em
        length = plot.left - _TAPE_TO_PLOT * em - left
        middle = plot.top + plot.height / 2
        decimals, least_width = _cell_format(painter, snapshot.scenario.arms[arm])
        count = max(int(length / least_width), 2)
        width, height = length / count, min(_CELL_HEIGHT * em, _CELL_SHARE * plot.height)
        top = middle - height / 2
        read = int(snapshot.state.pulls[arm])
        is_being_pulled = snapshot.cursor.phase is Phase.DRAW and snapshot.chosen == arm
        self._draw_heading(painter, arm, snapshot, length, y=top - _HEADING_RISE * em)

        first = _first_cell(read, count)
        label_y = middle + height / 2 + _CELL_LABEL_DROP * em
        for index, reward in enumerate(self.chart.cells(arm, first, count).tolist()):
            x = left + index * width
            number = first + index
            is_next = number == read + 1
            if is_next and is_being_pulled:
                fill, ink = theme.ink, theme.paper
            elif number <= read:
                fill, ink = theme.tint(theme.arm(arm), BONUS_TINT), theme.ink
            else:
                fill, ink = theme.panel, theme.muted
            painter.block(x + 1, top, width - 2, height, fill)
            text = fixed(reward, decimals)
            full_width = max(painter.width(text, _CELL_SIZE, bold=True), 1)
            size = min(_CELL_SIZE, _CELL_SIZE * (width - _CELL_PADDING * em) / full_width)
            bold = number <= read or (is_next and is_being_pulled)
            painter.text(x + width / 2, middle, text, ink, size, "centre", bold=bold)
            if index == 0:
                painter.text(x + 1, label_y, f"n = {number:,}", theme.muted, _SMALL_SIZE)
            elif is_next and index > 1:  # Under the second cell, it would run into the first label.
                painter.text(x + 1, label_y, "next", theme.muted, _SMALL_SIZE)

    def _draw_heading(
        self, painter: Painter, arm: int, snapshot: Snapshot, length: float, y: float
    ) -> None:
        """Write an arm's name over its tape of this length, and what has been read from it."""
        theme, em = painter.theme, painter.em
        left = LEFT_MARGIN * em
        name = snapshot.scenario.arm_labels[arm]
        room = 0.45 * length  # The name leaves over half of the line to the tally.
        size = painter.fitting(name, room, size=0.95, least=_SMALL_SIZE, bold=True)
        name_width = painter.text(left, y, name, theme.ink, size, bold=True, room=room)

        read = int(snapshot.state.pulls[arm])
        tally = f"{read:,} read"
        if read:
            tally += f", mean {snapshot.number(self.chart.mean_of_first(arm, read))}"
        room = length - name_width + em
        size = painter.fitting(tally, room, size=0.85, least=_LEAST_SIZE)
        painter.text(left + name_width + _HEADING_GAP * em, y, tally, theme.muted, size, room=room)

    def _draw_read_part(self, painter: Painter, axes: Axes, strip: Strip, read: int) -> None:
        """Draw the running mean boldly over the first `read` cells, with a marker at its end."""
        if not read:
            return
        colour = painter.theme.arm(strip.arm)
        mean = self.chart.mean_of_first(strip.arm, read)
        is_earlier = strip.samples < read
        samples = np.append(strip.samples[is_earlier], read)
        means = np.append(strip.means[is_earlier], mean)
        _draw_means(painter, axes, samples, means, colour, _READ_WEIGHT)
        x, y = axes.x(math.log10(read)), axes.clamp(axes.y(mean))
        painter.marker(x, y, "circle", _MARKER_RADIUS * painter.em, colour, painter.theme.paper)


def _cell_format(painter: Painter, arm: Arm) -> tuple[int, float]:
    """The decimals with which an arm's rewards are written, and the least width of a cell."""
    has_whole_ends = all(float(end).is_integer() for end in arm.support)
    if has_whole_ends and arm.kind != "beta":
        decimals = 0
        narrowest = _NARROWEST_WHOLE_CELL
    else:
        magnitude = math.trunc(math.log10(arm.scale)) if arm.scale else 0
        decimals = min(max(2 - magnitude, 0), _MOST_DECIMALS)
        narrowest = _NARROWEST_DECIMAL_CELL
    longest_reward = fixed(-abs(arm.mean) - 3 * arm.scale, decimals)
    return decimals, max(narrowest * painter.em, painter.width(longest_reward, _SMALL_SIZE))


def _first_cell(read: int, count: int) -> int:
    """The number of the first of `count` cells on show, once so many have been `read`.

    About a quarter of them or more are read cells. The window moves by half its length at a time,
    so that the cells do not stream past.
    """
    step = max(count // 2, 1)
    skipped = (read - count // 4) // step * step
    return max(skipped, 0) + 1


def _frame_of(arm: Arm, horizon: int) -> Frame:
    least, most = arm.support
    low = max(least, arm.mean - _PLOT_REACH * arm.scale)
    high = min(most, arm.mean + _PLOT_REACH * arm.scale)
    return Frame(Span(0, math.log10(max(horizon, 2))), Span(low, high).padded(0.04))


def _draw_band(painter: Painter, axes: Axes, strip: Strip, true_mean: float) -> None:
    """Draw the band round an arm's true mean, and in it the running mean of the whole tape."""
    theme, em = painter.theme, painter.em
    colour = theme.arm(strip.arm)
    x = axes.x(np.log10(strip.samples.astype(np.float64)))

    def edge(values: Floats) -> Floats:
        return np.column_stack([x, np.clip(axes.y(values), axes.top, axes.bottom)])

    upper, lower = edge(true_mean + strip.widths), edge(true_mean - strip.widths)
    painter.area(np.vstack([upper, lower[::-1]]), theme.tint(colour, LOWER_TINT))
    y = axes.y(true_mean)
    painter.line(QLineF(axes.left, y, axes.right, y), theme.ink, _THIN_WEIGHT * em)
    label = in_full(true_mean)
    right = axes.left - 0.3 * em
    painter.text(right, y, label, theme.ink, _TEXT_SIZE, "right", room=2.8 * em, least=_LEAST_SIZE)
    pale = theme.tint(colour, _UNREAD_TINT)
    _draw_means(painter, axes, strip.samples, strip.means, pale, _THIN_WEIGHT)


def _draw_means(
    painter: Painter, axes: Axes, samples: Ints, means: Floats, colour: str, weight: float
) -> None:
    """Draw a running mean against its numbers of samples, as a line `weight` ems thick."""
    for polyline in axes.visible_runs(np.log10(samples.astype(np.float64)), means):
        painter.curve(polyline, colour, weight * painter.em)
