"""The drawing of a chart whose marks glide from one cursor to the next."""

from abc import ABC, abstractmethod
from typing import Generic, Protocol, Self, TypeVar

from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.drawing import ChartDrawing, ChartLayout
from bandit_explorer.render.painter import Painter


class ChartPose(Protocol):
    """Where a chart's marks stand at an instant."""

    def towards(self, target: Self, share: float) -> Self:
        """The pose that is this `share` of the way to the `target`, which may be of another run."""


P = TypeVar("P", bound=ChartPose)


class PosedDrawing(ChartDrawing, ABC, Generic[P]):
    """A drawing that paints a pose. A figure paints it at rest, and the screen eases it."""

    @abstractmethod
    def pose(self, snapshot: Snapshot) -> P:
        """The pose of a snapshot at rest."""

    @abstractmethod
    def _draw_pose(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, pose: P
    ) -> None:
        """Paint the whole chart but for its cautions."""

    def _is_comparable_with(self, other: ChartDrawing) -> bool:
        # Axes that were fitted to the truth would give it away once the means are hidden.
        is_as_hidden = other.chart.view.means_hidden == self.chart.view.means_hidden
        return is_as_hidden and super()._is_comparable_with(other)

    def draw_posed(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, pose: P
    ) -> None:
        """Draw the chart with its marks in a pose, which may lie between two cursors."""
        self._draw_pose(painter, layout, snapshot, pose)
        layout.cautions.draw(painter)

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        self._draw_pose(painter, layout, snapshot, self.pose(snapshot))
