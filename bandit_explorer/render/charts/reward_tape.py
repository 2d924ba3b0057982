"""The reward tape: for each arm, its cells round the next one to be read, and its running mean."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed, brief, fixed
from bandit_explorer.presentation.charts.reward_tape import Strip, TapeSheet
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Picture
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.legend import draw_title
from bandit_explorer.render.charts.sheet import Sheet, SheetLayout
from bandit_explorer.render.painter import Ink, Still
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT

_TAPE_SHARE = 0.47  # of the width


class TapeDrawing(Sheet):
    def __init__(self, picture: Picture) -> None:
        self._sheet = TapeSheet(picture)
        self._still = Still()

    def draw(self, ink: Ink, layout: SheetLayout, picture: Picture, hovered: None = None) -> None:
        em, size, strips = ink.em, layout.size, self._sheet.strips
        top, pitch = 3.6 * em, (size.height() - 6.2 * em) / len(strips)
        left = _TAPE_SHARE * size.width() + 3 * em
        plots = [
            Axes(
                left,
                y + 0.5 * em,
                size.width() - 1.5 * em,
                max(y + pitch - 0.5 * em, y + em),
                frame,
            )
            for row, strip in enumerate(strips)
            for y, frame in [(top + row * pitch, _frame(picture, strip))]
        ]

        def backdrop(ink: Ink) -> None:
            band = f"mean of the first n, in a band at δ = {as_typed(self._sheet.delta)}"
            for x, words in ((0.9 * em, "read cells are filled"), (left - 2 * em, band)):
                room = (left - 3 * em if x < em else size.width()) - x
                ink.text(
                    x,
                    top - 0.7 * em,
                    words,
                    ink.theme.muted,
                    ink.fitting(words, room, 0.8, 0.6),
                    room=room,
                )
            for axes, strip in zip(plots, strips, strict=True):
                self._draw_band(ink, axes, strip, picture)
            plots[-1].draw_x(ink, "draws n", log=True, whole=True)

        self._still.draw(ink, size, (layout, ink.theme), backdrop)
        for axes, strip in zip(plots, strips, strict=True):
            self._draw_cells(ink, axes, strip.arm, picture, left - 3.9 * em)
            self._draw_read(ink, axes, strip, picture)
        shown, count = len(strips), len(picture.scenario.arms)
        rest = f"in round {picture.cursor.round:,}" + f", {shown} of {count} arms" * (shown < count)
        draw_title(ink, size.width(), "Reward tape", rest, hovered=False)

    def _draw_cells(self, ink: Ink, axes: Axes, arm: int, picture: Picture, right: float) -> None:
        em, theme, colour, left = ink.em, ink.theme, ink.theme.arm(arm), 0.9 * ink.em
        read, middle = int(picture.state.pulls[arm]), axes.top + axes.height / 2
        drawing = picture.cursor.phase is Phase.DRAW and picture.chosen == arm
        whole = all(float(end).is_integer() for end in picture.scenario.arms[arm].support)
        whole &= picture.scenario.arms[arm].kind != "beta"
        count = max(int((right - left) / ((1.75 if whole else 2.9) * em)), 2)
        width, height = (right - left) / count, min(1.8 * em, 0.42 * axes.height)
        # The window moves by half its length at a time, so that the cells do not stream past.
        first = max((read + 1 - count // 4 - 1) // (step := max(count // 2, 1)) * step, 0) + 1
        name = picture.scenario.arm_labels[arm]
        tally = f"{read:,} read" + f", mean {picture.number(picture.state.estimates[arm])}" * (
            read > 0
        )
        y = middle - height / 2 - 0.75 * em
        size = ink.fitting(name, room := 0.45 * (right - left), 0.95, 0.7, bold=True)
        used = ink.text(left, y, name, theme.ink, size, bold=True, room=room)
        size = ink.fitting(tally, room := right - left - used + em, 0.85, 0.6)
        ink.text(left + used + 0.5 * em, y, tally, theme.muted, size, room=room)
        for place, reward in enumerate(self._sheet.cells(arm, first, count).tolist()):
            x, number = left + place * width, first + place
            now = drawing and number == read + 1
            fill = theme.tint(colour, BONUS_TINT) if number <= read else theme.panel
            ink.block(x + 1, middle - height / 2, width - 2, height, theme.ink if now else fill)
            text = (
                fixed(reward, 0)
                if whole
                else fixed(reward, 2)
                if abs(reward) < 10
                else brief(reward)
            )
            shade = theme.paper if now else theme.ink if number <= read else theme.muted
            size = min(0.9, 0.9 * (width - 0.3 * em) / max(ink.width(text, 0.9, bold=True), 1))
            ink.text(x + width / 2, middle, text, shade, size, "centre", bold=now or number <= read)
            if place == 0 or (number == read + 1 and place > 1):
                label = f"n = {number:,}" if place == 0 else "next"
                ink.text(x + 1, middle + height / 2 + 0.55 * em, label, theme.muted, 0.7)

    def _draw_band(self, ink: Ink, axes: Axes, strip: Strip, picture: Picture) -> None:
        theme, colour, mean = (
            ink.theme,
            ink.theme.arm(strip.arm),
            picture.scenario.arms[strip.arm].mean,
        )
        x = axes.x(np.log10(strip.samples.astype(np.float64)))
        edges = (
            np.clip(axes.y(mean + side * strip.widths), axes.top, axes.bottom) for side in (1, -1)
        )
        upper, lower = (np.column_stack([x, y]) for y in edges)
        ink.area(np.vstack([upper, lower[::-1]]), theme.tint(colour, LOWER_TINT))
        ink.line(
            QLineF(axes.left, axes.y(mean), axes.right, axes.y(mean)), theme.ink, 0.07 * ink.em
        )
        ink.text(
            axes.left - 0.3 * ink.em,
            axes.y(mean),
            brief(mean),
            theme.ink,
            0.8,
            "right",
            room=2.8 * ink.em,
        )
        _draw_means(ink, axes, strip.samples, strip.means, theme.tint(colour, 0.6), 0.07)

    def _draw_read(self, ink: Ink, axes: Axes, strip: Strip, picture: Picture) -> None:
        read, estimate = int(picture.state.pulls[strip.arm]), picture.state.estimates[strip.arm]
        if read:
            part, colour = strip.samples < read, ink.theme.arm(strip.arm)
            samples, means = (
                np.append(strip.samples[part], read),
                np.append(strip.means[part], estimate),
            )
            _draw_means(ink, axes, samples, means, colour, 0.17)
            x, y = axes.x(math.log10(read)), axes.clamp(axes.y(float(estimate)))
            ink.marker(x, y, "circle", 0.36 * ink.em, colour, ink.theme.paper)


def _frame(picture: Picture, strip: Strip) -> Frame:
    arm = picture.scenario.arms[strip.arm]
    low, high = (
        max(arm.support[0], arm.mean - 2.5 * arm.scale),
        min(arm.support[1], arm.mean + 2.5 * arm.scale),
    )
    return Frame(
        Span(0, math.log10(max(picture.scenario.horizon, 2))), Span(low, high).padded(0.04)
    )


def _draw_means(
    ink: Ink, axes: Axes, samples: np.ndarray, means: np.ndarray, colour: str, weight: float
) -> None:
    for run in axes.visible_runs(np.log10(samples.astype(np.float64)), means):
        ink.curve([QPointF(*point) for point in run.tolist()], colour, weight * ink.em)
