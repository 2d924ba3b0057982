"""The plot of a diagram: its lines, bands, bars, error bars and their labels."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.charts.contract import Diagram, Mark
from bandit_explorer.presentation.view import notation
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labels import BoundLabels
from bandit_explorer.render.charts.style import draw_markers, style_of
from bandit_explorer.render.painter import Painter

_LAYERS = ("band", "bars", "line", "upright", "points", "ring")


class DiagramMarks:
    def __init__(self, painter: Painter, axes: Axes, diagram: Diagram, selected: int) -> None:
        self._painter, self._axes, self._diagram, self._selected = painter, axes, diagram, selected
        self.labels = BoundLabels(axes)

    def draw(self) -> None:
        diagram = self._diagram

        def depth(mark: Mark) -> tuple[int, int, bool]:
            height = {"policy": 1, "total": -1}.get(mark.role, 0)
            return _LAYERS.index(mark.form), height, mark.position == self._selected

        for mark in sorted([*diagram.unlisted, *diagram.bounds, *diagram.curves], key=depth):
            getattr(self, f"_{mark.form}")(mark)
        self.labels.draw(self._painter)

    def _x(self, values: Floats) -> Floats:
        return self._axes.x(np.clip(self._diagram.scale.x(values), -1e250, 1e250))

    def _y(self, readings: Floats) -> Floats:
        """On a log axis, what is not positive lies far below."""
        y = np.where(readings <= 0, -1e250, 0) if self._diagram.scale.log_y else 0 * readings
        y = np.where(y < 0, y, self._diagram.scale.y(readings))
        return self._axes.y(np.clip(y, -1e250, 1e250))

    def _shade(self, mark: Mark, colour: str) -> None:
        """Between `low` and `high`, cut to the plot by geometry."""
        assert mark.low is not None
        assert mark.high is not None
        axes, x = self._axes, self._x(np.asarray(mark.x, np.float64))
        known = np.isfinite(x + mark.low + mark.high)
        if known.sum() < 2:
            return
        x, ends = x[known], np.clip(x[known][[0, -1]], axes.left, axes.right)
        grid = np.linspace(ends[0], ends[1], min(int(axes.width / 2) + 2, 300))
        reach = (axes.top - 10 * axes.height, axes.bottom + 10 * axes.height)
        edges = (
            np.interp(grid, x, np.clip(self._y(y[known]), *reach)) for y in (mark.low, mark.high)
        )
        low, high = (np.column_stack([grid, np.clip(y, axes.top, axes.bottom)]) for y in edges)
        self._painter.area(np.vstack([low, high[::-1]]), colour)

    def _band(self, mark: Mark) -> None:
        self._shade(mark, style_of(mark, self._painter).colour)

    def _stroke(self, mark: Mark, weight: float = 1) -> list[Floats]:
        """A gap in its values is a gap in the line."""
        style, scale, runs = style_of(mark, self._painter), self._diagram.scale, []
        x, y = scale.x(mark.x), scale.y(mark.y)
        for part in np.split(np.arange(len(x)), np.flatnonzero(np.isnan(y))):
            runs += self._axes.visible_runs(x[part], y[part])
        for run in runs:
            points = [QPointF(*point) for point in run.tolist()]
            self._painter.curve(points, style.colour, weight * style.weight, style.dashes)
        self.labels.keep_clear_of(runs)
        return runs

    def _line(self, mark: Mark) -> None:
        painter, axes, style = self._painter, self._axes, style_of(mark, self._painter)
        if mark.low is not None:
            self._shade(mark, painter.theme.tint(style.colour, 0.45))
        x, y = self._x(np.asarray(mark.x, np.float64)), self._y(mark.y)
        if not mark.is_marker:
            runs = self._stroke(mark)
            draw_markers(painter, axes, runs, style, mark.position)
        elif style.shape and axes.rect.adjusted(-1, 0, 1, 1).contains(x[0], y[0]):
            painter.marker(x[0], y[0], style.shape, 0.42 * painter.em, style.colour)
            runs = [np.array([[x[0] - 0.5 * painter.em, y[0]]])]
        else:
            runs = []
        if mark.evaluation is None:
            return
        if (y < axes.top).any() and (y[-1] < axes.top or not runs):
            leaves_at = runs[-1][-1, 0] if runs else axes.left
            self.labels.add_arrow(
                f"{mark.label}: {notation.said(mark.caption, self._diagram.notation)}",
                style.colour,
                leaves_at,
            )
        elif runs:
            self.labels.add_name(mark.label, style.colour, runs[-1])

    def _points(self, mark: Mark) -> None:
        assert mark.low is not None
        assert mark.high is not None
        painter, axes, style = self._painter, self._axes, style_of(mark, self._painter)
        self._stroke(mark, 0.7)
        # Markers shrink as points crowd, and stay small enough to let the error bars show.
        radius = min(0.24 * painter.em, 0.3 * axes.width / len(mark.x))
        places = (
            self._x(np.asarray(mark.x, np.float64)),
            *map(self._y, (mark.y, mark.low, mark.high)),
        )
        for x, y, low, high in np.column_stack(places).tolist():
            if not axes.rect.adjusted(-1, 0, 1, 1).contains(x, y) or np.isnan(y):
                continue
            if low > high:
                ends = axes.clamp(low), axes.clamp(high)
                painter.line(
                    QLineF(x, ends[0], x, ends[1]), style.colour, min(0.09 * painter.em, radius)
                )
                for end in ends:
                    painter.rule(
                        x - 1.7 * radius, x + 1.7 * radius, end, style.colour, 0.08 * painter.em
                    )
            painter.marker(x, y, style.shape or "circle", radius, style.colour)

    def _ring(self, mark: Mark) -> None:
        painter, colour = self._painter, style_of(mark, self._painter).colour
        x, y = self._x(np.asarray(mark.x, np.float64))[0], self._y(mark.y)[0]
        if self._axes.rect.adjusted(-1, 0, 1, 1).contains(x, y):
            painter.ring(x, y, 0.6 * painter.em, colour)
            self.labels.add_note(mark.caption, colour, x, y)

    def _bars(self, mark: Mark) -> None:
        assert mark.low is not None
        assert mark.high is not None
        painter, axes, theme = self._painter, self._axes, self._painter.theme
        colour = theme.arm(mark.position) if mark.role == "arm" else theme.policy(mark.position)
        colour = colour if mark.role == "arm" else theme.tint(colour, 0.38)
        lefts, rights = (np.clip(self._x(x), axes.left, axes.right) for x in (mark.low, mark.high))
        for left, right, top, height in zip(lefts, rights, self._y(mark.y), mark.y, strict=True):
            # However rare, a run is seen: the rare ones are the point.
            top = min(
                axes.clamp(top),
                axes.bottom - 0.22 * painter.em * (height > 0 and mark.role != "arm"),
            )
            seam = min(0.5, 0.1 * (right - left))
            painter.block(left + seam, top, right - left - 2 * seam, axes.bottom - top, colour)
            if mark.caption and painter.width(mark.caption, 0.85) < 1.35 * (right - left):
                y = max(top - 0.65 * painter.em, axes.top)
                painter.text((left + right) / 2, y, mark.caption, theme.ink, 0.85, "centre")

    def _upright(self, mark: Mark) -> None:
        painter, axes, style = self._painter, self._axes, style_of(mark, self._painter)
        for x in self._x(np.asarray(mark.x, np.float64)).tolist():
            if axes.left <= x <= axes.right:
                top = (
                    axes.top
                    + {"median": 0.9, "worst": 0.9, "run": 1.8}.get(mark.role, 0) * painter.em
                )
                painter.line(
                    QLineF(x, top, x, axes.bottom), style.colour, style.weight, style.dashes
                )
                self.labels.keep_clear_of([np.array([[x - 1, top], [x + 1, axes.bottom]])])
                if style.shape:
                    painter.marker(x, top, style.shape, 0.36 * painter.em, style.colour)
            elif mark.evaluation:
                text = f"{mark.label}: {brief(float(mark.x[0]))}"
                self.labels.add_aside(text, style.colour, to_right=x > axes.right)
