"""The plot in the arms view: estimates, indices, true means, the choice and the reward."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed, fixed, telling_decimals
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.beliefs import Beliefs
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import MarkerShape, Painter
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT


def number_format(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, size: float, spare: int = 0
) -> tuple[int, float]:
    """The decimals and the text size at which a column's numbers fit it, all run long.

    `spare` more decimals are given where they cost no size.
    """
    span, room = snapshot.reward_span, layout.column - 0.35 * painter.em
    largest = max(map(abs, span)) * (-1 if span.low < -0.2 * span.length else 1)
    for decimals in range(snapshot.decimals + spare, max(snapshot.decimals - 2, -1), -1):
        fitted = size * min(1, room / painter.width(fixed(largest, decimals), size, bold=True))
        if fitted >= (size if decimals > snapshot.decimals else 0.74):
            break
    return decimals, fitted


class Marks:
    def __init__(
        self, painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose
    ) -> None:
        self._painter, self._layout, self._snapshot, self._pose = painter, layout, snapshot, pose
        axes = self._axes = layout.axes
        self._estimates = axes.y(pose.estimates).tolist()
        self._indices = axes.y(pose.indices).tolist()
        self._line = min((y for y in self._indices if not math.isnan(y)), default=math.nan)
        self._means = axes.y(pose.means).tolist()

    def draw(self, hovered: int | None) -> None:
        layout, snapshot = self._layout, self._snapshot
        if hovered is not None and hovered in layout.visible:
            self._outline_column(hovered)
        Beliefs(self._painter, layout, snapshot, self._pose).draw()
        self._top_line()
        shown_means = () if snapshot.true_means is None else layout.visible
        for arm in shown_means:
            self._former_mean(arm)
            self._true_mean(arm)
        for arm in layout.visible:
            self._estimate(arm)
        for arm in shown_means:
            if snapshot.misses[arm] or arm == hovered:
                self._mean_label(arm)
        if snapshot.cursor.phase >= Phase.CHOOSE:
            self._choice()
        if layout.has_numbers:
            self._index_labels()
        if layout.has_numbers and not layout.has_estimates:
            self._picture_labels()

    def _outline_column(self, arm: int) -> None:
        painter, axes, layout = self._painter, self._axes, self._layout
        for side in (-0.5, 0.5):
            painter.block(
                layout.centre(arm + side) - 0.5, axes.top, 1, axes.height, painter.theme.rule
            )

    def _edge(self) -> str:
        return self._painter.theme.paper if self._layout.has_numbers else ""

    def _estimate(self, arm: int) -> None:
        painter, layout, y = self._painter, self._layout, self._estimates[arm]
        if self._axes.top <= y <= self._axes.bottom:
            x, colour = layout.centre(arm), painter.theme.arm(arm)
            weight = (0.12 if layout.radius > 2 else 0.4) * painter.em
            if self._pose.outline is None or layout.radius <= 2:  # it would pass for a sample
                painter.rule(x - layout.half_box, x + layout.half_box, y, colour, weight)
            if layout.radius > 2:
                painter.marker(x, y, "circle", 1.15 * layout.radius, colour, self._edge())
        elif not math.isnan(y) and math.isnan(self._pose.upper[arm]):
            shape: MarkerShape = "up" if y < self._axes.top else "down"
            x, colour = layout.centre(arm), painter.theme.arm(arm)
            painter.marker(
                x, self._axes.clamp(y), shape, 1.15 * layout.radius, colour, self._edge()
            )

    def _top_line(self) -> None:
        painter, axes, y = self._painter, self._axes, self._line
        if axes.top <= y <= axes.bottom:
            painter.line(
                QLineF(axes.left, y, axes.right, y), painter.theme.ink, 0.1 * painter.em, (4, 3)
            )

    def _former_mean(self, arm: int) -> None:
        """Draw a faint line where an arm's mean was until its latest change."""
        painter, axes, layout, snapshot = self._painter, self._axes, self._layout, self._snapshot
        since = snapshot.scenario.arms[arm].change_at(snapshot.cursor.round).round
        if since < 2 or not layout.has_numbers:
            return
        x, y = layout.centre(arm), axes.y(float(snapshot.trace.means(since - 1)[arm]))
        if y != axes.clamp(y) or abs(y - self._means[arm]) < 0.6 * painter.em:
            return
        left, right, colour = x - layout.half_mean, x + layout.half_mean, painter.theme.muted
        painter.line(QLineF(left, y, right, y), colour, 0.1 * painter.em, (1.5, 1.5))
        tip = self._means[arm] + math.copysign(0.5 * painter.em, y - self._means[arm])
        left, tip = left + 0.25 * painter.em, axes.clamp(tip)
        painter.line(QLineF(left, y, left, tip), colour, 0.1 * painter.em)
        painter.marker(left, tip, "down" if tip > y else "up", 0.28 * painter.em, colour)

    def _true_mean(self, arm: int) -> None:
        painter, axes, layout, theme = self._painter, self._axes, self._layout, self._painter.theme
        x, y, missed = layout.centre(arm), self._means[arm], self._snapshot.misses[arm]
        colour, handle = theme.alert if missed else theme.ink, x + layout.half_mean
        radius = min(0.3 * painter.em, 0.1 * layout.column)
        if axes.top <= y <= axes.bottom:
            painter.rule(x - layout.half_mean, handle, y, colour, 0.14 * painter.em)
            if radius > 2 and painter.parts.medium != "figure":  # the handle by which it is dragged
                painter.marker(handle - radius / 2, y, "diamond", radius, colour)
        elif radius > 2:
            painter.marker(handle, axes.clamp(y), "up" if y < axes.top else "down", radius, colour)

    def _mean_label(self, arm: int) -> None:
        """Write the flag of a miss, or else the true mean's value."""
        painter, axes, layout, theme = self._painter, self._axes, self._layout, self._painter.theme
        x, missed = layout.centre(arm), self._snapshot.misses[arm]
        colour, handle = theme.alert if missed else theme.ink, x + layout.half_mean
        y = min(max(self._means[arm], axes.top + 1.6 * painter.em), axes.bottom - 1.6 * painter.em)
        beside = layout.column / 2 - layout.half_mean > 2 * painter.em
        if missed:
            # On the side away from the interval, clear of the index's label where that is close.
            y += (-0.85 if self._pose.means[arm] > self._pose.upper[arm] else 0.85) * painter.em
            if -0.5 * painter.em < self._indices[arm] - y < 2 * painter.em:
                y = self._indices[arm] - 2 * painter.em
            word = "miss" if layout.has_numbers else "!"
            state, mean = self._snapshot.state, self._pose.means[arm]
            by = f"miss, by {max(state.lower[arm] - mean, mean - state.upper[arm]):.2g}"
            word = by if painter.width(by, 0.85, bold=True) < 0.8 * layout.column else word
            painter.text(x, y, word, colour, 0.85, "centre", bold=True, backing=theme.paper)
        else:
            text = as_typed(round(self._pose.means[arm], self._snapshot.decimals + 1))
            if beside:
                painter.text(handle + 0.5 * painter.em, y, text, colour, 0.85, backing=theme.paper)
            else:
                painter.text(
                    x, y + 0.95 * painter.em, text, colour, 0.85, "centre", backing=theme.paper
                )

    def _index_labels(self) -> None:
        painter, axes, layout, theme = self._painter, self._axes, self._layout, self._painter.theme
        decimals, size = number_format(painter, layout, self._snapshot, 1.1)
        indices, index_style = self._snapshot.heights, self._snapshot.trace.index_style
        top, line = np.fmax.reduce(indices), self._line
        most = max(number_format(painter, layout, self._snapshot, size, spare=2)[0], decimals)
        decimals = telling_decimals(indices, max(decimals - (not layout.has_estimates), 0), most)
        lift = ((0.25 if index_style is IndexStyle.BONUS else 0.55) + 0.6 * size) * painter.em
        self._tags()
        # A sample lies inside its posterior, where a number would hide both; the table has it.
        for arm in layout.visible if index_style is not IndexStyle.SAMPLE else ():
            if math.isnan(indices[arm]):
                continue
            y, backing = self._indices[arm] - lift, theme.paper
            if index_style is IndexStyle.ESTIMATE:
                y = self._past_stem(arm, lift)
            if abs(y - line) < 0.99 * lift:  # above the top line, not across it
                y = line - lift
            if y < axes.top + 0.3 * painter.em:
                y = max(self._indices[arm], axes.top + 0.45 * painter.em) + lift
                tint = BONUS_TINT if self._snapshot.state.pulls[arm] else LOWER_TINT
                backing = theme.tint(theme.arm(arm), tint * (index_style is IndexStyle.BONUS))
            y = min(y, axes.bottom - (1.7 if y < self._indices[arm] else 0.5) * painter.em)
            text, leads = fixed(indices[arm], decimals), indices[arm] == top
            x = layout.centre(arm)
            painter.text(x, y, text, theme.ink, size, "centre", bold=bool(leads), backing=backing)

    def _past_stem(self, arm: int, lift: float) -> float:
        """Where an estimate's label hides neither its stem nor a true mean that is close by."""
        y, mean = self._indices[arm], self._means[arm]
        has_room_below = y + 3 * lift < self._axes.bottom and y != self._line
        way = 1 if self._pose.indices[arm] < 0 and has_room_below else -1
        return float((mean if 0 < way * (mean - y) < 1.7 * lift else y) + way * lift)

    def _tags(self) -> None:
        """Write the policy's word on each arm. Where "H = 0.5" does not fit, all take two lines."""
        painter, axes, layout, snapshot = self._painter, self._axes, self._layout, self._snapshot
        tags = {} if snapshot.concealed else snapshot.trace.policy.tags(snapshot.context)
        room, em, theme = layout.column - 0.3 * painter.em, painter.em, painter.theme
        for between in (" = ", " ", "\n"):
            texts = {arm: tag.replace(" = ", between).split("\n") for arm, tag in tags.items()}
            if all(painter.width(lines[-1], 0.7) <= room for lines in texts.values()):
                break
        texts = {k: lines for k, lines in texts.items() if painter.width(lines[-1], 0.65) <= room}
        size = min((painter.fitting(t[-1], room, 0.9, 0.65) for t in texts.values()), default=1)
        for arm in (arm for arm in texts if arm in layout.visible):
            half = 0.55 * size * em * len(texts[arm])
            y = max(self._past_estimate(arm, half), axes.top + half) - half
            for row, line in enumerate(texts[arm]):
                at = layout.centre(arm), y + (row + 0.5) * 1.1 * size * em
                painter.text(*at, line, theme.ink, size, "centre", backing=theme.paper)

    def _past_estimate(self, arm: int, half: float) -> float:
        """The middle of a label that is clear of an arm's stem and of its true mean."""
        axes, em, mean = self._axes, self._painter.em, self._means[arm]
        y, gap = axes.clamp(self._estimates[arm]), half + 0.8 * em
        way = 1 if self._snapshot.state.estimates[arm] < 0 else -1
        if way > 0 and y + gap + half + 0.5 * em > axes.bottom:  # so, over the foot of its stem
            y, way = axes.clamp(axes.y(0.0)), -1
        y += way * gap
        return float(mean + way * (half + 0.4 * em) if abs(y - mean) < half + 0.3 * em else y)

    def _picture_labels(self) -> None:
        """With no table, write the numbers that the choice rests on and no index's label gives."""
        painter, axes, layout, snapshot = self._painter, self._axes, self._layout, self._snapshot
        policy, style, em = snapshot.trace.policy, snapshot.trace.index_style, painter.em
        decimals, size = number_format(painter, layout, snapshot, 1.0)
        if style is IndexStyle.SAMPLE and not np.isnan(snapshot.heights).all():
            values, places, side = snapshot.heights, self._indices, -1
        elif snapshot.concealed or (style is IndexStyle.PLAIN and policy.uses_estimates):
            values, places, side = snapshot.state.estimates, self._estimates, 1
        else:
            return
        decimals = telling_decimals(values, max(decimals - 1, 0), decimals)
        for arm in (arm for arm in layout.visible if not math.isnan(values[arm])):
            text, theme = fixed(values[arm], decimals), painter.theme
            half = painter.width(text, size) / 2
            aside = min(
                half + (0.6 * em if side > 0 else layout.half_box), layout.column / 2 - half
            )
            is_under_mean = 0 < places[arm] - self._means[arm] < 1.6 * em  # which it must not hide
            y = places[arm] + (0.9 if is_under_mean else -0.9) * em
            x, y = (
                layout.centre(arm) + side * aside,
                min(max(y, axes.top + 0.5 * em), axes.bottom - 0.7 * em),
            )
            painter.text(x, y, text, theme.ink, size, "centre", backing=theme.paper)

    def _choice(self) -> None:
        painter, axes, layout, theme = self._painter, self._axes, self._layout, self._painter.theme
        snapshot, em = self._snapshot, painter.em
        drawn = snapshot.cursor.phase >= Phase.DRAW
        text = f"pulled, paid {snapshot.reward_text}" if drawn else "chosen"
        if snapshot.leader is not None:
            text = f"{snapshot.scenario.policy_labels[snapshot.leader][:24]} pulled"
        x = min(max(layout.centre(snapshot.chosen), axes.left), axes.right)
        half, y = painter.width(text, 0.9, bold=True) / 2 + 0.65 * em, axes.top - 1.05 * em
        centre = min(x, layout.size.width() - half - 0.2 * em)
        is_tag = painter.parts.medium != "figure"  # on paper it would pass for a button
        if quiz.final_words(snapshot):  # they take its place
            return
        if is_tag:
            painter.pill(QRectF(centre - half, y - 0.62 * em, 2 * half, 1.24 * em), theme.ink)
        painter.text(
            centre,
            y - 0.2 * em * (not is_tag),
            text,
            theme.paper if is_tag else theme.ink,
            0.9,
            "centre",
            bold=True,
        )
        if snapshot.chosen not in layout.visible:
            return
        painter.marker(x, y + 0.74 * em, "down", 0.32 * em, theme.ink)
        if drawn:
            rest = axes.y(snapshot.state.reward)
            x = layout.centre(snapshot.chosen) - min(
                layout.half_mean + 0.6 * em, 0.5 * layout.column
            )
            x = max(x, axes.left + 0.3 * em)
            y = axes.top + self._pose.drop * (axes.clamp(rest) - axes.top)
            if rest != axes.clamp(rest):  # off the axis: an arrow says which way
                above = rest < axes.top
                shape, inset = ("up", 0.3 * em) if above else ("down", -0.3 * em)
                painter.marker(x, y + inset, shape, 0.28 * em, theme.ink)
                y += (1.2 if above else -1.1) * em
            radius = (0.5 if layout.column > 5 * em else 0.38) * em
            painter.marker(x, y, "star", radius, theme.arm(snapshot.chosen), theme.ink)
