"""A chart's bars, with their heights written over them."""

import numpy as np

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Role
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.pixels import x_pixels, y_pixels
from bandit_explorer.render.charts.style import text_colour
from bandit_explorer.render.painter import ROOM_SLACK, Painter

# Lengths and sizes of type are in ems.
_SHORTEST_HISTOGRAM_BAR = 0.22  # A bar of one run must be seen, since the rare runs are the point.
_CAPTION_SIZE = 1.1
_CAPTION_LEAST_SIZE = 0.78  # A bar gets a caption only if that fits at this size.
_CAPTION_RISE = 0.75  # The middle of the lowest line of words is this far above the bar.
_CAPTION_OVERHANG = 0.2  # A caption's middle may be this far above the plot.
_CAPTION_ROW = 1.6  # This much of a bar's top is kept for its caption.
_REMARK_SIZE = 0.8
_REMARK_TRIAL_SIZE = 0.62
_LEAST_SIZE = 0.6

# These widths are multiples of the bar's own. Arms' bars have gaps between them, and so more room
# for words than policies' bars, which touch.
_MOST_CAPTION_WIDTH = 1.35
_POLICY_CAPTION_WIDTH = 0.9
_INNER_CAPTION_WIDTH = 0.95
_ARM_REMARK_WIDTH = 1.25

_HISTOGRAM_TINT = 0.38
_MOST_REMARK_LINES = 3


class BarPainter:
    """It draws the marks of one chart that are bars."""

    def __init__(self, painter: Painter, axes: Axes, chart: Chart) -> None:
        self._painter = painter
        self._axes = axes
        self._chart = chart

    def draw(self, mark: Mark) -> None:
        assert mark.low is not None
        assert mark.high is not None
        painter, axes = self._painter, self._axes
        scale = self._chart.scale
        colour = self._colour(mark)
        lefts = np.clip(x_pixels(axes, scale, mark.low), axes.left, axes.right)
        rights = np.clip(x_pixels(axes, scale, mark.high), axes.left, axes.right)
        tops = y_pixels(axes, scale, mark.y)
        for left, right, top, value in zip(lefts, rights, tops, mark.y, strict=True):
            top = axes.clamp(top)
            if mark.role == Role.BAND and value > 0:
                top = min(top, axes.bottom - _SHORTEST_HISTOGRAM_BAR * painter.em)
            width = right - left
            seam = min(0.5, 0.1 * width)  # Neighbouring bars stay up to one pixel apart.
            painter.block(left + seam, top, width - 2 * seam, axes.bottom - top, colour)
            if not mark.caption:
                continue
            # Policies' bars touch, so a caption wider than its own would run into a taller one.
            room = width if mark.role == Role.POLICY else _MOST_CAPTION_WIDTH * width
            if painter.width(mark.caption, _CAPTION_LEAST_SIZE, bold=True) < room:
                self._draw_words(mark, (left + right) / 2, top, width)

    def _colour(self, mark: Mark) -> str:
        theme = self._painter.theme
        colour = theme.arm(mark.position) if mark.role == Role.ARM else theme.policy(mark.position)
        if mark.role == Role.BAND:
            colour = theme.tint(colour, _HISTOGRAM_TINT)
        return theme.faded(colour) if mark.is_faded else colour

    def _draw_words(self, mark: Mark, x: float, top: float, width: float) -> None:
        """Write a bar's caption and remark over it, or on it with an arrow if it is cut off."""
        painter, em = self._painter, self._painter.em
        is_arm = mark.role == Role.ARM
        room = width * _ARM_REMARK_WIDTH if is_arm else width
        lines = self._wrapped(mark.remark(None), room)

        y = top - (_CAPTION_RISE + len(lines)) * em
        if y < self._axes.top - _CAPTION_OVERHANG * em:
            y = top + _CAPTION_ROW * em
            ink = painter.theme.paper
            caption_room, least = _INNER_CAPTION_WIDTH * width, _LEAST_SIZE
            painter.marker(x, top + 0.45 * em, "up", 0.4 * em, ink)
        else:
            ink = text_colour(mark, painter) if mark.is_faded else painter.theme.ink
            share = _MOST_CAPTION_WIDTH if is_arm else _POLICY_CAPTION_WIDTH
            caption_room, least = share * width, _CAPTION_LEAST_SIZE
        # Captions that stand shoulder to shoulder share the size that suits the longest.
        fitted = (
            mark.caption if is_arm else max((bar.caption for bar in self._chart.curves), key=len)
        )
        size = painter.fitting(fitted, caption_room, _CAPTION_SIZE, least, bold=True)
        most_room = _MOST_CAPTION_WIDTH * width
        painter.text(x, y, mark.caption, ink, size, "centre", bold=True, room=most_room)
        room += ROOM_SLACK
        for row, line in enumerate(lines, 1):
            middle = y + (row + 0.1) * em
            painter.text(x, middle, line, ink, _REMARK_SIZE, "centre", room=room, least=_LEAST_SIZE)

    def _wrapped(self, remark: str, room: float) -> list[str]:
        """A bar's remark in a few lines, or in none if those do not fit even in small type."""
        painter = self._painter
        if not remark or not painter.parts.legend:
            return []
        lines = painter.wrapped(remark, room, _REMARK_SIZE)
        is_too_wide = any(painter.width(line, _REMARK_TRIAL_SIZE) > room for line in lines)
        return [] if is_too_wide or len(lines) > _MOST_REMARK_LINES else lines
