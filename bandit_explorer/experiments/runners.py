"""The runners, which play batches on the calling thread or on any executor."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.measure import Reading
from bandit_explorer.model.policy_base.policy import Policy

_POLL_S = 0.03
_SLOTS_PER_WORKER = 4

Played = Generator[tuple[Batch, Sequence[Reading]], None, None]
ShareOf = Callable[[Batch], float]  # It gives a batch's share of the whole experiment.
FutureReadings = Future[Sequence[Reading]]


class ClassFault(BanditError):
    """An error that says which class failed, so that a caller can go on with the other policies."""

    policy: Policy

    @classmethod
    def of(cls, policy: Policy, error: BanditError) -> "ClassFault":
        fault = cls(error.problem, error.field, error.file)
        fault.policy = policy
        return fault


def cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _naming_a_faulty_class(batch: Batch) -> Iterator[None]:
    """Turn an error from the block into a `ClassFault`, if the batch is of a user's class."""
    try:
        yield
    except BanditError as error:
        if batch.policy.is_user_class:
            raise ClassFault.of(batch.policy, error) from None
        raise


class Runner:
    """A runner that plays batches on the calling thread alone."""

    size = 1  # It can play so many batches at once.

    def play(self, batches: Iterator[Batch], share_of: ShareOf, progress: Progress) -> Played:
        """Yield each batch with its readings, in order. Closing the generator abandons the rest.

        Args:
            batches: What to play.
            share_of: Gives a batch's share of all the work.
            progress: Hears the share of all the work that is done.
        """

        def report(before: float, share: float, within_batch: float) -> None:
            progress(before + share * within_batch)

        done = 0.0
        for batch in batches:
            share = share_of(batch)
            with _naming_a_faulty_class(batch):
                readings = batch.play(partial(report, done, share))
            yield batch, readings
            done += share


class _Submitted(NamedTuple):
    """A batch that an executor has been given."""

    batch: Batch
    share: float
    slot: int
    future: FutureReadings


class ExecutorRunner(Runner):
    """A runner that gives any executor a few batches at a time, so that results never pile up.

    Each batch in the executor has a numbered slot, under which a subclass may follow its progress.
    """

    def __init__(self, executor: Executor, size: int) -> None:
        self._executor = executor
        self.size = size

    @staticmethod
    def slot_count(size: int) -> int:
        """How many batches an executor with so many workers is given at a time."""
        return _SLOTS_PER_WORKER * size

    def play(self, batches: Iterator[Batch], share_of: ShareOf, progress: Progress) -> Played:
        slot_count = self.slot_count(self.size)
        slots = cycle(range(slot_count))
        submitted: deque[_Submitted] = deque()
        done = 0.0
        try:
            while True:
                for batch in islice(batches, slot_count - len(submitted)):
                    slot = next(slots)
                    future = self._submit(batch, slot)
                    submitted.append(_Submitted(batch, share_of(batch), slot, future))
                if not submitted:
                    return
                oldest = submitted[0]
                wait([oldest.future], _POLL_S)
                progress(done + sum(map(self._share_done, submitted)))
                if not oldest.future.done():
                    self._check_workers()
                    continue
                submitted.popleft()
                done += oldest.share
                with _naming_a_faulty_class(oldest.batch):
                    readings = oldest.future.result()
                yield oldest.batch, readings
        except BrokenExecutor:
            raise BanditError(
                "a worker process ended unexpectedly, perhaps for want of memory; "
                "try again, or with a shorter horizon"
            ) from None
        finally:
            self._abandon([each.future for each in submitted])

    def _share_done(self, submitted: _Submitted) -> float:
        """How much of the whole experiment one batch has done so far."""
        if submitted.future.done():
            return submitted.share
        return submitted.share * self._progress_in(submitted.slot)

    def _submit(self, batch: Batch, slot: int) -> FutureReadings:
        return self._executor.submit(Batch.play, batch)

    def _progress_in(self, slot: int) -> float:
        """How far the batch in a slot has come, where that can be known."""
        return 0.0

    def _check_workers(self) -> None:
        """Raise `BrokenExecutor` if a worker has died and the executor may not notice."""

    def _abandon(self, futures: list[FutureReadings]) -> None:
        """Stop the batches whose readings are no longer wanted."""
        for future in futures:
            future.cancel()
