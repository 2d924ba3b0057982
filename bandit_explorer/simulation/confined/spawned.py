"""The start of a confined host that is spawned, and not forked. It must not load numpy early."""

import os
from multiprocessing.connection import Connection
from typing import Any

from bandit_explorer.simulation.confined.fork_server import ONE_THREAD


def serve_spawned(memory_bytes: int, folder: str, pipe: Connection, board: Any) -> None:
    """Load numpy with one thread, since each would count against the limits, and then serve."""
    os.environ.update(ONE_THREAD)
    from bandit_explorer.simulation.confined.inside import serve_confined

    serve_confined(memory_bytes, folder, pipe, board)
