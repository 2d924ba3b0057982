"""The card of a typed index in the setup panel."""

from typing import Any

from bandit_explorer.app.panels.policy_card import PolicyCard
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policy_base.constants import Constant
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import (
    discard,
)
from bandit_explorer.widgets.form import Form
from bandit_explorer.widgets.index_fields import IndexField


class IndexCard(PolicyCard):
    """The card of a typed index, with a slider for each of its constants."""

    def __init__(self, session: Session, position: int) -> None:
        super().__init__(session, position)
        self.constants = Form({}, self._set_constant, session)

    def refresh(self, theme: Theme) -> None:
        super().refresh(theme)
        policy, field = self._policy(), self.form.fields["index"]
        assert isinstance(policy, Index)
        assert isinstance(field, IndexField)
        field.constants = policy.constants
        if list(policy.constants) != list(self.constants.fields):
            old, declared = self.constants, {name: Constant(name) for name in policy.constants}
            self.constants = Form(declared, self._set_constant, self._session)
            field.column.addWidget(self.constants)
            old.abandon()
            discard(old)
        for name, value in policy.constants.items():
            self.constants.fields[name].display(value)

    def _parameters(self) -> dict[str, Parameter]:
        return {key: each for key, each in super()._parameters().items() if key != "constants"}

    def _apply(self, key: str, value: Any) -> None:
        policy = self._policy()
        assert isinstance(policy, Index)
        if key == "index":
            self._put("index", policy.retyped(value))
        else:
            super()._apply(key, value)

    def _set_constant(self, name: str, value: float) -> None:
        self._put(name, self._policy().with_setting(name, value))
