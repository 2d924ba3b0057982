"""A process that loads the libraries once, and then forks a new process for each class.

A fork takes a few milliseconds, where starting Python and numpy takes some hundreds. It is safe
here because the server has one thread and never runs a user's code. It is used on Linux alone:
Windows cannot fork, and the system's libraries on macOS do not survive it.

This module must not load numpy, which reads its number of threads as it is loaded.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import Any

from bandit_explorer.base.processes import Child, explaining_refusal, not_started
from bandit_explorer.simulation.confined import linux
from bandit_explorer.simulation.confined.system_limits import ONE_THREAD, kill_group

_POLL_S = 0.02
_PR_SET_CHILD_SUBREAPER = 36  # With this option of prctl, a process adopts its orphaned offspring.
_PREPARE = "prepare"
_FORK = "fork"


class ForkServer:
    """The caller's side of a server, which has one fork at a time.

    Attributes:
        board: The shared memory that each fork inherits.
    """

    def __init__(self, board: Any) -> None:
        self.board = board
        with explaining_refusal():
            self._pipe, far_end = multiprocessing.Pipe()
        with far_end:
            self._process = Child(target=_serve, args=(far_end, board), daemon=True)
            self._process.start()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def prepare(self, preparation: Callable[[], None], waiting: Callable[[], None]) -> None:
        """Have the server call a function, so that later forks find loaded what that loads.

        `waiting` is called meanwhile. If it raises, the server can only be closed.
        """
        try:
            self._pipe.send((_PREPARE, preparation))
            while not self._pipe.poll(_POLL_S):
                waiting()
            self._pipe.recv()
        except (EOFError, ConnectionError):
            raise not_started("it ended while it loaded") from None

    def fork(self, target: Callable[[Connection, Any], None], far_end: Connection) -> "Fork":
        """Start a process that calls `target(far_end, board)`."""
        try:
            self._pipe.send((_FORK, target))
            reduction.send_handle(self._pipe, far_end.fileno(), self._process.pid)
            return Fork(self._pipe.recv(), self._pipe)
        except (EOFError, ConnectionError):
            raise not_started("the system refused a new process") from None

    def close(self) -> None:
        """End the server. Its fork must have been killed."""
        self._process.kill()
        self._process.join()
        self._pipe.close()


class Fork:
    """A server's process. Until `kill`, the server does not collect it, so its id stays its own."""

    def __init__(self, pid: int, to_server: Connection) -> None:
        self.pid = pid
        self.exitcode: int | None = None
        self._to_server = to_server

    def is_alive(self) -> bool:
        return self.exitcode is None and linux.is_alive(self.pid)

    def kill(self) -> None:
        """End the process and all that it has started, and wait until they have gone."""
        if self.exitcode is not None:
            return
        try:
            self._to_server.send(None)
            self.exitcode = self._to_server.recv()
        except (EOFError, ConnectionError):  # The server itself has been killed.
            kill_group(self.pid)
            self.exitcode = -signal.SIGKILL

    def join(self, timeout: float | None = None) -> None:
        """Do nothing, since `kill` has waited already."""


def _serve(pipe: Connection, board: Any) -> None:
    """Answer requests until the pipe closes, as it does however the caller ends."""
    os.setsid()  # A signal to the caller's group must leave the server alive to tidy up.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.environ.update(ONE_THREAD)
    gc.disable()  # Loading makes little garbage, and searching for it takes a fifth of the time.
    with suppress(EOFError, ConnectionError):
        while True:
            request, function = pipe.recv()
            if request == _PREPARE:
                function()
                pipe.send(None)
            else:
                _see_a_fork_through(pipe, function, board)
    os._exit(0)


def _see_a_fork_through(
    pipe: Connection, target: Callable[[Connection, Any], None], board: Any
) -> None:
    """Fork and send the new id. At the next message, end the fork and send its exit code."""
    far_end = Connection(reduction.recv_handle(pipe))
    gc.freeze()  # A fork that searched the server's objects for garbage would have to copy them.
    pid = os.fork()
    if pid == 0:
        try:
            pipe.close()
            gc.enable()
            target(far_end, board)
        finally:
            os._exit(1)
    far_end.close()
    try:
        pipe.send(pid)
        pipe.recv()
    finally:
        exit_code = _end_with_offspring(pid)
    pipe.send(exit_code)


def _end_with_offspring(pid: int) -> int:
    """End a fork and every process that stems from it, and give the fork's exit code."""
    os.kill(pid, signal.SIGKILL)
    kill_group(pid)
    _, status = os.waitpid(pid, 0)
    # Any that had left the group are now the server's children, and so in turn are theirs.
    with suppress(ChildProcessError, PermissionError):
        while True:
            ended, _ = os.waitpid(-1, os.WNOHANG)  # It raises once there is no child left.
            if not ended:
                for child in linux.children_of(os.getpid()):
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)
    return os.waitstatus_to_exitcode(status)
