"""The marks in the plot of the view `lines`, from back to front."""

import itertools
import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.presentation.charts.lines.dots import Dots
from bandit_explorer.presentation.charts.lines.slices import NO_ARM, highest_arms
from bandit_explorer.presentation.mark_meanings import SCORE_NAMES
from bandit_explorer.presentation.view.context_words import coordinate_at, is_standardised
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import LABEL_SIZE, Axes
from bandit_explorer.render.charts.lines.pose import LinesPose
from bandit_explorer.render.context_pill import pill_colours
from bandit_explorer.render.painter import Painter, translucent
from bandit_explorer.render.spacing import spread_out

# These sizes and lengths are in ems.
FIT_WEIGHT = 0.22
TRUTH_WEIGHT = 0.12
DRAW_WEIGHT = 0.14
DOT_RADIUS = 0.16
NAME_SIZE = 0.9
NAME_GAP = 0.6
STRIP_HEIGHT = 0.45
STRIP_PITCH = 0.8
PILL_HEIGHT = 1.3
_LARGEST_DOT_RADIUS = 0.3
_LEAST_NAME_SIZE = 0.65
_NAME_HEIGHT = 1.05
_STRIP_NAME_SIZE = 0.72
_LOWER_EDGE_WEIGHT = 0.05
_UPPER_EDGE_WEIGHT = 0.13
_RIBBON_WIDTH = 0.55
_CONTEXT_WEIGHT = 0.1
_HANDLE_RADIUS = 0.3
_POINT_RADIUS = 0.32
_STAR_RADIUS = 0.5
_PILL_PADDING = 0.55
_LABEL_GAP = 0.65

TRUTH_DASHES = (3.5, 2.5)
DRAW_DASHES = (1.0, 1.2)
_BAND_OPACITY = 0.15
_WIDE_BAND_OPACITY = 0.04
_RIBBON_OPACITY = 0.22
# A band is filled up to the first share of the plot's height, and has ribbons from the second.
_NARROW_AND_WIDE = (0.2, 0.3)
_HIGHLIGHTED_BAND_OPACITY = 0.28
DOT_OPACITY = 0.65
_MOST_BANDS = 5  # Of more arms, only the one that stands out has its band drawn.
_MOST_LANES = 5
_MOST_NAME_SHARE = 0.6  # The coordinate's name on the pill takes at most this share of the plot.
_DOTS_TO_SHRINK = 120  # Dots shrink from their largest radius to the usual one by this number.


def strip_top(axes: Axes, strip: int, em: float) -> float:
    """The top of a strip above the plot. Strip 0 is the lower."""
    return axes.top - (strip + 1) * STRIP_PITCH * em


def _dot_radius(count: int) -> float:
    """The radius of each of so many dots, in ems. A few dots must show from the back row."""
    radius = np.interp(count, [0, _DOTS_TO_SHRINK], [_LARGEST_DOT_RADIUS, DOT_RADIUS])
    return round(float(radius), 2)  # The screen keeps an image for each radius.


def dot_pixels(axes: Axes, dots: Dots, snapshot: Snapshot, em: float) -> tuple[Floats, Floats]:
    """Where the dots stand. Rewards of 0 and 1 get a lane for each arm, so that none is covered."""
    y = axes.y(dots.rewards)
    if snapshot.scenario.environment.pays_zero_or_one:
        lanes = min(len(snapshot.scenario.arms), _MOST_LANES)
        y = y + (dots.arms % lanes - (lanes - 1) / 2) * 2 * DOT_RADIUS * em
    return axes.x(dots.x), y


class LineMarks:
    """Paints one pose of the lines on some axes."""

    def __init__(self, painter: Painter, axes: Axes, snapshot: Snapshot, pose: LinesPose) -> None:
        self._painter = painter
        self._theme = painter.theme
        self._em = painter.em
        self._axes = axes
        self._snapshot = snapshot
        self._lines = pose.lines
        self._x = axes.x(pose.lines.x)
        self._context = pose.x
        self._context_x = min(max(axes.x(pose.x), axes.left), axes.right)
        self._arms = range(len(snapshot.scenario.arms))
        self._chosen = None if snapshot.cursor.is_before_choice else snapshot.chosen
        highlighted = snapshot.view.highlight_arm
        # This arm stands out: its band and its name are drawn however many arms there are.
        self._foremost = self._chosen if highlighted is None else highlighted

    def _colour(self, arm: int) -> str:
        colour = self._theme.arm(arm)
        is_faded = self._snapshot.view.highlight_arm not in (None, arm)
        return self._theme.faded(colour) if is_faded else colour

    def draw_bands(self) -> None:
        """Draw each band. An upper edge that is the arm's index is bold."""
        lines = self._lines
        banded = []
        for arm in self._arms:
            if len(self._arms) > _MOST_BANDS and arm != self._foremost:
                continue
            lower = lines.estimates[arm] if np.isnan(lines.lower[arm, 0]) else lines.lower[arm]
            if not (np.isnan(lines.upper[arm, 0]) or np.isnan(lower[0])):
                self._shade_band(arm, lower)
                banded.append(arm)
        for arm in banded:
            is_index = lines.upper[arm, 0] == lines.scores[arm, 0]
            weight = _UPPER_EDGE_WEIGHT if is_index else _LOWER_EDGE_WEIGHT
            self._draw_edge(lines.lower[arm], arm, _LOWER_EDGE_WEIGHT)
            self._draw_edge(lines.upper[arm], arm, weight)

    def _shade_band(self, arm: int, lower: Floats) -> None:
        """Fill a band. A wide one is faint but for a ribbon at each edge, unless highlighted.

        Wide bands overlap, and would blend into one colour if all were filled strongly.
        """
        top, bottom = self._axes.y(np.array([self._lines.upper[arm], lower]))
        if arm == self._snapshot.view.highlight_arm:
            self._shade(top, bottom, arm, _HIGHLIGHTED_BAND_OPACITY)
            return
        widths = bottom - top
        wideness = float(np.interp(widths.mean() / self._axes.height, _NARROW_AND_WIDE, (0, 1)))
        opacity = _BAND_OPACITY + wideness * (_WIDE_BAND_OPACITY - _BAND_OPACITY)
        self._shade(top, bottom, arm, round(opacity, 2))
        if wideness > 0:
            ribbon = np.minimum(_RIBBON_WIDTH * self._em, widths / 2)
            opacity = round(wideness * _RIBBON_OPACITY, 2)
            self._shade(top, top + ribbon, arm, opacity)
            self._shade(bottom - ribbon, bottom, arm, opacity)

    def _shade(self, top: Floats, bottom: Floats, arm: int, opacity: float) -> None:
        """Shade the part of the plot between two curves, which are given in pixels."""
        axes = self._axes
        x = np.clip(self._x, axes.left, axes.right)
        y = np.clip(np.append(top, bottom[::-1]), axes.top, axes.bottom)
        corners = np.column_stack([np.append(x, x[::-1]), y])
        self._painter.area(corners, translucent(self._colour(arm), opacity))

    def _draw_edge(self, values: Floats, arm: int, weight: float) -> None:
        if math.isfinite(values[0]):
            for part in self._axes.visible_runs(self._lines.x, values):
                self._painter.curve(part, self._colour(arm), weight * self._em)

    def draw_dots(self, dots: Dots) -> None:
        axes = self._axes
        x, y = dot_pixels(axes, dots, self._snapshot, self._em)
        is_inside = (axes.left <= x) & (x <= axes.right) & (axes.top <= y) & (y <= axes.bottom)
        radius = _dot_radius(len(x)) * self._em
        for arm in np.unique(dots.arms).tolist():
            shown = is_inside & (dots.arms == arm)
            colour = translucent(self._colour(arm), DOT_OPACITY)
            self._painter.dots(np.column_stack([x[shown], y[shown]]), radius, colour)

    def draw_lines(self, *, with_handles: bool) -> None:
        """Draw the true lines, the draws and the fitted lines."""
        for arm in self._arms:
            self._draw_straight(self._lines.truth[arm], arm, TRUTH_WEIGHT, TRUTH_DASHES)
            self._draw_straight(self._lines.draws[arm], arm, DRAW_WEIGHT, DRAW_DASHES)
        for arm in self._arms:
            self._draw_straight(self._lines.estimates[arm], arm, FIT_WEIGHT)
        if with_handles:
            for arm, end in itertools.product(self._arms, (0, -1)):
                self._draw_point(self._x[end], self._lines.truth[arm, end], "diamond", arm)

    def _draw_straight(
        self, values: Floats, arm: int, weight: float, dashes: tuple[float, ...] = ()
    ) -> None:
        if not math.isfinite(values[0]):
            return
        if len(self._arms) > _MOST_BANDS and arm != self._foremost:
            weight /= 2
        for part in self._axes.visible_runs(self._lines.x[[0, -1]], values[[0, -1]]):
            self._painter.curve(part, self._colour(arm), weight * self._em, dashes)

    def _draw_point(self, x: float, value: float, shape: str, arm: int) -> None:
        y = self._axes.y(float(value))
        if self._axes.holds_y(y) and self._axes.left - 1 <= x <= self._axes.right + 1:
            radius = _HANDLE_RADIUS * self._em
            self._painter.marker(x, y, shape, radius, self._colour(arm), self._theme.paper)

    def draw_strips(self, room: float, *, with_best: bool) -> None:
        """Above the plot, colour the x axis by the arm that is best, and by the one that leads.

        Their names take at most `room` pixels, to the right of the plot.
        """
        axes, em = self._axes, self._em
        edges = np.clip(self._x, axes.left, axes.right).tolist()
        strips = [("it picks", self._lines.scores)]
        if with_best:
            strips.append(("best", self._lines.truth))
        for strip, (name, lines) in enumerate(strips):
            if np.isnan(lines).all():
                continue
            top = strip_top(axes, strip, em)
            start = 0
            middles = (lines[:, :-1] + lines[:, 1:]) / 2
            for arm, stretch in itertools.groupby(highest_arms(middles).tolist()):
                end = start + len(list(stretch))
                colour = self._theme.rule if arm == NO_ARM else self._colour(arm)
                width = edges[end] - edges[start]
                self._painter.block(edges[start], top, width, STRIP_HEIGHT * em, colour)
                start = end
            x, y = axes.right + NAME_GAP * em, top + STRIP_HEIGHT * em / 2
            self._painter.text(x, y, name, self._theme.muted, _STRIP_NAME_SIZE, room=room)

    def draw_context(self, coordinate: int, top: float) -> None:
        """Draw a line down the plot at the round's context, under a pill whose top is at `top`."""
        painter, theme = self._painter, self._theme
        axes, em = self._axes, self._em
        x = self._context_x
        painter.line(QLineF(x, top + em, x, axes.bottom), theme.accent, _CONTEXT_WEIGHT * em)
        context = self._snapshot.scenario.context
        assert context is not None
        room = _MOST_NAME_SHARE * axes.width
        name = painter.elided(context.name_of(coordinate), room, LABEL_SIZE, bold=True)
        text = coordinate_at(name, self._context, in_sd=is_standardised(context, coordinate))
        width = painter.width(text, LABEL_SIZE, bold=True) + 2 * _PILL_PADDING * em
        left = min(max(x - width / 2, axes.left - _PILL_PADDING * em), axes.right + em - width)
        fill, ink = pill_colours(theme, self._snapshot.cursor.phase)
        painter.pill(QRectF(left, top, width, PILL_HEIGHT * em), fill)
        middle = top + PILL_HEIGHT * em / 2
        painter.text(left + width / 2, middle, text, ink, LABEL_SIZE, "centre", bold=True)

    def draw_round(self) -> None:
        """On the context's line, mark the chosen arm's score, and its reward."""
        snapshot, axes = self._snapshot, self._axes
        x = self._context_x
        if snapshot.true_means is not None:
            for position, arm in enumerate(snapshot.scenario.arms):
                if arm.means:  # Its true mean in this row need not lie on any line.
                    self._draw_point(x, snapshot.true_means[position], "diamond", position)
        if self._chosen is None:
            return
        if snapshot.cursor.phase >= Phase.DRAW:
            y = axes.clamp(axes.y(snapshot.state.reward))
            radius = _STAR_RADIUS * self._em
            self._painter.marker(x, y, "star", radius, self._colour(self._chosen), self._theme.ink)
        score = float(snapshot.heights[self._chosen])
        if snapshot.cursor.shows_choice and math.isfinite(score):
            self._draw_score(self._chosen, score)

    def _draw_score(self, arm: int, score: float) -> None:
        """Mark the number on which an arm was chosen, or point to it if it is beyond the plot."""
        painter = self._painter
        axes, em = self._axes, self._em
        x, y = self._context_x, axes.y(score)
        shape = "circle"
        if not axes.holds_y(y):
            shape = "up" if y < axes.top else "down"
        y = min(max(y, axes.top + _POINT_RADIUS * em), axes.bottom - _POINT_RADIUS * em)
        painter.marker(x, y, shape, _POINT_RADIUS * em, self._colour(arm), self._theme.ink)
        word = SCORE_NAMES[self._snapshot.trace.index_style]
        text = f"{word} {self._snapshot.written(score, max(self._snapshot.decimals - 1, 0))}"
        y = max(y - _LABEL_GAP * em, axes.top + _LABEL_GAP * em)
        ink, paper = self._theme.ink, self._theme.paper
        if x < axes.left + axes.width / 2:
            painter.text(x + _LABEL_GAP * em, y, text, ink, LABEL_SIZE, bold=True, backing=paper)
        else:
            x -= _LABEL_GAP * em
            painter.text(x, y, text, ink, LABEL_SIZE, "right", bold=True, backing=paper)

    def draw_names(self, room: float) -> None:
        """Name the arms to the right of their lines, as many as there is height for."""
        axes, em = self._axes, self._em
        lines = self._lines
        last = min(int(np.searchsorted(self._x, axes.right)), len(self._x) - 1)
        # The true lines hold still, so names that follow them are easier to read in play.
        ends = np.where(np.isnan(lines.truth), lines.estimates, lines.truth)[:, last]
        ends = np.clip(axes.y(np.nan_to_num(ends, nan=axes.frame.y.low)), axes.top, axes.bottom)
        arms = list(self._arms)
        if len(arms) * _NAME_HEIGHT * em > axes.height:
            arms = [] if self._foremost is None else [self._foremost]
        heights = [_NAME_HEIGHT * em] * len(arms)
        tops = spread_out(ends[arms].tolist(), heights, axes.top, axes.bottom)
        for arm, top in zip(arms, tops, strict=True):
            self._painter.text(
                axes.right + NAME_GAP * em,
                top + _NAME_HEIGHT * em / 2,
                self._snapshot.scenario.arm_labels[arm],
                self._theme.legible(self._colour(arm)),
                NAME_SIZE,
                bold=True,
                room=room,
                least=_LEAST_NAME_SIZE,
            )
