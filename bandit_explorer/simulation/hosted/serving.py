"""The life of the process that hosts users' classes: it does one piece of work after another."""

import os
import sys
import threading
import time
import traceback
from collections.abc import MutableSequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import environment_variables, set_up_child
from bandit_explorer.simulation.hosted import printing, randomness

# The board is an array of numbers that the host shares with its caller. These are its positions.
Board = MutableSequence[int]
ROUND = 0  # The host writes the round that is being played.
LINE = 1  # The host writes the line of the user's file that is running, or 0.
UNWANTED = 2  # The caller sets this to stop the work.
RUN = 3  # Work that plays several runs writes the one that is being played.
# A confined host writes what it has used, on a system where the caller cannot ask.
PROCESSOR_MS = 4
PEAK_BYTES = 5
BOARD_SIZE = 6

_LINE_INTERVAL_S = 0.1
_STDOUT = 1
_STDERR = 2


class Printed(NamedTuple):
    """Text that a class has printed, on its way to the caller's standard error."""

    text: str


class Surroundings(NamedTuple):
    """What a class sees of its caller, which may have changed since the host was started."""

    folder: str
    search_path: list[str]
    variables: dict[str, str]

    @classmethod
    def of_this_process(cls) -> "Surroundings":
        # A class's file may end by showing a plot, which would wait for somebody to close it.
        variables = environment_variables() | {"MPLBACKEND": "agg"}
        return cls(os.getcwd(), list(sys.path), variables)  # noqa: PTH109

    def adopt(self) -> None:
        """Make these the surroundings of this process."""
        os.chdir(self.folder)
        sys.path[:] = self.search_path
        if dict(os.environ) != self.variables:
            os.environ.clear()
            os.environ.update(self.variables)


class _Unwanted(Exception):
    """The caller no longer wants the work that is being done."""


def serve(pipe: Connection, board: Board, *, is_heard: bool = True) -> None:
    """Do the work that comes down the pipe until it closes.

    The host first sends True, to say that it is ready. It answers each piece of work with its
    result or its error, and may send `Printed` text at any time if it `is_heard`.

    A piece of work is a function, a user's policy, the caller's `Surroundings` and more arguments.
    The function is called with the policy, a function to call as it progresses, the board, and
    those arguments.
    """
    set_up_child()
    with suppress(OSError):  # A window may have no console.
        os.dup2(_STDERR, _STDOUT)  # Nothing that a class writes may land in a CSV.
    sending = threading.Lock()  # A class may print from a thread of its own.
    file = ""
    host_id = os.getpid()

    def send(message: object) -> None:
        if os.getpid() != host_id:  # A class has forked, and only the original may answer.
            os._exit(0)
        with sending:
            pipe.send(message)

    def stop_if_unwanted(rounds: int) -> None:
        """Take a report of progress. The caller reads the round from the board, not from here."""
        if board[UNWANTED]:
            raise _Unwanted

    def note_line() -> None:
        """Keep the line that the class is at on the board, which places an endless loop."""
        while True:
            time.sleep(_LINE_INTERVAL_S)
            board[LINE] = _running_line(file)

    def send_printed(text: str) -> None:
        if is_heard and os.getpid() == host_id:
            send(Printed(text))

    printing.forward_to(send_printed)
    stream = sys.stdout
    randomness.replace_system_entropy()
    threading.Thread(target=note_line, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        send(True)
        while True:
            work, policy, surroundings, arguments = pipe.recv()
            file = policy.file
            surroundings.adopt()
            sys.argv = [file]
            sys.stdout = sys.stderr = stream
            try:
                answer = work(policy, stop_if_unwanted, board, *arguments)
            except (BanditError, MemoryError, _Unwanted) as error:
                answer = error
            if not stream.closed:  # A class may have closed it.
                stream.flush()
            send(answer)


def _running_line(file: str) -> int:
    """The innermost line of a file that the main thread is running, or 0 if there is none."""
    innermost = sys._current_frames()[threading.main_thread().ident or 0]
    for frame, line in traceback.walk_stack(innermost):
        if frame.f_code.co_filename == file and line:
            return line
    return 0
