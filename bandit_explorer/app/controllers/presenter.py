"""Presenter mode: full screen on a chosen display, with nothing but the plots and the timeline."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QMouseEvent, QPalette, QScreen
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.controllers.full_screen import FullScreen
from bandit_explorer.app.panels.transport import Transport
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.base.names import unused_name
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import literal
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field

if TYPE_CHECKING:
    from bandit_explorer.app.panels.speaker_view import SpeakerView

_ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.2, 1.35)  # These factors enlarge the type while presenting.
_ALL_DOCKS = ("setup", "regret", "lesson")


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
    """Starts and ends presenting, blanks the screen, and places the speaker view.

    Args:
        window: The main window, which is the one that is projected.
        preferences: Where the display, the size of type and the speaker view are remembered.
        dock_layout: What puts the docks away meanwhile.
        transport: The bar at the foot, which keeps only its timeline meanwhile.
        commands: The window's actions by key.
        screens: An empty menu, which this fills with the displays whenever it opens.
        make_speaker_view: Makes the speaker view, when that is first wanted.
    """

    changed = Signal()  # Presenting has started or ended, or the size of its type has changed.
    said = Signal(str)  # It gives a remark for the toast.
    speaker_shown = Signal(bool)  # It gives whether the speaker view is now open.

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
        self._window = window
        self._preferences = preferences
        self._dock_layout = dock_layout
        self._transport = transport
        self._commands = commands
        self._screens_menu = screens
        self._make_speaker_view = make_speaker_view
        self.presenting = False
        self.theme = LIGHT
        self.speaker: SpeakerView | None = None
        self._projector: QScreen | None = None
        zooms_by_text = {str(zoom): zoom for zoom in _ZOOMS}
        self._zoom = zooms_by_text.get(preferences.get("text size", ""), 1.0)
        commands["speaker"].setChecked(preferences.get("speaker view", "") != "off")
        self.blank = _Blank(window)
        self.blank.dismissed.connect(self.uncover)
        self.full_screen = FullScreen(window)
        self.full_screen.arrived.connect(self._place_speaker_view)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenRemoved.connect(self._on_unplugged)
        screens.aboutToShow.connect(self._list_screens)
        window.installEventFilter(self)

    @property
    def zoom(self) -> float:
        """The factor by which the type of the plots and of a page's words is now enlarged."""
        return self._zoom if self.presenting else 1.0

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        return {
            "present": self.present,
            "full-screen": lambda: self.full_screen.fill(not self._window.isFullScreen()),
            "speaker": self._want_speaker_view,
            "blank": self.cover,
            "larger": partial(self._resize_type, 1),
            "smaller": partial(self._resize_type, -1),
        }

    def present(self, on: bool) -> None:
        """Start presenting; or, if not `on`, put the window back as it was."""
        self._commands["present"].setChecked(on)
        if on == self.presenting:
            return
        self.presenting = on
        if on:
            self._dock_layout.remember()
        self._dock_layout.put_away("presenting", _ALL_DOCKS if on else ())
        for bar in system.bars(self._window):
            bar.setVisible(not on)
        self._transport.set_bare(on)
        self.changed.emit()
        if on:
            self._project()
        else:
            self._hide_speaker_view()
            self.full_screen.bring_back()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        if self.speaker:
            self.speaker.set_theme(theme)

    def close(self) -> None:
        """Destroy the speaker view, which has no parent to do so."""
        if self.speaker:
            self._hide_speaker_view()
            self.speaker.next_page.session.close()
            self.speaker.deleteLater()

    def cover(self) -> None:
        """Blank the screen."""
        self.blank.setGeometry(self._window.rect())
        self.blank.show()
        self.blank.raise_()
        self.blank.setFocus()
        if self.speaker:
            self.speaker.outdate()

    def uncover(self) -> None:
        """End the blanking."""
        self.blank.hide()
        leave_field(self._window)
        if self.speaker:
            self.speaker.outdate()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.blank.setGeometry(self._window.rect())
        return False

    def _project(self) -> None:
        self._projector = self._choose_projector()
        self._hide_speaker_view()  # It is placed anew when the window has arrived.
        self.full_screen.send_out(self._projector)

    def _choose_projector(self) -> QScreen:
        """The display to present on: the one chosen in the menu, if it is there.

        Otherwise it is the window's own. But if that is the primary display and the speaker view
        is wanted, the speaker view keeps it, and another display is taken for the projector.
        """
        chosen = _displays().get(self._preferences.get("display", ""))
        if chosen:
            return chosen
        home = self.full_screen.home_screen
        if self._commands["speaker"].isChecked() and home is QGuiApplication.primaryScreen():
            for screen in QGuiApplication.screens():
                if _is_apart(screen, home):
                    return screen
        return home

    def _laptop(self, projector: QScreen, home: QScreen) -> QScreen | None:
        """The display for the speaker view, if that is wanted and there is a second display."""
        if not self._commands["speaker"].isChecked():
            return None
        for screen in (home, QGuiApplication.primaryScreen(), *QGuiApplication.screens()):
            if _is_apart(screen, projector):
                return screen
        return None

    def _want_speaker_view(self, on: bool) -> None:
        self._preferences.set("speaker view", "on" if on else "off")
        self._place_speaker_view()

    def _place_speaker_view(self) -> None:
        if not self.presenting or self._projector is None:
            return
        laptop = self._laptop(self._projector, self.full_screen.home_screen)
        if laptop:
            self._show_speaker_view(laptop)
        else:
            self._hide_speaker_view()

    def _show_speaker_view(self, screen: QScreen) -> None:
        if self.speaker is None:
            self.speaker = self._make_speaker_view()
            self.speaker.dismissed.connect(self._hide_speaker_view)
        self.speaker.open_on(screen, self.theme)
        self.speaker_shown.emit(True)

    def _hide_speaker_view(self) -> None:
        if self.speaker and self.speaker.isVisible():
            self.speaker.hide()
            self._window.activateWindow()
        self.speaker_shown.emit(False)

    def _on_unplugged(self, screen: QScreen) -> None:
        """Hide the speaker view if the system might now move its notes in front of the class."""
        if screen is self._projector:
            self._projector = None
        if self.presenting and (self._projector is None or len(QGuiApplication.screens()) < 2):
            self._hide_speaker_view()

    def _list_screens(self) -> None:
        self._screens_menu.clear()
        for number, (name, screen) in enumerate(_displays().items(), 1):
            size = f"{screen.size().width()} × {screen.size().height()}"
            action = self._screens_menu.addAction(f"&{number}  {literal(name)}  ({size})")
            action.setCheckable(True)
            action.setChecked(screen is self._choose_projector())
            action.triggered.connect(partial(self._present_on, name))

    def _present_on(self, display_name: str, checked: bool = True) -> None:
        self._preferences.set("display", display_name)
        if self.presenting:  # On macOS, the menus are within reach even while presenting.
            self._project()
        self.present(True)

    def _resize_type(self, step: int) -> None:
        """Take the next larger zoom if `step` is 1, or the next smaller if it is -1."""
        place = _ZOOMS.index(self._zoom) + step
        if 0 <= place < len(_ZOOMS):
            self._zoom = _ZOOMS[place]
        self._preferences.set("text size", str(self._zoom))
        self.changed.emit()
        self.said.emit(f"Text size when presenting: {self._zoom:.0%}")


def _displays() -> dict[str, QScreen]:
    """The displays by name, from left to right. A name that is taken gets a number after it."""
    displays: dict[str, QScreen] = {}
    for screen in sorted(QGuiApplication.screens(), key=lambda screen: screen.geometry().left()):
        name = unused_name(screen.name() or "Display", lambda name: name in displays)
        displays[name] = screen
    return displays


def _is_apart(one: QScreen, other: QScreen) -> bool:
    """Whether two displays show different things, as mirrored ones do not."""
    return not one.geometry().intersects(other.geometry())
