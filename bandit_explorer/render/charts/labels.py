"""What the ways of naming a chart's marks have in common: end labels, flags and the legend."""

from bandit_explorer.presentation.charts.marks import Mark, Stop
from bandit_explorer.presentation.view.shown_bounds import VACUOUS
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter

# These sizes of type are in ems.
NAME_SIZE = 0.9
REMARK_SIZE = 0.74
LEAST_SIZE = 0.62  # Text shrinks no further than this, and is then elided.


class Labels:
    """The names and values of a chart's marks. This base class writes none at all."""

    def mark_at(self, x: float, y: float) -> Mark | None:
        """The mark whose label is at this pixel, if any."""
        return None

    def top_of(self, mark: Mark, axes: Axes) -> float:
        """The height at which an upright line starts."""
        return axes.top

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


def warning_in(remark: str) -> str:
    """The part of a remark that must not be left out; empty if there is none."""
    for warning in ("does not apply", VACUOUS):
        if warning in remark:
            return warning
    return ""


def short_warning_in(remark: str) -> str:
    """The warning in a remark, without its explanation in brackets."""
    return warning_in(remark).partition(" (")[0]
