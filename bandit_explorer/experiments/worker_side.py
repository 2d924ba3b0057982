"""What runs inside a worker process. It loads numpy only once it has prepared for that."""

import atexit
import gc
import os
import sys
from typing import TYPE_CHECKING, Any

from bandit_explorer.base.processes import settle_in

if TYPE_CHECKING:
    from bandit_explorer.experiments.batch import Batch, Outcomes

# Shared numbers. The last is the experiment that is wanted; the rest are progress.
_board: Any = None
_NEW_OBJECTS = 100_000  # between collections; at the usual 700 they take a fifth of the imports


class _Unwanted(Exception):
    pass


def begin(board: Any, any_began: Any, polite: bool) -> None:
    global _board
    _board = board
    if polite and sys.platform != "win32":
        os.nice(10)
    # Else numpy and scipy each start a thread a core, which spins while the other workers load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_NEW_OBJECTS)
    any_began.value = True
    settle_in()
    atexit.register(os._exit, 0)  # the caller waits for the end, and no module needs tearing down


def play(batch: "Batch", experiment: float, slot: int) -> "Outcomes":
    def progress(share: float) -> None:
        if _board[-1] != experiment:
            raise _Unwanted
        _board[slot] = share

    progress(0)
    return batch.play(progress)
