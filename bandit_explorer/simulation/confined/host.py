"""A host for one class alone, which is stopped at its limits and leaves nothing behind."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.processes import explaining_refusal, not_started
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.class_host import ClassHost, Process, new_board
from bandit_explorer.simulation.confined import linux
from bandit_explorer.simulation.confined.fork_server import ForkServer
from bandit_explorer.simulation.confined.inside import line_of_crash, load_libraries, serve_confined
from bandit_explorer.simulation.confined.meter import Meter
from bandit_explorer.simulation.confined.spawned import spawn
from bandit_explorer.simulation.confined.system_limits import ONE_THREAD
from bandit_explorer.simulation.hosted.serving import LINE, ROUND, RUN, Surroundings

T = TypeVar("T")


class Limits(NamedTuple):
    """What one class may use."""

    seconds: float  # This is for all its work together.
    round_seconds: float  # This is for any one round, and for loading it.
    memory_bytes: int


class ClassProgress(NamedTuple):
    """How far a class has got. A number is 0 if it has not got so far, or if it is unknown."""

    run: int
    round: int
    line: int


class Stopped(BanditError):
    """A class's host has ended. The problem is a phrase of which the class is the subject."""


class OutOfTime(Stopped):
    """A class has passed a limit of time."""


class OutOfMemory(Exception):
    """A class has grown past its limit of memory."""


class Launcher:
    """It starts confined hosts, one at a time. On Linux it forks them from a server."""

    def __init__(self, limits: Limits, warm_up: Callable[[], None]) -> None:
        """Make a launcher, which starts nothing yet.

        Args:
            limits: What each class may use.
            warm_up: A picklable function that loads what every host will need.
        """
        self._limits = limits
        self._warm_up = warm_up
        self._server: ForkServer | None = None
        self._loaded: set[str] = set()

    @contextmanager
    def host(
        self, libraries: Sequence[str], waiting: Callable[[], None]
    ) -> Iterator["ConfinedHost"]:
        """A block with a new host, which is ready for work and has an empty working folder.

        Args:
            libraries: Installed modules that the class will import, and that survive a fork.
            waiting: It is called while the host starts, and may raise to stop that.
        """
        if linux.IS_AVAILABLE:
            self._prepare_server(libraries, waiting)
        with explaining_refusal():
            folder = tempfile.TemporaryDirectory(prefix="bandit-", ignore_cleanup_errors=True)
        with folder:
            host = ConfinedHost(self._limits, folder.name, self._server)
            try:
                if self._server is None:
                    host.prepare([self._warm_up, _loading_of(libraries)])
                host.wait_until_ready(waiting)
                yield host
            finally:
                host.close()

    def close(self) -> None:
        if self._server is not None:
            self._server.close()
            self._server = None

    def _prepare_server(self, libraries: Sequence[str], waiting: Callable[[], None]) -> None:
        if self._server is None or not self._server.is_alive:
            self.close()
            self._server = ForkServer(new_board())
            self._loaded = set()
            self._server.prepare(self._warm_up, waiting)
        if not self._loaded.issuperset(libraries):
            self._server.prepare(_loading_of(libraries), waiting)
            self._loaded.update(libraries)


class ConfinedHost(ClassHost):
    """A host under limits. Nobody hears what its class prints."""

    def __init__(self, limits: Limits, folder: str, server: ForkServer | None) -> None:
        self._limits = limits
        self._folder = folder
        self._server = server
        self._spent_s = 0.0
        self._is_closed = False
        self._end_offspring: Callable[[], None] | None = None  # A fork's server sees to its own.
        super().__init__()

    @property
    def position(self) -> ClassProgress:
        return ClassProgress(self._board[RUN], self._board[ROUND], self._board[LINE])

    def prepare(self, preparations: Sequence[Callable[[], None]]) -> None:
        """Have a spawned host load what a fork finds loaded, so that its class is not charged."""
        with suppress(ConnectionError):  # If it has ended, `wait_until_ready` says so.
            self._pipe.send(preparations)

    def wait_until_ready(self, waiting: Callable[[], None]) -> None:
        try:
            self._is_ready = self._receive(lambda rounds: waiting())
        except (EOFError, ConnectionError):
            raise not_started("it ended while it loaded") from None

    def call_within_limits(
        self,
        work: Callable[..., T],
        policy: PythonPolicy,
        waiting: Callable[[], None],
        *arguments: Any,
    ) -> T:
        """Do work that runs the class, as `call` does, and charge the class for its time.

        It raises `OutOfTime` or `OutOfMemory` at a limit, and the host has then ended.
        """
        assert self._process.pid is not None
        limits = self._limits
        meter = Meter(self._process.pid, self._board)
        spent_before = self._spent_s
        last_round = (0, 0)
        round_began = spent_before

        def watch(rounds: int) -> None:
            nonlocal last_round, round_began
            waiting()
            usage = meter.read()
            self._spent_s = spent_before + usage.seconds
            this_round = self._board[RUN], self._board[ROUND]
            if this_round != last_round:
                last_round = this_round
                round_began = self._spent_s
            if usage.memory_bytes > limits.memory_bytes:
                raise OutOfMemory
            if self._spent_s > limits.seconds:
                raise OutOfTime(f"passed the time limit of {limits.seconds:g} s")
            if self._spent_s - round_began > limits.round_seconds:
                raise OutOfTime(f"got no further in {limits.round_seconds:g} s")

        return self.call(work, policy, watch, *arguments)

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        super().close()
        if self._end_offspring is not None:
            self._end_offspring()

    def _start(self, far_end: Connection) -> tuple[Process, Any]:
        memory_bytes = self._limits.memory_bytes
        if self._server is not None:
            target = partial(serve_confined, memory_bytes, self._folder)
            return self._server.fork(target, far_end), self._server.board
        board = new_board()
        process, self._end_offspring = spawn(memory_bytes, self._folder, far_end, board)
        return process, board

    def _surroundings(self) -> Surroundings:
        return _surroundings_in(self._folder)

    def _ending_error(self, policy: PythonPolicy) -> BanditError:
        self._board[LINE] = line_of_crash(self._folder, policy.file)
        return Stopped(f"stopped Python, which {self._how_it_ended()}")

    def _abandon(self) -> None:
        """End the host at once, since it would serve no other class anyway."""
        self.close()


def _loading_of(libraries: Sequence[str]) -> Callable[[], None]:
    """A picklable function that imports some libraries, as a host would."""
    return partial(load_libraries, libraries, _surroundings_in(tempfile.gettempdir()))


def _surroundings_in(folder: str) -> Surroundings:
    """This process's surroundings, but with another working folder and no threads for libraries."""
    with explaining_refusal():
        own = Surroundings.of_this_process()
    return own._replace(folder=folder, variables=own.variables | ONE_THREAD)
