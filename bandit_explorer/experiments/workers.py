"""The app's own worker processes. They report progress, stop at once, and never outlive it.

They are the standard library's pool. loky would spare `base.processes` from hiding `__main__`, but
as of 3.7 it cannot serve here:

- It does not work once PyInstaller has frozen the app. It starts a worker as
  `sys.executable -m loky...`, which `freeze_support` does not recognise, so the app starts again.
  Frozen on Windows, it passes a bare handle where `freeze_support` expects `name=value`.
- A busy worker of loky's goes on after its parent has been killed.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from multiprocessing import connection
from multiprocessing.context import SpawnContext
from typing import Any

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import Child, explaining_refusal, not_started
from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments import worker_side
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.runners import (
    ExecutorRunner,
    FutureReadings,
    Played,
    ShareOf,
    cores,
)

_MOST_ON_FEW_CORES = 8  # Workers beyond both this and the cores would only take memory.
_MOST_ON_WINDOWS = 61  # This is the limit of ProcessPoolExecutor there.
# The exit codes after SIGKILL and SIGTERM. The system sends the first for want of memory, and the
# pool sends the second once another worker has died.
_KILLED = (-9, -15)
_PATIENCE_S = 1  # A dying worker, or a broken pool, is given so long to finish.


class Workers(ExecutorRunner):
    """A runner with its own worker processes, which take one experiment at a time.

    They are started at the first batch, and kept until `close`.
    """

    def __init__(self, size: int, *, polite: bool = False) -> None:
        """Prepare at most `size` workers. `polite` ones give way to the window."""
        size = min(size, max(cores(), _MOST_ON_FEW_CORES))
        if sys.platform == "win32":
            size = min(size, _MOST_ON_WINDOWS)
        self._context = _RecordingContext()
        with explaining_refusal():
            self._shared = worker_side.SharedMemory(
                experiment=self._context.RawValue("q"),
                progress=self._context.RawArray("d", self.slot_count(size)),
                has_any_started=self._context.RawValue("b"),
            )
            pool = ProcessPoolExecutor(
                size, self._context, initializer=worker_side.set_up, initargs=(self._shared, polite)
            )
        super().__init__(pool, size)

    def play(self, batches: Iterator[Batch], share_of: ShareOf, progress: Progress) -> Played:
        try:
            yield from super().play(batches, share_of, progress)
        except BanditError:
            if self.is_broken and not self._shared.has_any_started.value:
                self._raise_if_unable_to_start()
            raise

    @property
    def is_broken(self) -> bool:
        """Whether a worker has died. A broken runner can only be closed."""
        sentinels = [worker.sentinel for worker in self._context.started]
        return bool(connection.wait(sentinels, timeout=0))

    def close(self) -> None:
        """Stop any work, and wait for the workers to end."""
        self._stop_batches()
        if self.is_broken:
            self._kill_workers()
        self._executor.shutdown(cancel_futures=True)

    def _submit(self, batch: Batch, slot: int) -> FutureReadings:
        self._shared.progress[slot] = 0
        return self._executor.submit(worker_side.play, batch, self._shared.experiment.value, slot)

    def _progress_in(self, slot: int) -> float:
        return float(self._shared.progress[slot])

    def _check_workers(self) -> None:
        if self.is_broken:
            raise BrokenExecutor

    def _abandon(self, futures: list[FutureReadings]) -> None:
        # The futures are not cancelled. In Python 3.11, a pool that breaks while it holds a
        # cancelled future raises an error on its own thread.
        self._stop_batches()
        if self.is_broken:
            self._kill_workers()
            wait(futures, _PATIENCE_S)

    def _stop_batches(self) -> None:
        """Make every batch that was submitted so far stop itself at its next report."""
        self._shared.experiment.value += 1

    def _raise_if_unable_to_start(self) -> None:
        """Raise an error that says so, if a worker ended by itself and was not killed."""
        # While the pool's thread is collecting a worker, that worker's exit code reads as None.
        self.close()
        for worker in self._context.started:
            worker.join(_PATIENCE_S)
            if worker.exitcode is not None and worker.exitcode not in _KILLED:
                raise not_started(f"it ended with status {worker.exitcode}") from None

    def _kill_workers(self) -> None:
        """End what is left of a broken pool, so that shutting it down cannot hang.

        If a worker died while it was sending a result, the pool's thread waits for the rest for as
        long as anyone could still write to the pipe. The parent holds a writing end too, and
        `SimpleQueue` has no public way to close that end alone.
        """
        for worker in self._context.started:
            worker.kill()
        for queue in self._context.result_queues:
            queue._writer.close()


class _RecordingContext(SpawnContext):
    """A multiprocessing context that keeps the processes and result queues that a pool makes."""

    def __init__(self) -> None:
        self._processes: list[Child] = []
        self.result_queues: list[Any] = []

    @property
    def started(self) -> list[Child]:
        return [process for process in self._processes if process.pid is not None]

    def Process(self, *arguments: Any, **keywords: Any) -> Child:  # type: ignore[override]
        process = Child(*arguments, **keywords)
        self._processes.append(process)
        return process

    def SimpleQueue(self) -> Any:
        queue = super().SimpleQueue()
        self.result_queues.append(queue)
        return queue
