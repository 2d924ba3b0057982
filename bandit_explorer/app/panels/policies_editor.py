"""The setup panel's policies: a card each, with editors made from the policy's declaration."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QMenu,
    QRadioButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_POLICIES
from bandit_explorer.model.policies.registry import FAMILIES
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import (
    CAUTION,
    Note,
    discard,
    heading,
    literal,
    scroll_to,
    swatch,
    tool_button,
)
from bandit_explorer.widgets.form import Form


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
        self.form = Form(policy.parameters(), self._apply, session)
        self.form.fields["name"].set_visible(False)
        self.match_button: QToolButton | None = None
        if "sigma" in self.form.fields:
            tip = "Match the arms: set σ to the noisiest arm's scale"
            self.match_button = tool_button("arrow-collapse-vertical", tip, self._match, "Match")
            self.form.put_beside("sigma", self.match_button)
        self.warning = Note(CAUTION)
        top = QHBoxLayout()
        top.setSpacing(0)
        for widget in (self.radio, self.rename_button, self.remove_button):
            top.addWidget(widget, widget is self.radio)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 2, 4, 6)
        column.setSpacing(2)
        column.addLayout(top)
        column.addWidget(self.form)
        column.addWidget(self.warning)

    def refresh(self, theme: Theme) -> None:
        scenario, policy = self._session.scenario, self._policy()
        number = f" #{self._position + 1}"  # where the legend needs it to tell twins apart
        number *= scenario.policy_labels[self._position].endswith(number)
        self.radio.setText(literal(policy.one_line_name or policy.title) + number)
        self.radio.setChecked(self._position == self._session.view.policy)
        self.radio.setIcon(swatch(theme.policy(self._position)))
        self.remove_button.setEnabled(len(scenario.policies) > 1)
        self.form.display(policy)
        broken = policy.warning(scenario.environment)
        self.warning.say(broken and f"It {broken}.")
        if self.match_button:
            counts = "sigma" not in policy.idle_fields(scenario.environment)
            self.form.fields["sigma"].set_visible(counts)
            self.match_button.setVisible(counts)
            self.match_button.setEnabled(
                scenario.environment.scale not in (0, vars(policy)["sigma"])
            )

    def _policy(self) -> Policy:
        return self._session.scenario.policies[self._position]

    def _apply(self, key: str, value: Any) -> None:
        """Edit a field of the policy, and select the policy so that the effect is seen."""
        session, position = self._session, self._position
        scenario = session.scenario.with_policy(position, replace(self._policy(), **{key: value}))
        text = f"{self.form.fields[key].parameter.label} of policy {position + 1}"
        session.edit(text, scenario, select=position, gesture=True)

    def _match(self) -> None:
        self._apply("sigma", self._session.scenario.environment.scale)
        self._session.end_gesture()

    def _rename(self) -> None:
        name = self.form.fields["name"]
        name.set_visible(name.editor.isHidden())
        if name.editor.isVisible():
            name.editor.setFocus()

    def _remove(self) -> None:
        fewer = self._session.scenario.without("policies", self._position)
        self._session.edit("remove policy", fewer)


class PoliciesEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._theme = LIGHT
        self.cards: list[PolicyCard] = []
        self._selected: PolicyCard | None = None
        self.add_button = tool_button("plus", f"Add a policy (up to {MAX_POLICIES})", text="Add")
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self, toolTipsVisible=True)
        for family in FAMILIES:
            menu.addSeparator()
            for policy in family:
                menu.addAction(policy.title, partial(self._add, policy)).setToolTip(policy.summary)
        self.add_button.setMenu(menu)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(5)
        self._column.addLayout(heading("Policies", self.add_button))
        session.edited.connect(self._refresh)
        self._refresh()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._refresh()

    def _refresh(self) -> None:
        kinds = [policy.kind for policy in self._session.scenario.policies]
        while [card.kind for card in self.cards] != kinds[: len(self.cards)]:
            card = self.cards.pop()
            card.form.abandon()
            discard(card)
        for position in range(len(self.cards), len(kinds)):
            self.cards.append(card := PolicyCard(self._session, position))
            self._column.addWidget(card)
        for card in self.cards:
            card.refresh(self._theme)
        selected = self.cards[self._session.view.policy]
        if selected is not self._selected:
            self._selected = selected
            if self.isVisible():  # once the layout has placed a new card
                QTimer.singleShot(30, selected, lambda: scroll_to(selected.radio))
        self.add_button.setEnabled(len(kinds) < MAX_POLICIES)

    def _add(self, kind: type[Policy]) -> None:
        scenario = self._session.scenario
        policies = [*scenario.policies, kind()]
        try:
            longer = replace(scenario, policies=policies)
        except BanditError as error:
            offer, yes = "Change the arms to suit it? This can be undone.", messages.Button.Yes
            if messages.ask(self, f"{error.problem}.", offer, yes | messages.Button.Cancel) != yes:
                return
            try:
                arms = kind().nearest_supported(scenario.environment).arms
                longer = replace(scenario, policies=policies, arms=arms)
            except BanditError as other:  # another policy's f(t) may depend on K
                messages.complain(self, "The policy was not added.", other)
                return
        self._session.edit("add policy", longer, select=len(scenario.policies))
