"""One policy's card in the setup panel, with editors made from the policy's declaration."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QRadioButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policy_base.optimism import OptimisticPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.sigma import SigmaPolicy
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import (
    CAUTION,
    ERROR,
    MUTED,
    Note,
    literal,
    swatch,
    tool_button,
)
from bandit_explorer.widgets.fields import NumberField
from bandit_explorer.widgets.form import Form


class SigmaButtons(QWidget):
    """The buttons beside σ: one sets it to the arms' scale, and one makes it automatic."""

    def __init__(self, match: Callable[[], None], make_automatic: Callable[[], None]) -> None:
        super().__init__()
        tip = "Match the arms: set σ to the noisiest arm's scale"
        self.match = tool_button("arrow-collapse-vertical", tip, match, "Match")
        tip = "Make σ automatic: it follows the arms"
        self.automatic = tool_button("restore", tip, make_automatic)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.automatic)
        row.addWidget(self.match)

    def refresh(self, policy: SigmaPolicy, environment: Environment) -> None:
        """Offer only the buttons that would change this policy's σ. It cannot be matched to 0."""
        self.match.setEnabled(environment.scale not in (0, policy.sigma_in(environment)))
        self.automatic.setVisible(policy.sigma is not None)


class PolicyCard(QFrame):
    """Edits the policy at `position` in the session's scenario, counted from 0.

    Its fields are those of the kind of policy that it finds there when it is made.
    """

    def __init__(self, session: Session, position: int) -> None:
        super().__init__()
        self._session = session
        self._position = position
        policy = self._policy()
        self.kind = policy.kind
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.radio = self._make_radio_button()
        tip = "Name this policy"
        self.rename_button = tool_button("pencil-outline", tip, self._toggle_name_field)
        self.remove_button = tool_button("close", "Remove this policy", self._remove)
        self.remove_button.removes = True
        self.formula_button: QToolButton | None = None
        if isinstance(policy, OptimisticPolicy) and policy.as_formula(session.scenario.environment):
            tip = "Edit as formula"
            self.formula_button = tool_button("function-variant", tip, self._convert_to_formula)
        self.form = Form(self._parameters(), self._apply, session)
        self.form.fields["name"].set_visible(False)
        self.sigma_buttons: SigmaButtons | None = None
        if isinstance(policy, SigmaPolicy):
            self.sigma_buttons = SigmaButtons(self._match_sigma, partial(self._set_sigma, None))
            self.form.put_beside("sigma", self.sigma_buttons)
        self.convention = Note(MUTED)
        self.warning = Note(CAUTION)
        self.fault = Note(ERROR)
        self.fault.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._column = QVBoxLayout(self)
        self._lay_out()

    def _make_radio_button(self) -> QRadioButton:
        radio = QRadioButton()
        radio.setAutoExclusive(False)  # In a group, Tab would reach only one of the buttons.
        radio.clicked.connect(lambda: self._session.select(self._position))
        radio.setToolTip(f"{self._policy().summary}\nSelect it to see its arms and its bounds.")
        radio.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        radio.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return radio

    def _lay_out(self) -> None:
        title_row = QHBoxLayout()
        title_row.setSpacing(0)
        title_row.addWidget(self.radio, stretch=1)
        if self.formula_button:
            title_row.addWidget(self.formula_button)
        title_row.addWidget(self.rename_button)
        title_row.addWidget(self.remove_button)
        self._column.setContentsMargins(6, 2, 4, 6)
        self._column.setSpacing(2)
        self._column.addLayout(title_row)
        for part in (self.form, self.convention, self.warning, self.fault):
            self._column.addWidget(part)

    def refresh(self, theme: Theme) -> None:
        """Show the policy as the session now has it, with its colour in this theme."""
        self.radio.setText(self._title())
        self.radio.setChecked(self._position == self._session.view.policy)
        self.radio.setIcon(swatch(theme.policy(self._position)))
        self.remove_button.setEnabled(len(self._session.scenario.policies) > 1)
        self.form.display(self._policy())
        self._show_notes()
        self._suit_fields_to_arms()

    def _title(self) -> str:
        """The policy's name, with its number if the legend needs that to tell it from a twin."""
        policy = self._policy()
        title = literal(policy.one_line_name or policy.own_title)
        number = f" #{self._position + 1}"
        if self._session.scenario.policy_labels[self._position].endswith(number):
            return title + number
        return title

    def _show_notes(self) -> None:
        policy = self._policy()
        environment = self._session.scenario.environment
        broken_assumption = policy.warning(environment)
        self.warning.say(f"It {broken_assumption}." if broken_assumption else "")
        convention = policy.convention(policy.problem(environment))
        self.convention.say(f"{convention.capitalize()}." if convention else "")
        fault = self._session.coordinator.faults.get(policy, "")
        if fault and self._session.coordinator.shows_last_good_run:
            fault += " The last good run is still shown."
        self.fault.say(fault)

    def _suit_fields_to_arms(self) -> None:
        """Hide the fields that have no effect on these arms, and show the automatic values."""
        policy = self._policy()
        environment = self._session.scenario.environment
        fields = self.form.fields
        idle_keys = policy.idle_fields(environment)
        if "prior" in fields:
            fields["prior"].set_visible("prior" not in idle_keys)
        for key, value in policy.automatic_values(environment).items():
            field = fields[key]
            assert isinstance(field, NumberField)
            field.box.show_automatic(value)
        if self.sigma_buttons and isinstance(policy, SigmaPolicy):
            uses_sigma = "sigma" not in idle_keys
            fields["sigma"].set_visible(uses_sigma)
            self.sigma_buttons.setVisible(uses_sigma)
            self.sigma_buttons.refresh(policy, environment)

    def _parameters(self) -> dict[str, Parameter]:
        """The fields of the form. A subclass leaves out those that it edits in another way."""
        return self._policy().parameters()

    def _policy(self) -> Policy:
        return self._session.scenario.policies[self._position]

    def _apply(self, key: str, value: Any) -> None:
        label = self.form.fields[key].parameter.label
        self._replace_policy(label, self._policy().with_setting(key, value))

    def _replace_policy(self, what: str, policy: Policy, *, gesture: bool = True) -> None:
        """Put an edited policy into the scenario, and select it so that the effect is seen.

        `what` names the edit in the Undo menu. The edits of one `gesture` are undone together.
        """
        scenario = self._session.scenario.with_policy(self._position, policy)
        undo_text = f"{what} of policy {self._position + 1}"
        self._session.edit(undo_text, scenario, select=self._position, gesture=gesture)

    def _convert_to_formula(self) -> None:
        """Replace the policy by a typed index that computes the same scores."""
        policy = self._policy()
        assert isinstance(policy, OptimisticPolicy)
        formula = policy.as_formula(self._session.scenario.environment)
        assert formula is not None
        try:
            self._replace_policy("formula", Index(*formula, name=policy.name), gesture=False)
        except BanditError as error:  # With its f(t) written out, the formula may be too long.
            self.fault.say(error.about("As a formula, it"))

    def _match_sigma(self) -> None:
        self._set_sigma(self._session.scenario.environment.scale)

    def _set_sigma(self, sigma: float | None) -> None:
        self._apply("sigma", sigma)
        self._session.end_gesture()

    def _toggle_name_field(self) -> None:
        field = self.form.fields["name"]
        field.set_visible(field.editor.isHidden())
        if field.editor.isVisible():
            field.editor.setFocus()

    def _remove(self) -> None:
        scenario = self._session.scenario.without("policies", self._position)
        self._session.edit("remove policy", scenario)
