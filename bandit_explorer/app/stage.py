"""The middle of the window: one policy's arms, two side by side, or the chart enlarged."""

from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_explorer.app.session import Session
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.arms_view import ALONE_EMS, PAIRED_EMS, ArmsView
from bandit_explorer.views.chart_view import ChartView


class Stage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.arms, self.second = ArmsView(), ArmsView()
        self.second.setAccessibleName("Arms of the second policy")
        self.second.hide()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(3)
        for view in (self.arms, self.second):
            self._row.addWidget(view, 1)
            view.mean_dragged.connect(session.drag_mean)
            view.drag_finished.connect(session.end_gesture)
        self._chart: ChartView | None = None

    @property
    def front(self) -> ArmsView | ChartView:
        return self._chart or self.arms

    def take_keys(self) -> None:
        self.front.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.take_keys()

    def host(self, chart: ChartView | None) -> None:
        """Put the chart in the place of the arms; or, once it has gone, the arms back."""
        self._chart = chart
        if chart:
            self._row.addWidget(chart, 1)
            chart.show()
            self.second.hide()
        self.arms.setVisible(chart is None)
        self.take_keys()

    def display(self, picture: Picture, ease_ms: int, *, fresh: bool) -> None:
        paired = len(picture.pair) > 1
        joining = paired and self.arms.twin is None
        self.arms.twin, self.second.twin = (self.second, self.arms) if paired else (None, None)
        self.second.setVisible(paired and self._chart is None)
        for view, own in zip((self.arms, self.second), picture.pair, strict=False):
            view.set_least_ems(PAIRED_EMS if paired else ALONE_EMS)
            view.display(own, ease_ms, fresh=fresh or joining)
