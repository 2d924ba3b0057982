"""Noticing that files may have been changed by another program."""

import os
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

_SETTLING_MS = 150  # An editor may save in several steps, so a signal waits so long.


class FileWatcher(QObject):
    """A watch on some files, which outlasts their being replaced, or deleted and made again."""

    may_have_changed = Signal()  # Only the files' content can tell whether they have.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._paths: set[Path] = set()
        self._watcher = QFileSystemWatcher(self)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._on_settled)
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        self._watcher.directoryChanged.connect(self._signal_soon)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._on_application_state)

    def watch(self, paths: Iterable[Path]) -> None:
        """Watch these files, and no others."""
        self._paths = set(paths)
        watched = [*self._watcher.files(), *self._watcher.directories()]
        if watched:
            self._watcher.removePaths(watched)
        # Many editors save by replacing the file, which ends the watch on it, but not its folder's.
        files = self._paths | {Path(os.path.realpath(path)) for path in self._paths}
        places = {os.fspath(place) for file in files for place in (file, file.parent)}
        present = list(filter(os.path.exists, places))
        if present:
            self._watcher.addPaths(present)

    def _signal_soon(self) -> None:
        # Restarting the timer would let a busy folder put the signal off for ever.
        if self._paths and not self._settling.isActive():
            self._settling.start()

    def _on_application_state(self, state: Qt.ApplicationState) -> None:
        # A network drive may report no changes, so coming back to the app counts as one.
        if state == Qt.ApplicationState.ApplicationActive:
            self._signal_soon()

    def _on_settled(self) -> None:
        self.watch(self._paths)
        self.may_have_changed.emit()
