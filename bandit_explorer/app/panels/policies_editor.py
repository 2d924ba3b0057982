"""The setup panel's policies: a card each, and the menu that adds one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QMenu,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.panels.class_card import ClassCard
from bandit_explorer.app.panels.index_card import IndexCard
from bandit_explorer.app.panels.policy_card import PolicyCard
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_POLICIES
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.registry import FAMILIES
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import (
    discard,
    heading,
    scroll_to,
    tool_button,
)
from bandit_explorer.widgets.form import Form

_CARDS = {Index.kind: IndexCard, PythonPolicy.kind: ClassCard}


class PoliciesEditor(QWidget):
    starter_wanted = Signal()
    class_wanted = Signal()
    check_wanted = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._theme = LIGHT
        self.cards: list[PolicyCard] = []
        self._selected: PolicyCard | None = None
        self.add_button = tool_button("plus", f"Add a policy (up to {MAX_POLICIES})", text="Add")
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self, toolTipsVisible=True)
        for title, family in FAMILIES.items():
            menu.addMenu(group := QMenu(title, menu, toolTipsVisible=True))
            for policy in family:
                group.addAction(policy.title, partial(self._add, policy)).setToolTip(policy.summary)
        menu.addSeparator()
        menu.addAction("Type an index", self._add_index).setToolTip(Index.summary)
        menu.addAction("Write a Python class…", self.starter_wanted.emit)
        menu.addAction("Open a Python class…", self.class_wanted.emit)
        self.add_button.setMenu(menu)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(5)
        self._column.addLayout(heading("Policies", self.add_button))
        session.edited.connect(self._refresh)
        session.faults_changed.connect(self._refresh)
        self._refresh()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._refresh()

    def _refresh(self) -> None:
        kinds = [policy.kind for policy in self._session.scenario.policies]
        while [card.kind for card in self.cards] != kinds[: len(self.cards)]:
            card = self.cards.pop()
            for form in card.findChildren(Form):
                form.abandon()
            discard(card)
        for position in range(len(self.cards), len(kinds)):
            self.cards.append(
                card := _CARDS.get(kinds[position], PolicyCard)(self._session, position)
            )
            if isinstance(card, ClassCard):
                card.check_wanted.connect(self.check_wanted)
            self._column.addWidget(card)
        for card in self.cards:
            card.refresh(self._theme)
        selected = self.cards[self._session.view.policy]
        if selected is not self._selected:
            self._selected = selected
            if self.isVisible():  # once the layout has placed a new card
                QTimer.singleShot(30, selected, partial(self._bring_into_view, selected))
        self.add_button.setEnabled(len(kinds) < MAX_POLICIES)

    def _bring_into_view(self, card: PolicyCard) -> None:
        for part in (card, card.radio):  # all of it, or else its top
            scroll_to(part)

    def _add_index(self) -> None:
        self._add(Index)
        editor = self.cards[-1].form.fields["index"].editor
        QTimer.singleShot(0, editor, partial(editor.setFocus, Qt.FocusReason.ShortcutFocusReason))

    def _add(self, kind: type[Policy]) -> None:
        scenario = self._session.scenario
        policies = [*scenario.policies, kind.usual().suited_to(scenario.environment)]
        try:
            longer = replace(scenario, policies=policies)
        except BanditError as error:
            offer, yes = "Change the arms to suit it? This can be undone.", messages.Button.Yes
            if messages.ask(self, f"{error.problem}.", offer, yes | messages.Button.Cancel) != yes:
                return
            try:
                arms = kind.usual().nearest_supported(scenario.environment).arms
                longer = replace(scenario, policies=policies, arms=arms)
            except BanditError as other:  # another policy's f(t) may depend on K
                messages.complain(self, "The policy was not added.", other)
                return
        self._session.edit("add policy", longer, select=len(scenario.policies))
