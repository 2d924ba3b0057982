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

_SHORT_SEEDS = 10_000  # A new seed is below this, so that it is easy to write down.
_FIELDS_UNDER_THE_CHART = ("runs", "regret")


class SetupPanel(QWidget):
    """Edits the session's scenario: its own fields, then its arms, then its policies."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        fields = {
            key: parameter
            for key, parameter in Scenario.parameters().items()
            if key not in _FIELDS_UNDER_THE_CHART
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
        """Find the field with a key such as "delta".

        The scenario's own fields are searched first, then the selected policy's, then the others'.
        """
        cards = self.policies.cards
        selected_card = cards[self._session.view.policy]
        for form in [self.form, selected_card.form, *(card.form for card in cards)]:
            if key in form.fields:
                return form.fields[key]
        return None

    def new_luck(self) -> None:
        """Give the scenario another seed, at random."""
        scenario = self._session.scenario
        offset = 1 + secrets.randbelow(_SHORT_SEEDS - 1)  # It is never 0, so the seed changes.
        seed = (scenario.seed + offset) % _SHORT_SEEDS
        self._session.edit("new luck", replace(scenario, seed=seed))

    def _refresh(self) -> None:
        self.form.display(self._session.scenario)

    def _apply(self, key: str, value: Any) -> None:
        self._session.edit(key, replace(self._session.scenario, **{key: value}), gesture=True)
