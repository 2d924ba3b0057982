"""The side panel: the chart under its controls, and then a sweep's settings and the bounds."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.panels.chart.bounds_list import BoundsList
from bandit_explorer.app.panels.chart.chart_controls import ChartControls
from bandit_explorer.app.panels.chart.experiment_bar import ExperimentBar
from bandit_explorer.app.state import direct_edits
from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.widgets.controls import Scroller, on_paper
from bandit_explorer.widgets.views.chart_view import ChartView

if TYPE_CHECKING:
    from bandit_explorer.app.panels.chart.chart_index import ChartIndex
    from bandit_explorer.app.panels.chart.sweep_editor import SweepEditor

# The parts that are on show share the spare height in these proportions.
_CHART_STRETCH = 6
_SWEEP_STRETCH = 5
_INDEX_STRETCH = 5


class RegretPanel(QWidget):
    """The chart, with its controls above it and the comparison with the bounds below.

    The chart can be lent to the plot area, to be shown large.

    Args:
        session: The session that the controls change.
        commands: The window's actions by key, for the buttons among the controls.
    """

    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        on_paper(self)
        self._session = session
        self.chart = ChartView()
        self.chart.handle_dragged.connect(partial(direct_edits.drag_handle, session))
        self.chart.drag_finished.connect(session.end_gesture)
        self.bar = ExperimentBar(session.coordinator.experiment_worker, self.chart)
        self.controls = ChartControls(session, commands)
        self.bounds = BoundsList(session)
        # The list of bounds takes its colours from the chart.
        self.chart.recoloured.connect(self.bounds.set_theme)
        # This editor and its scroller are made when first wanted, to keep the launch short.
        self.sweep: SweepEditor | None = None
        self._sweep_scroller: Scroller | None = None
        # So are these, which fill the panel while the chart is enlarged.
        self.index: ChartIndex | None = None
        self._index_scroller: Scroller | None = None

        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.controls)
        self._column.addWidget(self.chart, _CHART_STRETCH)
        self._column.addWidget(self.bounds)
        self._column.addStretch(0)  # This takes the spare height only if no other part does.

    @property
    def is_lent(self) -> bool:
        """Whether the chart is in another widget."""
        return self.chart.parent() is not self

    def lend_chart(self, borrower: QWidget) -> None:
        """Make the chart a child of `borrower`, which must place it and show it."""
        self._column.removeWidget(self.chart)
        self.chart.setParent(borrower)

    def take_chart_back(self) -> None:
        self._column.insertWidget(1, self.chart, _CHART_STRETCH)
        self.chart.show()

    def display(self, snapshot: Snapshot, ease_ms: int, *, fresh: bool) -> None:
        """Show a snapshot's chart and bounds.

        Marks that glide take `ease_ms` milliseconds. With `fresh`, the chart drops its old zoom.
        """
        chart_class = CHARTS[snapshot.view.chart]
        is_sweep = chart_class.needs is ChartData.SWEEP
        if is_sweep and self.sweep is None:
            self._make_sweep_editor()
        if self._sweep_scroller:
            self._sweep_scroller.setVisible(is_sweep)
        shows_index = snapshot.view.enlarged and not is_sweep and not snapshot.game
        if shows_index and self.index is None:
            self._make_index()
        if self._index_scroller:
            self._index_scroller.setVisible(shows_index)
        self.chart.display(snapshot, ease_ms, fresh=fresh)
        self.bounds.display(snapshot if chart_class.has_bounds and not snapshot.game else None)
        self._column.activate()  # The chart needs its new height before it places its labels.
        self.bar.refresh()

    def _make_index(self) -> None:
        from bandit_explorer.app.panels.chart.chart_index import ChartIndex

        self.index = ChartIndex(self._session)
        self._index_scroller = Scroller(self.index)
        on_paper(self.index)
        place = self._column.indexOf(self.bounds) + 1
        self._column.insertWidget(place, self._index_scroller, _INDEX_STRETCH)

    def _make_sweep_editor(self) -> None:
        from bandit_explorer.app.panels.chart.sweep_editor import SweepEditor

        contents = QWidget()
        column = QVBoxLayout(contents)
        column.setContentsMargins(0, 0, 0, 0)
        self.sweep = SweepEditor(self._session, contents)
        column.addWidget(self.sweep)
        column.addStretch()
        self._sweep_scroller = Scroller(contents)
        on_paper(contents)
        place = 1 if self.is_lent else 2  # It follows the controls and the chart.
        self._column.insertWidget(place, self._sweep_scroller, _SWEEP_STRETCH)
