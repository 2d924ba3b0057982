"""The fields of each arm's weights, or of its means by row."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.arms_list import MOST_ROWS
from bandit_explorer.app.panels.setup.context.parts import MOST_EDITED_ROWS
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Choice
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.features import Vector
from bandit_explorer.presentation.contexts.forms import by_row, by_weights
from bandit_explorer.widgets.controls import MUTED, Note, heading
from bandit_explorer.widgets.editors.form import ParameterForm

_BASIS = Choice(
    "Given as",
    "A mean is weights · the row's features, or is given for each row.",
    {"weights": "Weights", "means": "Means by row"},
)
_NUMBERS = Vector("The list", "Leave it empty for a mean that is the same in every context.")
_MOST_NAMED = 6  # The note lists at most so many coordinates or rows.
_LONGEST_LABEL = "A long name"  # An arm's name is cut to the width of this.


class ArmNumbers(QWidget):
    """A field for each of a few arms, among which is the selected one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._first = 0  # The top field shows the arm at this position.
        self.basis = ParameterForm({"basis": _BASIS}, self._change_basis, session)
        self.note = Note(MUTED)
        self.form = ParameterForm(
            {str(row): _NUMBERS for row in range(MOST_ROWS)}, self._apply, session
        )
        for field in self.form.fields.values():
            field.display(())  # It needs a value to go back to, even if it is never shown.
            field.label.setTextFormat(Qt.TextFormat.PlainText)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(heading("True means"))
        for part in (self.basis, self.note, self.form):
            column.addWidget(part)

    @property
    def _context(self) -> Context:
        return self._session.scenario.required_context

    def _key_of(self, arm: Arm) -> str:
        """The arm's field that is edited. An arm with a plain mean follows the others."""
        if arm.follows_context:
            return "weights" if arm.weights else "means"
        has_means = any(each.means for each in self._session.scenario.arms)
        return "means" if has_means or not self._context.has_features else "weights"

    def display(self, selected: int) -> None:
        scenario, context = self._session.scenario, self._context
        self._first = selected // MOST_ROWS * MOST_ROWS
        key = self._key_of(scenario.arms[selected])
        self.basis.fields["basis"].display(key)
        self.basis.setVisible(context.table is not None)
        self.note.say(self._explanation(key))
        for row, field in enumerate(self.form.fields.values()):
            position = self._first + row
            if position >= len(scenario.arms) or not self._is_editable(scenario.arms[position]):
                field.revert()  # Losing the focus would apply half-typed text to another arm.
                field.set_visible(False)
                continue
            arm, label = scenario.arms[position], scenario.arm_labels[position]
            metrics = field.label.fontMetrics()
            room = metrics.horizontalAdvance(_LONGEST_LABEL)
            field.label.setText(metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, room))
            field.editor.setAccessibleName(f"{self._key_of(arm).capitalize()} of {label}")
            field.display(arm.weights if arm.weights else arm.means)
            field.set_visible(True)

    def _is_editable(self, arm: Arm) -> bool:
        is_long = self._key_of(arm) == "means" and self._context.row_count > MOST_EDITED_ROWS
        return arm.can_be_linear and not is_long

    def _explanation(self, key: str) -> str:
        """What the numbers in a field are, in their order."""
        context = self._context
        count = context.dimension if key == "weights" else context.row_count
        if key == "means" and count > MOST_EDITED_ROWS:
            return "Each arm has a mean for each row."
        name_of = context.name_of if key == "weights" else context.label_of
        names = ", ".join(name_of(each) for each in range(min(count, _MOST_NAMED)))
        if count > _MOST_NAMED:
            names += f" and {count - _MOST_NAMED} more"
        sentence = f"Weights of {names}." if key == "weights" else f"Means in {names}."
        if len(self._session.scenario.arms) > MOST_ROWS:
            sentence += " Click an arm's name above to reach its field."
        return sentence

    def _apply(self, row: str, numbers: Any) -> None:
        scenario = self._session.scenario
        position = self._first + int(row)
        arm = scenario.arms[position]
        key = self._key_of(arm)
        try:
            scenario = scenario.with_arm(position, replace(arm, **{key: numbers}))
        except BanditError as error:
            raise BanditError(error.about(f"The {key}").removesuffix(".")) from None
        self._session.edit(f"{key} of arm {position + 1}", scenario, gesture=True)

    def _change_basis(self, _: str, key: str) -> None:
        scenario, context = self._session.scenario, self._context
        if key == "weights":
            arms = by_weights(scenario, context)
        else:
            arms = [by_row(context, arm) for arm in scenario.arms]
        self._session.edit(f"{key} of the arms", replace(scenario, arms=arms))
