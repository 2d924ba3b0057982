"""What the parts of the arms' plot share while one frame is drawn."""

import math

import numpy as np

from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import Painter


class PlotContext:
    """A painter, a layout and a snapshot, with the pose converted to pixels.

    Each list of heights has a y for every arm, which is NaN if the arm lacks that mark, and may
    lie beyond the plot. A smaller y is higher up.
    """

    def __init__(
        self, painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose
    ) -> None:
        self.painter = painter
        self.layout = layout
        self.snapshot = snapshot
        self.pose = pose
        self.axes = layout.axes
        self.theme = painter.theme
        self.em = painter.em
        self.index_style = snapshot.trace.index_style
        # Markers have a rim of the paper's colour, unless the columns are too narrow for one.
        self.marker_edge = self.theme.paper if layout.has_numbers else ""

        values = np.array([pose.lower, pose.upper, pose.estimates, pose.indices, pose.means])
        heights: list[list[float]] = self.axes.y(values).tolist()
        self.lower_y, self.upper_y, self.estimate_y, self.index_y, self.mean_y = heights
        self.top_index_y = min((y for y in self.index_y if not math.isnan(y)), default=math.nan)
