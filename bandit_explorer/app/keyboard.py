"""Sharing the keyboard between the transport and whichever control has the focus."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QMainWindow,
    QWidget,
)

_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


def leave_field(widget: QWidget) -> bool:
    """Hand the keyboard to the main plot, which applies anything half-typed. False in a dialog."""
    window = widget.window()
    plot = window.centralWidget() if isinstance(window, QMainWindow) else None
    if plot:
        plot.setFocus()
    return plot is not None


def focused_control_needs(control: QWidget | None, event: QKeyEvent) -> bool:
    """Whether a control reached by Tab keeps this key. Text fields see to that themselves."""
    if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
        return False
    if isinstance(control, QAbstractButton | QComboBox):
        return event.key() == Qt.Key.Key_Space
    return isinstance(control, QAbstractSlider | QAbstractItemView) and event.key() in _SIDEWAYS
