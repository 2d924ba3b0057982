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
_CONFIRMATION_TIMEOUT_MS = 1500  # Without a window manager, no confirmation ever comes.


class _Place(NamedTuple):
    """Where a window is, and in what state."""

    screen: QScreen
    geometry: QRect  # This is its geometry when it is neither maximised nor full.
    state: Qt.WindowState


@guarded
class FullScreen(QObject):
    """Changes a window's full-screen state and its display, one request at a time.

    While the system has yet to confirm a change, only the newest request is kept, to be made next.
    """

    arrived = Signal()  # The window is where it was last sent.

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._home: _Place | None = None  # While the window is sent out, it is to return here.
        self._has_changed_display = False
        # A request is a place to go to, or else just whether to fill the present display.
        self._request: _Place | bool | None = None
        self._size_to_restore: QSize | None = None
        self._expects_full = False  # This is the state that the system has yet to confirm.
        # This timer runs while a confirmation is awaited.
        self._confirmation = QTimer(self, singleShot=True, interval=_CONFIRMATION_TIMEOUT_MS)
        self._confirmation.timeout.connect(self._carry_out_request)

    @property
    def home_screen(self) -> QScreen:
        """The display that the window has when it is not sent out."""
        if self._home:
            return self._if_still_connected(self._home.screen)
        return self._window.screen()

    def fill(self, on: bool) -> None:
        """Fill the display that the window is on or is going to; or, if not `on`, cease to."""
        if isinstance(self._request, _Place):
            state = _with_full_screen(self._request.state, on)
            self._submit(self._request._replace(state=state))
        else:
            self._submit(on)

    def send_out(self, screen: QScreen) -> None:
        """Fill this display, and remember where the window was for `bring_back`."""
        if self._home is None:
            self._remember_home()
        if screen is not self._window.screen():
            self._has_changed_display = True
        if self._has_changed_display:
            self._submit(_Place(screen, screen.geometry(), _FULL))
        else:
            self._submit(True)

    def _remember_home(self) -> None:
        if isinstance(self._request, _Place):  # The window is still on its way back.
            self._home = self._request
            self._has_changed_display = True
            return
        window = self._window
        state = window.windowState()
        if self._request is not None:
            state = _with_full_screen(state, self._request)
        self._home = _Place(window.screen(), window.normalGeometry(), state)

    def bring_back(self) -> None:
        """Return the window to the display and the state that it had before `send_out`."""
        if self._home is None:
            return
        home = self._home._replace(screen=self.home_screen)
        request = home if self._has_changed_display else bool(home.state & _FULL)
        self._home = None
        self._has_changed_display = False
        self._submit(request)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Listen to the window's handle for the system's confirmation."""
        if event.type() == QEvent.Type.WindowStateChange and event.spontaneous():
            is_full = bool(self._window.windowHandle().windowStates() & _FULL)
            if is_full == self._expects_full and self._confirmation.isActive():
                self._confirmation.start(0)  # The widget must hear of the change first.
        return False

    def _submit(self, request: _Place | bool) -> None:
        self._request = request
        if not self._confirmation.isActive():
            self._carry_out_request()

    def _carry_out_request(self) -> None:
        """Finish the last change, and then make the one that is waiting, if there is one."""
        window = self._window
        request = self._request
        if handle := window.windowHandle():
            handle.removeEventFilter(self)
        self._restore_size()
        if request is None:
            return
        if isinstance(request, bool):
            self._set_full_screen(request)
        elif window.isFullScreen() and system.name() == system.MACOS:
            # Hidden in full screen, the window would leave its Space behind, black. So it first
            # leaves full screen, and the request waits for that to be confirmed.
            self._set_full_screen(False)
            return
        else:
            self._move(request)
        self._request = None
        self.arrived.emit()

    def _restore_size(self) -> None:
        """Mend the size after full screen on Wayland, where Qt gives it back less its frame."""
        if not self._size_to_restore or self._window.isFullScreen():
            return
        if not self._window.isMaximized():
            self._window.resize(self._size_to_restore)
        self._size_to_restore = None

    def _set_full_screen(self, on: bool) -> None:
        window = self._window
        handle = window.windowHandle()
        if on != window.isFullScreen():
            if on and system.name() == system.WAYLAND and not window.isMaximized():
                self._size_to_restore = window.size()
            self._await_confirmation(full=on)
            window.setWindowState(_with_full_screen(window.windowState(), on))
        elif not on and handle and handle.windowStates() & _FULL:
            # A widget forgets that it is full when its panels outgrow the display. Its handle is
            # then still full, and must be told directly.
            self._await_confirmation(full=False)
            handle.setWindowStates(_with_full_screen(handle.windowStates(), False))

    def _move(self, place: _Place) -> None:
        window = self._window
        screen = self._if_still_connected(place.screen)
        geometry = QRect(place.geometry)
        if not screen.geometry().contains(geometry.center()):
            geometry.setSize(geometry.size().boundedTo(screen.availableSize()))
            geometry.moveCenter(screen.availableGeometry().center())
        window.hide()
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.setScreen(screen)
        window.setGeometry(geometry)
        window.setWindowState(place.state)
        if place.state & _FULL:
            self._await_confirmation(full=True)
        window.show()
        window.activateWindow()

    def _if_still_connected(self, screen: QScreen) -> QScreen:
        """This display, or the window's own if this one has been unplugged."""
        return screen if screen in QGuiApplication.screens() else self._window.screen()

    def _await_confirmation(self, *, full: bool) -> None:
        """Hold back further requests until the system reports this state. Windows needs no wait."""
        handle = self._window.windowHandle()
        if handle and system.name() != system.WINDOWS:
            self._expects_full = full
            handle.installEventFilter(self)
            self._confirmation.start(_CONFIRMATION_TIMEOUT_MS)


def _with_full_screen(state: Qt.WindowState, on: bool) -> Qt.WindowState:
    return state | _FULL if on else state & ~_FULL
