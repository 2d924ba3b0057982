"""The offer of a tour, in the corner of the menu bar until it is taken up or turned down."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QWidget

from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.widgets.controls import Role, embolden, tool_button


class Welcome(QWidget):
    def __init__(
        self, window: QMainWindow, preferences: Preferences, start: Callable[[], object]
    ) -> None:
        super().__init__(window.menuBar())
        self._preferences = preferences
        self.start = tool_button(
            "school-outline", "Five minutes; also under Help", start, "New here? Take the tour"
        )
        self.start.setForegroundRole(Role.Link)
        embolden(self.start)
        self.decline = tool_button("close", "No, thank you")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for button in (self.start, self.decline):
            button.clicked.connect(self._withdraw)
            row.addWidget(button)
        window.menuBar().setCornerWidget(self, Qt.Corner.TopRightCorner)
        self.setVisible(not preferences.get("tour offered", ""))

    def _withdraw(self) -> None:
        self._preferences.set("tour offered", "yes")
        self.hide()
