"""Where a key lies on the keyboard, named by what a US keyboard has in that place."""

import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from bandit_explorer.widgets import system
from bandit_explorer.widgets.keyboard import without


def _keys_by_code(runs: dict[int, str]) -> dict[int, str]:
    """Each key by its code, given runs of keys with consecutive codes, by their first code."""
    return {code: key for first, keys in runs.items() for code, key in enumerate(keys, first)}


# The PC's scan codes run along each row. Windows gives them as they are, and X11 and Wayland add
# an offset. macOS has none, but its virtual key codes stand for places too.
_PC_KEYS = _keys_by_code(
    {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'", 44: "ZXCVBNM,./"}
)
_X11_OFFSET = 8
_MAC_KEYS = _keys_by_code({0: "ASDFHGZXCV", 11: "BQWERYT123465=97-80]OU[IP", 37: "LJ'K;\\,/NM."})

_SHIFTED = {",": "<", ".": ">", "/": "?", "=": "+"}
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_CTRL = Qt.KeyboardModifier.ControlModifier
_BEYOND_LATIN_1 = range(0x100, 0x10000)


def place_of(event: QKeyEvent) -> str:
    """The US key in the place of the one pressed. It is empty if that types no character."""
    # The code of a key that types is its character's. Those of the others start with Escape.
    if not 0 < event.key() < Qt.Key.Key_Escape:
        return ""
    if system.name() == system.MACOS:
        return _MAC_KEYS.get(event.nativeVirtualKey(), "")
    offset = 0 if system.name() == system.WINDOWS else _X11_OFFSET
    return _PC_KEYS.get(event.nativeScanCode() - offset, "")


def is_of_another_script(event: QKeyEvent) -> bool:
    """Whether a key is a letter of a script such as Cyrillic or Greek, which no shortcut names.

    With Alt or AltGr, a key is typing one more character, and does not count.
    """
    if int(event.key()) not in _BEYOND_LATIN_1 or without(event.modifiers(), _SHIFT | _CTRL):
        return False
    character = chr(event.key())
    is_letter_or_mark = unicodedata.category(character).startswith(("L", "M"))
    return is_letter_or_mark and "LATIN" not in unicodedata.name(character, "")


def as_on_a_us_keyboard(event: QKeyEvent) -> QKeyEvent:
    """The press of the US key in the same place. It still types what the real one does.

    The event must have a place: `place_of(event)` must not be empty.
    """
    key = place_of(event)
    held = event.modifiers()
    if held & _SHIFT and key in _SHIFTED:
        # A shortcut names the shifted character alone, such as "<", so Shift is dropped.
        key = _SHIFTED[key]
        held = without(held, _SHIFT)
    return QKeyEvent(QKeyEvent.Type.KeyPress, ord(key), held, event.text(), event.isAutoRepeat())
