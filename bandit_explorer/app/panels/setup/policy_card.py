"""One policy's card in the setup panel, with editors made from the policy's declaration."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QRadioButton, QToolButton, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policy_base.families.optimism import OptimisticPolicy
from bandit_explorer.model.policy_base.families.sigma import SigmaPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_names import short_name
from bandit_explorer.presentation.charts.notes import main_settings
from bandit_explorer.presentation.setup_words import describe_policy
from bandit_explorer.presentation.slider_stops import stops_of
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import (
    CAUTION,
    ERROR,
    MUTED,
    Card,
    Note,
    PaletteRole,
    embolden,
    link_button,
    text_button,
)
from bandit_explorer.widgets.editors.fields import Field, NumberField
from bandit_explorer.widgets.editors.form import ParameterForm
from bandit_explorer.widgets.editors.slider_field import SliderField
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field
from bandit_explorer.widgets.style.flat_shapes import Look
from bandit_explorer.widgets.style.flat_style import grow_with_type
from bandit_explorer.widgets.text_colour import set_text_colour

_SAID_BY_THE_TITLE = ("name", "class_name")


class SigmaButtons(QWidget):
    """The buttons under σ: one sets it to the arms' scale, and one makes it automatic."""

    def __init__(self, match: Callable[[], None], make_automatic: Callable[[], None]) -> None:
        super().__init__()
        self.match = link_button("Match arms", "Set σ to the noisiest arm's scale", match)
        self.automatic = link_button("Automatic", "Let σ follow the arms", make_automatic)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addStretch()
        row.addWidget(self.automatic)
        row.addWidget(self.match)

    def refresh(self, policy: SigmaPolicy, environment: Environment) -> None:
        """Offer only the buttons that would change this policy's σ. It cannot be matched to 0."""
        self.match.setVisible(environment.scale not in (0, policy.sigma_in(environment)))
        self.automatic.setVisible(policy.sigma is not None)


@guarded
class PolicyCard(Card):
    """Edits the policy at `position` in the session's scenario, counted from 0.

    Its fields are those of the kind of policy that it finds there when it is made. The main ones
    are always in view. Any other is folded away while it has its default value.
    """

    def __init__(self, session: Session, position: int) -> None:
        super().__init__()
        self._session = session
        self._position = position
        policy = self._policy()
        self.kind = policy.kind
        self._main_keys = main_settings(policy)
        self._stops_depend_on: dict[str, float] = {}  # Each slider's stops were chosen for this.
        session.started.connect(self._forget_stops)
        self.radio = self._make_radio_button()
        self.title = Note(PaletteRole.WindowText)
        embolden(self.title)
        tip = "Rename or remove this policy, and see its other settings"
        self.more_button = text_button("More", tip, look=Look.QUIET)
        self.more_button.setCheckable(True)
        self.more_button.toggled.connect(lambda: self._on_fold_toggled())
        self.summary = Note(MUTED, describe_policy(policy))
        self.form = ParameterForm(
            self._parameters_in_order(), self._apply, session, sliders=self._main_keys
        )
        self.sigma_buttons: SigmaButtons | None = None
        if isinstance(policy, SigmaPolicy):
            self.sigma_buttons = SigmaButtons(self._match_sigma, partial(self._set_sigma, None))
            self.form.put_under("sigma", self.sigma_buttons)
        self.remove_button = link_button("Remove", "Remove this policy", self._remove)
        self.remove_button.removes = True
        self.formula_button: QToolButton | None = None
        if isinstance(policy, OptimisticPolicy) and policy.as_formula(session.scenario.environment):
            tip = "Edit as formula: turn it into a typed index, which can be changed freely"
            self.formula_button = link_button("As formula", tip, self._convert_to_formula)
        self._commands = QWidget()
        self.warning = Note(CAUTION)
        self.fault = Note(ERROR)
        self.fault.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._column = QVBoxLayout(self)
        self._lay_out()

    def _make_radio_button(self) -> QRadioButton:
        radio = QRadioButton()
        grow_with_type(radio)
        radio.setAutoExclusive(False)  # In a group, Tab would reach only one of the buttons.
        radio.clicked.connect(lambda: self._session.select(self._position))
        radio.setToolTip("Show this policy's arms and its bounds (P goes to the next)")
        radio.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return radio

    def _lay_out(self) -> None:
        title_row = QHBoxLayout()
        title_row.setSpacing(5)
        title_row.addWidget(self.radio)
        title_row.addWidget(self.title, stretch=1)
        title_row.addWidget(self.more_button)
        commands = QHBoxLayout(self._commands)
        commands.setContentsMargins(0, 0, 0, 0)
        commands.setSpacing(0)
        if self.formula_button:
            commands.addWidget(self.formula_button)
        commands.addStretch()
        commands.addWidget(self.remove_button)
        self._column.setContentsMargins(8, 5, 8, 8)
        self._column.setSpacing(4)
        self._column.addLayout(title_row)
        for part in (self.summary, self.form, self.warning, self.fault):
            self._column.addWidget(part)
        self._column.addWidget(self._commands)

    def refresh(self, theme: Theme) -> None:
        """Show the policy as the session now has it, with its colour in this theme."""
        is_selected = self._position == self._session.view.policy
        self.set_chosen(is_selected)
        self.radio.setChecked(is_selected)
        self.radio.setAccessibleName(self._title())
        self.title.say(self._title())
        self.remove_button.setEnabled(len(self._session.scenario.policies) > 1)
        self.form.display(self._policy())
        self._show_notes()
        self.summary.say(describe_policy(self._policy()))
        self._show_automatic_values()
        self._offer_stops()
        self._fold_fields()
        set_text_colour(self.title, theme.policy(self._position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        leave_field(self)
        self._session.select(self._position)

    def _title(self) -> str:
        """The policy's name, with its number if the legend needs that to tell it from a twin."""
        title = short_name(self._policy(), self._session.scenario.policies)
        number = f" #{self._position + 1}"
        if self._session.scenario.policy_labels[self._position].endswith(number):
            return title + number
        return title

    def _show_notes(self) -> None:
        policy = self._policy()
        environment = self._session.scenario.environment
        broken_assumption = policy.warning(environment)
        self.warning.say(f"It {broken_assumption}." if broken_assumption else policy.privilege)
        fault = self._session.coordinator.faults.get(policy, "")
        if fault and self._session.coordinator.shows_last_good_run:
            fault += " The last good run is still shown."
        self.fault.say(fault)

    def _show_automatic_values(self) -> None:
        environment = self._session.scenario.environment
        values = self._policy().automatic_values(environment)
        for key, field in self.form.fields.items():
            if isinstance(field, NumberField) and field.box.parameter.automatic:
                is_secret = field.box.parameter.reveals_mean and self._session.view.means_hidden
                field.box.show_automatic(None if is_secret else values.get(key))

    def _offer_stops(self) -> None:
        """Give new stops to the sliders that need them. With many arms they are slow to find."""
        scenario = self._session.scenario
        rounds_per_arm = scenario.horizon / len(scenario.arms)
        for key, field in self.form.fields.items():
            if not isinstance(field, SliderField):
                continue
            value = getattr(self._policy(), key)
            number = field.box.parameter
            # A count ranges up to an arm's share of the rounds. Other numbers follow the noise.
            extent = rounds_per_arm if number.whole else scenario.environment.scale
            if extent != self._stops_depend_on.get(key) or value not in field.slider.stops:
                self._stops_depend_on[key] = extent
                path = f"policies.{self._position + 1}.{key}"
                field.offer(stops_of(scenario, path, number, value))

    def _forget_stops(self) -> None:
        """Let another document choose the sliders' stops afresh."""
        self._stops_depend_on.clear()

    def _on_fold_toggled(self) -> None:
        is_open = self.more_button.isChecked()
        self.more_button.setText("Less" if is_open else "More")
        if not is_open and not self.more_button.hasFocus():
            leave_field(self)
            self.form.abandon()  # A complaint must not outlast its field.
        self._fold_fields()

    def _fold_fields(self) -> None:
        """Hide the fields that are folded away, and those that have no effect on these arms."""
        policy = self._policy()
        environment = self._session.scenario.environment
        idle_keys = policy.idle_fields(environment)
        for key, field in self.form.fields.items():
            field.set_visible(key not in idle_keys and self._is_wanted(key, field))
        if self.sigma_buttons and isinstance(policy, SigmaPolicy):
            is_wanted = self.more_button.isChecked() or bool(self.warning.text())
            self.sigma_buttons.setVisible(is_wanted and "sigma" not in idle_keys)
            self.sigma_buttons.refresh(policy, environment)
        self._commands.setVisible(self.more_button.isChecked())

    def _is_wanted(self, key: str, field: Field) -> bool:
        if key in self._main_keys or self.more_button.isChecked() or field.editor.hasFocus():
            return True
        # Without rows it is idle. With them, it is the first thing to try.
        if key == "per_context":
            return True
        if key in _SAID_BY_THE_TITLE:
            return False
        policy = self._policy()
        defaults = {each.name: each.default for each in dataclasses.fields(policy)}
        return bool(getattr(policy, key) != defaults[key])

    def _parameters_in_order(self) -> dict[str, Parameter]:
        """The main fields and then the rest, so that unfolding moves nothing that was in view."""
        declared = self._parameters()
        keys = sorted(declared, key=lambda key: (key not in self._main_keys, key == "name"))
        return {key: declared[key] for key in keys}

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
            index = Index(*formula, name=policy.name, per_context=policy.per_context)
            self._replace_policy("formula", index, gesture=False)
        except BanditError as error:  # With its f(t) written out, the formula may be too long.
            self.fault.say(error.about("As a formula, it"))

    def _match_sigma(self) -> None:
        self._set_sigma(self._session.scenario.environment.scale)

    def _set_sigma(self, sigma: float | None) -> None:
        self._apply("sigma", sigma)
        self._session.end_gesture()

    def _remove(self) -> None:
        scenario = self._session.scenario.without("policies", self._position)
        self._session.edit("remove policy", scenario)
