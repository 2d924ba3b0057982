"""What the label of each of a chart's marks says after its name."""

from enum import Enum, auto

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Role, Stop
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.charts.traits import Labelling
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.shown_bounds import HORIZON_ONLY
from bandit_explorer.presentation.wording import joined
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labelling.label_text import Wording
from bandit_explorer.render.charts.labelling.labels import (
    PLAIN_VACUOUS,
    is_picture,
    names_all_ghosts,
    short_warning_in,
    shown_remark,
    shown_value,
)
from bandit_explorer.render.text_metrics import TextMetrics


class Brevity(Enum):
    """How much of a remark a label keeps. A warning is always kept."""

    FULL = auto()
    FIRST_CLAUSE = auto()
    WARNING_ONLY = auto()


class LabelWords:
    """The values and remarks of a chart's labels."""

    def __init__(self, chart: Chart, axes: Axes, metrics: TextMetrics, brevity: Brevity) -> None:
        self._chart = chart
        self._metrics = metrics
        self._is_figure = metrics.parts.medium == "figure"
        # A remark's later clauses compare a bound with runs that a figure need not show.
        is_cut = self._is_figure and brevity is Brevity.FULL
        self._brevity = Brevity.FIRST_CLAUSE if is_cut else brevity
        self._resting: dict[Mark, Wording] = {}  # A bound is slow to evaluate, so these are kept.
        self._is_flagged = chart.labelling is Labelling.FLAGS
        self._last_in_view = chart.stop_near(axes.frame.x.high)

    def resting(self, mark: Mark, *, is_off_axis: bool = False) -> Wording:
        """The words while the user points at no stop, for a label that the cursor does not move."""
        if mark not in self._resting:
            self._resting[mark] = self._at_rest(mark, is_off_axis)
        return self._resting[mark]

    def _at_rest(self, mark: Mark, is_off_axis: bool) -> Wording:
        chart = self._chart
        if not isinstance(chart, OneRunChart):
            return self.at(mark, None)
        last = chart.horizon if mark.is_marker else self._last_in_view
        value, remark = chart.readout(mark, last)
        if last == chart.horizon:
            value += " at T"
        elif is_off_axis:
            value += f" at {last:,}"
        else:
            value = ""  # Its value where the axis happens to end would only distract.
        return self._trimmed(mark, value, remark)

    def at(self, mark: Mark, stop: Stop) -> Wording:
        """The words while a stop is read. An upright line has the same at every stop."""
        return self._trimmed(
            mark, *self._chart.end_readout(mark, None if self._is_flagged else stop)
        )

    def at_cursor(self, mark: Mark, completed: int) -> Wording:
        """The words for a curve of one run, where it ends or else where it leaves the view."""
        assert self._last_in_view is not None
        return self.at(mark, min(completed, self._last_in_view))

    def widest(self, mark: Mark) -> Wording:
        if self._is_flagged:
            return self.at(mark, None)
        return self._trimmed(mark, *self._chart.widest_readouts[mark])

    def _trimmed(self, mark: Mark, value: str, remark: str) -> Wording:
        chart = self._chart
        value = shown_value(value, chart, self._metrics)
        remark = shown_remark(remark, self._metrics)
        if names_all_ghosts(mark, chart) or (mark.is_ghost and self._is_figure):
            value = ""
        elif mark.is_ghost and value:  # Its name ends in a number too, and is in the same type.
            value = f"({value})"
        # The mean's flag says that it is the mean, and an arm's remark counts its pulls.
        is_flag_of_mean = self._is_flagged and mark.role == Role.POLICY
        is_data = is_flag_of_mean or mark.role in (Role.ARM, Role.MEASURED)
        warning = short_warning_in(remark)
        is_spare = is_picture(chart, self._metrics) and not is_data
        # What a bound claims is a part of it, unless a lesson's words are there to say that.
        # A figure is a bare picture only if its author asks for that.
        has_other_words = self._metrics.parts.on_page or self._is_figure
        keeps_claim = mark.role == Role.BOUND and not has_other_words
        if (is_spare and not keeps_claim) or self._brevity is Brevity.WARNING_ONLY:
            value = joined(", ", value, warning)
            remark = ""
        elif is_spare or self._brevity is Brevity.FIRST_CLAUSE:
            first_clause = remark.partition(", ")[0]
            if self._is_figure and HORIZON_ONLY in remark:  # No panel beside a figure says this.
                first_clause += HORIZON_ONLY
            if self._brevity is Brevity.FULL and PLAIN_VACUOUS in remark:
                warning = PLAIN_VACUOUS
            if warning and warning in first_clause:
                remark = warning
            else:
                remark = joined(", ", first_clause, warning)
        if mark.is_ghost and self._is_figure and not (self._metrics.parts.title and chart.setting):
            remark = mark.caption  # No line under the title gives the present value.
        symbols = chart.view.notation
        return Wording(notation.said(value, symbols), notation.said(remark, symbols))
