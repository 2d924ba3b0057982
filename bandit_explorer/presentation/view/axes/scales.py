"""A chart's scales, and the range of values that suits its curves and bounds."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Choice
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.presentation.view.axes.ranges import Span

MOST_DECADES = 250  # A log axis reaches no further, since its labels must stay finite.
LARGEST_READING = 1e200  # No axis is stretched to hold a larger value.
SHARE_BELOW_BREAK = 0.68  # A broken axis gives this share of its height to the curves.

# A linear axis takes in every bound up to `_READABLE` times the highest curve. If there is none,
# it takes in the lowest bound up to `_BARELY_READABLE` times that curve.
_READABLE = 7
_BARELY_READABLE = 12
_FEWEST_DECADES = 1.5
_HIGHEST_LOG_ROUND = 20  # This is past any horizon, and 10 to this power is still finite.
_SHORTEST_SPAN = 1e-200

# A break lies at one of these times a power of ten, and some way above the highest curve.
_BREAK_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10)
_ROOM_BELOW_BREAK = 1.2  # This leaves room for that curve's label.
_HIGHEST_UNBROKEN = 2.3  # Bounds up to so many times the highest curve need no break.
_ROOM_ABOVE_BREAK = 1.3  # The band is so many times as tall as the highest bound stands in it.
_SHORTEST_FOLLOWING_AXIS = 10  # rounds
_WIDEST_STEP = 2.5  # An axis that follows the cursor grows by at most this factor at a time.


@dataclass(frozen=True)
class Scale:
    """How values map onto a chart's axes.

    A "reading" is a value in the units of the y axis's title. A "place" is a position along an
    axis, which on a log axis is the logarithm of a reading.
    """

    title: str
    log_x: bool = False
    log_y: bool = False
    per_log_t: bool = False  # Each value is divided by the logarithm of its round.
    breaks: bool = False  # Bounds that would flatten the curves go in a band above a break.

    def titled(self, quantity: str) -> str:
        """The name of a quantity as this scale shows it."""
        return f"{quantity} / ln t" if self.per_log_t else quantity

    def x(self, values: Floats | Ints) -> Floats:
        """The places of values along the x axis."""
        return _log10(values) if self.log_x else values.astype(np.float64)

    def y(self, readings: Floats) -> Floats:
        """The places of readings along the y axis."""
        return _log10(readings) if self.log_y else readings

    def rounds(self, places: Floats, horizon: int) -> Ints:
        """The whole rounds, up to the horizon, that are nearest to places along the x axis."""
        rounds = 10 ** np.minimum(places, _HIGHEST_LOG_ROUND) if self.log_x else places
        return np.clip(rounds, self.first_round, horizon).round().astype(np.int64)

    @property
    def first_round(self) -> int:
        return 1 if self.log_x else 0

    def round_span(self, last: int) -> Span:
        """The x axis for rounds up to `last`."""
        low, high = self.x(np.array([self.first_round, max(last, 2)])).tolist()
        return Span(low, high)

    def reading(self, values: Floats, rounds: Ints) -> Floats:
        """The readings of the values that a curve has after these rounds."""
        if not self.per_log_t:
            return values
        return np.where(rounds > 1, values / np.log(np.maximum(rounds, 2)), np.nan)

    def y_span(self, curves: list[Floats], bounds: list[Floats], *, every_bound: bool) -> Span:
        """The y axis that holds the curves, and the bounds that leave them readable.

        Args:
            curves: The readings of each curve.
            bounds: The readings of each bound that the axis should reach, if it can.
            every_bound: Whether to hold every bound, however high it is.
        """
        if self.log_y:
            return _log_span(_finite(curves), _finite(bounds))
        if self.breaks and not every_bound:
            return _broken_span(_finite(curves), _finite(bounds))
        return _linear_span(_finite(curves), _finite(bounds), every_bound=every_bound)


def following_stretch(completed: int, horizon: int) -> range:
    """The rounds around the cursor in which an axis that follows it holds still.

    The axis ends with the last of them: at 10, 20, 50, 100, ..., or at the horizon.
    """
    last = round(rounded_up(max(completed, _SHORTEST_FOLLOWING_AXIS)))
    first = 1
    if last > _SHORTEST_FOLLOWING_AXIS:
        previous_end = round(rounded_up(last / _WIDEST_STEP))  # It is 20 for 50, and 50 for 100.
        first = previous_end + 1
    return range(min(first, horizon), min(last, horizon) + 1)


def break_in(y_span: Span) -> float:
    """The reading at which an axis of this span breaks, if it does."""
    return y_span.low + SHARE_BELOW_BREAK * y_span.length


def band_above_break(y_span: Span, bounds: list[Floats]) -> Span | None:
    """The readings that the band above the break must hold; None if the axis needs no break.

    `y_span` is what the axis would show at its full height with no break, as `Scale.y_span` gives
    it. The band takes the place of its upper part, and starts where the lower part ends, so a bound
    has a place in every round.
    """
    low = break_in(y_span)
    highest = float(_finite(bounds).max(initial=low))
    high = low + _ROOM_ABOVE_BREAK * (highest - low)
    return Span(low, high) if high > y_span.high else None


def _broken_span(curves: Floats, bounds: Floats) -> Span:
    """A span with the curves just below its break, unless a plain axis serves as well."""
    plain = _linear_span(curves, bounds, every_bound=True)
    highest = float(curves.max(initial=0))
    if highest < _SHORTEST_SPAN or bounds.max(initial=0) <= _HIGHEST_UNBROKEN * highest:
        return plain
    least = _ROOM_BELOW_BREAK * highest
    power = 10.0 ** math.floor(math.log10(least))
    at_break = next(step * power for step in _BREAK_STEPS if step * power >= least)
    broken = Span(plain.low, plain.low + (at_break - plain.low) / SHARE_BELOW_BREAK)
    return broken if bounds.max(initial=0) > broken.high else plain


def _log_span(curves: Floats, bounds: Floats) -> Span:
    places = _finite([_log10(curves), _log10(bounds)])
    high = float(places.max()) if len(places) else 1.0
    low = float(places.min(initial=high - _FEWEST_DECADES))
    return Span(low, high).padded(0.08)


def _linear_span(curves: Floats, bounds: Floats, *, every_bound: bool) -> Span:
    low = float(curves.min(initial=0))
    high = float(curves.max(initial=0))
    if high > 0 and not every_bound:
        readable = bounds[bounds <= _READABLE * high]
        if not len(readable):
            readable = np.sort(bounds[bounds <= _BARELY_READABLE * high])[:1]
        bounds = readable
    high = float(bounds.max(initial=high))
    # The top has 16% of the range to spare, which leaves room for labels.
    top = 1.16 * high - 0.16 * low if high - low > _SHORTEST_SPAN else 1.0
    return Span(1.1 * low, top)


def _log10(values: Floats | Ints) -> Floats:
    """Logarithms, with NaN for a value that is not positive."""
    return np.log10(np.where(values > 0, values, np.nan))


def _finite(arrays: list[Floats]) -> Floats:
    """The arrays' values in one array, without any that no axis could hold."""
    values: Floats = np.concatenate([np.empty(0), *arrays])
    return values[np.abs(values) < LARGEST_READING]


SCALES = {
    "auto": Scale("Automatic scale"),
    "broken": Scale("Linear, with a break", breaks=True),
    "linear": Scale("Linear"),
    "log": Scale("Log", log_y=True),
    "log-log": Scale("Log–log", log_x=True, log_y=True),
    "log-t": Scale("Log t", log_x=True),
    "log-x": Scale("Log x", log_x=True),
    "per-log-t": Scale("Divided by ln t", log_x=True, per_log_t=True),
}

SCALE = Choice("Scale", "The chart's scale.", {key: scale.title for key, scale in SCALES.items()})
