"""The editors of a context's coordinates and of its rows, one at a time."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FEATURES
from bandit_explorer.base.parameters import Parameter, Text
from bandit_explorer.base.typed_numbers import as_typed, parse_number
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.features import Vector
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.contexts import parts
from bandit_explorer.widgets.controls import ERROR, Dropdown, Note, heading, link_button
from bandit_explorer.widgets.editors.form import ParameterForm
from bandit_explorer.widgets.keyboard import leave_field

MOST_EDITED_ROWS = 24


class _PartEditor(QWidget):
    """A dropdown that chooses one of a context's parts, with buttons, above that part's fields.

    Attributes:
        selected: The position of the part whose fields are shown.
    """

    noun: ClassVar[str]
    most: ClassVar[int]  # No part is added beyond so many.
    parameters: ClassVar[Mapping[str, Parameter]]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.selected = 0
        self.chooser = Dropdown()
        self.chooser.setAccessibleName(self.noun.capitalize())
        self.chooser.setToolTip(f"The {self.noun} whose fields are below")
        self.chooser.activated.connect(self._select)
        self.add_button = link_button("+ Add", f"Add a {self.noun}", self._add)
        self.add_button.setAccessibleName(f"Add a {self.noun}")
        self.remove_button = link_button("Remove", f"Remove this {self.noun}", self._remove)
        self.remove_button.setAccessibleName(f"Remove this {self.noun}")
        self.remove_button.removes = True
        self.form = ParameterForm(self.parameters, self._apply, session)
        for field in self.form.fields.values():
            field.display("")  # It needs a value to go back to, even if it is never shown.
        self.message = Note(ERROR)
        row = QHBoxLayout()
        row.addWidget(self.chooser, stretch=1)
        row.addWidget(self.remove_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(heading(f"{self.noun.capitalize()}s", self.add_button))
        column.addLayout(row)
        column.addWidget(self.form)
        column.addWidget(self.message)

    # A subclass gives these.

    def _names(self) -> list[str]:
        """The name of each part. There are none if the context has no such parts to edit."""
        raise NotImplementedError

    def _show_fields(self) -> None:
        raise NotImplementedError

    def _edited(self, key: str, value: Any) -> Context:
        """The context, with a new value in a field of the selected part."""
        raise NotImplementedError

    def _with_another(self) -> Scenario:
        raise NotImplementedError

    def _without_selected(self) -> Scenario:
        raise NotImplementedError

    @property
    def _context(self) -> Context:
        return self._session.scenario.required_context

    def display(self) -> None:
        names = self._names()
        if not names:
            self.form.abandon()
            self.hide()
            return
        self.selected = min(self.selected, len(names) - 1)
        self.chooser.offer([(name, at) for at, name in enumerate(names)], self.selected)
        self.add_button.setEnabled(len(names) < self.most)
        self.remove_button.setEnabled(len(names) > 1)
        self.message.say("")
        self._show_fields()
        self.show()

    def _select(self, position: int) -> None:
        if not self.chooser.hasFocus():
            leave_field(self)  # This applies what was typed for the part selected until now.
        self.selected = position
        self.display()

    def _apply(self, key: str, value: Any) -> None:
        scenario = parts.with_other_context(self._session.scenario, self._edited(key, value))
        self._session.edit(f"{key} of {self.noun} {self.selected + 1}", scenario, gesture=True)

    def _add(self) -> None:
        self._change_count(f"add {self.noun}", self._with_another, then_select=len(self._names()))

    def _remove(self) -> None:
        self._change_count(f"remove {self.noun}", self._without_selected, then_select=self.selected)

    def _change_count(
        self, undo_text: str, make_scenario: Callable[[], Scenario], *, then_select: int
    ) -> None:
        leave_field(self)
        try:
            scenario = make_scenario()
        except BanditError as error:
            self.message.say(error.about(f"The {self.noun}s"))
            return
        self.selected = then_select
        self._session.edit(undo_text, scenario)


class CoordinateEditor(_PartEditor):
    """Edits each coordinate's name and, if it is drawn, its distribution."""

    noun = "coordinate"
    most = MAX_FEATURES
    parameters: ClassVar[Mapping[str, Parameter]] = {
        "name": Text("Name", "What the coordinate is called, such as age."),
        "value": Text("Value", "A number, or a distribution: uniform(-1, 1) or normal(0, 1)."),
    }

    def _names(self) -> list[str]:
        context = self._context
        count = context.dimension if context.has_features else 0
        return [context.name_of(each) for each in range(count)]

    def _show_fields(self) -> None:
        context, fields = self._context, self.form.fields
        fields["name"].display(context.names[self.selected] if context.names else "")
        entry = context.draw[self.selected] if context.draw else ""
        fields["value"].display(entry if isinstance(entry, str) else as_typed(entry))
        fields["value"].set_visible(bool(context.draw))

    def _edited(self, key: str, value: Any) -> Context:
        context = self._context
        if key == "name":
            names = parts.with_text(context.names, context.dimension, self.selected, value)
            return replace(context, names=names)
        draw = list(context.draw)
        is_distribution = value.strip()[:1].isalpha()
        draw[self.selected] = value if is_distribution else parse_number(value)
        return replace(context, draw=draw)

    def _with_another(self) -> Scenario:
        return parts.with_another_coordinate(self._session.scenario)

    def _without_selected(self) -> Scenario:
        return parts.without_coordinate(self._session.scenario, self.selected)


class RowEditor(_PartEditor):
    """Edits each row's label and, if it has any, its features."""

    noun = "row"
    most = MOST_EDITED_ROWS
    parameters: ClassVar[Mapping[str, Parameter]] = {
        "label": Text("Label", "What the row is called, such as Sport."),
        "features": Vector("Features", "The row's value of each coordinate."),
    }

    def _names(self) -> list[str]:
        context = self._context
        count = context.row_count if context.row_count <= self.most else 0
        return [context.label_of(each) for each in range(count)]

    def _show_fields(self) -> None:
        context, fields = self._context, self.form.fields
        fields["label"].display(context.labels[self.selected] if context.labels else "")
        fields["features"].display(context.table[self.selected] if context.table else ())
        fields["features"].set_visible(context.has_features)

    def _edited(self, key: str, value: Any) -> Context:
        context = self._context
        if key == "label":
            labels = parts.with_text(context.labels, context.row_count, self.selected, value)
            return replace(context, labels=labels)
        assert context.table is not None
        if len(value) != context.dimension:
            wanted = f"{context.dimension} numbers, one for each coordinate"
            raise BanditError(f"must be {wanted}, not {len(value)}")
        rows = context.table.tolist()
        rows[self.selected] = list(value)
        return replace(context, rows=rows)

    def _with_another(self) -> Scenario:
        return parts.with_another_row(self._session.scenario, like=self.selected)

    def _without_selected(self) -> Scenario:
        return parts.without_row(self._session.scenario, self.selected)
