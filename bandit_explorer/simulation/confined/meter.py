"""Measuring a host's time and memory. Waiting for a free core does not count as its time."""

import time
from typing import NamedTuple

from bandit_explorer.simulation.confined import linux
from bandit_explorer.simulation.hosted.serving import PEAK_BYTES, PROCESSOR_MS, Board

# Where sleep cannot be told from waiting for a core, at least this share of the clock counts.
_SHARE_OF_THE_CLOCK = 1 / 3
_LONGEST_STEP_S = 0.5  # After a longer gap between two readings, the caller itself stood still.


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
