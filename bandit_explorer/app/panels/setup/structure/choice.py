"""The dropdown that turns plain arms into arms with features or a context, and back."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.structure.kinds import STRUCTURES, restructured, structure_of
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.presentation.charts.ellipse.chart import first_linear_policy
from bandit_explorer.widgets.controls import ERROR, Dropdown, Note


class StructureChoice(QWidget):
    """Chooses the structure of the session's arms, and shows the chart that suits it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.box = Dropdown()
        self.box.setAccessibleName("Structure of the arms")
        self.box.setToolTip("Give the arms features or a context, for a linear bandit")
        self.box.activated.connect(self._on_chosen)
        self.message = Note(ERROR)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.box)
        column.addWidget(self.message)

    def display(self) -> None:
        items = [(structure.title, key) for key, structure in STRUCTURES.items()]
        self.box.offer(items, structure_of(self._session.scenario))
        self.box.setEnabled(not self._session.view.means_hidden)  # Features are made from means.
        self.message.say("")

    def _on_chosen(self) -> None:
        session, key = self._session, self.box.currentData()
        if key == structure_of(session.scenario):
            return
        try:
            scenario = restructured(session.scenario, key)
        except BanditError as error:
            self.display()
            self.message.say(error.about("The structure"))
            return
        chart = STRUCTURES[key].chart
        select = first_linear_policy(scenario) if chart else None
        session.edit("structure of the arms", scenario, select=select)
        if chart:
            session.show_chart(chart)
        elif not session.chart.suits(scenario):
            session.show_chart("regret")
