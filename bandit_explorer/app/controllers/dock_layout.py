"""The window's docks and type size, kept in proportion as it resizes, and between launches."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QFont, QFontInfo, QResizeEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QToolBar, QWidget

from bandit_explorer.app.panels.regret_panel import RegretPanel
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import Scroller
from bandit_explorer.widgets.guard import guarded

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_SHARES = {"setup": 0.205, "regret": 0.29, "lesson": 0.19}  # of the window's width
_ROOM_FOR_TWO = 110  # lines of text across the window
_LARGEST_AT_FIRST = QSize(1920, 1080)


@guarded
class DockLayout(QObject):
    def __init__(
        self,
        window: QMainWindow,
        preferences: Preferences,
        setup: QWidget,
        regret: RegretPanel,
        transport: QWidget,
    ) -> None:
        super().__init__(window)
        self._window, self._preferences, self._regret = window, preferences, regret
        self.setup_dock = self._dock("Setup", Scroller(setup), _LEFT)
        self.regret_dock = self._dock("Regret", regret, _RIGHT)
        self._docks = {"setup": self.setup_dock, "regret": self.regret_dock}
        self._reasons: dict[str, tuple[str, ...]] = {}  # the docks that each wants out of the way
        self._away: dict[str, float] = {}  # those put away, with their shares of the width
        self._asked: dict[str, float] = {}  # the shares that were last asked for
        bar = QToolBar("Transport", window, movable=False)
        bar.setObjectName("Transport")
        bar.addWidget(transport)
        if row := bar.layout():
            row.setContentsMargins(1, 1, 1, 1)
        window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, bar)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # it could hide the bar
        self._scaled = [regret.bar, transport, *system.bars(window)]
        if not window.restoreGeometry(preferences.state("geometry")):
            screen = window.screen().availableSize()
            window.resize(screen.boundedTo(_LARGEST_AT_FIRST))
            if screen.height() <= _LARGEST_AT_FIRST.height():  # its frame would not fit as well
                window.setWindowState(Qt.WindowState.WindowMaximized)
        self._scale_type()
        same_screen = preferences.get("screen", "") == self._screen_width()  # widths are in pixels
        if same_screen and window.restoreState(preferences.state("docks")):
            regret.restoreState(preferences.state("splitter"))
        else:
            self.reset()
        window.installEventFilter(self)

    @property
    def is_narrow(self) -> bool:
        """Whether the window is too narrow for two policies' arms between both docks."""
        return self._window.width() < _ROOM_FOR_TWO * self.setup_dock.fontMetrics().height()

    def reset(self) -> None:
        for key, area in (("setup", _LEFT), ("regret", _RIGHT)):
            self._window.addDockWidget(area, self._docks[key])
            self._docks[key].show()
            self._away.pop(key, None)
        if "lesson" in self._docks:
            self._window.tabifyDockWidget(self.setup_dock, self._docks["lesson"])
        self._resize_docks(_SHARES)
        self._regret.reset_sizes()

    def add_lesson_dock(self, panel: QWidget) -> None:
        self._docks["lesson"] = dock = self._dock("Lesson", panel, _LEFT)
        dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self._window.tabifyDockWidget(self.setup_dock, dock)
        self._asked["lesson"] = _SHARES["lesson"]
        self._scale_type()

    def show_lesson_dock(self, shown: bool) -> None:
        """Show or hide the lesson's dock. The regret dock gives way, having lent out its chart."""
        self.put_away("lesson", ("regret",) * shown)
        self._away.pop("lesson", None)
        dock, presenting = self._docks["lesson"], self._reasons.get("presenting")
        dock.setVisible(shown and not presenting)
        dock.raise_()
        if shown and presenting:
            self._away["lesson"] = _SHARES["lesson"]

    def put_away(self, reason: str, keys: tuple[str, ...]) -> None:
        """Hide docks for a reason, or for none any longer. The lecturer may still call one back."""
        if self._reasons.get(reason, ()) == keys:
            return
        self._reasons[reason], before = keys, self._shares()
        unwanted = {key for keys in self._reasons.values() for key in keys}
        for key, dock in self._docks.items():
            if key in keys and not dock.isHidden():
                self._away[key] = before[key] if dock.isVisible() else _SHARES[key]
                dock.hide()
            elif key in self._away and key not in unwanted:
                before[key] = self._away.pop(key)
                dock.show()
        if (lesson := self._docks.get("lesson")) and not lesson.isHidden():
            lesson.raise_()
        self._resize_docks(before)

    def put_away_again(self, reason: str) -> None:
        """Hide the docks that were put away for a reason, and have been called back."""
        for key in self._reasons.get(reason, ()):
            if key in self._docks:
                self._docks[key].hide()

    def remember(self) -> None:
        """Save the layout, but not while docks are put away, which was no lecturer's choice."""
        if not self._reasons.get("presenting"):
            self._preferences.set_state("geometry", self._window.saveGeometry())
        if not any(self._reasons.values()):
            self._preferences.set_state("docks", self._window.saveState())
            self._preferences.set("screen", self._screen_width())
        if not self._regret.is_lent:
            self._preferences.set_state("splitter", self._regret.saveState())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and event.oldSize().width() > 0:
            self._scale_type()
            self._resize_docks(self._shares(event.oldSize().width()))
            if layout := self._window.layout():
                layout.activate()  # before it is painted
        elif event.type() == QEvent.Type.MouseButtonRelease:  # a dock's edge may have been dragged
            self._asked.clear()
        return False

    def _dock(self, title: str, contents: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock, feature = QDockWidget(title, self._window), QDockWidget.DockWidgetFeature
        dock.setObjectName(title)
        dock.setWidget(contents)
        dock.setFeatures(feature.DockWidgetClosable | feature.DockWidgetMovable)
        dock.setAllowedAreas(_LEFT | _RIGHT)
        self._window.addDockWidget(area, dock)
        return dock

    def _screen_width(self) -> str:
        return f"{self._window.screen().size().width()} px"

    def _shares(self, width: int = 0) -> dict[str, float]:
        """Each dock's share of the width: as it was asked for, even if the dock was refused it."""
        width = width or self._window.width()
        return {key: dock.width() / width for key, dock in self._docks.items()} | self._asked

    def _resize_docks(self, shares: dict[str, float]) -> None:
        keys = [key for key, dock in self._docks.items() if not dock.isHidden()]
        widths = [round(min(shares[key], 0.45) * self._window.width()) for key in keys]
        self._asked |= {key: shares[key] for key in keys}
        if keys:
            self._window.resizeDocks(
                [self._docks[key] for key in keys], widths, Qt.Orientation.Horizontal
            )

    def _scale_type(self) -> None:
        """Scale the controls' font with the window, since the hall sees them too."""
        font = QFont()
        room = min(self._window.width() / 108, self._window.height() / 60)
        font.setPixelSize(max(QFontInfo(QApplication.font()).pixelSize(), int(room)))
        for widget in (*self._scaled, *self._docks.values()):
            widget.setFont(font)
