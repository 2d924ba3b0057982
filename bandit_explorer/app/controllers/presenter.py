"""Presenter mode: full screen on a chosen display, with nothing but the plots and the timeline."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QMouseEvent, QPalette, QScreen
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.controllers.full_screen import FullScreen
from bandit_explorer.app.panels.transport import Transport
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import literal
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field

if TYPE_CHECKING:
    from bandit_explorer.app.panels.speaker_view import SpeakerView

_ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.2, 1.35)


@guarded
class _Blank(QWidget):
    """A black cover over the window. A click takes it away, as any key does."""

    dismissed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setPalette(QPalette(Qt.GlobalColor.black, Qt.GlobalColor.black))
        self.setAutoFillBackground(True)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setAccessibleName("Blank screen")
        self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.dismissed.emit()


@guarded
class Presenter(QObject):
    changed = Signal()  # whether it is presenting, or the size of the type
    said = Signal(str)
    speaker_shown = Signal(bool)

    def __init__(
        self,
        window: QMainWindow,
        preferences: Preferences,
        dock_layout: DockLayout,
        transport: Transport,
        commands: Mapping[str, QAction],
        screens: QMenu,
        make_speaker_view: Callable[[], "SpeakerView"],
    ) -> None:
        super().__init__(window)
        self._make_speaker_view = make_speaker_view
        self.speaker: SpeakerView | None = None
        self.theme = LIGHT
        commands["speaker"].setChecked(preferences.get("speaker view", "") != "off")
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenRemoved.connect(self._on_unplugged)
        self._window, self._preferences, self._dock_layout = window, preferences, dock_layout
        self._transport, self._commands, self._screens = transport, commands, screens
        self.presenting = False
        self.blank = _Blank(window)
        self.blank.dismissed.connect(self.uncover)
        self._projector: QScreen | None = None
        self.full_screen = FullScreen(window)
        self.full_screen.arrived.connect(self._place_speaker_view)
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
            "full-screen": lambda: self.full_screen.fill(not self._window.isFullScreen()),
            "speaker": self._want_speaker_view,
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
        self._dock_layout.put_away("presenting", ("setup", "regret", "lesson") * on)
        for bar in system.bars(window):
            bar.setVisible(not on)
        self._transport.set_bare(on)
        self.changed.emit()
        if on:
            self._project()
        else:
            self._show_speaker_view(None)
            self.full_screen.bring_back()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        if self.speaker:
            self.speaker.set_theme(theme)

    def close(self) -> None:
        if self.speaker:
            self._show_speaker_view(None)
            self.speaker.deleteLater()

    def cover(self) -> None:
        self.blank.setGeometry(self._window.rect())
        self.blank.show()
        self.blank.raise_()
        self.blank.setFocus()
        if self.speaker:
            self.speaker.outdate()

    def uncover(self) -> None:
        self.blank.hide()
        leave_field(self._window)
        if self.speaker:
            self.speaker.outdate()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.blank.setGeometry(self._window.rect())
        return False

    def _project(self) -> None:
        self._projector = self._screen()
        self._show_speaker_view(None)
        self.full_screen.send_out(self._projector)

    def _screen(self) -> QScreen:
        """The display to present on: the chosen one if it is there; else the likely projector.

        That is the window's own, unless it is the primary and the speaker view can have it.
        """
        own = self.full_screen.home_screen
        if chosen := _displays().get(self._preferences.get("display", "")):
            return chosen
        if self._commands["speaker"].isChecked() and own is QGuiApplication.primaryScreen():
            return next((each for each in QGuiApplication.screens() if _is_apart(each, own)), own)
        return own

    def _laptop(self, projector: QScreen, own: QScreen) -> QScreen | None:
        """The display for the speaker view, if it is wanted and there is a second one."""
        screens = (own, QGuiApplication.primaryScreen(), *QGuiApplication.screens())
        others = (screen for screen in screens if _is_apart(screen, projector))
        return next(others, None) if self._commands["speaker"].isChecked() else None

    def _want_speaker_view(self, on: bool) -> None:
        self._preferences.set("speaker view", "on" if on else "off")
        self._place_speaker_view()

    def _place_speaker_view(self) -> None:
        if self.presenting and self._projector:
            self._show_speaker_view(self._laptop(self._projector, self.full_screen.home_screen))

    def _show_speaker_view(self, screen: QScreen | None) -> None:
        if screen:
            if self.speaker is None:
                self.speaker = self._make_speaker_view()
                self.speaker.dismissed.connect(partial(self._show_speaker_view, None))
            self.speaker.open_on(screen, self.theme)
        elif self.speaker and self.speaker.isVisible():
            self.speaker.hide()
            self._window.activateWindow()
        self.speaker_shown.emit(screen is not None)

    def _on_unplugged(self, screen: QScreen) -> None:
        """The windows of a display that goes are moved, so the notes might face the class."""
        if screen is self._projector:
            self._projector = None
        if self.presenting and (not self._projector or len(QGuiApplication.screens()) < 2):
            self._show_speaker_view(None)

    def _list_screens(self) -> None:
        self._screens.clear()
        for number, (name, screen) in enumerate(_displays().items(), 1):
            size = f"{screen.size().width()} × {screen.size().height()}"
            action = self._screens.addAction(f"&{number}  {literal(name)}  ({size})")
            action.setCheckable(True)
            action.setChecked(screen is self._screen())
            action.triggered.connect(partial(self._present_on, name))

    def _present_on(self, name: str, checked: bool = True) -> None:
        self._preferences.set("display", name)
        if self.presenting:  # macOS's menus are within reach even then
            self._project()
        self.present(True)

    def _resize_type(self, step: int) -> None:
        self._zoom = _ZOOMS[min(max(_ZOOMS.index(self._zoom) + step, 0), len(_ZOOMS) - 1)]
        self._preferences.set("text size", f"{self._zoom}")
        self.changed.emit()
        self.said.emit(f"Text size when presenting: {self._zoom:.0%}")


def _displays() -> dict[str, QScreen]:
    """The displays from left to right, by name. Two of one model share theirs, so get numbers."""
    displays: dict[str, QScreen] = {}
    for screen in sorted(QGuiApplication.screens(), key=lambda each: each.geometry().left()):
        own = screen.name() or "Display"
        names = (f"{own} ({number})" if number > 1 else own for number in count(1))
        displays[next(name for name in names if name not in displays)] = screen
    return displays


def _is_apart(one: QScreen, other: QScreen) -> bool:
    """Whether two displays show different things, as mirrored ones do not."""
    return not one.geometry().intersects(other.geometry())
