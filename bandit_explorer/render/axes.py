"""Where data lands in pixels, and the ticks that say so."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, fixed
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.axes.scales import SHARE_BELOW_BREAK
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import Theme

Values = TypeVar("Values", float, Floats)

# These sizes and lengths are in ems.
LABEL_SIZE = 0.85
LABEL_GAP = 0.4  # A label keeps this far from the plot's left edge, and from the next label.
_LEAST_TITLE_SIZE = 0.62
_TITLE_OVERHANG = 2  # A title may be this much longer than its axis.
_Y_TICK_SPACING = 2.1
_Y_TITLE_WIDTH = 1.9  # The y axis's title stands in the middle of a strip of this width.
_X_TICK_SPACING = 3.4
_X_AXIS_WEIGHT = 0.08
_X_TICK_LENGTH = 0.3
_X_LABEL_DROP = 0.85
_X_LABEL_OVERHANG = 1.3  # The last label may reach this far past the plot.
_X_TITLE_DROP = 1.9
_TOOTH_WIDTH = 0.9  # A break in the y axis is a row of teeth.
_TOOTH_HEIGHT = 0.36
_TOOTH_WEIGHT = 0.08
_CLEAR_OF_BREAK = 1.1  # No tick above a break is nearer to it than this.
_CLEAR_OF_TOP = 0.3
_BAND_TITLE_SIZE = 0.74
_BAND_TITLE_LINES = (0.42, 1.2)  # These are the middles of its two lines, from the left edge.
_BAND_TITLE_LINE = 0.75  # This is the middle of a title that has only one line.
_TWO_LINES_WIDTH = 1.8
_TITLE_GAP = 1.2  # The axis's own title ends this far below the break.

_BAND_TITLES = ("axis squeezed", "squeezed")  # The first that fits is written.
_BAND_TINT = 0.05
_TOOTH_TINT = 0.45

_MOST_Y_TICKS = 10
_FEWEST_STEPS = 2.5  # Round steps differ by up to this factor, so an axis keeps at least one.
_ROUNDING = 1e-9  # A value that misses a limit by this much counts as reaching it.
_LEAST_LOG_DECADES = 0.7  # A shorter log axis might hold no 1, 2 or 5, so its ticks are even.
_LARGEST_PLAIN_POWER = 3  # Beyond 10³ and 10⁻³, a log axis writes powers of ten.
_SHORTEST_READABLE_NAME = 3  # This counts characters, with the ellipsis.
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def ticks(span: Span, most: float, *, log: bool = False, whole: bool = False) -> dict[float, str]:
    """The positions of ticks at round numbers, with their labels.

    Args:
        span: The range of the axis.
        most: How many steps between ticks there is room for.
        log: Whether the axis is logarithmic. If so, `span` and the positions are powers of ten.
        whole: Whether only whole numbers may have ticks.
    """
    most = max(most, _FEWEST_STEPS)
    if log:
        return _log_ticks(span, most, whole)
    power = 10.0 ** math.floor(math.log10(span.length / most))
    round_steps = (n * power for n in (1, 2, 5, 10))
    # The factor keeps a step that fits exactly from being lost to rounding.
    step = next(step for step in round_steps if span.length / step <= most * 1.001)
    if whole:
        step = max(step, 1.0)
    first = math.ceil(span.low / step - _ROUNDING)
    last = math.floor(span.high / step + _ROUNDING)
    return {n * step: _label(n * step, step) for n in range(first, last + 1)}


def _log_ticks(span: Span, most: float, whole: bool) -> dict[float, str]:
    if span.length < _LEAST_LOG_DECADES:
        # Even steps crowd together at the top of a log axis, so there must be fewer of them.
        even = ticks(Span(10**span.low, 10**span.high), most / 1.6, whole=whole)
        return {math.log10(value): label for value, label in even.items() if value > 0}
    stride = math.ceil(span.length / most)
    # The step from 1 to 2 is the shortest, and a decade is 3.3 times as long.
    multiples = (1, 2, 5) if span.length * 3.3 <= most else (1,)
    first_power = math.floor(span.low / stride) * stride
    labels = {}
    for power in range(first_power, math.ceil(span.high) + 1, stride):
        for multiple in multiples:
            position = power + math.log10(multiple)
            if span.low - _ROUNDING <= position <= span.high + _ROUNDING:
                labels[position] = _log_label(multiple, power)
    return labels


def _log_label(multiple: int, power: int) -> str:
    if abs(power) <= _LARGEST_PLAIN_POWER:
        return brief(multiple * 10.0**power)
    raised = "10" + str(power).translate(_SUPERSCRIPTS)
    return raised if multiple == 1 else f"{multiple}×{raised}"


def _label(value: float, step: float) -> str:
    """A tick's label, with just the digits that tell apart ticks that are `step` apart."""
    if value == 0:
        return "0"
    if step < 1e-6 or step >= 1e9:
        return f"{value:.10g}".replace("e+", "e").replace("-", "−")
    if step >= 1e5 and abs(value) >= 1e6:
        return f"{value / 1e6:g}M".replace("-", "−")
    if step >= 1e4:
        return f"{value / 1e3:g}k".replace("-", "−")
    decimals = max(0, -math.floor(math.log10(step) + _ROUNDING))
    return fixed(value, decimals)


def _draw_y_title(
    painter: Painter, title: str, top: float, bottom: float, size: float = LABEL_SIZE
) -> None:
    """Write a title upwards at the left edge, midway between two heights in pixels."""
    room = bottom - top
    size = painter.fitting(title, room, size, _LEAST_TITLE_SIZE)
    title = painter.elided(title, room, size)
    x = _Y_TITLE_WIDTH / 2 * painter.em
    painter.upright_text(x, (top + bottom) / 2, title, painter.theme.muted, size)


@dataclass(frozen=True)
class Axes:
    """A frame of data laid over a rectangle of pixels. In pixels, y grows downwards.

    With a `band`, the y axis is broken. Its lower part is the frame's own, and its upper part
    holds the band's span of values in place of the rest of the frame.
    """

    left: float
    top: float
    right: float
    bottom: float
    frame: Frame
    band: Span | None = None

    @property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def x(self, value: Values) -> Values:
        """The pixel of a value on the x axis, or those of an array of values."""
        return self.left + (value - self.frame.x.low) * (self.width / self.frame.x.length)

    def y(self, value: Values) -> Values:
        """The pixel of a value on the y axis, or those of an array of values."""
        unbroken = self.bottom - (value - self.frame.y.low) * (self.height / self.frame.y.length)
        if self.band is None:
            return unbroken
        band_height = self.break_y - self.top
        in_band = self.break_y - (value - self.band.low) * (band_height / self.band.length)
        # The two lines meet at the break, and on each side of it the true one is lower on screen.
        return cast(Values, np.maximum(unbroken, in_band))

    @property
    def break_y(self) -> float:
        """The pixel of the break in the y axis, or of the plot's top if there is none."""
        if self.band is None:
            return self.top
        return self.bottom - SHARE_BELOW_BREAK * self.height

    def ground_at(self, pixel: float, theme: Theme) -> str:
        """The colour of the plot's background at a height, which is tinted above a break."""
        if self.band is not None and pixel < self.break_y:
            return theme.tint(theme.ink, _BAND_TINT)
        return theme.paper

    def x_at(self, pixel: float) -> float:
        """The value on the x axis at a pixel."""
        return self.frame.x.low + (pixel - self.left) * self.frame.x.length / self.width

    def y_at(self, pixel: float) -> float:
        """The value of the frame at a pixel. A band is ignored, as it is in zooming."""
        return self.frame.y.low + (self.bottom - pixel) * self.frame.y.length / self.height

    def clamp(self, pixel: float) -> float:
        """A pixel's y, moved to the plot's top or bottom if it lies beyond that."""
        return min(max(pixel, self.top), self.bottom)

    def holds_y(self, pixel: float) -> bool:
        """Whether a pixel's y lies within the plot. NaN does not."""
        return self.top <= pixel <= self.bottom

    def draw_y(
        self,
        painter: Painter,
        title: str,
        *,
        log: bool = False,
        whole: bool = False,
        percent: bool = False,
    ) -> None:
        """Draw the grid lines, their labels and the y axis's title.

        `log` and `whole` are as for `ticks`. With `percent`, 0.5 is labelled as 50%.
        """
        theme, em = painter.theme, painter.em
        height = self.bottom - self.break_y
        most = min(height / (_Y_TICK_SPACING * em), _MOST_Y_TICKS)
        if self.band is None:
            labels = ticks(self.frame.y, most, log=log, whole=whole)
        else:
            labels = ticks(Span(self.frame.y.low, self.band.low), most, whole=whole)
            labels |= self._band_ticks(self.band, em)
            self._draw_band(painter)
        if percent:
            labels = {value: f"{100 * value:g}%" for value in labels}
        widest = max((painter.width(label, LABEL_SIZE) for label in labels.values()), default=1)
        label_size = LABEL_SIZE * min(1, (self.left - _Y_TITLE_WIDTH * em) / widest)
        for value, label in labels.items():
            y = self.y(value)
            is_zero = value == 0 and not log
            colour = theme.tint(theme.ink, 0.4) if is_zero else theme.rule
            if self.band is None or abs(y - self.break_y) > _TOOTH_HEIGHT * em:
                painter.hairline(self.left, self.right, y, colour)
            painter.text(self.left - LABEL_GAP * em, y, label, theme.muted, label_size, "right")

        if self.band is None:
            overhang = _TITLE_OVERHANG / 2 * em
            _draw_y_title(painter, title, self.top - overhang, self.bottom + overhang)
        else:
            labels_left = self.left - LABEL_GAP * em - widest * label_size / LABEL_SIZE
            self._draw_broken_titles(painter, title, labels_left)

    def _draw_broken_titles(self, painter: Painter, title: str, labels_left: float) -> None:
        """Title the two parts of a broken axis, far enough apart not to read as one title."""
        em = painter.em
        top = self.break_y + _TITLE_GAP * em
        bottom = self.bottom + _TITLE_OVERHANG * em
        if painter.width(title, _BAND_TITLE_SIZE) > bottom - top:
            title, _, _ = title.partition(" (")  # Its explanation in brackets is left out.
        _draw_y_title(painter, title, top, bottom)
        self._draw_band_title(painter, labels_left)

    def _draw_band_title(self, painter: Painter, labels_left: float) -> None:
        """Say that the axis is squeezed, and from which value.

        That takes two lines, unless the ticks' labels, which start at `labels_left`, are too near.
        """
        assert self.band is not None
        room = self.break_y - self.top
        above = f"above {brief(self.band.low)}"
        if labels_left >= _TWO_LINES_WIDTH * painter.em:
            wordings = [[title, above] for title in _BAND_TITLES]
            middles: Sequence[float] = _BAND_TITLE_LINES
        else:
            wordings = [[f"{title} {above}"] for title in _BAND_TITLES]
            wordings += [[title] for title in _BAND_TITLES]
            middles = [_BAND_TITLE_LINE]
        for lines in wordings:
            if all(painter.width(line, _BAND_TITLE_SIZE) <= room for line in lines):
                for x, line in zip(middles, lines, strict=True):
                    y, colour = self.top + room / 2, painter.theme.muted
                    painter.upright_text(x * painter.em, y, line, colour, _BAND_TITLE_SIZE)
                return

    def _band_ticks(self, band: Span, em: float) -> dict[float, str]:
        """The ticks above the break."""
        most = (self.break_y - self.top) / (_Y_TICK_SPACING * em)
        highest = self.top + _CLEAR_OF_TOP * em
        lowest = self.break_y - _CLEAR_OF_BREAK * em
        # Only a part of the band may have ticks, and that part must get at least one.
        per_pixel = band.length / (self.break_y - self.top)
        low = band.low + (self.break_y - lowest) * per_pixel
        high = band.low + (self.break_y - highest) * per_pixel
        return ticks(Span(low, high), most) if low < high else {}

    def _draw_band(self, painter: Painter) -> None:
        """Tint the plot above the break, down to an edge that looks torn."""
        theme, em = painter.theme, painter.em
        tooth_count = max(round(self.width / (_TOOTH_WIDTH * em)), 1)
        x = np.linspace(self.left, self.right, 2 * tooth_count + 1)
        y = self.break_y + _TOOTH_HEIGHT * em * (np.arange(len(x)) % 2 - 0.5)
        edge = np.column_stack([x, y])
        corners = [[self.right, self.top], [self.left, self.top]]
        painter.area(np.vstack([edge, corners]), self.ground_at(self.top, theme))
        painter.curve(edge, theme.tint(theme.ink, _TOOTH_TINT), _TOOTH_WEIGHT * em)

    def draw_x(
        self, painter: Painter, title: str, *, log: bool, whole: bool, names: Sequence[str] = ()
    ) -> None:
        """Draw the x axis, with its ticks and its title.

        `log` and `whole` are as for `ticks`. Any `names` label 0, 1, ... in place of numbers.
        """
        theme, em = painter.theme, painter.em
        painter.rule(self.left, self.right, self.bottom, theme.muted, _X_AXIS_WEIGHT * em)
        if names:
            labels = self._name_labels(painter, names)
        else:
            labels = ticks(self.frame.x, self.width / (_X_TICK_SPACING * em), log=log, whole=whole)
        self._draw_x_ticks(painter, labels)
        painter.text(
            self.left + self.width / 2,
            self.bottom + _X_TITLE_DROP * em,
            title,
            theme.muted,
            LABEL_SIZE,
            "centre",
            room=self.width + _TITLE_OVERHANG * em,
            least=_LEAST_TITLE_SIZE,
        )

    def _name_labels(self, painter: Painter, names: Sequence[str]) -> dict[float, str]:
        """The names in view, cut to fit; or their numbers, if cutting makes them unreadable."""
        room = self.width / self.frame.x.length - 0.5 * painter.em
        low, high = self.frame.x
        in_view = [position for position in range(len(names)) if low <= position <= high]
        texts = [painter.elided(names[position], room, LABEL_SIZE) for position in in_view]
        any_is_cut = texts != [names[position] for position in in_view]
        are_distinct = len(set(texts)) == len(texts)
        are_long_enough = all(len(text) >= _SHORTEST_READABLE_NAME for text in texts)
        if any_is_cut and not (are_distinct and are_long_enough):
            return {position: str(position + 1) for position in in_view}
        return dict(zip(in_view, texts, strict=True))

    def _draw_x_ticks(self, painter: Painter, labels: dict[float, str]) -> None:
        """Draw every tick, and each label that is clear of the one before."""
        colour, em = painter.theme.muted, painter.em
        weight = _X_AXIS_WEIGHT * em
        label_y = self.bottom + _X_LABEL_DROP * em
        free_from = -math.inf
        for value, label in labels.items():
            x = self.x(value)
            painter.block(x - weight / 2, self.bottom, weight, _X_TICK_LENGTH * em, colour)
            half_width = painter.width(label, LABEL_SIZE) / 2
            centre = min(x, self.right + _X_LABEL_OVERHANG * em - half_width)
            if centre - half_width > free_from:
                painter.text(centre, label_y, label, colour, LABEL_SIZE, "centre")
                free_from = centre + half_width + LABEL_GAP * em

    def visible_runs(self, x: Floats, y: Floats) -> list[Floats]:
        """The unbroken parts of a curve that lie inside the frame, each as rows of (x, y) pixels.

        The curve passes through the data points `x`, `y` that are finite. It is cut here, by Liang
        and Barsky's method, because some SVG readers ignore a clip path.
        """
        finite = np.isfinite(x) & np.isfinite(y)
        upper = self.frame.y if self.band is None else self.band
        far_away = 1e6 * upper.length  # Values beyond this could overflow as pixels.
        y = np.clip(y[finite], self.frame.y.low - far_away, upper.high + far_away)
        # A row of x and a row of y are far quicker to work on than a row for each point.
        points = np.array([self.x(x[finite]), self.y(y)])
        starts = points[:, :-1]
        steps = points[:, 1:] - starts
        steps[steps == 0] = 1e-12  # The steps are divisors below.

        # The slack keeps a curve that runs along an edge.
        slack = 0.01
        top_left = np.array([[self.left - slack], [self.top]])
        bottom_right = np.array([[self.right + slack], [self.bottom + slack]])
        # These are the shares of each segment at which it crosses each edge's line.
        crossings = (top_left - starts) / steps, (bottom_right - starts) / steps
        enter = np.minimum(*crossings).max(axis=0, initial=0)
        leave = np.maximum(*crossings).min(axis=0, initial=1)
        entries = (starts + enter * steps).T
        exits = (starts + leave * steps).T

        is_visible = enter < leave
        # A part goes on from one segment to the next if both are visible, and so is their corner.
        goes_on = is_visible[:-1] & is_visible[1:] & (leave[:-1] == 1)
        firsts = np.flatnonzero(is_visible & np.append(True, ~goes_on))
        lasts = np.flatnonzero(is_visible & np.append(~goes_on, True))
        return [
            np.concatenate([entries[first : first + 1], exits[first : last + 1]])
            for first, last in zip(firsts, lasts, strict=True)
        ]
