"""Where a key lies on the keyboard, named by what a US keyboard has in that place."""

import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from bandit_explorer.widgets import system
from bandit_explorer.widgets.keyboard import without

# The PC's scan codes, which run along each row. Windows gives them as they are; X11 and Wayland
# add 8. macOS has none, but its virtual key codes stand for places too.
_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'", 44: "ZXCVBNM,./"}
_PC = {code: key for first, row in _ROWS.items() for code, key in enumerate(row, first)}
_MAC_ROWS = {0: "ASDFHGZXCV", 11: "BQWERYT123465=97-80]OU[IP", 37: "LJ'K;\\,/NM."}
_MAC = {code: key for first, row in _MAC_ROWS.items() for code, key in enumerate(row, first)}
_SHIFTED = {",": "<", ".": ">", "/": "?", "=": "+"}
_SHIFT, _CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def place_of(event: QKeyEvent) -> str:
    """The US key in the place of a key that types a character; else empty."""
    if not 0 < event.key() < Qt.Key.Key_Escape:
        return ""
    if system.name() == system.MACOS:
        return _MAC.get(event.nativeVirtualKey(), "")
    return _PC.get(event.nativeScanCode() - (0 if system.name() == system.WINDOWS else 8), "")


def is_of_another_script(event: QKeyEvent) -> bool:
    """Whether a key is a letter of a script such as Cyrillic or Greek, which no shortcut names.

    With Alt or AltGr, a key is typing one more character, and does not count.
    """
    if not 0xFF < event.key() <= 0xFFFF or without(event.modifiers(), _SHIFT | _CTRL):
        return False
    letter = chr(event.key())
    return unicodedata.category(letter)[0] in "LM" and "LATIN" not in unicodedata.name(letter, "")


def as_on_a_us_keyboard(event: QKeyEvent) -> QKeyEvent:
    """The press of the US key in the same place. It still types what the real one does."""
    key, held = place_of(event), event.modifiers()
    if held & _SHIFT and key in _SHIFTED:
        key, held = _SHIFTED[key], without(held, _SHIFT)
    return QKeyEvent(QKeyEvent.Type.KeyPress, ord(key), held, event.text(), event.isAutoRepeat())
