"""Where a caption's lines are divided among columns."""

from collections.abc import Sequence
from itertools import accumulate

from bandit_explorer.lessons.markup import MarkupLine


def column_starts(lines: Sequence[MarkupLine], heights: Sequence[float], count: int) -> list[int]:
    """The positions of the lines that start at most `count` columns, of which the tallest is least.

    `heights` are those of the lines. A table stays whole, an item keeps what is nested in it, and
    a heading keeps the line after it.
    """
    tops = list(accumulate(heights, initial=0.0))
    breaks = [place for place in range(1, len(lines)) if _may_start_column(lines, place)]
    ends = [*breaks, len(lines)]

    def filled(limit: float) -> list[int]:
        """The starts, if each column takes all the lines that it can within a height."""
        starts = [0]
        for place, end in zip(breaks, ends[1:], strict=True):
            if tops[end] - tops[starts[-1]] > limit:
                starts.append(place)
        return starts

    too_low, enough = 0.0, tops[-1]
    while enough - too_low > 1:  # This finds the least height to within a pixel.
        limit = (too_low + enough) / 2
        if len(filled(limit)) <= count:
            enough = limit
        else:
            too_low = limit
    return filled(enough)


def _may_start_column(lines: Sequence[MarkupLine], place: int) -> bool:
    line = lines[place]
    if line.kind == "table row" or lines[place - 1].kind == "heading":
        return False
    return all(item.starts_here for item in line.items)
