"""The window's docks and type size, kept in proportion as it resizes, and between launches."""

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt
from PySide6.QtGui import QFont, QFontInfo, QResizeEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QToolBar, QWidget

from bandit_explorer.app.preferences import Preferences
from bandit_explorer.app.regret_panel import RegretPanel
from bandit_explorer.app.widgets import Scroller, Toast

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_SHARES = (0.205, 0.29)  # of the window's width, for the setup and the regret docks
_ROOM_FOR_TWO = 110  # lines of text across the window
_LARGEST_AT_FIRST = QSize(1920, 1080)


class Arrangement(QObject):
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
        self._put_away: list[float] = []  # the docks' shares of the width, while one is away
        self._docks = [self.setup_dock, self.regret_dock]
        bar = QToolBar("Transport", window, movable=False)
        bar.setObjectName("Transport")
        bar.addWidget(transport)
        window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, bar)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # it could hide the bar
        self._scaled = [
            *self._docks,
            regret.bar,
            transport,
            window.menuBar(),
            *window.findChildren(Toast),
        ]
        if not window.restoreGeometry(preferences.get("geometry", QByteArray())):
            screen = window.screen().availableSize()
            window.resize(screen.boundedTo(_LARGEST_AT_FIRST))
            if screen.height() <= _LARGEST_AT_FIRST.height():  # its frame would not fit as well
                window.setWindowState(Qt.WindowState.WindowMaximized)
        self._scale_type()
        if window.restoreState(preferences.get("docks", QByteArray())):
            regret.restoreState(preferences.get("splitter", QByteArray()))
        else:
            self.reset()
        window.installEventFilter(self)

    def reset(self) -> None:
        for dock, area in zip(self._docks, (_LEFT, _RIGHT), strict=True):
            self._window.addDockWidget(area, dock)
            dock.show()
        self._resize_docks([share * self._window.width() for share in _SHARES])
        self._regret.reset_sizes()

    def make_room(self, wanted: bool) -> None:
        """Put the setup dock away while two policies' arms need its width, and bring it back."""
        crowded = self._window.width() < _ROOM_FOR_TWO * self.setup_dock.fontMetrics().height()
        if wanted and crowded and self.setup_dock.isVisible():
            self._put_away = [dock.width() / self._window.width() for dock in self._docks]
            self.setup_dock.hide()
        elif not wanted and self._put_away:
            self.setup_dock.show()
            self._resize_docks([share * self._window.width() for share in self._put_away])
            self._put_away = []

    def remember(self) -> None:
        self.make_room(False)
        self._preferences.set("geometry", self._window.saveGeometry())
        self._preferences.set("docks", self._window.saveState())
        self._preferences.set("splitter", self._regret.saveState())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and event.oldSize().width() > 0:
            growth = event.size().width() / event.oldSize().width()
            self._scale_type()
            self._resize_docks([growth * dock.width() for dock in self._docks])
        return False

    def _dock(self, title: str, contents: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock, feature = QDockWidget(title, self._window), QDockWidget.DockWidgetFeature
        dock.setObjectName(title)
        dock.setWidget(contents)
        dock.setFeatures(feature.DockWidgetClosable | feature.DockWidgetMovable)
        dock.setAllowedAreas(_LEFT | _RIGHT)
        self._window.addDockWidget(area, dock)
        return dock

    def _resize_docks(self, widths: list[float]) -> None:
        self._window.resizeDocks(self._docks, list(map(round, widths)), Qt.Orientation.Horizontal)

    def _scale_type(self) -> None:
        """The controls grow with the window, since the hall sees them too."""
        font = QFont()
        room = min(self._window.width() / 108, self._window.height() / 60)
        font.setPixelSize(max(QFontInfo(QApplication.font()).pixelSize(), int(room)))
        for widget in self._scaled:
            widget.setFont(font)
