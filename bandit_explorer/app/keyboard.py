"""Which keys a focused control keeps for itself, though the transport has them as shortcuts."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QWidget,
)

_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


def focused_control_needs(control: QWidget | None, event: QKeyEvent) -> bool:
    """Text fields see to this themselves. These controls get the focus only by Tab or a click."""
    if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
        return False
    if isinstance(control, QAbstractButton | QComboBox):
        return event.key() == Qt.Key.Key_Space
    if isinstance(control, QAbstractItemView):
        return event.key() in _SIDEWAYS or event.text().isdigit()
    return isinstance(control, QAbstractSlider) and event.key() in _SIDEWAYS
