"""The window's cache of results on disk: where it is, and the command that clears it."""

import os
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal

from bandit_explorer.experiments.stored.disk_cache import DiskCache

FOLDER_VARIABLE = "BANDIT_EXPLORER_CACHE"  # It names another folder, or is "off".
_OFF = "off"


def users_disk_cache() -> DiskCache | None:
    """The cache in the user's folder for caches, unless the environment says otherwise."""
    chosen = os.environ.get(FOLDER_VARIABLE)
    if chosen == _OFF:
        return None
    if chosen:
        return DiskCache(Path(chosen))
    caches = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericCacheLocation)
    if not caches:
        return None
    return DiskCache(Path(caches, "bandit-explorer", "results"))


class CacheClearer(QObject):
    """It has the cache on disk cleared, and says how that went once it is done."""

    said = Signal(str)

    def __init__(self, parent: QObject, disk: DiskCache | None) -> None:
        super().__init__(parent)
        self._disk = disk

    def clear(self) -> None:
        if self._disk is None:
            self.said.emit("This window stores no results")
        else:
            self._disk.clear(self._report)

    def _report(self, error: OSError | None) -> None:
        if error is None:
            self.said.emit("Cleared the stored results")
        else:
            self.said.emit(f"Some stored results could not be deleted: {error.strerror}")
