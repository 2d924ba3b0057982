"""Sharing the keyboard between the transport and whichever control has the focus."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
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

_UPRIGHT = (Qt.Key.Key_Up, Qt.Key.Key_Down)
_CONTROLS: tuple[type[QWidget], ...] = (
    *(QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit),
    *(QSlider, QListWidget, QTableView, QGraphicsView),
)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, *_UPRIGHT)


def leave_field(widget: QWidget) -> bool:
    """Hand the keyboard to the main plot, which applies anything half-typed. False in a dialog."""
    window = widget.window()
    plot = window.centralWidget() if isinstance(window, QMainWindow) else None
    if plot:
        plot.setFocus()
    return plot is not None


def put_in_reading_order(window: QMainWindow) -> None:
    """Tab goes through the panels from the left and then the bar, each row by row.

    Qt's own order is that of creation, and many controls are made only when first wanted.
    """
    panels: list[QWidget] = [*window.findChildren(QDockWidget), window.centralWidget() or window]
    panels = sorted((p for p in panels if not p.visibleRegion().isEmpty()), key=QWidget.x)
    order: list[QWidget] = []
    for panel in (*panels, *window.findChildren(QToolBar), window.menuBar()):
        found = (control for kind in _CONTROLS for control in panel.findChildren(kind))
        stops = [c for c in found if c.isVisible() and c.focusPolicy() & Qt.FocusPolicy.TabFocus]
        rows: list[list[QWidget]] = []
        for stop in sorted((s for s in stops if not s.focusProxy()), key=_top):
            if not rows or _top(stop) >= _top(rows[-1][0]) + rows[-1][0].height() / 2:
                rows.append([])
            rows[-1].append(stop)
        order += (stop for row in rows for stop in sorted(row, key=_left))
    for first, second in pairwise(order):
        QWidget.setTabOrder(first, second)


def _top(widget: QWidget) -> int:
    """What is in a scroller comes after all above it, however far it has been scrolled."""
    top = widget.mapToGlobal(QPoint()).y()
    for scroller in widget.window().findChildren(QScrollArea):
        top += scroller.verticalScrollBar().value() * scroller.isAncestorOf(widget)
    return top


def _left(widget: QWidget) -> int:
    return widget.mapToGlobal(QPoint()).x()


def is_for_the_window(event: QEvent, *, half_typed: bool) -> bool:
    """Whether a text field is being offered a shortcut that it should leave alone.

    With nothing half-typed, undo is the scenario's. On X11 a field takes Ctrl+E for End.
    """
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    undoes = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
        QKeySequence.StandardKey.Redo
    )
    return (undoes and not half_typed) or QKeySequence(event.keyCombination()) == QKeySequence(
        "Ctrl+E"
    )


def focused_control_needs(control: QWidget | None, event: QKeyEvent) -> bool:
    """Whether a control reached by Tab keeps this key. Text fields see to that themselves."""
    if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
        return False
    if event.key() in _UPRIGHT and isinstance(control, QComboBox | QAbstractSpinBox):
        return True
    if isinstance(control, QAbstractButton | QComboBox):
        return event.key() == Qt.Key.Key_Space
    return isinstance(control, QAbstractSlider | QAbstractItemView) and event.key() in _ARROWS
