"""Presenter mode: full screen on a chosen display, with nothing but the plots and the timeline."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QMouseEvent, QPalette, QScreen
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.panels.transport import Transport
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.widgets.controls import literal
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field

_ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.2, 1.35)


@guarded
class _Blank(QWidget):
    """A black cover over the window. Any key or click takes it away, and does nothing else."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setPalette(QPalette(Qt.GlobalColor.black, Qt.GlobalColor.black))
        self.setAutoFillBackground(True)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setAccessibleName("Blank screen")
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | QMouseEvent) -> None:
        self.hide()
        leave_field(self)

    mousePressEvent = keyPressEvent


@guarded
class Presenter(QObject):
    changed = Signal()  # whether it is presenting, or the size of the type
    said = Signal(str)

    def __init__(
        self,
        window: QMainWindow,
        preferences: Preferences,
        dock_layout: DockLayout,
        transport: Transport,
        commands: Mapping[str, QAction],
        screens: QMenu,
    ) -> None:
        super().__init__(window)
        self._window, self._preferences, self._dock_layout = window, preferences, dock_layout
        self._transport, self._commands, self._screens = transport, commands, screens
        self.presenting = False
        self.blank = _Blank(window)
        self._geometry, self._state = window.geometry(), window.windowState()
        sizes = {f"{zoom}": zoom for zoom in _ZOOMS}
        self._zoom = sizes.get(preferences.get("text size", ""), 1.0)
        screens.aboutToShow.connect(self._list_screens)
        window.installEventFilter(self)

    @property
    def zoom(self) -> float:
        return self._zoom if self.presenting else 1.0

    def handlers(self) -> dict[str, Callable[..., object]]:
        return {
            "present": self.present,
            "blank": self.cover,
            "larger": partial(self._resize_type, 1),
            "smaller": partial(self._resize_type, -1),
        }

    def present(self, on: bool) -> None:
        window = self._window
        self._commands["present"].setChecked(on)
        if on == self.presenting:
            return
        self.presenting = on
        if on:
            self._dock_layout.remember()
            self._geometry, self._state = window.normalGeometry(), window.windowState()
        self._dock_layout.put_away("presenting", ("setup", "regret", "lesson") * on)
        window.menuBar().setVisible(not on)
        self._transport.set_bare(on)
        self.changed.emit()
        if not on:
            window.setWindowState(Qt.WindowState.WindowNoState)
            if QGuiApplication.screenAt(self._geometry.center()):  # else it has been unplugged
                window.setGeometry(self._geometry)
            window.setWindowState(self._state)
            return
        if (screen := self._screen()) is not window.screen():
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.windowHandle().setScreen(screen)
            window.setGeometry(screen.geometry())
        window.setWindowState(Qt.WindowState.WindowFullScreen)

    def cover(self) -> None:
        self.blank.setGeometry(self._window.rect())
        self.blank.show()
        self.blank.raise_()
        self.blank.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.blank.setGeometry(self._window.rect())
        return False

    def _screen(self) -> QScreen:
        """The chosen display if it is there; else the window's own."""
        name = self._preferences.get("display", "")
        return next(
            (s for s in QGuiApplication.screens() if name and s.name() == name),
            self._window.screen(),
        )

    def _list_screens(self) -> None:
        self._screens.clear()
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            size = f"{screen.size().width()} × {screen.size().height()}"
            action = self._screens.addAction(f"&{number}  {literal(screen.name())}  ({size})")
            action.setCheckable(True)
            action.setChecked(screen is self._screen())
            action.triggered.connect(partial(self._present_on, screen.name()))

    def _present_on(self, name: str, checked: bool = True) -> None:
        self._preferences.set("display", name)
        self.present(True)

    def _resize_type(self, step: int) -> None:
        self._zoom = _ZOOMS[min(max(_ZOOMS.index(self._zoom) + step, 0), len(_ZOOMS) - 1)]
        self._preferences.set("text size", f"{self._zoom}")
        self.changed.emit()
        self.said.emit(f"Text size when presenting: {self._zoom:.0%}")
