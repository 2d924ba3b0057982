"""A process that runs users' classes, so that an endless loop, an exit or a crash harms nothing."""

import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import Child, not_started, settle_in
from bandit_explorer.model.policies.python_class import PythonPolicy

T = TypeVar("T")
_ROUND, _LINE, _UNWANTED = range(3)  # places on the board
_POLL_S, _LOOK_S = 0.02, 0.2
_PATIENCE_S = 0.5  # for work that is unwanted to stop by itself, which saves starting afresh


class ClassHost:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._board: Any = context.RawArray("q", 3)
        self._pipe, far_end = context.Pipe()
        self._process = Child(target=_serve, args=(far_end, self._board), daemon=True)
        self._process.start()
        far_end.close()
        self._is_ready = False

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def where(self) -> str:
        round, line, _ = self._board
        return (f"in round {round:,}" if round else "before round 1") + f", at line {line}" * bool(
            line
        )

    def call(
        self,
        work: Callable[..., T],
        policy: PythonPolicy,
        report: Callable[[int], None],
        *arguments: Any,
    ) -> T:
        self._board[:] = 0, 0, 0
        try:
            if not self._is_ready:
                self._is_ready = self._receive(report)
            self._pipe.send((work, policy, arguments))
            try:
                answer: T | Exception = self._receive(report)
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
        while not self._pipe.poll(_POLL_S):
            report(max(self._board[_ROUND] - 1, 0))
            if not self.is_alive:  # a process that it started may hold the pipe open
                raise EOFError
        return self._pipe.recv()

    def _abandon(self) -> None:
        self._board[_UNWANTED] = 1
        with suppress(EOFError, OSError):
            if self._pipe.poll(_PATIENCE_S):
                self._pipe.recv()
                return
        self._process.join(0.1)
        self.close()

    def _ending(self, policy: PythonPolicy) -> BanditError:
        self.close()
        status, round = self._process.exitcode or 0, self._board[_ROUND]
        how = f"crashed (signal {-status})" if status < 0 else f"ended with status {status}"
        if not self._is_ready:
            return not_started(f"it {how}")
        place = Path(policy.file).name or policy.class_name
        when = f"round {round:,}" if round else "before round 1"
        return BanditError(f"In {place}, {when}: the process that ran {policy.class_name} {how}")


class _Unwanted(Exception):
    pass


def _serve(pipe: Connection, board: Any) -> None:
    settle_in()
    with suppress(OSError):  # a window may have no console
        os.dup2(2, 1)  # so that nothing that a class prints lands in a CSV
    sys.stdout = sys.stderr

    def report(rounds: int) -> None:
        if board[_UNWANTED]:
            raise _Unwanted

    def note_line() -> None:
        """Keep the line that the class is at on the board, which places an endless loop."""
        while True:
            time.sleep(_LOOK_S)
            steps = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
            board[_LINE] = next((n for f, n in steps if f.f_code.co_filename == file and n), 0)

    file = ""
    threading.Thread(target=note_line, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        pipe.send(True)
        while True:
            work, policy, arguments = pipe.recv()
            file = policy.file
            try:
                pipe.send(work(policy, report, board, *arguments))
            except (BanditError, MemoryError, _Unwanted) as error:
                pipe.send(error)
