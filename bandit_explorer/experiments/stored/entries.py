"""A bounded folder of checksummed files, which several copies of the app may use at once.

It needs no lock. An entry appears whole, by a rename, and one that vanishes is only a miss.
"""

import hashlib
import os
import re
import secrets
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MOST_BYTES = 256 * 2**20
_LEAST_ENTRY_BYTES = 2**14  # A smaller entry counts as so many, which bounds the number of files.
_SPARE_BYTES = 256 * 2**20  # So much of the disk is left free for the lecturer's own work.
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600
# Only entries and their drafts are ever deleted, whatever else the folder holds.
_OWN_NAME = re.compile(r"[0-9a-f]{64}\.(result|[0-9a-f]+\.part)")


class _File(NamedTuple):
    last_used_ns: int
    size: int
    path: Path


class Entries:
    """Bytes by key, where a key is a SHA-256 digest. A file's time says when it was last used."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder = folder
        self._most_bytes = most_bytes

    def read(self, key: bytes) -> bytes | None:
        """An entry's bytes, or None if it is missing, unreadable, damaged or another key's."""
        path = self._path(key)
        try:
            status = path.stat()
            is_plausible = stat.S_ISREG(status.st_mode) and status.st_size <= self._most_bytes
            content = path.read_bytes() if is_plausible else b""
        except OSError:
            return None
        data = content[_CHECKSUM_BYTES:]
        if content[:_CHECKSUM_BYTES] != _checksum(key, data):
            self.discard(key)
            return None
        self.touch(key)
        return data

    def touch(self, key: bytes) -> bool:
        """Note that an entry has just been used. False means that there is none, or no way to."""
        try:
            os.utime(self._path(key))
        except OSError:
            return False
        return True

    def discard(self, key: bytes) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def write(self, key: bytes, data: bytes) -> None:
        """Add an entry that only this user can read, if there is room. It may raise `OSError`."""
        self._folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        room = min(self._most_bytes, shutil.disk_usage(self._folder).free - _SPARE_BYTES)
        if _CHECKSUM_BYTES + len(data) > room:
            return
        path = self._path(key)
        draft = path.with_suffix(f".{secrets.token_hex(8)}.part")
        try:
            draft.touch(_PRIVATE_FILE, exist_ok=False)
            # There is no need to sync, since the checksum catches what a power cut leaves.
            draft.write_bytes(_checksum(key, data) + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def trim(self) -> None:
        """Delete what has gone unused longest, until the rest fits."""
        total = 0
        for file in sorted(self._files(), reverse=True):
            total += max(file.size, _LEAST_ENTRY_BYTES)
            if total > self._most_bytes:
                with suppress(OSError):
                    file.path.unlink()

    def clear(self) -> None:
        """Delete every entry that can be deleted. If any cannot, this then raises `OSError`."""
        failures = []
        for file in self._files():
            try:
                file.path.unlink(missing_ok=True)
            except OSError as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def _path(self, key: bytes) -> Path:
        return self._folder / f"{key.hex()}.result"

    def _files(self) -> list[_File]:
        if not self._folder.is_dir():
            return []
        files = []
        for path in self._folder.iterdir():
            if _OWN_NAME.fullmatch(path.name):
                with suppress(FileNotFoundError):  # Another copy of the app has just deleted it.
                    status = path.lstat()
                    files.append(_File(status.st_mtime_ns, status.st_size, path))
        return files


def _checksum(key: bytes, data: bytes) -> bytes:
    digest = hashlib.sha256(key)
    digest.update(data)
    return digest.digest()
