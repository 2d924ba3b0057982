"""Which drawing a picture's chart gets."""

from typing import Any, Protocol

from PySide6.QtCore import QSizeF

from bandit_explorer.presentation.charts.one_run import OVER_ONE_RUN
from bandit_explorer.presentation.charts.registry import notice_for
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import Scale
from bandit_explorer.presentation.view.snapshot import Picture
from bandit_explorer.render.charts.drawing import ChartDrawing
from bandit_explorer.render.painter import Ink, Look


class Drawing(Protocol):
    """It is made for a picture, and draws any other cursor of it unless `outdated_by` that."""

    @property
    def scale(self) -> Scale: ...

    @property
    def units(self) -> object:
        """Two drawings' ranges mean the same only if these agree."""

    def frame(self, picture: Picture) -> Frame: ...

    def fitted(self) -> Frame:
        """The frame that holds everything."""

    def reach(self) -> Span:
        """How far along x the view may go."""

    def layout(self, size: QSizeF, look: Look, frame: Frame) -> Any: ...

    def read_at(self, layout: Any, x: float) -> int | None:
        """What `draw` is to read out while the pointer is at a place in the plot."""

    def draw(self, ink: Ink, layout: Any, picture: Picture, hovered: Any = None) -> None: ...

    def outdated_by(self, picture: Picture) -> bool: ...


def chart_drawing(picture: Picture, previous: Drawing | None = None) -> Drawing:
    """All but the first are imported on use, which keeps the launch short."""
    chart = "" if notice_for(picture) else picture.options.chart
    if chart in OVER_ONE_RUN:
        return ChartDrawing(picture, previous)
    if chart == "tape":
        from bandit_explorer.render.charts.reward_tape import TapeDrawing

        return TapeDrawing(picture)
    if chart == "coverage":
        from bandit_explorer.render.charts.coverage import CoverageDrawing

        return CoverageDrawing(picture)
    from bandit_explorer.render.charts.diagram_drawing import DiagramDrawing

    return DiagramDrawing(picture, previous)
