"""Which drawing a picture's chart gets."""

from typing import Any, Protocol

from PySide6.QtCore import QSizeF

from bandit_explorer.presentation.charts.one_run import OVER_ONE_RUN
from bandit_explorer.presentation.charts.registry import notice_for
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import Scale
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.drawing import ChartDrawing
from bandit_explorer.render.painter import Painter, TextMetrics


class Drawing(Protocol):
    """It is made for a picture, and draws any other cursor of it unless `outdated_by` that."""

    @property
    def scale(self) -> Scale: ...

    @property
    def units(self) -> object:
        """Two drawings' ranges mean the same only if these agree."""

    def frame(self, snapshot: Snapshot) -> Frame: ...

    def fitted(self) -> Frame:
        """The frame that holds everything."""

    def reach(self) -> Span:
        """How far along x the view may go."""

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> Any: ...

    def read_at(self, layout: Any, x: float) -> int | None:
        """What `draw` is to read out while the pointer is at a place in the plot."""

    def draw(
        self, painter: Painter, layout: Any, snapshot: Snapshot, hovered: Any = None
    ) -> None: ...

    def outdated_by(self, snapshot: Snapshot) -> bool: ...


def chart_drawing(snapshot: Snapshot, previous: Drawing | None = None) -> Drawing:
    """All but the first are imported on use, which keeps the launch short."""
    chart = "" if notice_for(snapshot) else snapshot.options.chart
    if chart in OVER_ONE_RUN:
        return ChartDrawing(snapshot, previous)
    if chart == "tape":
        from bandit_explorer.render.charts.reward_tape import TapeDrawing

        return TapeDrawing(snapshot)
    if chart == "coverage":
        from bandit_explorer.render.charts.coverage import CoverageDrawing

        return CoverageDrawing(snapshot)
    from bandit_explorer.render.charts.diagram_drawing import DiagramDrawing

    return DiagramDrawing(snapshot, previous)
