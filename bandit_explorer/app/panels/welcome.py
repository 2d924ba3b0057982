"""The offer of a tour, until it is taken up or turned down."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.widgets.controls import link_button, tool_button


class Welcome(QWidget):
    """A link that starts the tour, and a button that declines it.

    Args:
        preferences: Where it remembers that the offer has been answered.
        start: Starts the tour.
    """

    def __init__(self, preferences: Preferences, start: Callable[[], object]) -> None:
        super().__init__()
        self._preferences = preferences
        self.start = link_button("New here? Take the tour", "Five minutes; also under Help", start)
        self.decline = tool_button("close", "No, thank you")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for button in (self.start, self.decline):
            button.clicked.connect(self.withdraw)
            row.addWidget(button)
            button.setVisible(not preferences.get("tour offered", ""))

    def withdraw(self) -> None:
        """Hide the offer, now and at every later launch."""
        self._preferences.set("tour offered", "yes")
        self.start.hide()
        self.decline.hide()
