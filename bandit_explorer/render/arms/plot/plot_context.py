"""What the parts of the arms' plot share while one frame is drawn."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_explorer.presentation.mark_meanings import ArmMark
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.plot.free_space import Box, ColumnSpace
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import Painter

LINE_HEIGHT = 1.16  # A word takes this multiple of its size.
LEAST_COLUMN_FOR_WORDS = 0.7  # This is in ems.
TINY_RADIUS_PIXELS = 2  # A marker no larger than this is not worth drawing.
_WORD_PADDING = 0.15  # A word takes this multiple of its size at each end.
_OVERHANG = 0.15  # A word may stand this many ems above the plot, below the choice's banner.

# Words may be written on these marks, which are areas.
_AREAS = (ArmMark.BONUS, ArmMark.INTERVAL, ArmMark.POSTERIOR, ArmMark.VIOLIN)


class PlacedMark(NamedTuple):
    """A mark as it was drawn."""

    kind: ArmMark
    arm: int
    box: Box


def mark_at(marks: Sequence[PlacedMark], x: float, y: float, reach: float) -> PlacedMark | None:
    """The frontmost of the marks that lie within `reach` of a pixel, if any does."""
    return next((mark for mark in reversed(marks) if mark.box.holds(x, y, reach)), None)


class PlotContext:
    """A painter, a layout and a snapshot, with the pose converted to pixels.

    Each list of heights has a y for every arm, which is NaN if the arm lacks that mark, and may
    lie beyond the plot. A smaller y is higher up.

    Attributes:
        hovered: The arm under the pointer.
        x: The middle of each arm's column.
        marks: The marks drawn so far, back to front.
        space: The room that is left for words.
        unnamed_star: The reward's star, if it is drawn and has no name next to it.
    """

    def __init__(
        self,
        painter: Painter,
        layout: ArmsLayout,
        snapshot: Snapshot,
        pose: Pose,
        hovered: int | None,
    ) -> None:
        self.painter = painter
        self.layout = layout
        self.snapshot = snapshot
        self.pose = pose
        self.hovered = hovered
        self.axes = layout.axes
        self.theme = painter.theme
        self.em = painter.em
        self.index_style = snapshot.trace.index_style
        # Markers have a rim of the paper's colour, unless the columns are too narrow for one.
        self.marker_edge = self.theme.paper if layout.has_numbers else ""
        self._is_crowded = layout.column < LEAST_COLUMN_FOR_WORDS * self.em
        self.marks: list[PlacedMark] = []
        self.unnamed_star: Box | None = None
        self.space = ColumnSpace(self.axes.top - _OVERHANG * self.em, self.axes.bottom)

        self.x: list[float] = self.axes.x(np.arange(len(pose.means), dtype=np.float64)).tolist()
        values = np.array([pose.lower, pose.upper, pose.estimates, pose.indices, pose.means])
        heights: list[list[float]] = self.axes.y(values).tolist()
        self.lower_y, self.upper_y, self.estimate_y, self.index_y, self.mean_y = heights
        self.top_index_y = min((y for y in self.index_y if not math.isnan(y)), default=math.nan)

    def note(
        self, kind: ArmMark, arm: int, x: float, y: float, half_width: float, half_height: float
    ) -> None:
        """Note where a mark has been drawn, so that words avoid it and the pointer finds it."""
        if self._is_crowded and arm != self.hovered:  # Noting hundreds of arms would slow a frame.
            return
        box = Box(x, y, half_width, half_height)
        self.marks.append(PlacedMark(kind, arm, box))
        if kind not in _AREAS:
            self.space.add_mark(arm, box)

    def word_box(self, x: float, y: float, text: str, size: float, *, bold: bool = False) -> Box:
        """The room that a word takes, centred on a point."""
        pixels = self.painter.pixels(size)
        half_width = self.painter.width(text, size, bold) / 2 + _WORD_PADDING * pixels
        return Box(x, y, half_width, LINE_HEIGHT / 2 * pixels)

    def write(
        self,
        arm: int,
        x: float,
        y: float,
        text: str,
        colour: str,
        size: float,
        *,
        bold: bool = False,
    ) -> None:
        """Write a word in an arm's column, centred on a point or as near to it as there is room."""
        if box := self.space.place(arm, self.word_box(x, y, text, size, bold=bold)):
            self.write_in(arm, box, text, colour, size, bold=bold)

    def write_in(
        self, arm: int, box: Box, text: str, colour: str, size: float, *, bold: bool = False
    ) -> None:
        """Write a word in a place that has been found for it."""
        backing = self._backing(arm, box)
        self.painter.text(box.x, box.y, text, colour, size, "centre", bold=bold, backing=backing)

    def _backing(self, arm: int, box: Box) -> str:
        """The colour that hides the grid behind a word; or none, if the word lies on an area."""
        areas = (mark.box for mark in self.marks if mark.arm == arm and mark.kind in _AREAS)
        return "" if any(map(box.overlaps, areas)) else self.theme.paper
