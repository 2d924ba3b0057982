"""The side panel: the chart, its options and the list of bounds."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from bandit_explorer.app.bounds_list import BoundsList
from bandit_explorer.app.session import Session
from bandit_explorer.app.widgets import Dropdown, Scroller
from bandit_explorer.core.charts import SCALES
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.chart_view import ChartView

# What the chart can show, as (chart, realised).
_CONTENTS = {
    "Regret": ("regret", False),
    "With realised": ("regret", True),
    "Pull counts": ("pulls", False),
}


class RegretPanel(QSplitter):
    def __init__(self, session: Session, follow_button: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._session = session
        self.chart = ChartView()
        self.bounds = BoundsList(session)
        self.contents = Dropdown()
        self.contents.addItems(list(_CONTENTS))
        self.contents.setAccessibleName("Chart")
        self.contents.setToolTip(
            "Regret sums the gaps of the arms pulled.\n"
            "Realised regret is the best mean each round, less the rewards received."
        )
        self.contents.textActivated.connect(self._on_contents)
        self.scales = Dropdown()
        for key, scale in SCALES.items():
            self.scales.addItem(scale.title, key)
        self.scales.setAccessibleName("Scale")
        self.scales.setToolTip("The chart's scale")
        self.scales.activated.connect(lambda: session.set_options(scale=self.scales.currentData()))
        controls = QHBoxLayout()
        controls.setContentsMargins(6, 4, 6, 0)
        for control in (self.contents, self.scales, follow_button):
            controls.addWidget(control)
        upper = QWidget()
        column = QVBoxLayout(upper)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.chart, 1)
        column.addLayout(controls)
        self.addWidget(upper)
        self.addWidget(Scroller(self.bounds))
        self.reset_sizes()
        session.edited.connect(self._show_options)

    def reset_sizes(self) -> None:
        self.setSizes([6700, 3300])

    def display(self, picture: Picture, *, fresh: bool) -> None:
        self.chart.display(picture, fresh=fresh)
        self.bounds.display(picture)

    def _on_contents(self, text: str) -> None:
        chart, realised = _CONTENTS[text]
        self._session.set_options(chart=chart, realised=realised)

    def _show_options(self) -> None:
        options = self._session.options
        shown = (options.chart, options.realised)
        self.contents.setCurrentIndex(list(_CONTENTS.values()).index(shown))
        self.scales.setCurrentIndex(self.scales.findData(options.scale))
