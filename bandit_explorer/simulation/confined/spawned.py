"""A confined host's process that is spawned, and not forked. It must not load numpy early."""

import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from bandit_explorer.base.processes import Child
from bandit_explorer.simulation.confined.system_limits import HEADROOM_BYTES, ONE_THREAD, kill_group


def spawn(
    memory_bytes: int, folder: str, pipe: Connection, board: Any
) -> tuple[Child, Callable[[], None]]:
    """Start a host's process. Give it with a function that ends all that it has started."""
    process = Child(target=_serve, args=(memory_bytes, folder, pipe, board), daemon=True)
    process.start()
    if sys.platform == "win32":
        from bandit_explorer.simulation.confined.windows import Job

        # The process runs no user's code until it is sent some work, so it joins the job in time.
        job = Job(process.sentinel, memory_bytes + HEADROOM_BYTES)
        return process, job.close
    assert process.pid is not None
    return process, partial(kill_group, process.pid)


def _serve(memory_bytes: int, folder: str, pipe: Connection, board: Any) -> None:
    """Call the functions that come first down the pipe, which load the libraries; and serve."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Loading is slow, and Ctrl-C is for the parent.
    os.environ.update(ONE_THREAD)
    from bandit_explorer.simulation.confined.inside import serve_confined

    try:
        preparations = pipe.recv()
    except (EOFError, ConnectionError):  # The parent has ended.
        return
    for prepare in preparations:
        prepare()
    serve_confined(memory_bytes, folder, pipe, board)
