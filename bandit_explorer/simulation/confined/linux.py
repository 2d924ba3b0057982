"""What Linux tells of a process, in the files under /proc."""

import mmap
import os
import sys
from pathlib import Path
from typing import NamedTuple

IS_AVAILABLE = sys.platform == "linux" and Path("/proc/self/stat").exists()

# These are positions among the fields of the file `stat` that follow the program's name.
_STATE = 0
_PARENT = 1
_USER_TICKS = 11
_SYSTEM_TICKS = 12
_RESIDENT_PAGES = 21
_DATA_PAGES = 5  # This is a position in the file `statm`.

_ENDED = ("Z", "X")
_WANTING_TO_RUN = ("R", "D")  # A thread in these states runs, or waits for a core or the disk.


class TaskStatus(NamedTuple):
    """A process or a thread at one moment."""

    state: str
    parent: int
    processor_seconds: float
    resident_bytes: int


def status_of(pid: int | str) -> TaskStatus | None:
    """The status of a process or a thread, or None if it has gone."""
    try:
        text = Path(f"/proc/{pid}/stat").read_bytes()
    except OSError:
        return None
    fields = text.rpartition(b")")[2].split()  # The name may hold spaces and brackets.
    ticks = int(fields[_USER_TICKS]) + int(fields[_SYSTEM_TICKS])
    return TaskStatus(
        state=fields[_STATE].decode(),
        parent=int(fields[_PARENT]),
        processor_seconds=ticks / os.sysconf("SC_CLK_TCK"),
        resident_bytes=int(fields[_RESIDENT_PAGES]) * mmap.PAGESIZE,
    )


def is_alive(pid: int) -> bool:
    status = status_of(pid)
    return status is not None and status.state not in _ENDED


def is_asleep(pid: int) -> bool:
    """Whether none of a process's threads wants to run. To wait for a free core is not to sleep."""
    statuses = (status_of(f"{pid}/task/{thread}") for thread in _ids_in(f"/proc/{pid}/task"))
    return not any(status and status.state in _WANTING_TO_RUN for status in statuses)


def children_of(parent: int) -> list[int]:
    statuses = {pid: status_of(pid) for pid in _ids_in("/proc")}
    return [pid for pid, status in statuses.items() if status and status.parent == parent]


def own_data_bytes() -> int:
    """The memory of this process that counts against `RLIMIT_DATA`."""
    return int(Path("/proc/self/statm").read_bytes().split()[_DATA_PAGES]) * mmap.PAGESIZE


def _ids_in(folder: str) -> list[int]:
    try:
        return [int(entry.name) for entry in Path(folder).iterdir() if entry.name.isdigit()]
    except OSError:
        return []
