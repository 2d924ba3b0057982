"""The setup panel: everything that a scenario holds."""

import secrets
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.arms_editor import ArmsEditor
from bandit_explorer.app.panels.setup.policies_editor import PoliciesEditor
from bandit_explorer.app.state.session import Session
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.slider_stops import stops_of
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import Fold, link_button
from bandit_explorer.widgets.editors.fields import Field
from bandit_explorer.widgets.editors.form import ParameterForm
from bandit_explorer.widgets.editors.slider_field import SliderField

_SHORT_SEEDS = 10_000  # A new seed is below this, so that it is easy to write down.


class SetupPanel(QWidget):
    """Edits the session's scenario: its arms, horizon and policies, and its seed and title."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        declared = Scenario.parameters()
        self.arms = ArmsEditor(session)
        self.form = ParameterForm(
            {"horizon": declared["horizon"]}, self._apply, session, sliders=["horizon"]
        )
        self.policies = PoliciesEditor(session)
        rarer_fields = {key: declared[key] for key in ("seed", "title")}
        self.folded_form = ParameterForm(rarer_fields, self._apply, session)
        tip = "Another seed: the same arms with other rewards (L)"
        self.luck_button = link_button("New luck", tip, self.new_luck)
        self.folded_form.put_beside("seed", self.luck_button)
        self.fold = Fold(_fold_title(0), self.folded_form, "The seed fixes every reward")
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 8, 6)
        column.setSpacing(12)
        for part in (self.arms, self.form, self.policies, self.fold):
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
        forms = [self.form, self.folded_form, selected_card.form]
        forms += [card.form for card in cards]
        for form in forms:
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
        scenario = self._session.scenario
        self.form.display(scenario)
        self.folded_form.display(scenario)
        horizon = self.form.fields["horizon"]
        assert isinstance(horizon, SliderField)
        horizon.offer(stops_of(scenario, "horizon", horizon.box.parameter, scenario.horizon))
        self.fold.button.setText(_fold_title(scenario.seed))

    def _apply(self, key: str, value: Any) -> None:
        self._session.edit(key, replace(self._session.scenario, **{key: value}), gesture=True)


def _fold_title(seed: int) -> str:
    """The title of the fold, which tells the seed unless that is the default or is long."""
    if seed == 0:
        return "Seed and title"
    return f"Seed {seed}, and title" if seed < _SHORT_SEEDS else "Seed (set), and title"
