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
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.widgets.chart_view import ChartView
from bandit_explorer.widgets.controls import Scroller

if TYPE_CHECKING:
    from bandit_explorer.app.panels.sweep_editor import SweepEditor

# The splitter scales these heights of its upper and lower parts to fit, so only the ratio counts.
_USUAL_SIZES = [8300, 1700]
_SIZES_WITHOUT_CHART = [1, 10_000]


class RegretPanel(QSplitter):
    """The chart and its controls, above a scrolling list of the sweep's settings and the bounds.

    The chart can be lent to the plot area, to be shown large.

    Args:
        session: The session that the controls change.
        commands: The window's actions by key, for the buttons under the chart.
    """

    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._session = session
        self.chart = ChartView()
        self.bar = ExperimentBar(session.coordinator.experiment_worker, self.chart)
        self.controls = ChartControls(session, commands)
        self.bounds = BoundsList(session)
        # This editor is made when it is first wanted, to keep the launch short.
        self.sweep: SweepEditor | None = None
        self._sizes_before_lending: list[int] = []

        self._upper = QWidget()
        self._upper_column = _tight_column(self._upper)
        self._upper_column.addWidget(self.chart, stretch=1)
        self._upper_column.addWidget(self.controls)
        self.addWidget(self._upper)

        lower_contents = QWidget()
        self._lower_column = _tight_column(lower_contents)
        self._lower_column.addWidget(self.bounds)
        self._lower_column.addStretch()
        self._lower = Scroller(lower_contents)
        self.addWidget(self._lower)
        self.reset_sizes()

    def reset_sizes(self) -> None:
        self.setSizes(_USUAL_SIZES)

    @property
    def is_lent(self) -> bool:
        """Whether the chart is in another widget."""
        return self.chart.parent() is not self._upper

    def lend_chart(self, borrower: QWidget) -> None:
        """Make the chart a child of `borrower`, which must place it and show it."""
        self._sizes_before_lending = self.sizes()
        self._upper_column.removeWidget(self.chart)
        self.chart.setParent(borrower)

    def take_chart_back(self) -> None:
        self._upper_column.insertWidget(0, self.chart, stretch=1)
        self.chart.show()
        if all(self._sizes_before_lending):
            self.setSizes(self._sizes_before_lending)
        else:  # A part was hidden then, and so had no height.
            self.reset_sizes()

    def display(self, snapshot: Snapshot, *, fresh: bool) -> None:
        """Show a snapshot's chart and bounds. With `fresh`, the chart drops its old zoom."""
        chart_class = CHARTS[snapshot.view.chart]
        if chart_class.needs is ChartData.SWEEP and self.sweep is None:
            from bandit_explorer.app.panels.sweep_editor import SweepEditor

            self.sweep = SweepEditor(self._session, self._lower_column.parentWidget())
            self._lower_column.insertWidget(0, self.sweep)
        self.chart.display(snapshot, fresh=fresh)
        self.bounds.display(snapshot)
        self.bounds.setVisible(chart_class.has_bounds and not snapshot.game)
        self._lower.setVisible(self.is_lent or chart_class.has_bounds)
        self.bar.refresh()
        if self.is_lent:
            # The upper part holds only the controls, whose height differs from chart to chart.
            self.setSizes(_SIZES_WITHOUT_CHART)


def _tight_column(parent: QWidget) -> QVBoxLayout:
    column = QVBoxLayout(parent)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    return column
