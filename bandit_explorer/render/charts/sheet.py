"""What the drawings share that are no single plot, and so neither zoom nor pan."""

from dataclasses import dataclass

from PySide6.QtCore import QSizeF

from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import Scale
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import TextMetrics

_WHOLE = Frame(Span(0, 1), Span(0, 1))


@dataclass(frozen=True, eq=False)
class SheetLayout:
    size: QSizeF
    axes: Axes


class Sheet:
    scale = Scale("")

    @property
    def units(self) -> object:
        return type(self)

    def frame(self, snapshot: Snapshot) -> Frame:
        return _WHOLE

    def fitted(self) -> Frame:
        return _WHOLE

    def reach(self) -> Span:
        return _WHOLE.x

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> SheetLayout:
        return SheetLayout(size, Axes(0, 0, size.width(), size.height(), _WHOLE))

    def read_at(self, layout: object, x: float) -> None:
        return None

    def outdated_by(self, snapshot: Snapshot) -> bool:
        return False
