"""Measuring a host's time and memory. Waiting for a free core does not count as its time."""

import sys
import threading
import time
from typing import NamedTuple

from bandit_explorer.simulation.confined import linux
from bandit_explorer.simulation.hosted.serving import PEAK_BYTES, PROCESSOR_MS, Board

# Where sleep cannot be told from waiting for a core, at least this share of the clock counts.
_SHARE_OF_THE_CLOCK = 1 / 3
_LONGEST_STEP_S = 0.5  # After a longer gap between two readings, the caller itself stood still.
_NOTING_INTERVAL_S = 0.05
_BYTES_PER_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # This is the unit of `ru_maxrss`.


class Usage(NamedTuple):
    """What a process has used since its meter was made."""

    seconds: float
    memory_bytes: int


class Meter:
    """A meter of one process, which must be read often.

    On Linux, its time is that on the processor plus that asleep. Elsewhere the process notes its
    own usage on the board, which it cannot do during one long call into C. So there its time is
    that on the processor, or a share of the clock's if that is more.
    """

    def __init__(self, pid: int, board: Board) -> None:
        self._pid = pid
        self._board = board
        self._start = self._total()
        self._last_reading = time.monotonic()
        self._clock_s = 0.0
        self._asleep_s = 0.0

    def read(self) -> Usage:
        now = time.monotonic()
        step = min(now - self._last_reading, _LONGEST_STEP_S)
        self._last_reading = now
        self._clock_s += step
        total = self._total()
        processor_s = max(total.seconds - self._start.seconds, 0)
        growth = total.memory_bytes - self._start.memory_bytes
        if not linux.IS_AVAILABLE:
            return Usage(max(processor_s, _SHARE_OF_THE_CLOCK * self._clock_s), growth)
        if linux.is_asleep(self._pid):
            self._asleep_s += step
        return Usage(processor_s + self._asleep_s, growth)

    def _total(self) -> Usage:
        """The process's time on the processor since it started, and all its memory."""
        if not linux.IS_AVAILABLE:
            return Usage(self._board[PROCESSOR_MS] / 1000, self._board[PEAK_BYTES])
        status = linux.status_of(self._pid)
        if status is None:
            return Usage(0, 0)
        return Usage(status.processor_seconds, status.resident_bytes)


def keep_noting_usage(board: Board) -> None:
    """Keep on the board what this process has used, for a meter that cannot ask the system."""

    def note() -> None:
        board[PROCESSOR_MS] = int(1000 * time.process_time())
        board[PEAK_BYTES] = _own_peak_bytes()

    def note_for_ever() -> None:
        while True:
            time.sleep(_NOTING_INTERVAL_S)
            note()

    note()  # A meter that started from an empty board would charge the class for Python's loading.
    threading.Thread(target=note_for_ever, daemon=True).start()


def _own_peak_bytes() -> int:
    if sys.platform == "win32":
        from bandit_explorer.simulation.confined.windows import peak_bytes

        return peak_bytes()
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _BYTES_PER_PEAK_UNIT
