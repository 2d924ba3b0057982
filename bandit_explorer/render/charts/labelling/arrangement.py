"""Choosing how a chart's marks are named: inside the plot, in a margin, or in a legend.

A plan `fits` if every mark has its name, and `is_clear` if each name is also close to its own line.
Curves are secret while the rounds after the cursor would give something away, as in a quiz. They
are drawn up to the cursor, and no label's place may depend on the rest of them.
"""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Role
from bandit_explorer.presentation.charts.traits import Labelling
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labelling.label_plan import LabelPlan
from bandit_explorer.render.charts.labelling.label_text import NARROW, LabelText
from bandit_explorer.render.charts.labelling.label_words import Brevity, LabelWords
from bandit_explorer.render.charts.labelling.labels import Labels, has_secret_curves
from bandit_explorer.render.charts.labelling.legend import Legend
from bandit_explorer.render.charts.labelling.plot_labels import PlotLabels
from bandit_explorer.render.charts.title import LEFT_MARGIN
from bandit_explorer.render.text_metrics import TextMetrics

# This gives the axes below a height, with a width kept free beyond their usual right margin.
AxesBetween = Callable[[float, float], Axes]

# These lengths are in ems.
_NARROWEST_PLOT = 28  # A margin must leave the plot this wide.
_MARGIN_SLACK = 0.15
_WIDE_CHART = 40  # From this width, a chart in landscape has its legend at its side.
_WIDEST_SIDE_LEGEND = 19
_SIDE_LEGEND_MARGIN = 0.6

_MOST_LABELS = 12
_LESSER_ROLES = (Role.BAND, Role.QUANTILE, Role.RUN)  # These are the first to go to a legend.
_MOST_IN_A_ROW = 6  # A wanted legend of so many marks stays at the top, and takes no width.
_SLIM_MARGIN_SHARE = 0.2  # Outside the window, a margin of this share of the plot is also allowed.
_SECRET_MARGIN_SHARE = 0.45  # So is this share, where labels cannot stand inside the plot.
_LANDSCAPE_RATIO = 1.2
_FEW_LABELS = 8
_SIDE_LEGEND_SHARE = 0.36  # A legend at the side takes at most this share of the width.
_TOP_LEGEND_SHARE = 0.25  # A legend at the top takes at most this share of the height.


def arrange_labels(
    chart: Chart, size: QSizeF, head: float, metrics: TextMetrics, axes_between: AxesBetween
) -> tuple[Axes, Labels]:
    """A chart's axes and its labels, for an area of this size whose title ends at `head`."""
    axes = axes_between(head, 0)
    if chart.labelling is Labelling.CAPTIONS or not metrics.parts.legend:
        return axes, Labels()
    plan = None
    if not _wants_legend(chart, metrics) and len(chart.labelled) <= _MOST_LABELS:
        plan = _without_legend(chart, head, metrics, axes_between)
    if plan is None:
        plan = _with_legend(chart, size, head, metrics, axes_between)
    return plan.axes, PlotLabels(plan)


def _wants_legend(chart: Chart, metrics: TextMetrics) -> bool:
    """Whether a chart has a legend by choice, and not for lack of room on its marks."""
    if chart.labelling is Labelling.LEGEND:
        return True
    # Labels on whole curves stand still, and so would give values from a cursor far from them.
    is_read_elsewhere = chart.follows(chart.view) and not chart.ends_at_cursor()
    return is_read_elsewhere and metrics.parts.medium != "figure"


def _without_legend(
    chart: Chart, head: float, metrics: TextMetrics, axes_between: AxesBetween
) -> LabelPlan | None:
    """The best plan that has every name on its mark, if there is one."""
    axes = axes_between(head, 0)

    def with_margin(brevity: Brevity) -> LabelPlan | None:
        margin = _margin_for(chart, axes, metrics, brevity)
        if not margin:
            return None
        plan = LabelPlan(chart, axes_between(head, margin), metrics, brevity, margin=margin)
        return plan if plan.fits else None

    def worded(brevity: Brevity) -> LabelPlan | None:
        inside = LabelPlan(chart, axes, metrics, brevity)
        if inside.is_clear:
            return inside
        if beside := with_margin(brevity):
            return beside
        return inside if inside.fits else None

    if has_secret_curves(chart):
        # Labels that always have room to the right of the cursor need not know what is to come.
        return with_margin(Brevity.FULL)
    if len(chart.labelled) <= _FEW_LABELS:
        return worded(Brevity.FULL) or worded(Brevity.WARNING_ONLY)
    # Many labels seldom fit, and each plan is slow. If the briefest do not fit, no others will.
    brief = worded(Brevity.WARNING_ONLY)
    if brief is None:
        return None
    return worded(Brevity.FULL) or brief


def _margin_for(chart: Chart, axes: Axes, metrics: TextMetrics, brevity: Brevity) -> float:
    """The width of a margin that would hold the labels; 0 if the plot cannot spare it.

    Labels in a margin are wrapped to the `NARROW` width. A label's resting words are those that it
    has while the user points at nothing. Flags stand on top of upright lines, and get no margin.
    """
    most = axes.width - _NARROWEST_PLOT * metrics.em
    if metrics.parts.medium != "window":
        share = _SECRET_MARGIN_SHARE if has_secret_curves(chart) else _SLIM_MARGIN_SHARE
        most = max(most, share * axes.width)
    if chart.labelling is Labelling.FLAGS or most <= 0:
        return 0
    words = LabelWords(chart, axes, metrics, brevity)
    widths = []
    for mark in chart.labelled:
        widest = words.widest(mark)
        is_moving = chart.ends_at_cursor() and mark not in chart.bounds
        resting = widest if is_moving else words.resting(mark)
        widths.append(LabelText(mark, mark.label, resting, widest, metrics, room=NARROW).width)
    margin = max(widths) + _MARGIN_SLACK * metrics.em
    return margin if margin <= most else 0


def _with_legend(
    chart: Chart, size: QSizeF, head: float, metrics: TextMetrics, axes_between: AxesBetween
) -> LabelPlan:
    """A plan with a legend. The policies and the bounds stay on the plot if they can."""

    def listing(marks: list[Mark]) -> LabelPlan:
        em = metrics.em
        width, height = size.width(), size.height()
        is_wide = width >= max(_WIDE_CHART * em, _LANDSCAPE_RATIO * height)
        if is_wide and (len(marks) > _MOST_IN_A_ROW or not _wants_legend(chart, metrics)):
            side = min(_SIDE_LEGEND_SHARE * width, _WIDEST_SIDE_LEGEND * em)
            margin = _SIDE_LEGEND_MARGIN * em
            box = QRectF(width - side, head, side - margin, height - head - margin)
            legend = Legend(chart, marks, box, metrics)
            axes = axes_between(head, side)
        else:
            margin = LEFT_MARGIN * em
            box = QRectF(margin, head, width - 2 * margin, _TOP_LEGEND_SHARE * height)
            legend = Legend(chart, marks, box, metrics)
            axes = axes_between(legend.bottom, 0)
        return LabelPlan(chart, axes, metrics, Brevity.FULL, legend=legend)

    curves = [mark for mark in chart.labelled if mark not in chart.bounds]
    lesser = [mark for mark in curves if mark.role in _LESSER_ROLES]
    shorter_lists = []
    if chart.labelling is Labelling.ENDS and len(chart.labelled) <= _MOST_LABELS and lesser:
        shorter_lists.append(lesser)
    if chart.labelling is not Labelling.FLAGS and curves and chart.bounds:
        shorter_lists.append(curves)
    for marks in shorter_lists:
        plan = listing(marks)
        if plan.fits:
            return plan
    return listing(chart.labelled)
