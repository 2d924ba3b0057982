"""Ways to choose a chart's ranges that several charts share."""

import math
from collections.abc import Sequence

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Form
from bandit_explorer.presentation.view.axes.ranges import Frame, Span

SHARE_SPAN = Span(0, 1.04)  # An axis of shares leaves a little room above 100%.

_BAR_HEADROOM = 1.2  # A linear axis is so many times as tall as the tallest bar.
_LOG_BAR_HEADROOM = 0.15  # A log axis doubles the tallest bar, and adds this share of its decades.


def frame_around_marks(
    chart: Chart,
    *,
    every_bound: bool,
    bounds: Sequence[Floats] = (),
    headroom: float = 3.0,
    last: int | None = None,
) -> Frame:
    """The frame that holds a chart's curves and shades, and the bounds that leave them readable.

    Args:
        chart: A chart whose marks have their `y`.
        every_bound: Whether to hold every bound, however high it is.
        bounds: The values of the bounds that the axis should reach, if it can.
        headroom: A linear axis reaches a bound of up to so many times the highest curve.
        last: The round with which the x axis ends, if it is not to be whole.
    """
    curves = []
    for mark in (*chart.curves, *chart.unlisted, *chart.ghosts):
        if mark.form == Form.UPRIGHT:
            continue
        in_view = slice(None) if last is None else mark.x <= last
        curves.append(mark.y[in_view])
        if mark.high is not None:
            curves.append(mark.high[in_view])
    bound_values = np.concatenate([np.empty(0), *bounds])
    if not (every_bound or chart.scale.log_y or chart.scale.breaks):
        # A high bound would squeeze the curves until their spread could not be seen.
        highest = np.fmax.reduce(np.concatenate([np.zeros(1), *curves]))
        bound_values = bound_values[bound_values <= headroom * highest]
    y_span = chart.scale.y_span(curves, [bound_values], every_bound=every_bound)
    return Frame(chart.x_span() if last is None else chart.scale.round_span(last), y_span)


def span_of_bars(heights: Floats, *, is_log: bool, log_floor: float) -> Span:
    """The y axis for bars, with room for words over the tallest.

    Args:
        heights: The bars' heights.
        is_log: Whether the axis is logarithmic.
        log_floor: The height at which a logarithmic axis starts.
    """
    tallest = float(heights.max())
    if not is_log:
        return Span(0, _BAR_HEADROOM * tallest)
    decades = math.log10(tallest + 1)
    return Span(math.log10(log_floor), math.log10(tallest * 2) + _LOG_BAR_HEADROOM * decades)
