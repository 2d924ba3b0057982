"""Tab goes through the panels from the left and then the bar, each row by row.

Qt's own order is that of creation, and many controls are made only when first wanted.
"""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDockWidget,
    QGraphicsView,
    QLineEdit,
    QListWidget,
    QMainWindow,
    QScrollArea,
    QSlider,
    QTableView,
    QToolBar,
    QWidget,
)

_CONTROLS: tuple[type[QWidget], ...] = (
    *(QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit),
    *(QSlider, QListWidget, QTableView, QGraphicsView),
)


def put_in_reading_order(window: QMainWindow) -> None:
    panels: list[QWidget] = [*window.findChildren(QDockWidget), window.centralWidget() or window]
    panels = sorted((p for p in panels if not p.visibleRegion().isEmpty()), key=QWidget.x)
    panels += [*window.findChildren(QToolBar), window.menuBar()]
    for first, second in pairwise(stop for panel in panels for stop in _stops(panel)):
        QWidget.setTabOrder(first, second)


def _stops(panel: QWidget) -> list[QWidget]:
    corners = {
        control: control.mapTo(panel, QPoint())
        for kind in _CONTROLS
        for control in panel.findChildren(kind)
        if control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not control.focusProxy()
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
