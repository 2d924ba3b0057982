"""Finished results on disk, under a digest of all that they depend on."""

import hashlib
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from bandit_explorer.experiments.request import ChartRequest
from bandit_explorer.experiments.spec import ExperimentSpec, TraceSpec
from bandit_explorer.experiments.stored import code_version
from bandit_explorer.experiments.stored.encoding import NotStorable, decode, encode
from bandit_explorer.experiments.stored.entries import MOST_BYTES, Entries

# A request is the subject only of a value that needs no specs.
Subject = ExperimentSpec | TraceSpec | ChartRequest

_MOST_WAITING_JOBS = 256  # If the disk falls further behind, results are not stored.


class DiskCache:
    """Results by their subject, in a folder. Whatever goes wrong with the disk is only a miss.

    An entry holds a result's numbers. Its subject is not in it, so neither is any name or formula.
    Reading is done on the caller's thread. Writing and clearing are done in order on a thread of
    their own, which does not keep the program from ending.
    """

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._entries = Entries(folder, most_bytes)
        self._launch_time = time.time()
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._writer = threading.Thread(target=self._do_jobs, name="result cache", daemon=True)
        self._writer.start()

    def key(self, subject: Subject) -> bytes | None:
        """The digest of a subject and of the code, or None if its result must not be stored."""
        try:
            encoded = encode(subject)
        except NotStorable:
            return None
        if self._code_version is None:
            return None
        return hashlib.sha256(self._code_version + encoded).digest()

    def load(self, subject: Subject) -> Any:
        """The stored result, or None."""
        key = self.key(subject)
        if key is None:
            return None
        data = self._entries.read(key)
        if data is None:
            return None
        try:
            return decode(data)
        except ValueError:
            self._entries.discard(key)
            return None

    def save(self, results: Mapping[Any, object]) -> None:
        """Have some finished results stored, by their subjects. This returns at once."""
        if self._jobs.qsize() < _MOST_WAITING_JOBS:
            self._jobs.put(partial(self._write, dict(results)))

    def clear(self, report: Callable[[OSError | None], object]) -> None:
        """Have every result deleted. The other thread then calls `report`, with any error."""
        self._jobs.put(partial(self._clear, report))

    def close(self, patience_s: float) -> None:
        """Let the writing end, and wait at most so long for that."""
        self._jobs.put(None)
        self._writer.join(patience_s)

    @cached_property
    def _code_version(self) -> bytes | None:
        """It is found on first use, which keeps the launch short. None means it is unknown."""
        with suppress(OSError):
            version = code_version.code_version()
            if not code_version.has_changed_since(self._launch_time):
                return version
        return None

    # The methods below run on the writer's thread.

    def _do_jobs(self) -> None:
        for job in iter(self._jobs.get, None):
            with suppress(OSError, MemoryError):
                job()

    def _write(self, results: Mapping[Subject, object]) -> None:
        missing = {}
        for subject, result in results.items():
            key = self.key(subject)
            if key is not None and not self._entries.touch(key):
                missing[key] = result
        # After an edit or an upgrade, a worker process may have run other code than the key says.
        if not missing or code_version.has_changed_since(self._launch_time):
            return
        try:
            for key, result in missing.items():
                with suppress(NotStorable):
                    self._entries.write(key, encode(result))
        finally:
            self._entries.trim()

    def _clear(self, report: Callable[[OSError | None], object]) -> None:
        try:
            self._entries.clear()
        except OSError as error:
            report(error)
        else:
            report(None)
