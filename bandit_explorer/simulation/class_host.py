"""A process that runs users' classes, so that an endless loop, an exit or a crash harms nothing."""

import multiprocessing
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import Child, not_started, starting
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
_PATIENCE_S = 0.5  # for work that is unwanted to stop by itself, which saves starting afresh


class ClassHost:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        with starting():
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
        self._board[:] = 0, 0, 0
        with starting():  # The working folder may have been deleted.
            surroundings = Surroundings.of_this_process()
        try:
            if not self._is_ready:
                self._is_ready = self._receive(report)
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
            raise self._ending(policy) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _receive(self, report: Callable[[int], None]) -> Any:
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
        self._board[UNWANTED] = 1
        deadline = time.monotonic() + _PATIENCE_S

        def give_up_in_time(rounds: int) -> None:
            if time.monotonic() > deadline:
                raise TimeoutError

        try:
            self._receive(give_up_in_time)
        except (EOFError, OSError):
            self._process.join(0.1)
            self.close()

    def _ending(self, policy: PythonPolicy) -> BanditError:
        self.close()
        status, round = self._process.exitcode or 0, self._board[ROUND]
        how = f"crashed (signal {-status})" if status < 0 else f"ended with status {status}"
        if not self._is_ready:
            return not_started(f"it {how}")
        place = Path(policy.file).name or policy.class_name
        when = f"round {round:,}" if round else "before round 1"
        return BanditError(f"In {place}, {when}: the process that ran {policy.own_title} {how}")


def _show(printed: Printed) -> None:
    with suppress(OSError, ValueError):  # Nobody may be reading any more.
        print(printed.text, end="", file=sys.stderr, flush=True)
