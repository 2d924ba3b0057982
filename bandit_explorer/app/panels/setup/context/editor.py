"""The fold of the setup panel that holds all of a context's fields."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.context.arm_numbers import ArmNumbers
from bandit_explorer.app.panels.setup.context.parts import (
    MOST_EDITED_ROWS,
    CoordinateEditor,
    RowEditor,
)
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.parameters import Choice
from bandit_explorer.model.bandit.contexts.context import ORDER, Context
from bandit_explorer.presentation.contexts.forms import ContextForm, in_form
from bandit_explorer.presentation.wording import counted
from bandit_explorer.widgets.controls import MUTED, Card, Fold, Note
from bandit_explorer.widgets.editors.form import ParameterForm

_FORM = Choice(
    "Contexts",
    "Each round draws its context, or brings one row. A table's rows have features.",
    {
        ContextForm.DRAWN.value: "Drawn",
        ContextForm.ROWS.value: "Rows",
        ContextForm.TABLE.value: "Table",
    },
)


class ContextEditor(Fold):
    """Edits the context of the session's scenario. It hides if there is none.

    It also hides with the means, since a message that refuses an edit may quote one.
    """

    def __init__(self, session: Session) -> None:
        tip = "The context's coordinates or rows, and each arm's weights or means"
        super().__init__("Context and weights…", Card(), tip)
        self._session = session
        self._arm = 0
        self.form = ParameterForm({"form": _FORM, "order": ORDER}, self._apply, session)
        self.summary = Note(MUTED)
        self.coordinates = CoordinateEditor(session)
        self.rows = RowEditor(session)
        self.arms = ArmNumbers(session)
        column = QVBoxLayout(self.contents)
        column.setContentsMargins(6, 6, 6, 6)
        column.setSpacing(8)
        parts: list[QWidget] = [self.form, self.summary, self.rows, self.coordinates, self.arms]
        for part in parts:
            column.addWidget(part)
        self.button.toggled.connect(lambda: self.display(self._arm))

    def display(self, arm: int) -> None:
        """Show the context as the session has it. `arm` is the position of the selected arm."""
        self._arm = arm
        context = self._session.scenario.context
        if context is None or self._session.view.means_hidden:
            for form in self.findChildren(ParameterForm):
                form.abandon()  # Its half-typed text must not be applied when it loses the focus.
            self.hide()
            return
        self.show()
        if not self.is_open:
            return
        self.form.fields["form"].display(ContextForm.of(context).value)
        self.form.fields["order"].display(context.order)
        self.form.fields["order"].set_visible(context.row_count > 0)
        self.summary.say(_summary(context))
        self.coordinates.display()
        self.rows.display()
        self.arms.display(arm)

    def _apply(self, key: str, value: Any) -> None:
        scenario = self._session.scenario
        if key == "form":
            self._session.edit("form of the context", in_form(scenario, ContextForm(value)))
        else:
            context = replace(scenario.required_context, order=value)
            self._session.edit("order of the rows", replace(scenario, context=context))


def _summary(context: Context) -> str:
    """A line on a context whose rows are too many to edit here; else nothing."""
    if context.row_count <= MOST_EDITED_ROWS:
        return ""
    size = counted(context.row_count, "row")
    if context.has_features:
        size += f" of {counted(context.dimension, 'coordinate')}"
    return f"{size}. So many rows are edited in the scenario's file."
