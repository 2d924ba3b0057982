"""Taking a window into full screen, on its own display or on another, and back to where it was.

A window system changes a window's state in its own time, and loses what is asked meanwhile. Wayland
also ends a program that resizes a maximised window, and lets none move its own. So on one display
only the full-screen bit changes, and a window is hidden while it goes to another.
"""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from bandit_explorer.widgets import system
from bandit_explorer.widgets.guard import guarded

_FULL = Qt.WindowState.WindowFullScreen
_PATIENCE_MS = 1500  # for the system's word, which without a window manager never comes


class _Place(NamedTuple):
    screen: QScreen
    geometry: QRect  # when neither maximised nor full
    state: Qt.WindowState


@guarded
class FullScreen(QObject):
    arrived = Signal()  # the window is where it was last sent

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._home: _Place | None = None  # while it has been sent out
        self._has_moved = False
        self._wanted: _Place | bool | None = None  # a bool is the full-screen bit alone
        self._size: QSize | None = None  # of a window that was neither maximised nor full
        self._awaited = False  # the bit that the system is yet to confirm
        self._waiting = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._waiting.timeout.connect(self._go_on)

    @property
    def home_screen(self) -> QScreen:
        """The display that the window has when it is not sent out."""
        screen = self._home.screen if self._home else None
        return screen if screen and screen in QGuiApplication.screens() else self._window.screen()

    def fill(self, on: bool) -> None:
        """Fill the display that the window is on, or cease to."""
        if isinstance(place := self._wanted, _Place):
            self._want(place._replace(state=_with_bit(place.state, on)))
        else:
            self._want(on)

    def send_out(self, screen: QScreen) -> None:
        window = self._window
        if self._home is None and isinstance(self._wanted, _Place):  # it is still on its way back
            self._home, self._has_moved = self._wanted, True
        elif self._home is None:
            state = window.windowState()
            if self._wanted is not None:
                state = _with_bit(state, bool(self._wanted))
            self._home = _Place(window.screen(), window.normalGeometry(), state)
        self._has_moved |= screen is not window.screen()
        self._want(_Place(screen, screen.geometry(), _FULL) if self._has_moved else True)

    def bring_back(self) -> None:
        if home := self._home:
            home, has_moved = home._replace(screen=self.home_screen), self._has_moved
            self._home, self._has_moved = None, False
            self._want(home if has_moved else bool(home.state & _FULL))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_word = event.type() == QEvent.Type.WindowStateChange and event.spontaneous()
        is_full = bool(self._window.windowHandle().windowStates() & _FULL) if is_word else None
        if is_full == self._awaited and self._waiting.isActive():
            self._waiting.start(0)  # once the widget has heard it too
        return False

    def _want(self, wanted: _Place | bool) -> None:
        self._wanted = wanted
        if not self._waiting.isActive():
            self._go_on()

    def _go_on(self) -> None:
        window, wanted = self._window, self._wanted
        if handle := window.windowHandle():
            handle.removeEventFilter(self)
        if self._size and not window.isFullScreen():
            if not window.isMaximized():
                window.resize(self._size)  # on Wayland, Qt gives it back less its frame
            self._size = None
        if wanted is None:
            return
        if isinstance(wanted, bool):
            self._set_bit(wanted)
        elif window.isFullScreen() and system.name() == system.MACOS:
            self._set_bit(False)  # hidden in full screen, it would leave its Space behind, black
            return
        else:
            self._move(wanted)
        self._wanted = None
        self.arrived.emit()

    def _set_bit(self, on: bool) -> None:
        window, handle = self._window, self._window.windowHandle()
        if on == window.isFullScreen():
            if handle and not on and handle.windowStates() & _FULL:
                # A widget forgets its state when its panels outgrow the display.
                self._await(on)
                handle.setWindowStates(_with_bit(handle.windowStates(), on))
            return
        if on and system.name() == system.WAYLAND and not window.isMaximized():
            self._size = window.size()
        self._await(on)
        window.setWindowState(_with_bit(window.windowState(), on))

    def _move(self, place: _Place) -> None:
        window, geometry = self._window, QRect(place.geometry)
        screen = place.screen if place.screen in QGuiApplication.screens() else window.screen()
        if not screen.geometry().contains(geometry.center()):
            geometry.setSize(geometry.size().boundedTo(screen.availableSize()))
            geometry.moveCenter(screen.availableGeometry().center())
        window.hide()
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.setScreen(screen)
        window.setGeometry(geometry)
        window.setWindowState(place.state)
        if place.state & _FULL:
            self._await(True)
        window.show()
        window.activateWindow()

    def _await(self, bit: bool) -> None:
        if system.name() != system.WINDOWS and (handle := self._window.windowHandle()):
            self._awaited = bit
            handle.installEventFilter(self)
            self._waiting.start(_PATIENCE_MS)


def _with_bit(state: Qt.WindowState, on: bool) -> Qt.WindowState:
    return state | _FULL if on else state & ~_FULL
