"""The dropdowns that choose the two features in whose plane the ellipse is drawn."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.charts.ellipse.chart import feature_names
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.view.options.plane import columns_of
from bandit_explorer.widgets.controls import Dropdown


class PlaneChoice(QWidget):
    """A dropdown for each axis. They show only if there is more than one plane to choose from."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.boxes = (Dropdown(), Dropdown())
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for axis, name in enumerate(("Across", "Up")):
            box = self.boxes[axis]
            box.setAccessibleName(f"Feature {name.lower()}")
            box.setToolTip("The ellipsoid is projected on the plane of these two features")
            box.activated.connect(partial(self._on_chosen, axis))
            row.addWidget(QLabel(name))
            row.addWidget(box, stretch=1)
        session.edited.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        chart, scenario = session.chart, session.scenario
        dimension = scenario.environment.dimension
        has_planes = ChartInput.PLANE in chart.takes and not chart.why_not(scenario, session.view)
        self.setVisible(has_planes and dimension > 2)
        if self.isHidden():
            return
        items = [(name, column) for column, name in enumerate(feature_names(scenario))]
        for box, column in zip(self.boxes, columns_of(session.view.plane, scenario), strict=True):
            box.offer(items, column)

    def _on_chosen(self, axis: int, column: int) -> None:
        """Put a feature on an axis. If the other axis had it, the two swap."""
        columns = columns_of(self._session.view.plane, self._session.scenario)
        if column not in columns:
            columns[axis] = column
        elif columns[axis] != column:
            columns.reverse()
        across, up = columns
        self._session.set_view(plane=(across + 1, up + 1), ranges={})
