"""The setup panel: everything that a scenario holds."""

import secrets
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.panels.arms_editor import ArmsEditor
from bandit_explorer.app.panels.policies_editor import PoliciesEditor
from bandit_explorer.app.state.session import Session
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import tool_button
from bandit_explorer.widgets.fields import Field
from bandit_explorer.widgets.form import Form

_SHORT_SEEDS = 10_000  # easy to write down


class SetupPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        fields = {
            key: each
            for key, each in Scenario.parameters().items()
            if key not in ("runs", "regret")
        }
        self.form = Form(fields, self._apply, session)
        tip = "Another seed: the same arms with other rewards (L)"
        self.luck_button = tool_button("dice-5-outline", tip, self.new_luck, "New luck")
        self.form.put_beside("seed", self.luck_button)
        self.arms = ArmsEditor(session)
        self.policies = PoliciesEditor(session)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 6, 6, 6)
        column.setSpacing(10)
        for part in (self.form, self.arms, self.policies):
            column.addWidget(part)
        column.addStretch()
        session.edited.connect(self._refresh)
        self._refresh()

    def set_theme(self, theme: Theme) -> None:
        self.arms.set_theme(theme)
        self.policies.set_theme(theme)

    def field(self, key: str) -> Field | None:
        """The scenario's field, else the selected policy's, else the first policy's that has it."""
        cards = self.policies.cards
        forms = [self.form, *(card.form for card in (cards[self._session.view.policy], *cards))]
        return next((form.fields[key] for form in forms if key in form.fields), None)

    def new_luck(self) -> None:
        scenario = self._session.scenario
        seed = (scenario.seed + 1 + secrets.randbelow(_SHORT_SEEDS - 1)) % _SHORT_SEEDS
        self._session.edit("new luck", replace(scenario, seed=seed))

    def _refresh(self) -> None:
        self.form.display(self._session.scenario)

    def _apply(self, key: str, value: Any) -> None:
        self._session.edit(key, replace(self._session.scenario, **{key: value}), gesture=True)
