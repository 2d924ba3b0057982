"""Tab goes through the panels from the left and then the bar, each row by row, and shows where.

Qt's own order is that of creation, while many controls are made only when first wanted; and it
takes in a panel that lies hidden behind another's tab.
"""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDockWidget,
    QFrame,
    QGraphicsView,
    QLineEdit,
    QListWidget,
    QMainWindow,
    QScrollArea,
    QSlider,
    QTabBar,
    QTableView,
    QToolBar,
    QWidget,
)

from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import PaletteRole, scroll_to
from bandit_explorer.widgets.guard import guarded

_CONTROLS: tuple[type[QWidget], ...] = (
    *(QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit),
    *(QSlider, QListWidget, QTableView, QGraphicsView),
)


def move_focus(window: QMainWindow, *, forwards: bool) -> None:
    def in_sight(part: QWidget) -> bool:
        return part.isVisible() and window.rect().intersects(part.geometry())

    panels: list[QWidget] = [*window.findChildren(QDockWidget), window.centralWidget() or window]
    panels = sorted(filter(in_sight, panels), key=QWidget.x)
    panels += [*window.findChildren(QToolBar), *system.bars(window)]
    stops: list[QWidget] = [*filter(in_sight, window.findChildren(QTabBar))]
    stops += (stop for panel in panels for stop in _stops(panel))
    stops, focus = stops if forwards else stops[::-1], window.focusWidget()
    holders = (n for n, s in enumerate(stops, 1) if focus and (s is focus or s.isAncestorOf(focus)))
    if not stops:
        return
    stop = stops[next(holders, 0) % len(stops)]
    stop.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    scroll_to(stop)
    FocusRing(stop)


@guarded
class FocusRing(QFrame):
    """A ring round a control until the focus moves: the style's is faint, and a plot has none."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setStyleSheet(f"border: 2px solid {self.palette().color(PaletteRole.Accent).name()}")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(control.rect())
        self.show()
        control.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self.deleteLater)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False


def _stops(panel: QWidget) -> list[QWidget]:
    corners = {
        control: control.mapTo(panel, QPoint())
        for kind in _CONTROLS
        for control in panel.findChildren(kind)
        if control.isVisible() and control.isEnabled() and not control.focusProxy()
        if control.focusPolicy() & Qt.FocusPolicy.TabFocus
    }
    for scroller in panel.findChildren(QScrollArea):  # as if it had not been scrolled
        for control in filter(scroller.isAncestorOf, corners):
            corners[control] += QPoint(0, scroller.verticalScrollBar().value())
    rows: list[list[QWidget]] = []
    for stop in sorted(corners, key=lambda stop: corners[stop].y()):
        if not rows or corners[stop].y() >= corners[rows[-1][0]].y() + rows[-1][0].height() / 2:
            rows.append([])
        rows[-1].append(stop)
    return [stop for row in rows for stop in sorted(row, key=lambda stop: corners[stop].x())]
