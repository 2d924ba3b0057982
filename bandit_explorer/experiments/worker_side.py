"""What runs inside a worker process. It must not load numpy before `set_up` has run."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from bandit_explorer.base.processes import set_up_child

if TYPE_CHECKING:
    from bandit_explorer.experiments.batch import Batch
    from bandit_explorer.experiments.measure import Reading

_LOW_PRIORITY = 10
# So many objects are made between two collections of garbage. At Python's usual 700, collecting
# takes a fifth of the time of the imports.
_GC_THRESHOLD = 100_000


class SharedMemory(NamedTuple):
    """The numbers that a parent shares with its workers, as `multiprocessing`'s raw values."""

    experiment: Any  # This counts the experiments. A batch of any earlier one stops itself.
    progress: Any  # This array has the share that is done of the batch in each slot.
    has_any_started: Any  # The first worker that gets as far as `set_up` sets this.


_shared: SharedMemory


class _Abandoned(Exception):
    """The parent no longer wants the experiment that this batch belongs to."""


def set_up(shared: SharedMemory, polite: bool) -> None:
    """Prepare a new worker. A `polite` one takes a low priority."""
    global _shared
    _shared = shared
    if polite and sys.platform != "win32":
        os.nice(_LOW_PRIORITY)
    # Otherwise numpy and scipy each start a thread a core, which spins while other workers load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_GC_THRESHOLD)
    shared.has_any_started.value = True
    set_up_child()
    # The parent waits for the worker to end, and no module needs tearing down.
    atexit.register(os._exit, 0)


def play(batch: "Batch", experiment: int, slot: int) -> Sequence["Reading"]:
    """Play a batch of the numbered `experiment`, and report its progress in `slot`."""

    def report(share: float) -> None:
        if _shared.experiment.value != experiment:
            raise _Abandoned
        _shared.progress[slot] = share

    report(0)
    return batch.play(report)
