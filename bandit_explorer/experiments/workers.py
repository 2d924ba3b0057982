"""The app's own worker processes. They report progress, stop at once, and never outlive it."""

import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from multiprocessing import connection
from multiprocessing.context import SpawnContext
from typing import Any

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import Child, not_started, starting
from bandit_explorer.experiments import worker_side
from bandit_explorer.experiments.batch import Batch, Outcomes, Progress
from bandit_explorer.experiments.runners import ExecutorRunner, Played, Share, cores

_MOST_BEYOND_THE_CORES = 8  # more would only take memory
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor's own limit there
_KILLED = (-9, -15)  # exit codes: by the system, as for want of memory, or by the pool


class Workers(ExecutorRunner):
    """A runner with its own worker processes, which take one experiment at a time.

    They are started at the first batch, and kept until `close`.
    """

    def __init__(self, size: int, *, polite: bool = False) -> None:
        """`polite` workers give way to the window."""
        size = min(size, max(cores(), _MOST_BEYOND_THE_CORES))
        self.size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
        self._context = _Context()
        with starting():
            self._board = self._context.RawArray("d", self.slots + 1)
            self._any_began = self._context.RawValue("b")
            shared = self._board, self._any_began, polite
            pool = ProcessPoolExecutor(self.size, self._context, worker_side.begin, shared)
        super().__init__(pool, self.size)

    def play(self, batches: Iterator[Batch], share: Share, progress: Progress) -> Played:
        try:
            yield from super().play(batches, share, progress)
        except BanditError:
            if self.is_broken and not self._any_began.value:
                for worker in self._context.started:
                    worker.join(1)
                    if worker.exitcode not in (None, *_KILLED):
                        raise not_started(f"it ended with status {worker.exitcode}") from None
            raise

    @property
    def is_broken(self) -> bool:
        return bool(connection.wait([worker.sentinel for worker in self._context.started], 0))

    def close(self) -> None:
        self._board[-1] += 1
        if self.is_broken:
            self._bury()
        self._executor.shutdown(cancel_futures=True)

    def _submit(self, batch: Batch, slot: int) -> "Future[Outcomes]":
        self._board[slot] = 0
        return self._executor.submit(worker_side.play, batch, self._board[-1], slot)

    def _within(self, slot: int) -> float:
        return float(self._board[slot])

    def _look_for_deaths(self) -> None:
        if self.is_broken:
            raise BrokenExecutor

    def _abandon(self, futures: list["Future[Outcomes]"]) -> None:
        # They are not cancelled: each ends by itself on seeing this, and a pool that breaks with
        # a cancelled future in it raises on its own thread in Python 3.11.
        self._board[-1] += 1
        if self.is_broken:
            self._bury()
            wait(futures, 1)

    def _bury(self) -> None:
        """Kill the workers and close every writing end, or the pool may hang on half a result."""
        for worker in self._context.started:
            worker.kill()
        for queue in self._context.result_queues:
            queue._writer.close()


class _Context(SpawnContext):
    """A multiprocessing context that spawns workers, and remembers them."""

    def __init__(self) -> None:
        self._processes: list[Child] = []
        self.result_queues: list[Any] = []

    @property
    def started(self) -> list[Child]:
        return [process for process in self._processes if process.pid]

    def Process(self, *arguments: Any, **keywords: Any) -> Child:  # type: ignore[override]
        self._processes.append(Child(*arguments, **keywords))
        return self._processes[-1]

    def SimpleQueue(self) -> Any:
        self.result_queues.append(super().SimpleQueue())
        return self.result_queues[-1]
