"""What the two ways of naming a chart's marks have in common: labels on the plot, and a legend.

A stop is a place along x at which a chart's values can be read. A ghost is a pale curve that is
kept from the scenario before an edit, for comparison.
"""

from collections.abc import Iterator

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Stop
from bandit_explorer.presentation.view.shown_bounds import VACUOUS
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

# These sizes of type are in ems.
NAME_SIZE = 0.9
REMARK_SIZE = 0.74
LEAST_SIZE = 0.62  # Text shrinks no further than this, and is then elided.

_SHORT_VACUOUS = VACUOUS.partition(" (")[0]
PLAIN_VACUOUS = "above any possible loss"  # This is long, so a label keeps it only with room.


class Labels:
    """The names and values of a chart's marks. This base class writes none at all."""

    has_legend = False

    def mark_at(self, x: float, y: float) -> Mark | None:
        """The mark whose label is at this pixel, if any."""
        return None

    def top_of(self, mark: Mark, axes: Axes) -> float:
        """The height at which an upright line starts."""
        return axes.top

    def gaps_at(self, axes: Axes, x: float, resting: Stop) -> Iterator[tuple[float, float]]:
        """The top and bottom of each stretch of a vertical line that crosses no words."""
        yield axes.top, axes.bottom

    def draw_names(self, painter: Painter, axes: Axes) -> None:
        """Draw what stays the same wherever the cursor and the pointer are."""

    def draw_values(self, painter: Painter, axes: Axes, read: Stop, resting: Stop) -> None:
        """Draw what changes with the stop that is read.

        Args:
            painter: The painter.
            axes: The plot.
            read: The stop that is read now.
            resting: The stop that is read while the user points at none.
        """


def has_secret_curves(chart: Chart) -> bool:
    """Whether the rest of a chart's curves, beyond the cursor, must not move any label."""
    return chart.ends_at_cursor() and bool(chart.curves) and chart.view.hides_future


def names_all_ghosts(mark: Mark, chart: Chart) -> bool:
    """Whether a mark's label stands for several ghosts, and so for no one curve or value."""
    return mark.is_ghost and len(chart.ghosts) > 1


def is_picture(chart: Chart, metrics: TextMetrics) -> bool:
    """Whether the chart is to be read from the back row, and so has as few words as may be."""
    return metrics.parts.detail(chart.view) == "picture"


def shown_value(value: str, chart: Chart, metrics: TextMetrics) -> str:
    """A value as a label gives it. In the picture, the shade or the bars show its error."""
    return value.partition(" ± ")[0] if is_picture(chart, metrics) else value


def shown_remark(remark: str, metrics: TextMetrics) -> str:
    """A remark as a label gives it. How it says that a bound is vacuous depends on the reader.

    A lesson teaches the word, and a class without a lesson gets plain words. In the window the
    bars say it once for all the bounds, and a figure leaves it to its author's caption.
    """
    if metrics.parts.on_page:
        return remark.replace(VACUOUS, _SHORT_VACUOUS)
    if metrics.parts.medium == "lecture":
        return remark.replace(VACUOUS, PLAIN_VACUOUS)
    return remark.replace(f", {VACUOUS}", "")


def short_warning_in(remark: str) -> str:
    """The part of a remark that must not be left out; empty if there is none."""
    for warning in ("does not apply", _SHORT_VACUOUS):
        if warning in remark:
            return warning
    return ""
