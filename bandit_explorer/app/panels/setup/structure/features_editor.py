"""The field of θ, and the buttons that add and remove a feature."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FEATURES
from bandit_explorer.model.bandit.features import THETA
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import linear_edits
from bandit_explorer.widgets.controls import ERROR, Note, link_button
from bandit_explorer.widgets.editors.form import ParameterForm


class FeaturesEditor(QWidget):
    """Edits θ as a list, and the number of features. It hides if the arms have none."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.form = ParameterForm({"theta": THETA}, self._apply, session)
        self.add_button = link_button("+ Feature", "Add a feature, which starts at 0", self._add)
        self.add_button.setAccessibleName("Add a feature")
        self.remove_button = link_button("Remove last", "Remove the last feature", self._remove)
        self.remove_button.removes = True
        self.message = Note(ERROR)
        buttons = QHBoxLayout()
        buttons.addWidget(self.add_button)
        buttons.addStretch()
        buttons.addWidget(self.remove_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.form)
        column.addLayout(buttons)
        column.addWidget(self.message)

    def display(self) -> None:
        scenario = self._session.scenario
        environment = scenario.environment
        # With hidden means, the message that refuses an edit would quote one.
        is_editable = not (scenario.theta and self._session.view.means_hidden)
        theta = self.form.fields["theta"]
        theta.display(scenario.theta if is_editable else ())
        theta.set_visible(bool(scenario.theta) and is_editable)
        self.add_button.setEnabled(environment.dimension < MAX_FEATURES)
        self.remove_button.setEnabled(environment.dimension > 1 and is_editable)
        self.message.say("")
        self.setVisible(environment.has_features)

    def _apply(self, key: str, numbers: Any) -> None:
        scenario = linear_edits.with_theta(self._session.scenario, numbers)
        self._session.edit("θ", scenario, gesture=True)

    def _add(self) -> None:
        self._edit("add feature", linear_edits.with_another_feature)

    def _remove(self) -> None:
        self._edit("remove feature", linear_edits.without_last_feature)

    def _edit(self, undo_text: str, edit: Callable[[Scenario], Scenario]) -> None:
        try:
            self._session.edit(undo_text, edit(self._session.scenario))
        except BanditError as error:
            self.message.say(error.about("The features"))
