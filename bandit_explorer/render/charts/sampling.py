"""The points at which the marks of one run are painted. Labels keep clear of the same points."""

from collections.abc import Sequence

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Role
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.render.axes import Axes

MOST_MARKED_CURVES = 16  # A chart with more curves draws no markers along them, and fewer points.

_BOUND_SAMPLES = 160
_WIDEST_SAMPLED_PLOT = 1200  # A plot of more pixels gets no more points.
_PIXELS_PER_POINT = 2
_PIXELS_PER_POINT_IN_A_CROWD = 8


def curve_count(chart: Chart) -> int:
    """How many curves of arms or policies a chart has."""
    return sum(mark.role in (Role.ARM, Role.POLICY, Role.REALISED) for mark in chart.curves)


def sampled_curves(chart: OneRunChart, axes: Axes, last: int) -> Sequence[Mark]:
    """The chart's curves, unlisted marks and ghosts, in that order, up to round `last`."""
    is_crowded = curve_count(chart) > MOST_MARKED_CURVES
    spacing = _PIXELS_PER_POINT_IN_A_CROWD if is_crowded else _PIXELS_PER_POINT
    count = int(min(axes.width, _WIDEST_SAMPLED_PLOT) / spacing) + 2
    return chart.sampled(chart.curves + chart.unlisted + chart.ghosts, axes.frame.x, count, last)


def sampled_bounds(chart: OneRunChart, axes: Axes) -> Sequence[Mark]:
    return chart.sampled(chart.bounds, axes.frame.x, _BOUND_SAMPLES, chart.horizon)
