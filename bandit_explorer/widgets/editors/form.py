"""A record's fields, laid out from its declared parameters."""

from collections.abc import Callable, Collection, Mapping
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
from bandit_explorer.widgets.editors.expression_field import ExpressionField
from bandit_explorer.widgets.editors.fields import (
    Apply,
    ChoiceField,
    Field,
    FlagField,
    NumberField,
    NumbersField,
    TextField,
)
from bandit_explorer.widgets.editors.index_fields import ConstantField, IndexField
from bandit_explorer.widgets.editors.slider_field import SliderField

# A field has these rows of the grid under its first one. A row that is empty takes no room.
_SLIDER_ROW = 1
_MESSAGE_ROW = 2
_ROW_BELOW = 3


class Gestures(Protocol):
    """An undo history that groups the edits of one visit to a field."""

    def end_gesture(self) -> None: ...

    def cancel_gesture(self) -> None: ...


def _field_for(parameter: Parameter, apply: Apply, *, with_slider: bool) -> Field:
    """The editor that suits a parameter. A subclass is tried before its base."""
    if isinstance(parameter, Constant):
        return ConstantField(parameter, apply)
    if isinstance(parameter, IndexText):
        return IndexField(parameter, apply)
    if isinstance(parameter, Number):
        return SliderField(parameter, apply) if with_slider else NumberField(parameter, apply)
    if isinstance(parameter, Numbers):
        return NumbersField(parameter, apply)
    if isinstance(parameter, Flag):
        return FlagField(parameter, apply)
    if isinstance(parameter, Choice):
        return ChoiceField(parameter, apply)
    if isinstance(parameter, Expression):
        return ExpressionField(parameter, apply)
    return TextField(parameter, apply)


class ParameterForm(QWidget):
    """A form with a row for each parameter. `apply` is given a key and its new value.

    In a `session`, each visit to a field is one gesture: one step to undo, and Esc takes it back.
    The numbers whose keys are in `sliders` get a slider as well as a box.
    """

    def __init__(
        self,
        parameters: Mapping[str, Parameter],
        apply: Callable[[str, Any], None],
        session: Gestures | None = None,
        *,
        sliders: Collection[str] = (),
    ) -> None:
        super().__init__()
        self._session = session
        self.fields: dict[str, Field] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._rows: dict[str, int] = {}
        self._next_row = 0
        for key, parameter in parameters.items():
            field = _field_for(parameter, partial(apply, key), with_slider=key in sliders)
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

    def put_under(self, key: str, widget: QWidget) -> None:
        """Put a widget across the form, under the field `key` and its message."""
        self._grid.addWidget(widget, self._rows[key] + _ROW_BELOW, 0, 1, 3)

    def _add(self, field: Field) -> int:
        """Add a field at the bottom of the grid of three columns, and return its first row."""
        row = self._next_row
        self._next_row += _ROW_BELOW + 1
        if isinstance(field, IndexField):  # A formula needs the whole width.
            self._grid.addWidget(field.editor, row, 0, 1, 3)
        elif isinstance(field, SliderField) and not field.has_wide_box:
            for column, widget in enumerate((field.label, field.slider, field.editor)):
                self._grid.addWidget(widget, row, column)
        else:
            self._grid.addWidget(field.label, row, 0)
            self._grid.addWidget(field.editor, row, 1, 1, 2)
        if isinstance(field, SliderField) and field.has_wide_box:
            self._grid.addWidget(field.slider, row + _SLIDER_ROW, 0, 1, 3)
        self._grid.addWidget(field.message, row + _MESSAGE_ROW, 0, 1, 3)
        if field.below:
            self._grid.addWidget(field.below, row + _ROW_BELOW, 0, 1, 3)
        if self._session:
            field.finished.connect(self._session.end_gesture)
            field.cancelled.connect(self._session.cancel_gesture)
        return row
