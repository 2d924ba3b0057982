"""The window system that the app runs on. Tests stand in for another by replacing `name`."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QToolBar, QWidget

MACOS = "cocoa"
WINDOWS = "windows"
WAYLAND = "wayland"
HEADER_BAR = "Header"  # This is the name of the tool bar that stands in for the menu bar's corner.


def name() -> str:
    """Qt's name for the window system, without any variant: "wayland" for "wayland-egl"."""
    return QGuiApplication.platformName().partition("-")[0]


def bars(window: QMainWindow) -> list[QWidget]:
    """The window's menu bar, and the tool bar of the header's buttons if there is one.

    Only macOS has that tool bar, because its menus are outside the window.
    """
    return [window.menuBar(), *window.findChildren(QToolBar, HEADER_BAR)]
