"""The side panel: the chart, its controls, a sweep's settings and the list of bounds."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from bandit_explorer.app.panels.bounds_list import BoundsList
from bandit_explorer.app.panels.chart_controls import ChartControls
from bandit_explorer.app.panels.experiment_bar import ExperimentBar
from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.widgets.chart_view import ChartView
from bandit_explorer.widgets.controls import Scroller

if TYPE_CHECKING:
    from bandit_explorer.app.panels.sweep_editor import SweepEditor


class RegretPanel(QSplitter):
    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._session = session
        self.chart = ChartView()
        self.bar = ExperimentBar(session.experiment_worker, self.chart)
        self.controls = ChartControls(session, commands)
        self.bounds = BoundsList(session)
        self._upper, lower = QWidget(), QWidget()
        self._above, self._below = QVBoxLayout(self._upper), QVBoxLayout(lower)
        for column in (self._above, self._below):
            column.setContentsMargins(0, 0, 0, 0)
            column.setSpacing(0)
        self._above.addWidget(self.chart, 1)
        self._above.addWidget(self.controls)
        self._below.addWidget(self.bounds)
        self._below.addStretch()
        self.sweep: SweepEditor | None = None  # made when first wanted, to keep the launch short
        self._sizes: list[int] = []
        self.addWidget(self._upper)
        self._lower = Scroller(lower)
        self.addWidget(self._lower)
        self.reset_sizes()

    def reset_sizes(self) -> None:
        self.setSizes([8300, 1700])

    @property
    def is_lent(self) -> bool:
        return self.chart.parent() is not self._upper

    def lend_chart(self, borrower: QWidget) -> None:
        self._sizes = self.sizes()
        self._above.removeWidget(self.chart)
        self.chart.setParent(borrower)

    def take_chart_back(self) -> None:
        self._above.insertWidget(0, self.chart, 1)
        self.chart.show()
        self.setSizes(self._sizes) if all(self._sizes) else self.reset_sizes()

    def display(self, snapshot: Snapshot, *, fresh: bool) -> None:
        if CHARTS[snapshot.view.chart].needs == "sweep" and self.sweep is None:
            from bandit_explorer.app.panels.sweep_editor import SweepEditor

            self.sweep = SweepEditor(self._session, self._below.parentWidget())
            self._below.insertWidget(0, self.sweep)
        self.chart.display(snapshot, fresh=fresh)
        self.bounds.display(snapshot)
        self.bounds.setVisible(not snapshot.game and CHARTS[snapshot.view.chart].has_bounds)
        self._lower.setVisible(self.is_lent or CHARTS[snapshot.view.chart].has_bounds)
        self.bar.refresh()
        if self.is_lent:  # the controls alone, which come and go with the chart
            self.setSizes([1, 10_000])
