"""The buttons that answer what an unknown name in a typed index stands for."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from bandit_explorer.model.policies.index import MEANINGS
from bandit_explorer.model.policy_base.index_notation import TOTAL, likely_meanings

_LIKELY_BUTTONS = 2  # This many of the likeliest meanings get a button each.


def _caption(meaning: str) -> str:
    if meaning == TOTAL:
        return MEANINGS[meaning].capitalize()
    return f"{meaning}, {MEANINGS[meaning]}"


def _button(text: str = "") -> QPushButton:
    button = QPushButton(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return button


class NameQuestion(QWidget):
    """Offers a name's likeliest meanings, then a constant, and a menu of every variable."""

    # This gives the name and its meaning. The meaning of a constant is its own name.
    answered = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self._name = ""
        self.likely_buttons = [_button() for _ in range(_LIKELY_BUTTONS)]
        for place, button in enumerate(self.likely_buttons):
            button.clicked.connect(partial(self._answer_likely, place))

        self.constant_button = _button("A constant")
        self.constant_button.setToolTip("It starts at 1, and gets a slider.")
        self.constant_button.clicked.connect(lambda: self._answer(self._name))

        self.menu = QMenu(self)
        for meaning in MEANINGS:
            self.menu.addAction(_caption(meaning), partial(self._answer, meaning))
        self.variable_button = _button("A variable")
        self.variable_button.setMenu(self.menu)

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        for buttons in (self.likely_buttons, (self.constant_button, self.variable_button)):
            row = QHBoxLayout()
            column.addLayout(row)
            for button in buttons:
                row.addWidget(button, 1)

    def ask(self, name: str) -> None:
        """Offer the answers for a name; or hide, if it is empty."""
        self._name = name
        likely = likely_meanings(name)
        for place, button in enumerate(self.likely_buttons):
            button.setVisible(place < len(likely))
            if place < len(likely):
                button.setText(_caption(likely[place]))
        self.constant_button.setVisible(name not in MEANINGS)
        self.setVisible(bool(name))

    def _answer_likely(self, place: int) -> None:
        self._answer(likely_meanings(self._name)[place])

    def _answer(self, meaning: str) -> None:
        self.answered.emit(self._name, meaning)
