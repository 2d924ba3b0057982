"""A process that runs users' classes, so that an endless loop, an exit or a crash harms nothing."""

import multiprocessing
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import Child, explaining_refusal, not_started
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.serving import (
    ROUND,
    UNWANTED,
    Printed,
    Surroundings,
    serve,
)

T = TypeVar("T")
_POLL_S = 0.02
_PATIENCE_S = 0.5  # Unwanted work has this long to stop by itself, which saves a new process.
_EXIT_WAIT_S = 0.1  # A process that is ending has this long, so that its own status is kept.


class ClassHost:
    """One host process, which does one piece of work at a time.

    Work and answers go through a pipe. The board is three numbers in shared memory: the round and
    the line that the class has reached, and whether its work is no longer wanted.
    """

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        with explaining_refusal():
            self._board: Any = context.RawArray("q", 3)
            self._pipe, far_end = context.Pipe()
        self._process = Child(target=serve, args=(far_end, self._board), daemon=True)
        self._process.start()
        far_end.close()
        self._is_ready = False

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def where(self) -> str:
        """Words on how far the class has got."""
        round, line, _ = self._board
        when = f"in round {round:,}" if round else "before round 1"
        return f"{when}, at line {line}" if line else when

    def call(
        self,
        work: Callable[..., T],
        policy: PythonPolicy,
        report: Callable[[int], None],
        *arguments: Any,
    ) -> T:
        """Do the work, as `isolation.call` describes. An error of the work is raised here."""
        self._board[:] = 0, 0, 0
        with explaining_refusal():  # The working folder may have been deleted.
            surroundings = Surroundings.of_this_process()
        try:
            if not self._is_ready:
                self._is_ready = self._receive(report)  # A new host first says that it is.
            try:
                self._pipe.send((work, policy, surroundings, arguments))
                answer: T | Exception = self._receive(report)
            except KeyboardInterrupt:  # It may have cut a message in two.
                self.close()
                raise
            except BaseException:
                self._abandon()
                raise
        except (EOFError, ConnectionError):
            self.close()
            raise self._ending_error(policy) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _receive(self, report: Callable[[int], None]) -> Any:
        """Wait for the next answer. Meanwhile, show what the class prints and report progress."""
        while True:
            if self._pipe.poll(_POLL_S):
                message = self._pipe.recv()
                if not isinstance(message, Printed):
                    return message
                _show(message)
            elif not self.is_alive:  # A process that it started may hold the pipe open.
                raise EOFError
            report(max(self._board[ROUND] - 1, 0))

    def _abandon(self) -> None:
        """Ask the work to stop, and end the process unless it does so soon."""
        self._board[UNWANTED] = 1
        deadline = time.monotonic() + _PATIENCE_S

        def give_up_in_time(rounds: int) -> None:
            if time.monotonic() > deadline:
                raise TimeoutError

        try:
            self._receive(give_up_in_time)
        except (EOFError, OSError):
            self._process.join(_EXIT_WAIT_S)
            self.close()

    def _ending_error(self, policy: PythonPolicy) -> BanditError:
        """The error that tells how and where the process ended."""
        status = self._process.exitcode or 0
        round = self._board[ROUND]
        how = f"crashed (signal {-status})" if status < 0 else f"ended with status {status}"
        if not self._is_ready:
            return not_started(f"it {how}")
        place = Path(policy.file).name if policy.file else policy.class_name
        when = f"round {round:,}" if round else "before round 1"
        return BanditError(f"In {place}, {when}: the process that ran {policy.own_title} {how}")


def _show(printed: Printed) -> None:
    with suppress(OSError, ValueError):  # Nobody may be reading any more.
        print(printed.text, end="", file=sys.stderr, flush=True)
