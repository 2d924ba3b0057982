"""The fields of a linear bandit's vectors, and the buttons that add and remove a feature."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FEATURES
from bandit_explorer.model.bandit.features import FEATURES, THETA
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import linear_edits
from bandit_explorer.widgets.controls import ERROR, Note, link_button
from bandit_explorer.widgets.form import Form


class FeaturesEditor(QWidget):
    """Edits the selected arm's features and θ, as lists. It hides if the arms have no features."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._arm = 0
        self.form = Form({"features": FEATURES, "theta": THETA}, self._apply, session)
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

    def display(self, arm: int) -> None:
        """Show the features of the arm at a position."""
        scenario = self._session.scenario
        environment = scenario.environment
        self._arm = arm
        # With hidden means, the message that refuses an edit would quote one.
        is_editable = not (scenario.theta and self._session.view.means_hidden)
        features, theta = self.form.fields["features"], self.form.fields["theta"]
        features.display(scenario.arms[arm].features)
        features.editor.setEnabled(is_editable)
        theta.display(scenario.theta if is_editable else ())
        theta.set_visible(bool(scenario.theta) and is_editable)
        self.add_button.setEnabled(environment.dimension < MAX_FEATURES)
        self.remove_button.setEnabled(environment.dimension > 1 and is_editable)
        self.message.say("")
        self.setVisible(environment.has_features)

    def _apply(self, key: str, numbers: Any) -> None:
        session = self._session
        if key == "theta":
            session.edit("θ", linear_edits.with_theta(session.scenario, numbers), gesture=True)
        else:
            scenario = linear_edits.with_features_of(session.scenario, self._arm, numbers)
            session.edit(f"features of arm {self._arm + 1}", scenario, gesture=True)

    def _add(self) -> None:
        self._edit("add feature", linear_edits.with_another_feature)

    def _remove(self) -> None:
        self._edit("remove feature", linear_edits.without_last_feature)

    def _edit(self, undo_text: str, edit: Callable[[Scenario], Scenario]) -> None:
        try:
            self._session.edit(undo_text, edit(self._session.scenario))
        except BanditError as error:
            self.message.say(error.about("The features"))
