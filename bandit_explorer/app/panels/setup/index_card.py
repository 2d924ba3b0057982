"""The card of a typed index in the setup panel.

A typed index is a policy that scores each arm by a formula that the user types. The formula may
name constants, whose values are set apart from its text.
"""

from dataclasses import replace
from typing import Any

from bandit_explorer.app.panels.setup.policy_card import PolicyCard
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policy_base.constants import Constant
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import discard
from bandit_explorer.widgets.editors.form import ParameterForm
from bandit_explorer.widgets.editors.index_fields import IndexField


class IndexCard(PolicyCard):
    """The card of a typed index, with a slider for each of its constants."""

    def __init__(self, session: Session, position: int) -> None:
        super().__init__(session, position)
        self.constants = ParameterForm({}, self._set_constant, session)

    def refresh(self, theme: Theme) -> None:
        super().refresh(theme)
        constants = self._index().constants
        field = self.form.fields["index"]
        assert isinstance(field, IndexField)
        field.constants = constants
        if list(constants) != list(self.constants.fields):
            self._replace_sliders(list(constants), field)
        for name, value in constants.items():
            self.constants.fields[name].display(value)

    def _replace_sliders(self, names: list[str], field: IndexField) -> None:
        """Put a slider for each of these constants under the formula's field."""
        old_sliders = self.constants
        declared = {name: Constant(name) for name in names}
        self.constants = ParameterForm(declared, self._set_constant, self._session)
        field.column.addWidget(self.constants)
        old_sliders.abandon()  # Otherwise losing the focus would apply a half-typed value.
        discard(old_sliders)

    def _index(self) -> Index:
        policy = self._policy()
        assert isinstance(policy, Index)
        return policy

    def _parameters(self) -> dict[str, Parameter]:
        declared = super()._parameters()
        return {key: declared[key] for key in declared if key != "constants"}

    def _apply(self, key: str, value: Any) -> None:
        if key == "index":
            # The copy has just the new formula's constants, and those that stay keep their values.
            self._replace_policy("index", self._index().retyped(value))
        else:  # `with_setting` would set a constant that has the field's name.
            label = self.form.fields[key].parameter.label
            self._replace_policy(label, replace(self._index(), **{key: value}))

    def _set_constant(self, name: str, value: float) -> None:
        self._replace_policy(name, self._policy().with_setting(name, value))
