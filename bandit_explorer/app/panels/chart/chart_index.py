"""What the side panel holds while its chart is enlarged: a way back, and the related charts."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.charts.registry import CHARTS, PROOFS
from bandit_explorer.widgets.controls import MUTED, FlatButton, Note, link_button, text_button
from bandit_explorer.widgets.style.flat_shapes import Look

_MARGIN_PX = 12


class ChartIndex(QWidget):
    """A button that brings the arms back, over a button for each chart of the same sort."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        tip = "Show the arms again, with a chart in this panel"
        self.back_button = link_button("Back to the arms", tip, self._go_back)
        self.buttons = {key: self._button_for(key) for key in CHARTS}
        column = QVBoxLayout(self)
        column.setContentsMargins(_MARGIN_PX, _MARGIN_PX, _MARGIN_PX, 0)
        column.setSpacing(0)
        column.addWidget(Note(MUTED, "The chart is shown large, in place of the arms."))
        column.addWidget(self.back_button, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addSpacing(_MARGIN_PX)
        for button in self.buttons.values():
            column.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addStretch()
        session.edited.connect(self._refresh)
        self._refresh()

    def _button_for(self, key: str) -> FlatButton:
        button = text_button(
            CHARTS[key].name, "Show this chart", lambda: self._choose(key), Look.BARE
        )
        button.setCheckable(True)
        return button

    def _choose(self, key: str) -> None:
        self._session.show_chart(key)
        self._refresh()  # A click on the chart that is on show must not leave it unmarked.

    def _refresh(self) -> None:
        current = self._session.view.chart
        scenario = self._session.scenario
        for key, button in self.buttons.items():
            is_related = (key in PROOFS) == (current in PROOFS)
            is_suited = CHARTS[key].suits_runs(scenario.runs) and CHARTS[key].suits(scenario)
            button.setVisible(key == current or (is_related and is_suited))
            button.setChecked(key == current)

    def _go_back(self) -> None:
        session = self._session
        if session.chart.replaces_arms:
            session.show_chart("regret" if session.scenario.runs == 1 else "mean-regret")
        else:
            session.set_view(enlarged=False)
