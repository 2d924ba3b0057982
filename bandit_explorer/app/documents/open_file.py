"""The open document's file, and what other programs have done to it since it was read."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer.app.state.file_watcher import FileWatcher
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.documents.document_file import from_text, text_at

_RETRY_MS = 250  # So often it looks at whether the lecturer is free to be asked.


class FileVersion(NamedTuple):
    """A file, and its text when it was last read or written here; None if that is not known."""

    path: Path
    text: str | None

    @classmethod
    def now(cls, path: Path) -> "FileVersion":
        return cls(path.absolute(), text_at(path))

    @property
    def digest(self) -> str:
        return hashlib.sha256((self.text or "").encode()).hexdigest()

    @property
    def is_there(self) -> bool:
        with suppress(OSError):
            return self.path.is_file()
        return False

    @property
    def has_folder(self) -> bool:
        with suppress(OSError):
            return self.path.parent.is_dir()
        return False

    @property
    def is_gone(self) -> bool:
        """Whether the file had a text, and has since been deleted or moved."""
        return bool(self.text) and not self.is_there

    def is_at(self, path: Path) -> bool:
        with suppress(OSError):
            return self.path.samefile(path)
        return self.path == path.absolute()

    def means(self, text: str) -> bool:
        """Whether a text differs from the known one in comments and layout at most."""
        if self.text is None or self.text == text:
            return self.text == text
        with suppress(BanditError):
            return from_text(text, self.path.parent) == from_text(self.text, self.path.parent)
        return False


class OpenFile(QObject):
    """The watch on the open file. It reports a change only when the lecturer is free."""

    changed = Signal()  # `is_lost` or `known` has changed.
    outdated = Signal()  # The file holds something else, about which nobody has been asked.
    vanished = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.known: FileVersion | None = None
        # What the file held is lost if the file has gone, or holds a text that was not reloaded.
        self.is_lost = False
        self.is_presenting = False
        self._declined_text: str | None = None
        self._has_reported_gone = False
        self._watcher = FileWatcher(self)
        self._watcher.may_have_changed.connect(self._on_possible_change)
        self._retry_timer = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry_timer.timeout.connect(self._report)

    def watch(self, known: FileVersion | None) -> None:
        """Watch another file, or none."""
        self.known = known
        self.is_lost = False
        self._declined_text = None
        self._has_reported_gone = False
        self._watcher.watch([known.path] if known else [])
        if known:  # The version may be an old one, so the file may have changed already.
            self._retry_timer.start()

    def check(self) -> str | None:
        """Look at the file now, and return its text if somebody has changed what it means.

        A change of comments or layout alone just becomes the known text.
        """
        known = self.known
        if known is None:
            return None
        text = text_at(known.path) if known.is_there else None
        if text is not None and text != self._declined_text and known.means(text):
            self.known = known._replace(text=text)
            self._declined_text = None
            text = None
        was_lost = self.is_lost
        self.is_lost = known.is_gone or self._declined_text is not None
        if self.is_lost != was_lost or self.known != known:
            self.changed.emit()
        return text

    def decline(self, text: str | None) -> None:
        """Ask no more about this text of the file. None counts as an empty text."""
        self._declined_text = text or ""
        self.check()

    def _on_possible_change(self) -> None:
        if self.known and self.known.is_gone:
            self.check()  # This marks the document as unsaved at once, so the autosave keeps it.
        self._report()

    def _report(self) -> None:
        if self.known is None:
            return
        if not self._may_interrupt:
            self._retry_timer.start()
            return
        outside_text = self.check()
        is_newly_gone = self.known.is_gone and not self._has_reported_gone
        self._has_reported_gone = self.known.is_gone
        if outside_text not in (None, self._declined_text):
            self.outdated.emit()
        elif is_newly_gone:
            self.vanished.emit()

    @property
    def _may_interrupt(self) -> bool:
        """Whether the lecturer is free: in this window, and in no lecture, dialog, menu or drag."""
        return (
            self._window.isActiveWindow()
            and not self.is_presenting
            and QApplication.activeModalWidget() is None
            and QApplication.activePopupWidget() is None
            and QApplication.mouseButtons() == Qt.MouseButton.NoButton
        )
