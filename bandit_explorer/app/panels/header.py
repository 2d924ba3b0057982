"""The buttons at the top right of the window: Search, Export and Present."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QMenuBar, QToolBar, QWidget

from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import button_for
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.style.flat_shapes import Look
from bandit_explorer.widgets.toast import Toast

_BUTTONS = {
    "search": ("Search", Look.QUIET),
    "export": ("Export…", Look.OUTLINED),
    "present": ("Present", Look.PRIMARY),
}
_ICON_SIZE = 1.15  # lines of text
_MARGINS_PX = (0, 4, 10, 4)
_SPACING_PX = 8
_TOAST_CLEARANCE_LINES = 2


@guarded
class Header(QWidget):
    """A row of buttons in the menu bar's corner, with room for a toast.

    On macOS the menus are not in the window, so the row has a tool bar of its own.

    Args:
        window: The window at whose top it stands.
        commands: The window's actions by key. The buttons trigger these.
        offer: The offer of a tour, which gives way to the toast.
        toast: The window's toast.
    """

    def __init__(
        self, window: QMainWindow, commands: Mapping[str, QAction], offer: QWidget, toast: Toast
    ) -> None:
        bar = _add_tool_bar(window) if system.name() == system.MACOS else window.menuBar()
        super().__init__(bar)
        self._bar: QWidget = bar
        self._offer = offer
        self._toast = toast
        self.buttons = {
            key: button_for(commands[key], text, _ICON_SIZE, look)
            for key, (text, look) in _BUTTONS.items()
        }
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(*_MARGINS_PX)
        self._row.setSpacing(_SPACING_PX)
        self._row.addStretch()
        for widget in (offer, *self.buttons.values()):
            self._row.addWidget(widget)
        if isinstance(bar, QMenuBar):
            bar.setCornerWidget(self, Qt.Corner.TopRightCorner)
        else:
            bar.addWidget(self)
        self.take_toast()

    def take_toast(self) -> None:
        self._toast.stand_in(self._row, self._spare_width)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._offer.setVisible(self._toast.isHidden())
            if isinstance(self._bar, QMenuBar):
                # A menu bar notices its corner's new size only when the corner is set again.
                self._bar.setCornerWidget(self, Qt.Corner.TopRightCorner)
        return super().event(event)

    def _spare_width(self) -> int:
        """The width between the menus and the buttons."""
        buttons = sum(button.width() + _SPACING_PX for button in self.buttons.values())
        menus = 0
        if isinstance(self._bar, QMenuBar):
            menus = sum(self._bar.actionGeometry(menu).width() for menu in self._bar.actions())
        clearance = _TOAST_CLEARANCE_LINES * self.fontMetrics().height()
        return self._bar.width() - menus - buttons - clearance


def _add_tool_bar(window: QMainWindow) -> QToolBar:
    bar = QToolBar(system.HEADER_BAR, window, movable=False)
    bar.setObjectName(system.HEADER_BAR)
    window.addToolBar(Qt.ToolBarArea.TopToolBarArea, bar)
    return bar
