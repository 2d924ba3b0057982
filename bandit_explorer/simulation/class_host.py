"""A process that runs users' classes, so that an endless loop, an exit or a crash harms nothing."""

import multiprocessing
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol, TypeVar

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import Child, explaining_refusal, not_started
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.serving import (
    BOARD_SIZE,
    LINE,
    ROUND,
    RUN,
    UNWANTED,
    Printed,
    Surroundings,
    serve,
)

T = TypeVar("T")
_POLL_S = 0.02
_PATIENCE_S = 0.5  # Unwanted work has this long to stop by itself, which saves a new process.
_EXIT_WAIT_S = 0.1  # A process that is ending has this long, so that its own status is kept.
_FIRST_WINDOWS_EXCEPTION = 0xC0000000  # On Windows, a crash's exit status is its exception's code.


class Process(Protocol):
    """What a host needs of its process, which `multiprocessing` may or may not have started."""

    @property
    def pid(self) -> int | None: ...

    @property
    def exitcode(self) -> int | None: ...

    def is_alive(self) -> bool: ...

    def kill(self) -> None: ...

    def join(self, timeout: float | None = None) -> None: ...


def new_board() -> Any:
    """A board in shared memory, which a process can be given as it is spawned."""
    with explaining_refusal():
        return multiprocessing.get_context("spawn").RawArray("q", BOARD_SIZE)


class ClassHost:
    """One host process, which does one piece of work at a time.

    Work and answers go through a pipe. The board is a few numbers in shared memory, such as the
    round and the line that the class has reached, and whether its work is no longer wanted.
    """

    def __init__(self) -> None:
        with explaining_refusal():
            self._pipe, far_end = multiprocessing.Pipe()
        with far_end:
            self._process, self._board = self._start(far_end)
        self._is_ready = False

    def _start(self, far_end: Connection) -> tuple[Process, Any]:
        """Start a process that serves the far end of the pipe, and give it with its board."""
        board = new_board()
        process = Child(target=serve, args=(far_end, board), daemon=True)
        process.start()
        return process, board

    def _surroundings(self) -> Surroundings:
        """What the class should see of the world."""
        with explaining_refusal():  # The working folder may have been deleted.
            return Surroundings.of_this_process()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def where(self, policy: PythonPolicy) -> str:
        """Words on how far the policy's class has got."""
        round, line = self._board[ROUND], self._board[LINE]
        when = f"in round {round:,}" if round else "before round 1"
        if not line:
            return when
        place = policy.code.place(line) if isinstance(policy.code, CodeFiles) else f"line {line}"
        return f"{when}, at {place}"

    def call(
        self,
        work: Callable[..., T],
        policy: PythonPolicy,
        report: Callable[[int], None],
        *arguments: Any,
    ) -> T:
        """Do the work, as `isolation.call` describes. An error of the work is raised here."""
        for position in (RUN, ROUND, LINE, UNWANTED):
            self._board[position] = 0
        surroundings = self._surroundings()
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

    def _how_it_ended(self) -> str:
        status = self._process.exitcode or 0
        if status < 0:
            return f"crashed (signal {-status})"
        if status >= _FIRST_WINDOWS_EXCEPTION:
            return f"crashed (exception 0x{status:X})"
        return f"ended with status {status}"

    def _ending_error(self, policy: PythonPolicy) -> BanditError:
        """The error that tells how and where the process ended."""
        round = self._board[ROUND]
        how = self._how_it_ended()
        if not self._is_ready:
            return not_started(f"it {how}")
        place = Path(policy.file).name if policy.file else policy.class_name
        when = f"round {round:,}" if round else "before round 1"
        return BanditError(f"In {place}, {when}: the process that ran {policy.own_title} {how}")


def _show(printed: Printed) -> None:
    with suppress(OSError, ValueError):  # Nobody may be reading any more.
        print(printed.text, end="", file=sys.stderr, flush=True)
