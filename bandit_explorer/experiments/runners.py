"""The runners, which play batches on the calling thread or on any executor."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from itertools import count, islice

from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.batch import Batch, Outcomes, Progress
from bandit_explorer.model.policies.python_class import PythonPolicy

_POLL_S = 0.03

Played = Generator[tuple[Batch, Outcomes], None, None]
Share = Callable[[Batch], float]  # of the whole experiment


class ClassFault(BanditError):
    """An error that says which class failed, so that a caller can go on with the other policies."""

    policy: PythonPolicy

    @classmethod
    def of(cls, policy: PythonPolicy, error: BanditError) -> "ClassFault":
        fault = cls(error.problem, error.field, error.file)
        fault.policy = policy
        return fault


def cores() -> int:
    """The number of cores that this process may use."""
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(usable) or os.cpu_count() or 1


@contextmanager
def _blaming(batch: Batch) -> Iterator[None]:
    try:
        yield
    except BanditError as error:
        if isinstance(batch.policy, PythonPolicy):
            raise ClassFault.of(batch.policy, error) from None
        raise


class Runner:
    """A runner that plays batches on the calling thread alone."""

    size = 1

    def play(self, batches: Iterator[Batch], share: Share, progress: Progress) -> Played:
        """Yield each batch with its outcomes, in order. Closing the generator abandons the rest."""
        done = 0.0
        for batch in batches:
            part = share(batch)
            with _blaming(batch):
                outcomes = batch.play(lambda within: progress(done + part * within))  # noqa: B023
            yield batch, outcomes
            done += part


class ExecutorRunner(Runner):
    """A runner that gives any executor a few batches at a time, so that results never pile up."""

    def __init__(self, executor: Executor, size: int) -> None:
        self._executor = executor
        self.size = size

    @property
    def slots(self) -> int:
        return 4 * self.size

    def play(self, batches: Iterator[Batch], share: Share, progress: Progress) -> Played:
        waiting: deque[tuple[Batch, float, int, Future[Outcomes]]] = deque()
        numbers, done = count(), 0.0
        try:
            while True:
                for batch in islice(batches, self.slots - len(waiting)):
                    slot = next(numbers) % self.slots
                    waiting.append((batch, share(batch), slot, self._submit(batch, slot)))
                if not waiting:
                    return
                batch, part, _, future = waiting[0]
                wait([future], _POLL_S)
                progress(done + sum(p * (f.done() or self._within(s)) for _, p, s, f in waiting))
                if future.done():
                    waiting.popleft()
                    done += part
                    with _blaming(batch):
                        outcomes = future.result()
                    yield batch, outcomes
                else:
                    self._look_for_deaths()
        except BrokenExecutor:
            raise BanditError(
                "a worker process ended unexpectedly, perhaps for want of memory; "
                "try again, or with a shorter horizon"
            ) from None
        finally:
            self._abandon([future for *_, future in waiting])

    def _submit(self, batch: Batch, slot: int) -> "Future[Outcomes]":
        return self._executor.submit(Batch.play, batch)

    def _within(self, slot: int) -> float:
        """How far the batch in a slot has come, where that can be known."""
        return 0.0

    def _look_for_deaths(self) -> None:
        """Raise `BrokenExecutor` if a worker has died and the executor may not notice."""

    def _abandon(self, futures: list["Future[Outcomes]"]) -> None:
        for future in futures:
            future.cancel()
