"""The setup panel's policies: a card each, and the menu that adds one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.class_card import ClassCard
from bandit_explorer.app.panels.setup.index_card import IndexCard
from bandit_explorer.app.panels.setup.policy_card import PolicyCard
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_POLICIES
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.registry import FAMILIES
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import MUTED, Note, discard, heading, link_button, scroll_to
from bandit_explorer.widgets.editors.form import ParameterForm

_SPECIAL_CARDS = {Index.kind: IndexCard, PythonPolicy.kind: ClassCard}
_HOW_TO_SWITCH = "All get the same luck (random rewards). Click one to show it."
_LAYOUT_DELAY_MS = 30  # The layout has placed a new card by then.


class PoliciesEditor(QWidget):
    """Keeps a card for each policy of the session's scenario."""

    starter_wanted = Signal()  # The lecturer wants a new Python file with a class to start from.
    class_wanted = Signal()  # The lecturer wants to open a Python file.
    check_wanted = Signal(int, int)  # This passes on `ClassCard.check_wanted`.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._theme = LIGHT
        self.cards: list[PolicyCard] = []
        self._selected_card: PolicyCard | None = None
        self.add_button = link_button("+ Add", f"Add a policy (up to {MAX_POLICIES})")
        self.add_button.setAccessibleName("Add a policy")
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.add_button.setMenu(self._make_add_menu())
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(6)
        self._column.addLayout(heading("Policies", self.add_button))
        self.hint = Note(MUTED)
        self._column.addWidget(self.hint)
        session.edited.connect(self._refresh)
        session.coordinator.faults_changed.connect(self._refresh)
        self._refresh()

    def _make_add_menu(self) -> QMenu:
        menu = QMenu(self, toolTipsVisible=True)
        for title, family in FAMILIES.items():
            submenu = QMenu(title, menu, toolTipsVisible=True)
            menu.addMenu(submenu)
            for policy_class in family:
                action = submenu.addAction(policy_class.title, partial(self._add, policy_class))
                action.setToolTip(policy_class.summary)
        menu.addSeparator()
        menu.addAction("Type an index", self._add_index).setToolTip(Index.summary)
        menu.addAction("Write a Python class…", self.starter_wanted.emit)
        menu.addAction("Open a Python class…", self.class_wanted.emit)
        return menu

    def set_theme(self, theme: Theme) -> None:
        if theme != self._theme:
            self._theme = theme
            self._refresh()

    def _refresh(self) -> None:
        kinds = [policy.kind for policy in self._session.scenario.policies]
        # A card serves one kind of policy at one position. So the cards are kept up to the first
        # that no longer suits its policy, and the rest are made anew.
        while [card.kind for card in self.cards] != kinds[: len(self.cards)]:
            self._remove_last_card()
        for kind in kinds[len(self.cards) :]:
            self._append_card(kind)
        for card in self.cards:
            card.refresh(self._theme)
        self.hint.say(_HOW_TO_SWITCH if len(kinds) > 1 else "")
        self._follow_selection()
        self.add_button.setEnabled(len(kinds) < MAX_POLICIES)

    def _remove_last_card(self) -> None:
        card = self.cards.pop()
        for form in card.findChildren(ParameterForm):
            form.abandon()
        discard(card)

    def _append_card(self, kind: str) -> None:
        card_class = _SPECIAL_CARDS.get(kind, PolicyCard)
        card = card_class(self._session, position=len(self.cards))
        self.cards.append(card)
        if isinstance(card, ClassCard):
            card.check_wanted.connect(self.check_wanted)
        self._column.addWidget(card)

    def _follow_selection(self) -> None:
        """Scroll to the card of a policy that has just been selected."""
        card = self.cards[self._session.view.policy]
        if card is self._selected_card:
            return
        self._selected_card = card
        # A card that was selected by a press is in view, and must stay under the pointer.
        if self.isVisible() and not QApplication.mouseButtons():
            QTimer.singleShot(_LAYOUT_DELAY_MS, card, partial(self._bring_into_view, card))

    def _bring_into_view(self, card: PolicyCard, last_place: QRect | None = None) -> None:
        """Scroll to a card again and again, until it has come to rest.

        A new card can call up the scroll bar, which wraps the text above it and so moves the card.
        """
        place = QRect(card.mapTo(self.window(), QPoint()), card.size())
        if place == last_place or card is not self._selected_card:
            return
        scroll_to(card)
        scroll_to(card.radio)  # If the whole card does not fit, its top matters most.
        place.moveTopLeft(card.mapTo(self.window(), QPoint()))
        QTimer.singleShot(_LAYOUT_DELAY_MS, card, partial(self._bring_into_view, card, place))

    def _add_index(self) -> None:
        self._add(Index)
        editor = self.cards[-1].form.fields["index"].editor
        QTimer.singleShot(0, editor, partial(editor.setFocus, Qt.FocusReason.ShortcutFocusReason))

    def _add(self, policy_class: type[Policy]) -> None:
        """Add a policy with its usual settings. If the arms do not suit, offer to change them."""
        scenario = self._session.scenario
        policy = policy_class.usual()
        policies = [*scenario.policies, policy.suited_to(scenario.environment)]
        try:
            new_scenario = replace(scenario, policies=policies)
        except BanditError as error:
            if not self._may_change_arms(error):
                return
            try:
                suited = policy.nearest_supported(scenario.environment)
                new_scenario = replace(
                    scenario, policies=policies, arms=suited.arms, context=suited.context
                )
            except BanditError as second_error:  # Another policy's f(t) may depend on K.
                messages.complain(self, "The policy was not added.", second_error)
                return
        self._session.edit("add policy", new_scenario, select=len(scenario.policies))

    def _may_change_arms(self, error: BanditError) -> bool:
        question = "Change the arms to suit it? This can be undone."
        buttons = messages.Button.Yes | messages.Button.Cancel
        return messages.ask(self, f"{error.problem}.", question, buttons) == messages.Button.Yes
