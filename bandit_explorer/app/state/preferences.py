"""What the app remembers between launches. A damaged value counts as absent."""

import unicodedata
import zlib
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QDir, QSettings

T = TypeVar("T")
_MOST_RECENT = 8
_CONTROL_CHARACTERS = "Cc"  # This is their category in Unicode.


def _is_path(name: str) -> bool:
    """Whether a stored name can be a file's: it is not empty, and has no control character."""
    return bool(name) and all(unicodedata.category(each) != _CONTROL_CHARACTERS for each in name)


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "bandit-explorer", "settings"
        )

    def get(self, key: str, default: T) -> T:
        """The stored value, if there is one of the same type as `default`."""
        value = self._store.value(key)
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: object) -> None:
        self._store.setValue(key, value)
        self._store.sync()

    def state(self, key: str) -> QByteArray:
        """A state that Qt saved, or an empty one. Qt does not check it, so it has a checksum."""
        checksum, _, digits = self.get(key, "").partition(" ")
        is_whole = checksum == str(zlib.crc32(digits.encode(errors="replace")))
        return QByteArray.fromHex(digits.encode()) if is_whole else QByteArray()

    def set_state(self, key: str, state: QByteArray) -> None:
        digits = state.data().hex()
        self.set(key, f"{zlib.crc32(digits.encode())} {digits}")

    @property
    def own_folder(self) -> Path:
        """The folder of the settings, where the app may keep other files too."""
        return Path(self._store.fileName()).parent

    @property
    def recent_files(self) -> list[Path]:
        names = (self.get(f"recent/{place}", "") for place in range(_MOST_RECENT))
        return [Path(name) for name in names if _is_path(name)]

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        recent = self.recent_files
        return recent[0].parent if recent else Path(QDir.currentPath())

    def note_file(self, path: Path, *, usable: bool = True) -> None:
        """Put a file first among the recent ones, or take it off the list if it is not `usable`."""
        files = [other for other in self.recent_files if other != path]
        if usable:
            files.insert(0, path)
        self._store.remove("recent")
        for place, recent in enumerate(files[:_MOST_RECENT]):
            self._store.setValue(f"recent/{place}", str(recent))
        self._store.sync()
