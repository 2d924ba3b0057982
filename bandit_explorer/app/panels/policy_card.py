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

    def __init__(self, match: Callable[[], None], forget: Callable[[], None]) -> None:
        super().__init__()
        tip = "Match the arms: set σ to the noisiest arm's scale"
        self.match = tool_button("arrow-collapse-vertical", tip, match, "Match")
        self.automatic = tool_button("restore", "Make σ automatic: it follows the arms", forget)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.automatic)
        row.addWidget(self.match)

    def refresh(self, policy: SigmaPolicy, environment: Environment) -> None:
        self.match.setEnabled(environment.scale not in (0, policy.sigma_in(environment)))
        self.automatic.setVisible(policy.sigma is not None)


class PolicyCard(QFrame):
    def __init__(self, session: Session, position: int) -> None:
        super().__init__()
        self._session = session
        self._position = position
        policy = self._policy()
        self.kind = policy.kind
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.radio = QRadioButton()
        self.radio.setAutoExclusive(False)  # in a group, Tab would reach only one of them
        self.radio.clicked.connect(lambda: session.select(position))
        self.radio.setToolTip(f"{policy.summary}\nSelect it to see its arms and its bounds.")
        self.radio.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.radio.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.rename_button = tool_button("pencil-outline", "Name this policy", self._rename)
        self.remove_button = tool_button("close", "Remove this policy", self._remove)
        self.remove_button.removes = True
        self.formula_button: QToolButton | None = None
        if isinstance(policy, OptimisticPolicy) and policy.as_formula(session.scenario.environment):
            self.formula_button = tool_button(
                "function-variant", "Edit as formula", self._as_formula
            )
        self.form = Form(self._parameters(), self._apply, session)
        self.form.fields["name"].set_visible(False)
        self.sigma_buttons: SigmaButtons | None = None
        if isinstance(policy, SigmaPolicy):
            self.sigma_buttons = SigmaButtons(self._match, partial(self._set_sigma, None))
            self.form.put_beside("sigma", self.sigma_buttons)
        self.convention, self.warning, self.fault = Note(MUTED), Note(CAUTION), Note(ERROR)
        self.fault.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        top = QHBoxLayout()
        top.setSpacing(0)
        for widget in filter(
            None, (self.radio, self.formula_button, self.rename_button, self.remove_button)
        ):
            top.addWidget(widget, widget is self.radio)
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(6, 2, 4, 6)
        column.setSpacing(2)
        column.addLayout(top)
        for part in (self.form, self.convention, self.warning, self.fault):
            column.addWidget(part)

    def refresh(self, theme: Theme) -> None:
        scenario, policy = self._session.scenario, self._policy()
        number = f" #{self._position + 1}"  # where the legend needs it to tell twins apart
        number *= scenario.policy_labels[self._position].endswith(number)
        self.radio.setText(literal(policy.one_line_name or policy.own_title) + number)
        self.radio.setChecked(self._position == self._session.view.policy)
        self.radio.setIcon(swatch(theme.policy(self._position)))
        self.remove_button.setEnabled(len(scenario.policies) > 1)
        self.form.display(policy)
        broken = policy.warning(scenario.environment)
        self.warning.say(broken and f"It {broken}.")
        convention = policy.convention(policy.problem(scenario.environment))
        self.convention.say(convention and f"{convention.capitalize()}.")
        fault, stays = self._session.faults.get(policy, ""), self._session.shows_last_good_run
        self.fault.say(fault + " The last good run is still shown." * bool(fault and stays))
        idle = policy.idle_fields(scenario.environment)
        if "prior" in self.form.fields:
            self.form.fields["prior"].set_visible("prior" not in idle)
        for key, value in policy.automatic_values(scenario.environment).items():
            field = self.form.fields[key]
            assert isinstance(field, NumberField)
            field.box.show_automatic(value)
        if self.sigma_buttons and isinstance(policy, SigmaPolicy):
            self.form.fields["sigma"].set_visible("sigma" not in idle)
            self.sigma_buttons.setVisible("sigma" not in idle)
            self.sigma_buttons.refresh(policy, scenario.environment)

    def _parameters(self) -> dict[str, Parameter]:
        return self._policy().parameters()

    def _policy(self) -> Policy:
        return self._session.scenario.policies[self._position]

    def _apply(self, key: str, value: Any) -> None:
        """Edit a field of the policy, and select the policy so that the effect is seen."""
        self._put(self.form.fields[key].parameter.label, self._policy().with_setting(key, value))

    def _put(self, what: str, policy: Policy, *, gesture: bool = True) -> None:
        session, position = self._session, self._position
        scenario = session.scenario.with_policy(position, policy)
        session.edit(f"{what} of policy {position + 1}", scenario, select=position, gesture=gesture)

    def _as_formula(self) -> None:
        policy = self._policy()
        assert isinstance(policy, OptimisticPolicy)
        typed = policy.as_formula(self._session.scenario.environment)
        assert typed is not None
        try:
            self._put("formula", Index(*typed, name=policy.name), gesture=False)
        except BanditError as error:  # with its f(t) inside, it may be too long
            self.fault.say(error.about("As a formula, it"))

    def _match(self) -> None:
        self._set_sigma(self._session.scenario.environment.scale)

    def _set_sigma(self, sigma: float | None) -> None:
        self._apply("sigma", sigma)
        self._session.end_gesture()

    def _rename(self) -> None:
        name = self.form.fields["name"]
        name.set_visible(name.editor.isHidden())
        if name.editor.isVisible():
            name.editor.setFocus()

    def _remove(self) -> None:
        fewer = self._session.scenario.without("policies", self._position)
        self._session.edit("remove policy", fewer)
