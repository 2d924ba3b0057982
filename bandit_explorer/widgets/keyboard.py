"""Sharing the keyboard between the transport and whichever control has the focus."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QMainWindow,
    QTabBar,
    QWidget,
)

_UPRIGHT = (Qt.Key.Key_Up, Qt.Key.Key_Down)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, *_UPRIGHT)


def without(held: Qt.KeyboardModifier, some: Qt.KeyboardModifier) -> Qt.KeyboardModifier:
    """Not `held & ~some`: on Windows the enum's mask is negative, and `~` loses the higher bits."""
    return held ^ (held & some)


def leave_field(widget: QWidget) -> bool:
    """Hand the keyboard to the main plot, which applies anything half-typed. False in a dialog."""
    window = widget.window()
    plot = window.centralWidget() if isinstance(window, QMainWindow) else None
    if plot:
        plot.setFocus()
    return plot is not None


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
    if without(event.modifiers(), Qt.KeyboardModifier.KeypadModifier):
        return False
    if event.key() in _UPRIGHT and isinstance(control, QComboBox | QAbstractSpinBox):
        return True
    if isinstance(control, QAbstractButton | QComboBox):
        return event.key() == Qt.Key.Key_Space
    return (
        isinstance(control, QAbstractSlider | QAbstractItemView | QTabBar)
        and event.key() in _ARROWS
    )
