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

_UP_AND_DOWN = (Qt.Key.Key_Up, Qt.Key.Key_Down)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, *_UP_AND_DOWN)


def without(held: Qt.KeyboardModifier, some: Qt.KeyboardModifier) -> Qt.KeyboardModifier:
    """The modifiers in `held` that are not in `some`.

    `held & ~some` will not do: on Windows the enum's mask is negative, and `~` loses higher bits.
    """
    return held ^ (held & some)


def leave_field(widget: QWidget) -> bool:
    """Move the focus from a widget to its window's main plot, which applies anything half-typed.

    Return whether that was done. It is not in a dialog, which has no such plot.
    """
    window = widget.window()
    plot = window.centralWidget() if isinstance(window, QMainWindow) else None
    if plot:
        plot.setFocus()
    return plot is not None


def is_for_the_window(event: QEvent, *, half_typed: bool) -> bool:
    """Whether a text field is being offered a shortcut that it should leave alone.

    Unless something is `half_typed`, undo and redo are the scenario's. Ctrl+E is always the
    window's export, although on X11 a field would take it for End.
    """
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
        return not half_typed
    return QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+E")


def focused_control_needs(control: QWidget | None, event: QKeyEvent) -> bool:
    """Whether a control reached by Tab keeps this key. Text fields see to that themselves."""
    if without(event.modifiers(), Qt.KeyboardModifier.KeypadModifier):
        return False
    if event.key() in _UP_AND_DOWN and isinstance(control, QComboBox | QAbstractSpinBox):
        return True
    if isinstance(control, QAbstractButton | QComboBox):
        return event.key() == Qt.Key.Key_Space
    if isinstance(control, QAbstractSlider | QAbstractItemView | QTabBar):
        return event.key() in _ARROWS
    return False
