"""What a policy holds about each arm's mean: an interval, a posterior, or only an estimate."""

import math

import numpy as np

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT, POSTERIOR_TINT


class Beliefs:
    def __init__(
        self, painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose
    ) -> None:
        self._painter, self._layout, self._snapshot, self._pose = painter, layout, snapshot, pose
        self._axes = layout.axes
        self._index_style = snapshot.trace.index_style
        self._edge = painter.theme.paper if layout.has_numbers else ""

    def draw(self) -> None:
        pose, layout = self._pose, self._layout
        places = self._axes.y(np.array([pose.lower, pose.estimates, pose.upper, pose.indices]))
        for arm, (lower, estimate, upper, index) in enumerate(places.T.tolist()):
            if arm not in layout.visible:
                continue
            has_posterior = pose.outline is not None and self._posterior(arm)
            if not math.isnan(upper):
                self._interval(arm, lower, estimate, upper)
            if math.isnan(estimate):
                if not has_posterior and not math.isfinite(index):
                    self._untried_label(arm)
            elif not has_posterior:
                self._stem(arm, estimate)
            self._end(arm, lower, 0.12)
            if self._index_style is IndexStyle.SAMPLE:
                self._sample(arm, index)
            elif self._index_style in (IndexStyle.BONUS, IndexStyle.QUANTILE):
                self._end(arm, index, 0.28)
            else:
                self._end(arm, upper, 0.12)

    def _interval(self, arm: int, lower: float, estimate: float, upper: float) -> None:
        painter, theme, clamp = self._painter, self._painter.theme, self._axes.clamp
        left, width = self._layout.centre(arm) - self._layout.half_box, 2 * self._layout.half_box
        top, bottom, colour = clamp(upper), clamp(lower), theme.arm(arm)
        if not math.isnan(lower):
            painter.block(left, top, width, bottom - top, theme.tint(colour, LOWER_TINT))
        if self._index_style is IndexStyle.BONUS and not math.isnan(estimate):
            top, bottom = sorted((top, clamp(estimate)))  # a typed bonus may be negative
            painter.block(left, top, width, bottom - top, theme.tint(colour, BONUS_TINT))

    def _posterior(self, arm: int) -> bool:
        """Draw the density, mirrored, with every arm's peak equally wide. False if it has none."""
        assert self._pose.outline is not None
        painter, axes, x = self._painter, self._axes, self._layout.centre(arm)
        points, heights = (part[arm] for part in self._pose.outline)
        if not np.isfinite(points).all():
            return False
        y = np.clip(axes.y(points), axes.top, axes.bottom)
        inside = np.interp(-y, -axes.y(points), heights)  # cut where it leaves the plot
        reach = inside * self._layout.half_box
        side = np.column_stack([reach, y])
        shape = np.vstack([side, side[::-1] * (-1, 1)]) + np.array([x, 0])
        painter.area(shape, painter.theme.tint(painter.theme.arm(arm), POSTERIOR_TINT))
        return True

    def _stem(self, arm: int, estimate: float) -> None:
        painter, axes = self._painter, self._axes
        zero, top = axes.clamp(axes.y(0.0)), axes.clamp(estimate)
        half = min(0.3 * self._layout.half_box, 0.26 * painter.em)
        if half >= 1:  # any thinner, the stems of many arms only blur the plot
            x, colour = self._layout.centre(arm), painter.theme.arm(arm)
            painter.block(x - half, min(zero, top), 2 * half, abs(zero - top), colour)

    def _end(self, arm: int, y: float, weight: float) -> None:
        """Draw a cap at a height, or an arrow if that lies beyond the axis."""
        painter, axes, half = self._painter, self._axes, self._layout.half_box
        x, colour = self._layout.centre(arm), painter.theme.arm(arm)
        arrow = min(painter.em / 2, 1.1 * half)
        if y < axes.top:
            painter.marker(x, axes.top + 0.2 * arrow, "up", arrow, colour, self._edge)
        elif y > axes.bottom:
            painter.marker(x, axes.bottom - 0.6 * arrow, "down", arrow, colour, self._edge)
        elif not math.isnan(y):
            painter.rule(x - half, x + half, y, colour, weight * painter.em)

    def _sample(self, arm: int, y: float) -> None:
        painter, layout = self._painter, self._layout
        self._end(arm, y, 0.2)
        if y == self._axes.clamp(y) and layout.has_numbers:
            x, colour = layout.centre(arm) - layout.half_box, painter.theme.arm(arm)
            painter.marker(x, y, "square", 0.9 * layout.radius, colour, painter.theme.ink)

    def _untried_label(self, arm: int) -> None:
        """Write why a column has no estimate, in the larger space that the true mean leaves."""
        painter, axes = self._painter, self._axes
        top, bottom = axes.top + 2 * painter.em, axes.bottom - painter.em
        if self._snapshot.true_means is not None:
            mean = axes.clamp(axes.y(float(self._pose.means[arm])))
            top, bottom = (top, mean) if mean - top > bottom - mean else (mean, bottom)
        word = "forgotten" if self._snapshot.state.pulls[arm] else "untried"
        if self._layout.has_numbers and painter.width(word, 0.9) < bottom - top:
            x = self._layout.centre(arm)
            painter.upright_text(x, (top + bottom) / 2, word, painter.theme.muted, 0.9)
