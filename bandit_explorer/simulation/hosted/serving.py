"""The life of the process that hosts users' classes: it does one piece of work after another."""

import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import environment_variables, set_up_child
from bandit_explorer.simulation.hosted import printing, randomness

ROUND, LINE, UNWANTED = range(3)  # places on the board
_LOOK_S = 0.2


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
        os.chdir(self.folder)
        sys.path[:] = self.search_path
        if dict(os.environ) != self.variables:
            os.environ.clear()
            os.environ.update(self.variables)


class _Unwanted(Exception):
    pass


def serve(pipe: Connection, board: Any) -> None:
    set_up_child()
    with suppress(OSError):  # A window may have no console.
        os.dup2(2, 1)  # Nothing that a class writes may land in a CSV.
    sending = threading.Lock()  # A class may print from a thread of its own.
    file = ""

    def send(message: object) -> None:
        with sending:
            pipe.send(message)

    def report(rounds: int) -> None:
        if board[UNWANTED]:
            raise _Unwanted

    def note_line() -> None:
        """Keep the line that the class is at on the board, which places an endless loop."""
        while True:
            time.sleep(_LOOK_S)
            steps = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
            board[LINE] = next((n for f, n in steps if f.f_code.co_filename == file and n), 0)

    printing.forward_to(lambda text: send(Printed(text)))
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
                answer = work(policy, report, board, *arguments)
            except (BanditError, MemoryError, _Unwanted) as error:
                answer = error
            stream.flush()
            send(answer)
