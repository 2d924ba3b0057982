"""The plot in the arms view: estimates, indices, true means, the choice and the reward."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed, fixed
from bandit_explorer.model.policy_base.explanation import Portrayal
from bandit_explorer.presentation.view.snapshot import Picture
from bandit_explorer.render.arms.beliefs import Beliefs
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import Ink, Shape
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT


def number_format(
    ink: Ink, layout: ArmsLayout, picture: Picture, size: float, spare: int = 0
) -> tuple[int, float]:
    """The decimals and the text size at which a column's numbers fit it, all run long.

    `spare` more decimals are given where they cost no size.
    """
    span, room = picture.reward_span, layout.column - 0.35 * ink.em
    largest = max(map(abs, span)) * (-1 if span.low < -0.2 * span.length else 1)
    for decimals in range(picture.decimals + spare, max(picture.decimals - 2, -1), -1):
        fitted = size * min(1, room / ink.width(fixed(largest, decimals), size, bold=True))
        if fitted >= (size if decimals > picture.decimals else 0.74):
            break
    return decimals, fitted


class Marks:
    def __init__(self, ink: Ink, layout: ArmsLayout, picture: Picture, pose: Pose) -> None:
        self._ink, self._layout, self._picture, self._pose = ink, layout, picture, pose
        axes = self._axes = layout.axes
        self._estimates = axes.y(pose.estimates).tolist()
        self._indices = axes.y(pose.indices).tolist()
        self._line = min((y for y in self._indices if not math.isnan(y)), default=math.nan)
        self._means = axes.y(pose.means).tolist()

    def draw(self, hovered: int | None) -> None:
        layout, picture = self._layout, self._picture
        if hovered is not None and hovered in layout.visible:
            self._outline_column(hovered)
        Beliefs(self._ink, layout, picture, self._pose).draw()
        self._top_line()
        shown_means = () if picture.options.means_hidden else layout.visible
        for arm in shown_means:
            self._true_mean(arm)
        for arm in layout.visible:
            self._estimate(arm)
        for arm in shown_means:
            if picture.misses[arm] or arm == hovered:
                self._mean_label(arm)
        if picture.cursor.phase >= Phase.CHOOSE:
            self._choice()
        if layout.has_numbers:
            self._index_labels()

    def _outline_column(self, arm: int) -> None:
        ink, axes, layout = self._ink, self._axes, self._layout
        for side in (-0.5, 0.5):
            ink.block(layout.centre(arm + side) - 0.5, axes.top, 1, axes.height, ink.theme.rule)

    def _edge(self) -> str:
        return self._ink.theme.paper if self._layout.has_numbers else ""

    def _estimate(self, arm: int) -> None:
        ink, layout, y = self._ink, self._layout, self._estimates[arm]
        if self._axes.top <= y <= self._axes.bottom:
            x, colour = layout.centre(arm), ink.theme.arm(arm)
            weight = (0.12 if layout.radius > 2 else 0.4) * ink.em
            if self._pose.outline is None or layout.radius <= 2:  # it would pass for a sample
                ink.rule(x - layout.half_box, x + layout.half_box, y, colour, weight)
            if layout.radius > 2:
                ink.marker(x, y, "circle", 1.15 * layout.radius, colour, self._edge())
        elif not math.isnan(y) and math.isnan(self._pose.upper[arm]):
            shape: Shape = "up" if y < self._axes.top else "down"
            x, colour = layout.centre(arm), ink.theme.arm(arm)
            ink.marker(x, self._axes.clamp(y), shape, 1.15 * layout.radius, colour, self._edge())

    def _top_line(self) -> None:
        ink, axes, y = self._ink, self._axes, self._line
        if axes.top <= y <= axes.bottom:
            ink.line(QLineF(axes.left, y, axes.right, y), ink.theme.ink, 0.1 * ink.em, (4, 3))

    def _true_mean(self, arm: int) -> None:
        ink, axes, layout, theme = self._ink, self._axes, self._layout, self._ink.theme
        x, y, missed = layout.centre(arm), self._means[arm], self._picture.misses[arm]
        colour, handle = theme.alert if missed else theme.ink, x + layout.half_mean
        radius = min(0.3 * ink.em, 0.1 * layout.column)
        if axes.top <= y <= axes.bottom:
            ink.rule(x - layout.half_mean, handle, y, colour, 0.14 * ink.em)
            if radius > 2:
                ink.marker(handle - radius / 2, y, "diamond", radius, colour)
        elif radius > 2:
            ink.marker(handle, axes.clamp(y), "up" if y < axes.top else "down", radius, colour)

    def _mean_label(self, arm: int) -> None:
        """The flag of a miss, or else the mean's value."""
        ink, axes, layout, theme = self._ink, self._axes, self._layout, self._ink.theme
        x, missed = layout.centre(arm), self._picture.misses[arm]
        colour, handle = theme.alert if missed else theme.ink, x + layout.half_mean
        y = min(max(self._means[arm], axes.top + 1.6 * ink.em), axes.bottom - 1.6 * ink.em)
        beside = layout.column / 2 - layout.half_mean > 2 * ink.em
        if missed:
            # On the side away from the interval, clear of the index's label where that is close.
            y += (-0.85 if self._pose.means[arm] > self._pose.upper[arm] else 0.85) * ink.em
            if -0.5 * ink.em < self._indices[arm] - y < 2 * ink.em:
                y = self._indices[arm] - 2 * ink.em
            word = "miss" if layout.has_numbers else "!"
            ink.text(x, y, word, colour, 0.85, "centre", bold=True, backing=theme.paper)
        else:
            text = as_typed(round(self._pose.means[arm], self._picture.decimals + 1))
            if beside:
                ink.text(handle + 0.5 * ink.em, y, text, colour, 0.85, backing=theme.paper)
            else:
                ink.text(x, y + 0.95 * ink.em, text, colour, 0.85, "centre", backing=theme.paper)

    def _index_labels(self) -> None:
        ink, axes, layout, theme = self._ink, self._axes, self._layout, self._ink.theme
        decimals, size = number_format(ink, layout, self._picture, 1.1)
        indices, portrayal = self._picture.heights, self._picture.trace.policy.portrayal
        top, line = np.fmax.reduce(indices), self._line
        lift = ((0.25 if portrayal is Portrayal.BONUS else 0.55) + 0.6 * size) * ink.em
        tags = (
            {} if self._picture.concealed else self._picture.trace.policy.tags(self._picture.moment)
        )
        for arm, tag in tags.items():
            if arm in layout.visible:
                y = max(axes.clamp(self._estimates[arm]) - 1.3 * ink.em, axes.top + 0.6 * ink.em)
                x, room = layout.centre(arm), layout.column
                ink.text(x, y, tag, theme.ink, 0.9, "centre", room=room, backing=theme.paper)
        # A sample lies inside its posterior, where a number would hide both; the table has it.
        for arm in layout.visible if portrayal is not Portrayal.SAMPLE else ():
            if math.isnan(indices[arm]):
                continue
            y, backing = self._indices[arm] - lift, theme.paper
            if abs(y - line) < lift:  # above the top line, not across it
                y = line - lift
            if y < axes.top + 0.3 * ink.em:
                y = max(self._indices[arm], axes.top + 0.45 * ink.em) + lift
                tint = BONUS_TINT if self._picture.state.pulls[arm] else LOWER_TINT
                backing = theme.tint(theme.arm(arm), tint * (portrayal is Portrayal.BONUS))
            y = min(y, axes.bottom - 1.7 * ink.em)
            text, leads = fixed(indices[arm], decimals), indices[arm] == top
            x = layout.centre(arm)
            ink.text(x, y, text, theme.ink, size, "centre", bold=bool(leads), backing=backing)

    def _choice(self) -> None:
        ink, axes, layout, theme = self._ink, self._axes, self._layout, self._ink.theme
        picture, em = self._picture, ink.em
        drawn = picture.cursor.phase >= Phase.DRAW
        text = f"pulled, paid {picture.reward_text}" if drawn else "chosen"
        x = min(max(layout.centre(picture.chosen), axes.left), axes.right)
        half, y = ink.width(text, 0.9, bold=True) / 2 + 0.65 * em, axes.top - 1.2 * em
        centre = min(x, layout.size.width() - half - 0.2 * em)
        ink.pill(QRectF(centre - half, y - 0.68 * em, 2 * half, 1.36 * em), theme.ink)
        ink.text(centre, y, text, theme.paper, 0.9, "centre", bold=True)
        if picture.chosen not in layout.visible:
            return
        ink.marker(x, y + 0.78 * em, "down", 0.32 * em, theme.ink)
        if drawn:
            rest = axes.y(picture.state.reward)
            x = layout.centre(picture.chosen) - min(
                layout.half_mean + 0.6 * em, 0.5 * layout.column
            )
            x = max(x, axes.left + 0.3 * em)
            y = axes.top + self._pose.drop * (axes.clamp(rest) - axes.top)
            if rest != axes.clamp(rest):  # off the axis: an arrow says which way
                above = rest < axes.top
                ink.marker(
                    x,
                    y + (0.3 if above else -0.3) * em,
                    "up" if above else "down",
                    0.28 * em,
                    theme.ink,
                )
                y += (1.2 if above else -1.1) * em
            ink.marker(
                x,
                y,
                "star",
                (0.5 if layout.column > 5 * em else 0.38) * em,
                theme.arm(picture.chosen),
                theme.ink,
            )
