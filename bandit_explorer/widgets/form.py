"""A record's fields, laid out from its declared parameters."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

from PySide6.QtWidgets import (
    QGridLayout,
    QWidget,
)

from bandit_explorer.base.parameters import Choice, Flag, Number, Numbers, Parameter
from bandit_explorer.model.policies.index import IndexText
from bandit_explorer.model.policy_base.constants import Constant
from bandit_explorer.model.policy_base.exploration import Expression
from bandit_explorer.widgets.fields import (
    Apply,
    ChoiceField,
    ExpressionField,
    Field,
    FlagField,
    NumberField,
    NumbersField,
    TextField,
)
from bandit_explorer.widgets.index_fields import ConstantField, IndexField


class Gestures(Protocol):
    """An undo history that groups the edits of one visit to a field."""

    def end_gesture(self) -> None: ...

    def cancel_gesture(self) -> None: ...


def _field_for(parameter: Parameter, apply: Apply) -> Field:
    """The editor that suits a parameter. A subclass is tried before its base."""
    if isinstance(parameter, Constant):
        return ConstantField(parameter, apply)
    if isinstance(parameter, IndexText):
        return IndexField(parameter, apply)
    if isinstance(parameter, Number):
        return NumberField(parameter, apply)
    if isinstance(parameter, Numbers):
        return NumbersField(parameter, apply)
    if isinstance(parameter, Flag):
        return FlagField(parameter, apply)
    if isinstance(parameter, Choice):
        return ChoiceField(parameter, apply)
    if isinstance(parameter, Expression):
        return ExpressionField(parameter, apply)
    return TextField(parameter, apply)


class Form(QWidget):
    """A form with a row for each parameter. `apply` is given a key and its new value.

    In a `session`, each visit to a field is one gesture: one step to undo, and Esc takes it back.
    """

    def __init__(
        self,
        parameters: Mapping[str, Parameter],
        apply: Callable[[str, Any], None],
        session: Gestures | None = None,
    ) -> None:
        super().__init__()
        self._session = session
        self.fields: dict[str, Field] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._rows: dict[str, int] = {}
        for key, parameter in parameters.items():
            field = _field_for(parameter, partial(apply, key))
            self.fields[key] = field
            self._rows[key] = self._add(field)
            if isinstance(field, ExpressionField):
                self._add(field.alpha)

    def display(self, record: object) -> None:
        """Show the record's attribute of each field's key."""
        for key, field in self.fields.items():
            field.display(getattr(record, key))

    def abandon(self) -> None:
        """Drop half-typed text, which losing the focus would apply to a record that has gone."""
        for field in self.findChildren(Field):
            field.revert()

    def put_beside(self, key: str, widget: QWidget) -> None:
        """Narrow the editor of the field `key`, and put a widget to its right."""
        self._grid.addWidget(self.fields[key].editor, self._rows[key], 1)
        self._grid.addWidget(widget, self._rows[key], 2)

    def _add(self, field: Field) -> int:
        """Add a field at the bottom of the grid of three columns, and return its first row."""
        row = self._grid.rowCount()
        if isinstance(field, IndexField):  # A formula needs the whole width.
            self._grid.addWidget(field.editor, row, 0, 1, 3)
        elif isinstance(field, ConstantField):
            for column, widget in enumerate((field.label, field.slider, field.editor)):
                self._grid.addWidget(widget, row, column)
        else:
            self._grid.addWidget(field.label, row, 0)
            self._grid.addWidget(field.editor, row, 1, 1, 2)
        self._grid.addWidget(field.message, row + 1, 0, 1, 3)
        if field.below:
            self._grid.addWidget(field.below, row + 2, 0, 1, 3)
        if self._session:
            field.finished.connect(self._session.end_gesture)
            field.cancelled.connect(self._session.cancel_gesture)
        return row
