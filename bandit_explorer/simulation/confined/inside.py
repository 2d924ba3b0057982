"""What a confined host does to itself before it serves: it takes its limits, and falls silent."""

import faulthandler
import importlib
import io
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from bandit_explorer.simulation.confined import linux, meter
from bandit_explorer.simulation.hosted import randomness
from bandit_explorer.simulation.hosted.serving import Board, Surroundings, serve

# The caller stops a class that grows past its memory, and can then say where. The system's own
# limit is for one that asks for much at once, so it lies this far above.
_HEADROOM_BYTES = 256 * 2**20
_LARGEST_FILE_BYTES = 100 * 2**20
_FIRST_TO_BE_KILLED = "1000"  # With this score, Linux ends this process first if memory runs out.
_CRASH_REPORT = ".crash"  # Python writes this file in the working folder if it crashes.
_STANDARD_STREAMS = (0, 1, 2)


def serve_confined(memory_bytes: int, folder: str, pipe: Connection, board: Board) -> None:
    """Serve as any host does, with so much memory, no keyboard, and nowhere to print."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in _STANDARD_STREAMS:
        os.dup2(nowhere, stream)
    if sys.stdin is None:  # A program without a console has none, and `input` must meet its end.
        sys.stdin = io.StringIO()
    _take_limits(memory_bytes)
    report = os.open(Path(folder, _CRASH_REPORT), os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(report, all_threads=False)
    if not linux.IS_AVAILABLE:
        meter.keep_noting_usage(board)
    serve(pipe, board, is_heard=False)


def line_of_crash(folder: str, file: str) -> int:
    """The line of a file at which the host with this working folder crashed; 0 if unknown."""
    try:
        report = Path(folder, _CRASH_REPORT).read_bytes()
    except OSError:
        return 0
    escaped = re.escape(file.encode("ascii", "backslashreplace"))
    innermost = re.search(rb'File "%b", line (\d+)' % escaped, report)
    return int(innermost[1]) if innermost else 0


def load_libraries(names: Iterable[str], surroundings: Surroundings) -> None:
    """Import libraries as a host would. One that fails is left for the class's own import."""
    surroundings.adopt()
    randomness.replace_system_entropy()
    for name in names:
        with suppress(Exception):
            importlib.import_module(name)


def _take_limits(memory_bytes: int) -> None:
    """Set the system's limits, and let this process be ended with all that it starts."""
    if sys.platform == "win32":
        from bandit_explorer.simulation.confined.windows import enter_job

        enter_job(memory_bytes + _HEADROOM_BYTES)
        return
    import resource

    os.setsid()
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: _LARGEST_FILE_BYTES}
    if linux.IS_AVAILABLE:
        limits[resource.RLIMIT_DATA] = linux.own_data_bytes() + memory_bytes + _HEADROOM_BYTES
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text(_FIRST_TO_BE_KILLED)
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # A lower limit may be in force already.
            resource.setrlimit(kind, (limit, limit))
