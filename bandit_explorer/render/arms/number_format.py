"""How many digits of a number fit in an arm's column, and at what size."""

from typing import NamedTuple

from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.painter import Painter

_COLUMN_PADDING = 0.35  # This is in ems.
_LEAST_SIZE = 0.74  # A number loses a decimal rather than shrink below this size.
# Room is kept for a minus sign if more than this share of the reward axis is negative.
_NEGATIVE_SHARE = 0.2


class NumberFormat(NamedTuple):
    decimals: int
    size: float  # This is in ems.


def number_format(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, size: float, spare: int = 0
) -> NumberFormat:
    """The format in which rewards fit a column. It is the same in every round of a run.

    It has the snapshot's usual decimals, or one fewer if those would need too small a size.

    Args:
        size: The text size that is wanted, in ems.
        spare: Up to this many more decimals are given, as long as they fit at the full size.
    """
    span = snapshot.reward_span
    widest_value = max(abs(span.low), abs(span.high))
    if span.low < -_NEGATIVE_SHARE * span.length:
        widest_value = -widest_value
    room = layout.column - _COLUMN_PADDING * painter.em

    usual = snapshot.decimals
    fewest = max(usual - 1, 0)
    for decimals in reversed(range(fewest, usual + spare + 1)):
        width = painter.width(snapshot.written(widest_value, decimals), size, bold=True)
        fitted_size = size * min(1, room / width)
        least_size = size if decimals > usual else _LEAST_SIZE
        if fitted_size >= least_size:
            break
    return NumberFormat(decimals, fitted_size)
