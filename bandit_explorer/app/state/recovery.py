"""Keeping a copy of unsaved work, and offering it back after the app has been killed."""

import json
import secrets
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.state.documents import Documents
from bandit_explorer.app.state.open_file import FileVersion
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import explaining, read_text, write_atomically
from bandit_explorer.io import document_file, library
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button

_SAVE_MS, _OFFER_MS = 1000, 500
_ORIGIN = (
    "# Unsaved changes to "  # and, as JSON: its file, the open page's place, the file's digest
)


class Recovery(QObject):
    """The autosave of one window's unsaved work.

    Each window's copy is an ordinary file, beside a lock that goes stale with its process.
    """

    said = Signal(str)

    def __init__(self, window: QWidget, documents: Documents, folder: Path) -> None:
        super().__init__(window)
        self._window, self._documents, self._folder = window, documents, folder
        self._file = folder / f"{secrets.token_hex(8)}.toml"
        self._lock = _lock_of(self._file)
        self._kept: object = (None, None)
        self._has_failed = False
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._saving.timeout.connect(self.keep)
        offering = QTimer(self, singleShot=True, interval=_OFFER_MS)
        offering.timeout.connect(self.offer)
        offering.start()
        documents.changed.connect(self._keep_soon)

    def keep(self) -> bool:
        """Bring the copy up to date now, and say whether that could be done."""
        work, file = self._documents.unsaved, self._documents.file
        if (state := (work, work and file)) == self._kept:
            return True
        try:
            with explaining(self._folder):
                if work is None:
                    self._file.unlink(missing_ok=True)
                else:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    if not self._lock.isLocked():
                        self._lock.tryLock(0)
                    origin = json.dumps(
                        [str(file.path), work[1], file.digest] if file else ["", work[1]]
                    )
                    text = f"{_ORIGIN}{origin}\n{document_file.text_of(work[0])}"
                    write_atomically(self._file, text.encode(errors="replace"))
        except BanditError:
            if not self._has_failed:
                self.said.emit("Autosave is failing, so save your work yourself")
            self._has_failed = True
            return False
        self._kept, self._has_failed = state, False
        return True

    def close(self, *, discard: bool) -> None:
        self._documents.changed.disconnect(self._keep_soon)
        if discard:
            _remove(self._file)
        else:
            self.keep()
        self._lock.unlock()

    def offer(self) -> bool:
        """Offer the copies left behind, newest first, until one is taken or put off.

        False if there is none.
        """
        found = False
        with suppress(OSError):
            for file in sorted(self._folder.glob("*.toml"), key=lambda f: -f.stat().st_mtime):
                lock = _lock_of(file)
                if file != self._file and lock.tryLock(0):
                    found, go_on = True, self._offer(file)
                    lock.unlock()
                    if not go_on:
                        break
        return found

    def ask(self) -> None:
        if not self.offer():
            self.said.emit("There is no unsaved work to recover")

    def _offer(self, file: Path) -> bool:
        """Offer one copy back, and say whether it was discarded."""
        when = time.strftime("%d %B, %H:%M", time.localtime(file.stat().st_mtime))
        buttons = Button.Discard | Button.Cancel
        try:
            work, (origin, place) = library.read(file), _origin_of(file)
            assert not isinstance(work, Scene)
        except BanditError as error:
            text = f"Unsaved work of {when} cannot be recovered."
            answer = messages.ask(self._window, text, str(error), buttons)
        else:
            name = origin.path.name if origin else work.title or "an untitled document"
            answer = messages.ask(
                self._window,
                f"Recover the unsaved changes to {name}?",
                f"They are from {when}, when the app did not close properly. "
                "Later, you will find them in the File menu.",
                buttons | Button.Yes,
                {Button.Yes: "&Recover", Button.Cancel: "&Later"},
            )
            is_taken = answer == Button.Yes and self._documents.restore(work, origin, place)
            if is_taken and self.keep():
                _remove(file)
        if answer == Button.Discard:
            _remove(file)
        return answer == Button.Discard

    def _keep_soon(self) -> None:
        if not self._saving.isActive():  # not put off, or a long drag would never be kept
            self._saving.start()


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # by its process alone, however old it is
    return lock


def _origin_of(copy: Path) -> tuple[FileVersion | None, int]:
    """The file that a copy is of, whose text is not known if it has changed since; and the page."""
    with suppress(ValueError, TypeError):
        name, place, *digest = json.loads(read_text(copy).partition("\n")[0].removeprefix(_ORIGIN))
        if not name:
            return None, int(place)
        file = FileVersion.now(Path(name))
        is_same = digest == [file.digest]
        if not digest and file.is_there:  # the first release kept none
            is_same = file.path.stat().st_mtime <= copy.stat().st_mtime
        return file if is_same else file._replace(text=None), int(place)
    return None, 0


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
