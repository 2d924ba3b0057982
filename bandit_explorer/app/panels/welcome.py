"""The offer of a tour, until it is taken up or turned down."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QMenuBar, QWidget

from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import PaletteRole, embolden, tool_button
from bandit_explorer.widgets.guard import guarded


@guarded
class Welcome(QWidget):
    """Offers the tour in the menu bar's corner, or on macOS at the end of a status bar.

    Its `row` also has room for a toast.

    Args:
        window: The window in whose bar it stands.
        preferences: Where it remembers that the offer has been answered.
        start: Starts the tour.
    """

    def __init__(
        self, window: QMainWindow, preferences: Preferences, start: Callable[[], object]
    ) -> None:
        bar = window.statusBar() if system.name() == system.MACOS else window.menuBar()
        super().__init__(bar)
        self._preferences = preferences
        self._bar: QWidget = bar
        self.start = tool_button(
            "school-outline", "Five minutes; also under Help", start, "New here? Take the tour"
        )
        self.start.setForegroundRole(PaletteRole.Link)
        embolden(self.start)
        self.decline = tool_button("close", "No, thank you")
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(0)
        for button in (self.start, self.decline):
            button.clicked.connect(self.withdraw)
            self.row.addWidget(button)
            button.setVisible(not preferences.get("tour offered", ""))
        if isinstance(bar, QMenuBar):
            bar.setCornerWidget(self, Qt.Corner.TopRightCorner)
        else:
            policy = self.decline.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # So the plots keep their height when it goes.
            self.decline.setSizePolicy(policy)
            bar.setSizeGripEnabled(False)
            bar.addPermanentWidget(self)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and isinstance(self._bar, QMenuBar):
            # A menu bar notices its corner's new size only when the corner is set again.
            self._bar.setCornerWidget(self, Qt.Corner.TopRightCorner)
        return super().event(event)

    def spare_width(self) -> int:
        """The width between the menus and the offer."""
        offer = sum(button.width() for button in (self.start, self.decline) if button.isVisible())
        menus = 0
        if isinstance(self._bar, QMenuBar):
            menus = sum(self._bar.actionGeometry(menu).width() for menu in self._bar.actions())
        margins = 2 * self.fontMetrics().height()
        return self._bar.width() - menus - offer - margins

    def withdraw(self) -> None:
        """Hide the offer, now and at every later launch."""
        self._preferences.set("tour offered", "yes")
        self.start.hide()
        self.decline.hide()
