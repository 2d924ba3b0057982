"""The window's docks and type size, kept in proportion as it resizes, and between launches."""

from itertools import chain

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QFont, QFontInfo, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
    QMenu,
    QTabBar,
    QTabWidget,
    QToolBar,
    QWidget,
)

from bandit_explorer.app.panels.chart.regret_panel import RegretPanel
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import Scroller, on_paper, own_children
from bandit_explorer.widgets.guard import guarded

_LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
_RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
_USUAL_SHARES = {"setup": 0.176, "regret": 0.372, "lesson": 0.176}
_REMEMBERED_DOCKS = ("setup", "regret")
_HIDDEN = "hidden"  # This is remembered in place of a share.
_LEAST_DOCK_EMS = 18  # In a narrower setup panel, a policy's name would wrap.
_LARGEST_SHARE = 0.45
_LINES_FOR_TWO_POLICIES = 110  # The window's width is measured in heights of a line of text.
_LARGEST_AT_FIRST = QSize(1920, 1080)
# The controls' type grows until the window is only so many ems wide or tall.
_WINDOW_WIDTH_EMS = 104
_WINDOW_HEIGHT_EMS = 54


def _saved_share(text: str, usual: float) -> float:
    """The share that the preferences hold, or the usual one if they hold none that is sound."""
    try:
        share = float(text)
    except ValueError:
        return usual
    return share if 0 < share < 1 else usual


@guarded
class DockLayout(QObject):
    """Makes the docks and the bar at the foot, and restores them as they were last left.

    A dock is named by its key: "setup", "regret" or "lesson". Its share is its width as a fraction
    of the window's. The app puts docks away for named reasons, such as "presenting", and brings
    each back when no reason remains.

    Args:
        window: The main window.
        preferences: Where the layout is remembered.
        setup: The contents of the left dock.
        regret: The contents of the right dock.
        transport: The contents of the bar at the foot.
    """

    def __init__(
        self,
        window: QMainWindow,
        preferences: Preferences,
        setup: QWidget,
        regret: RegretPanel,
        transport: QWidget,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        self.setup_dock = self._add_dock("Setup", Scroller(setup), _LEFT)
        self.regret_dock = self._add_dock("Regret", regret, _RIGHT)
        on_paper(regret)
        window.setTabPosition(_LEFT, QTabWidget.TabPosition.North)
        self._docks = {"setup": self.setup_dock, "regret": self.regret_dock}
        self._unwanted_by_reason: dict[str, tuple[str, ...]] = {}
        self._shares_put_away: dict[str, float] = {}  # A dock gets its share back when it returns.
        self._shares_hidden_by_hand: dict[str, float] = {}
        # A small window may refuse a dock its share. It gets that share when there is room again.
        self._requested_shares: dict[str, float] = {}
        self._add_transport_bar(transport)
        self._widgets_with_scaled_type = [regret.bar, transport, *system.bars(window)]
        self._restore_geometry()
        self._scale_type()
        self._restore_docks()
        for menu in window.findChildren(QMenu):
            menu.aboutToShow.connect(self._scale_menu)
        window.installEventFilter(self)

    def _add_dock(self, title: str, contents: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self._window)
        dock.setObjectName(title)
        dock.setWidget(contents)
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setTitleBarWidget(QWidget())  # An empty one takes no room.
        self._window.addDockWidget(area, dock)
        return dock

    def _add_transport_bar(self, transport: QWidget) -> None:
        bar = QToolBar("Transport", self._window, movable=False)
        bar.setObjectName("Transport")
        bar.addWidget(transport)
        if row := bar.layout():
            row.setContentsMargins(1, 1, 1, 1)
        self._window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, bar)
        # Qt's own context menu would offer to hide the bar.
        self._window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def _restore_geometry(self) -> None:
        window = self._window
        if window.restoreGeometry(self._preferences.state("geometry")):
            return
        screen_size = window.screen().availableSize()
        window.resize(screen_size.boundedTo(_LARGEST_AT_FIRST))
        if screen_size.height() <= _LARGEST_AT_FIRST.height():  # There is no room for its frame.
            window.setWindowState(Qt.WindowState.WindowMaximized)

    def _restore_docks(self) -> None:
        """Give the docks the shares that they were left with. Shares suit a window of any size."""
        saved = {key: self._preferences.get(f"{key} panel", "") for key in _REMEMBERED_DOCKS}
        self._resize_docks({key: _saved_share(saved[key], _USUAL_SHARES[key]) for key in saved})
        for key, text in saved.items():
            if text == _HIDDEN:
                self._docks[key].hide()

    @property
    def is_narrow(self) -> bool:
        """Whether the window is too narrow for two policies' arms between both docks."""
        line = self.setup_dock.fontMetrics().height()
        return self._window.width() < _LINES_FOR_TWO_POLICIES * line

    def reset(self) -> None:
        """Show both docks at their usual sizes."""
        for key in _REMEMBERED_DOCKS:
            self._docks[key].show()
            self._shares_put_away.pop(key, None)
        self._resize_docks(_USUAL_SHARES)

    def set_shown(self, key: str, shown: bool) -> None:
        """Show or hide a dock at the lecturer's wish. It comes back with the share that it had."""
        dock = self._docks[key]
        shares = self._shares(self._window.width())
        if dock.isHidden():
            shares[key] = self._shares_hidden_by_hand.pop(key, _USUAL_SHARES[key])
        elif not shown:
            self._shares_hidden_by_hand[key] = shares[key]
        dock.setVisible(shown)
        self._resize_docks(shares)

    def add_lesson_dock(self, panel: QWidget) -> None:
        """Give the lesson's panel a dock, as a tab beside the setup."""
        dock = self._add_dock("Lesson", panel, _LEFT)
        dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self._docks["lesson"] = dock
        self._window.tabifyDockWidget(self.setup_dock, dock)
        self._requested_shares["lesson"] = _USUAL_SHARES["lesson"]

    def show_lesson_dock(self, shown: bool) -> None:
        """Show or hide the lesson's dock. The regret dock gives way, having lent out its chart."""
        self.put_away("lesson", ("regret",) if shown else ())
        self._shares_put_away.pop("lesson", None)
        dock = self._docks["lesson"]
        dock.setVisible(shown and not self._is_presenting)
        dock.raise_()
        if layout := self._window.layout():
            layout.activate()  # This makes the tabs.
        self._scale_type()
        if shown and self._is_presenting:  # It is to appear when the presenting ends.
            self._shares_put_away["lesson"] = _USUAL_SHARES["lesson"]

    def raise_lesson_dock(self) -> None:
        """Bring the lesson's tab in front of the setup's."""
        self._docks["lesson"].raise_()

    def put_away(self, reason: str, keys: tuple[str, ...]) -> None:
        """Hide docks for a reason. The lecturer may still call one back from the menu.

        Args:
            reason: A name for why they are hidden.
            keys: All the docks that this reason now hides. With none, the reason is over.
        """
        if self._unwanted_by_reason.get(reason, ()) == keys:
            return
        self._unwanted_by_reason[reason] = keys
        unwanted = set(chain.from_iterable(self._unwanted_by_reason.values()))
        shares = self._shares(self._window.width())
        for key, dock in self._docks.items():
            if key in keys and not dock.isHidden():
                # A dock has no true width until its window is shown.
                share = shares[key] if dock.isVisible() else _USUAL_SHARES[key]
                self._shares_put_away[key] = share
                dock.hide()
            elif key in self._shares_put_away and key not in unwanted:
                shares[key] = self._shares_put_away.pop(key)
                dock.show()
        lesson_dock = self._docks.get("lesson")
        if lesson_dock and not lesson_dock.isHidden():
            lesson_dock.raise_()
        self._resize_docks(shares)

    def put_away_again(self, reason: str) -> None:
        """Hide the docks that were put away for this reason, and have been called back."""
        for key in self._unwanted_by_reason.get(reason, ()):
            if key in self._docks:
                self._docks[key].hide()

    def remember(self) -> None:
        """Save the layout, except for the parts that the app has changed for the moment."""
        if not self._is_presenting:
            self._preferences.set_state("geometry", self._window.saveGeometry())
        if not any(self._unwanted_by_reason.values()):
            shares = self._shares(self._window.width())
            for key in _REMEMBERED_DOCKS:
                saved = _HIDDEN if self._docks[key].isHidden() else str(shares[key])
                self._preferences.set(f"{key} panel", saved)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and event.oldSize().width() > 0:
            self._scale_type()
            self._resize_docks(self._shares(event.oldSize().width()))
            if layout := self._window.layout():
                layout.activate()  # The docks must have their new widths before the next paint.
        elif event.type() == QEvent.Type.MouseButtonRelease:  # A dock's edge may have been dragged.
            self._requested_shares.clear()
        return False

    @property
    def _is_presenting(self) -> bool:
        return bool(self._unwanted_by_reason.get("presenting"))

    def _shares(self, window_width: int) -> dict[str, float]:
        """Each dock's share: the one that was last requested, or else the one that it has."""
        measured = {key: dock.width() / window_width for key, dock in self._docks.items()}
        return measured | self._requested_shares

    def _resize_docks(self, shares: dict[str, float]) -> None:
        docks = []
        widths = []
        for key, dock in self._docks.items():
            if not dock.isHidden():
                self._requested_shares[key] = shares[key]
                docks.append(dock)
                width = round(min(shares[key], _LARGEST_SHARE) * self._window.width())
                widths.append(max(width, _LEAST_DOCK_EMS * dock.fontInfo().pixelSize()))
        if docks:
            self._window.resizeDocks(docks, widths, Qt.Orientation.Horizontal)

    def _scale_menu(self) -> None:
        """Give the menu that is opening the menu bar's font. As a window, it inherits none."""
        menu = self.sender()
        if isinstance(menu, QMenu):
            menu.setFont(self._window.menuBar().font())

    def _scale_type(self) -> None:
        """Scale the controls' font with the window, since the hall sees them too."""
        window = self._window
        em = min(window.width() / _WINDOW_WIDTH_EMS, window.height() / _WINDOW_HEIGHT_EMS)
        usual_em = QFontInfo(QApplication.font()).pixelSize()
        font = QFont()
        font.setPixelSize(max(usual_em, int(em)))
        tabs = own_children(window, QTabBar)  # Qt makes these for the lesson's dock.
        for widget in (*self._widgets_with_scaled_type, *self._docks.values(), *tabs):
            widget.setFont(font)
