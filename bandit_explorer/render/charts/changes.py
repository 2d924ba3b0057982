"""The words beside the upright lines that mark where means change."""

from typing import NamedTuple

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Role
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.pixels import x_pixel
from bandit_explorer.render.painter import Painter

# Lengths and sizes of type are in ems.
_SIZE = 0.8
_GAP = 0.3  # A caption stands this far from its line.
_SPACING = 0.6  # Captions in one row keep this far apart.

_ROWS = 2


class _Place(NamedTuple):
    lines_crossed: int
    row: int
    left: float


def draw_change_captions(painter: Painter, axes: Axes, chart: Chart, played: int | None) -> None:
    """Say what changes beside each line, across as few other lines as may be.

    A caption that finds no place is left out, and so is that of a change after round `played`.
    """
    if not painter.parts.legend:
        return
    theme, em = painter.theme, painter.em
    changes = [mark for mark in chart.unlisted if mark.role == Role.CHANGE]
    line_xs = [x_pixel(axes, chart.scale, mark.x[0]) for mark in changes]
    free_from = [axes.left] * _ROWS  # Each row is free to the right of its entry here.
    for mark, x in zip(changes, line_xs, strict=True):
        is_to_come = played is not None and played < mark.x[0]
        if is_to_come or not axes.left <= x <= axes.right:
            continue
        width = painter.width(mark.caption, _SIZE)
        places = []
        for row in range(_ROWS):
            for left in (x + _GAP * em, x - _GAP * em - width):
                if free_from[row] <= left <= axes.right - width:
                    crossed = sum(left < line_x < left + width for line_x in line_xs)
                    places.append(_Place(crossed, row, left))
        if not places:
            continue
        best = min(places, key=lambda place: (place.lines_crossed, place.row))
        free_from[best.row] = best.left + width + _SPACING * em
        y = axes.top + (0.5 + best.row) * em
        painter.text(best.left, y, mark.caption, theme.muted, _SIZE, backing=theme.paper)
