"""A chart's marks: its lines, bands, bars, error bars and their labels."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import RUG_SHARE, Mark
from bandit_explorer.presentation.view import notation
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.end_labels import Labels
from bandit_explorer.render.charts.labels import BoundLabels
from bandit_explorer.render.charts.legend import Legend
from bandit_explorer.render.charts.style import draw_markers, style_of, text_colour
from bandit_explorer.render.painter import Painter

_LAYERS = ("band", "bars", "levels", "line", "upright", "points", "ring", "ticks", "rug")
MOST_MARKED = 16  # curves that get markers; twice as many get full-weight lines


def crowd_of(chart: Chart) -> int:
    """How many curves of arms or policies a chart has."""
    return sum(mark.role in ("arm", "policy", "realised") for mark in chart.curves)


class MarkPainter:
    def __init__(self, painter: Painter, axes: Axes, chart: Chart, names: Labels) -> None:
        self._painter, self._axes, self._chart, self._names = painter, axes, chart, names
        self._crowd = crowd_of(chart)
        self.labels = BoundLabels(axes)

    def draw(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            getattr(self, f"_{mark.form}")(mark)

    def draw_in_depth(self, marks: Iterable[Mark]) -> None:
        """Draw marks in layers: shades beneath lines, and the selected policy's line on top."""

        def depth(mark: Mark) -> tuple[int, int, bool]:
            height = {"policy": 1, "class": 1, "arm": 1, "total": -1}.get(mark.role, 0)
            height = -2 if mark.is_ghost or mark.is_faded else height
            return _LAYERS.index(mark.form), height, mark.position == self._chart.view.policy

        marks = sorted(marks, key=depth)
        self.draw(mark for mark in marks if mark.form == "band")
        for mark in (mark for mark in marks if mark.form == "line" and mark.low is not None):
            self._shade(mark, self._painter.theme.tint(style_of(mark, self._painter).colour, 0.35))
        self.draw(mark for mark in marks if mark.form != "band")

    def _x(self, values: Floats | Ints) -> Floats:
        return self._axes.x(np.clip(self._chart.scale.x(values), -1e250, 1e250))

    def _y(self, readings: Floats) -> Floats:
        """The pixel heights of readings. On a log axis, what is not positive lies far below."""
        y = np.where(readings <= 0, -1e250, 0) if self._chart.scale.log_y else 0 * readings
        y = np.where(y < 0, y, self._chart.scale.y(readings))
        return self._axes.y(np.clip(y, -1e250, 1e250))

    def _shade(self, mark: Mark, colour: str) -> None:
        """Shade between a mark's `low` and `high`, cut to the plot by geometry."""
        assert mark.low is not None
        assert mark.high is not None
        axes, x = self._axes, self._x(mark.x)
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

    def runs_of(self, mark: Mark) -> list[Floats]:
        """The visible parts of a line, in pixels. A gap in its values is a gap in the line."""
        x, y = self._chart.scale.x(mark.x), self._chart.scale.y(mark.y)
        if mark.after:  # which is sampled, so that its gaps would come and go with the zoom
            return self._axes.visible_runs(x, y)
        parts = np.split(np.arange(len(x)), np.flatnonzero(np.isnan(y)))
        return [run for part in parts for run in self._axes.visible_runs(x[part], y[part])]

    def _stroke(self, mark: Mark, share: float = 1) -> list[Floats]:
        style, runs = style_of(mark, self._painter), self.runs_of(mark)
        weight = share * style.weight if self._crowd <= 2 * MOST_MARKED else 1.0
        for run in runs:
            points = [QPointF(*point) for point in run.tolist()]
            self._painter.curve(points, style.colour, weight, style.dashes)
        self.labels.keep_clear_of(runs)
        return runs

    def _levels(self, mark: Mark) -> None:
        """Draw each stretch of one value, from the point before it: round t reaches from t − 1."""
        painter, axes, style = self._painter, self._axes, style_of(mark, self._painter)
        edges, at = np.clip(self._x(mark.x), axes.left, axes.right).tolist(), 0
        for y, stretch in groupby(self._y(mark.y[1:]).tolist()):
            left, right = edges[at], edges[at := at + len(list(stretch))]
            if left < right and axes.top <= y <= axes.bottom:
                painter.line(QLineF(left, y, right, y), style.colour, style.weight, style.dashes)

    def _ticks(self, mark: Mark) -> None:
        axes, em, colour = self._axes, self._painter.em, style_of(mark, self._painter).colour
        for x in np.unique(self._x(mark.x).round()).tolist():
            if axes.left <= x <= axes.right:
                self._painter.block(
                    x - 0.08 * em, axes.bottom - 0.7 * em, 0.16 * em, 0.7 * em, colour
                )

    def _rug(self, mark: Mark) -> None:
        """Draw a row in which a stretch is the darker, the more of its rounds add to the count."""
        painter, axes = self._painter, self._axes
        rows = [other.position for other in self._chart.unlisted if other.form == "rug"]
        height, colour = RUG_SHARE * axes.height, style_of(mark, painter).colour
        top = axes.bottom - (len(rows) - rows.index(mark.position) + 0.1) * height
        painter.block(axes.left, top - 0.15 * height, axes.width, height, painter.theme.paper)
        assert mark.after is not None
        rounds = mark.x.astype(np.int64)
        edges = np.clip(self._x(rounds), axes.left, axes.right).round().tolist()
        shades = np.ceil(4 * np.diff(mark.after(rounds)) / np.diff(rounds)).tolist()
        at = 0
        for shade, stretch in groupby(shades):
            left, right = edges[at], edges[at := at + len(list(stretch))]
            if shade and left < axes.right:
                tint = painter.theme.tint(colour, 0.4 + 0.15 * shade)
                painter.block(left, top, max(right - left, 1), 0.85 * height, tint)

    def _is_jagged(self, mark: Mark) -> bool:
        """Whether a noisy curve's points are so close that a full line would be a smear."""
        if not mark.is_noisy:
            return False
        axes, x = self._axes, self._x(mark.x)
        shown = np.count_nonzero((axes.left <= x) & (x <= axes.right))
        return bool(shown * 0.25 * self._painter.em > axes.width)

    def _line(self, mark: Mark) -> None:
        painter, axes, style = self._painter, self._axes, style_of(mark, self._painter)
        x, y = self._x(mark.x), self._y(mark.y)
        if not mark.is_marker:
            runs = self._stroke(mark, 0.45 if self._is_jagged(mark) else 1)
            # Markers tie a curve to a legend, and tell curves apart in grey.
            is_marked = isinstance(self._names, Legend) or painter.theme.name == "print"
            if self._crowd <= MOST_MARKED and is_marked:
                draw_markers(painter, axes, runs, style, mark.position)
        elif style.shape and axes.rect.adjusted(-1, 0, 1, 1).contains(x[0], y[0]):
            painter.marker(x[0], y[0], style.shape, 0.42 * painter.em, style.colour)
            runs = [np.array([[x[0] - 0.5 * painter.em, y[0]]])]
        else:
            runs = []
        if mark.evaluation is None or not isinstance(self._names, Legend):
            return
        at_horizon = mark.is_marker and self._chart.unfolds
        if at_horizon and x[0] > axes.right + 0.5:
            return
        if (y < axes.top).any() and (y[-1] < axes.top or not runs):
            leaves_at = runs[-1][-1, 0] if runs else x[0] if at_horizon else axes.left
            caption = notation.said(mark.caption, self._chart.view.notation)
            self.labels.add_arrow(f"{mark.label}: {caption}", style.colour, leaves_at)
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
            self._x(mark.x),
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
        x, y = self._x(mark.x)[0], self._y(mark.y)[0]
        if self._axes.rect.adjusted(-1, 0, 1, 1).contains(x, y):
            painter.ring(x, y, 0.6 * painter.em, colour)
            if mark.caption:
                self.labels.add_note(mark.caption, text_colour(mark, painter), x, y)

    def _bars(self, mark: Mark) -> None:
        assert mark.low is not None
        assert mark.high is not None
        painter, axes, theme = self._painter, self._axes, self._painter.theme
        colour = theme.arm(mark.position) if mark.role == "arm" else theme.policy(mark.position)
        colour = theme.tint(colour, 0.38) if mark.role == "band" else colour
        colour = theme.faded(colour) if mark.is_faded else colour
        lefts, rights = (np.clip(self._x(x), axes.left, axes.right) for x in (mark.low, mark.high))
        for left, right, top, height in zip(lefts, rights, self._y(mark.y), mark.y, strict=True):
            # However rare, a run is seen: the rare ones are the point.
            top = min(
                axes.clamp(top),
                axes.bottom - 0.22 * painter.em * (height > 0 and mark.role == "band"),
            )
            seam = min(0.5, 0.1 * (right - left))
            painter.block(left + seam, top, right - left - 2 * seam, axes.bottom - top, colour)
            if mark.caption and painter.width(mark.caption, 0.85) < 1.35 * (right - left):
                self._caption(mark, (left + right) / 2, top, right - left)

    def _caption(self, mark: Mark, x: float, top: float, width: float) -> None:
        """Write a bar's height and its remark over it; on it, with an arrow, if it is cut off."""
        painter, theme, em = self._painter, self._painter.theme, self._painter.em
        room = width * (1.25 if mark.role == "arm" else 1.0)
        lines = self._wrapped(mark.remark(None), room, 0.62)
        if mark.role == "policy" and not all(
            self._wrapped(name, room, 0.75) for name in {bar.label for bar in self._chart.curves}
        ):
            lines = []
            self._name_along(mark, x, top)
        y = top - (0.75 + len(lines)) * em
        ink = text_colour(mark, painter) if mark.is_faded else theme.ink
        spread = 1.35 if mark.role == "arm" else 0.9  # policies' bars touch
        size = painter.fitting(mark.caption, spread * width, 1.1, 0.78, bold=True)
        if y < self._axes.top - 0.2 * em:
            y, ink = top + 1.6 * em, theme.paper
            size = painter.fitting(mark.caption, 0.95 * width, 1.1, 0.6, bold=True)
            painter.marker(x, top + 0.45 * em, "up", 0.4 * em, ink)
        painter.text(x, y, mark.caption, ink, size, "centre", bold=True, room=1.35 * width)
        for row, line in enumerate(lines, 1):
            painter.text(
                x, y + (row + 0.1) * em, line, ink, 0.8, "centre", room=room + 2, least=0.6
            )

    def _wrapped(self, remark: str, room: float, least: float) -> list[str]:
        """A bar's remark in up to three lines; in none, if it does not fit at the `least` size."""
        painter = self._painter
        lines = painter.wrapped(remark.replace("-", "- "), room, 0.8) if remark else []
        lines = [line.replace("- ", "-") for line in lines]
        fits = len(lines) <= 3 and all(painter.width(line, least) <= room for line in lines)
        return lines if fits and painter.parts.legend else []

    def _name_along(self, mark: Mark, x: float, top: float) -> None:
        """Write a slim bar's name upwards: on the bar if it is tall enough, or else over it."""
        painter, axes, em = self._painter, self._axes, self._painter.em
        name = painter.elided(mark.label, axes.height / 2 - 1.6 * em, 0.9)
        half = painter.width(name, 0.9) / 2
        y, ink = top - 1.6 * em - half, text_colour(mark, painter)
        if axes.bottom - top > 2 * half + em:
            y, ink = axes.bottom - 0.5 * em - half, ink if mark.is_faded else painter.theme.paper
        if painter.parts.legend:
            painter.upright_text(x, y, name, ink, 0.9)

    def _upright(self, mark: Mark) -> None:
        painter, axes, style = self._painter, self._axes, style_of(mark, self._painter)
        for x in self._x(mark.x).tolist():
            if axes.left <= x <= axes.right:
                top = self._names.top_of(mark, axes)
                painter.line(
                    QLineF(x, top, x, axes.bottom), style.colour, style.weight, style.dashes
                )
                self.labels.keep_clear_of([np.array([[x - 1, top], [x + 1, axes.bottom]])])
                if style.shape:
                    painter.marker(x, top, style.shape, 0.36 * painter.em, style.colour)
