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
from bandit_explorer.simulation.confined.system_limits import take_limits
from bandit_explorer.simulation.hosted import randomness
from bandit_explorer.simulation.hosted.serving import Board, Surroundings, serve

_CRASH_REPORT = ".crash"  # Python writes this file in the working folder if it crashes.
_STANDARD_STREAMS = (0, 1, 2)


def serve_confined(memory_bytes: int, folder: str, pipe: Connection, board: Board) -> None:
    """Serve as any host does, with so much memory, no keyboard, and nowhere to print."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in _STANDARD_STREAMS:
        os.dup2(nowhere, stream)
    if sys.stdin is None:  # A program without a console has none, and `input` must meet its end.
        sys.stdin = io.StringIO()
    take_limits(memory_bytes)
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
