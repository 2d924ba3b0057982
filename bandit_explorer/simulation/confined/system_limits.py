"""The limits that the system itself holds a host to. This module must not load numpy."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from bandit_explorer.simulation.confined import linux

# Each core has a class of its own, so no library should start a thread for each.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}

# The caller stops a class that grows past its memory, and can then say where. The system's own
# limit is for one that asks for much at once, so it lies this far above.
HEADROOM_BYTES = 256 * 2**20

_LARGEST_FILE_BYTES = 100 * 2**20
_FIRST_TO_BE_KILLED = "1000"  # With this score, Linux ends this process first if memory runs out.


def take_limits(memory_bytes: int) -> None:
    """Limit this process, and make it the leader of a group. On Windows, its caller's job does."""
    if sys.platform == "win32":
        return
    import resource

    os.setsid()
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: _LARGEST_FILE_BYTES}
    if linux.IS_AVAILABLE:
        limits[resource.RLIMIT_DATA] = linux.own_data_bytes() + memory_bytes + HEADROOM_BYTES
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text(_FIRST_TO_BE_KILLED)
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # A lower limit may be in force already.
            resource.setrlimit(kind, (limit, limit))


def kill_group(pid: int) -> None:
    """End the group of processes that one leads, if there is such a group."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
