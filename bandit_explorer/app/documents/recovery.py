"""Keeping a copy of unsaved work, and offering it back after the app has been killed."""

import json
import secrets
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.documents.documents import Documents, UnsavedWork
from bandit_explorer.app.documents.open_file import FileVersion
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import explaining, read_text, write_atomically
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button

_SAVE_MS = 1000  # A copy is made so long after a change.
_LARGE_SAVE_MS = 10_000  # A document with large tables takes longer to write, and waits so long.
_LONGEST_QUICK_TEXT = 2_000_000  # characters
_OFFER_MS = 500  # Copies that were left behind are offered so long after the launch.
# A copy's first line starts so. A JSON list follows: the path of the document's own file, the
# position of the open page, and the digest of that file's text.
_ORIGIN_PREFIX = "# Unsaved changes to "


class Recovery(QObject):
    """The autosave of one window's unsaved work.

    Each window's copy is an ordinary file, beside a lock that goes stale with its process.
    """

    said = Signal(str)

    def __init__(self, window: QWidget, documents: Documents, folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self._documents = documents
        self._folder = folder
        self._own_copy = folder / f"{secrets.token_hex(8)}.toml"
        self._lock = _lock_of(self._own_copy)
        self._kept: tuple[UnsavedWork, FileVersion | None] | None = None  # The copy holds this.
        self._has_failed = False
        self._is_large = False
        self._save_timer = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._save_timer.timeout.connect(self.keep)
        offer_timer = QTimer(self, singleShot=True, interval=_OFFER_MS)
        offer_timer.timeout.connect(self.offer)
        offer_timer.start()
        documents.changed.connect(self._keep_soon)
        documents.settled.connect(self._suit_the_document)

    def keep(self) -> bool:
        """Bring the copy up to date now, and return whether that could be done."""
        work = self._documents.unsaved
        file = self._documents.file
        to_keep = None if work is None else (work, file)
        if to_keep == self._kept:
            return True
        try:
            with explaining(self._folder):
                if work is None:
                    self._own_copy.unlink(missing_ok=True)
                else:
                    self._write_copy(work, file)
        except BanditError:
            if not self._has_failed:
                self.said.emit("Autosave is failing, so save your work yourself")
            self._has_failed = True
            return False
        self._kept = to_keep
        self._has_failed = False
        return True

    def _write_copy(self, work: UnsavedWork, file: FileVersion | None) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        origin = [str(file.path), work.place, file.digest] if file else ["", work.place]
        text = f"{_ORIGIN_PREFIX}{json.dumps(origin)}\n{document_file.text_of(work.document)}"
        write_atomically(self._own_copy, text.encode(errors="replace"))

    def close(self, *, discard: bool) -> None:
        """Stop autosaving. The copy is removed if `discard`, and else left for the next launch."""
        self._documents.changed.disconnect(self._keep_soon)
        self._save_timer.stop()
        if discard:
            _remove(self._own_copy)
        else:
            self.keep()
        self._lock.unlock()

    def offer(self) -> bool:
        """Offer the copies left behind, newest first, until one is taken or put off.

        Returns whether there was any.
        """
        has_offered = False
        with suppress(OSError):
            copies = self._folder.glob("*.toml")
            for copy in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True):
                lock = _lock_of(copy)
                if copy == self._own_copy or not lock.tryLock(0):  # Its window is still open.
                    continue
                is_discarded = self._offer_copy(copy)
                has_offered = True
                lock.unlock()
                if not is_discarded:
                    break
        return has_offered

    def ask(self) -> None:
        """Offer the copies left behind, or say that there are none."""
        if not self.offer():
            self.said.emit("There is no unsaved work to recover")

    def _offer_copy(self, copy: Path) -> bool:
        """Offer one copy back, and return whether the user discarded it."""
        when = time.strftime("%d %B, %H:%M", time.localtime(copy.stat().st_mtime))
        try:
            document = library.read(copy)
            origin, place = _origin_of(copy)
        except BanditError as error:
            text = f"Unsaved work of {when} cannot be recovered."
            answer = messages.ask(self._window, text, str(error), Button.Discard | Button.Cancel)
        else:
            assert not isinstance(document, Scene)
            answer = self._ask_to_recover(document, origin, when)
            is_recovered = answer == Button.Yes and self._documents.restore(document, origin, place)
            if is_recovered and self.keep():  # The old copy goes only once there is a new one.
                _remove(copy)
        if answer == Button.Discard:
            _remove(copy)
        return answer == Button.Discard

    def _ask_to_recover(
        self, document: Scenario | Lesson, origin: FileVersion | None, when: str
    ) -> Button:
        name = origin.path.name if origin else document.title
        return messages.ask(
            self._window,
            f"Recover the unsaved changes to {name or 'an untitled document'}?",
            f"They are from {when}, when the app did not close properly. "
            "Later, you will find them in the File menu.",
            Button.Discard | Button.Cancel | Button.Yes,
            {Button.Yes: "&Recover", Button.Cancel: "&Later"},
        )

    def _suit_the_document(self) -> None:
        """Keep a large table from holding up the edits to come.

        Its text is made now, while the user is waiting for the document anyway.
        """
        is_large = document_file.prepare_tables(self._documents.document) > _LONGEST_QUICK_TEXT
        if is_large != self._is_large:
            self._is_large = is_large
            self._save_timer.setInterval(_LARGE_SAVE_MS if is_large else _SAVE_MS)

    def _keep_soon(self) -> None:
        # Restarting the timer would put the copy off for as long as a drag goes on.
        if not self._save_timer.isActive():
            self._save_timer.start()


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # The lock goes stale only when its process ends, never by its age.
    return lock


def _origin_of(copy: Path) -> tuple[FileVersion | None, int]:
    """The file that a copy is of, if any, and the position of the page that was open.

    If the file has changed since the copy was made, its version has None for its text. No text on
    disk matches that, so the file counts as changed by another program.
    """
    with suppress(ValueError, TypeError):
        first_line = read_text(copy).partition("\n")[0]
        name, place, *digest = json.loads(first_line.removeprefix(_ORIGIN_PREFIX))
        if not name:
            return None, int(place)
        file = FileVersion.now(Path(name))
        if not digest and file.is_there:  # The first release wrote no digest.
            is_unchanged = file.path.stat().st_mtime <= copy.stat().st_mtime
        else:
            is_unchanged = digest == [file.digest]
        if not is_unchanged:
            file = file._replace(text=None)
        return file, int(place)
    return None, 0


def _remove(copy: Path) -> None:
    with suppress(OSError):
        copy.unlink()
