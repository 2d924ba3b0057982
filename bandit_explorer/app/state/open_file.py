"""The open document's file, and what other programs have done to it since it was read."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer.app.state.file_watcher import FileWatcher
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.document_file import from_text, text_at

_WAITING_MS = 250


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


class _Presenter(Protocol):
    presenting: bool


class _Window(Protocol):
    presenter: _Presenter


class OpenFile(QObject):
    """The watch on the open file. It speaks only when the lecturer is free to be asked."""

    changed = Signal()  # `is_lost`, or what is known
    outdated = Signal()  # the file holds something else, about which nobody has been asked
    vanished = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.known: FileVersion | None = None
        self.is_lost = False  # what it held is on disk no more: it is gone, or was not reloaded
        self._declined: str | None = None  # the text that was not reloaded
        self._is_missed = False  # the lecturer has been told that it is gone
        self._watcher = FileWatcher(self)
        self._watcher.stirred.connect(self._on_stirred)
        self._waiting = QTimer(self, singleShot=True, interval=_WAITING_MS)
        self._waiting.timeout.connect(self._speak)

    def take(self, known: FileVersion | None) -> None:
        self.known, self._declined = known, None
        self.is_lost = self._is_missed = False
        self._watcher.watch([known.path] if known else [])
        if known:  # it may have been known since long ago
            self._waiting.start()

    def other_text(self) -> str | None:
        """Look at the file now, and give its text if somebody has changed what it means."""
        if (known := self.known) is None:
            return None
        other = text_at(known.path) if known.is_there else None
        if other is not None and other != self._declined and known.means(other):
            self.known, other, self._declined = known._replace(text=other), None, None
        was_lost, self.is_lost = self.is_lost, known.is_gone or self._declined is not None
        if (self.is_lost, self.known) != (was_lost, known):
            self.changed.emit()
        return other

    def decline(self, text: str) -> None:
        """Say no more about this text."""
        self._declined = text
        self.other_text()

    def _on_stirred(self) -> None:
        if self.known and self.known.is_gone:  # so that the autosave keeps it meanwhile
            self.other_text()
        self._speak()

    def _speak(self) -> None:
        if self.known is None:
            return
        if not self._may_interrupt:
            self._waiting.start()
            return
        other, was_missed = self.other_text(), self._is_missed
        self._is_missed = self.known.is_gone
        if other not in (None, self._declined):
            self.outdated.emit()
        elif self._is_missed and not was_missed:
            self.vanished.emit()

    @property
    def _may_interrupt(self) -> bool:
        """Not before a class, in a dialog, a menu or a drag, or while an editor has the keys."""
        return (
            self._window.isActiveWindow()
            and not cast(_Window, self._window).presenter.presenting
            and not (QApplication.activeModalWidget() or QApplication.activePopupWidget())
            and QApplication.mouseButtons() == Qt.MouseButton.NoButton
        )
