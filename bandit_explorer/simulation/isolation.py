"""Where a user's class runs: in a script's own process, but apart from a window or a command."""

import threading
from collections.abc import Callable, Iterator, MutableSequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from bandit_explorer.model.policies.python_class import PythonPolicy

if TYPE_CHECKING:
    from bandit_explorer.simulation.class_host import ClassHost

T = TypeVar("T")
Report = Callable[[int], None]
Board = MutableSequence[int]  # whose first number is the round that is being played

_lock = threading.Lock()
_users = 0
_idle: list["ClassHost"] = []
_busy: dict["ClassHost", PythonPolicy] = {}


def begin() -> None:
    """From now on, run no user's code in this process."""
    global _users
    with _lock:
        _users += 1


def end() -> None:
    global _users
    with _lock:
        _users -= 1
        while _idle and not _users:
            _idle.pop().close()


@contextmanager
def isolated() -> Iterator[None]:
    begin()
    try:
        yield
    finally:
        end()


def busy() -> list[tuple[PythonPolicy, str]]:
    """The classes that are being played apart just now, each with words on how far it has got."""
    with _lock:
        return [(policy, host.where) for host, policy in _busy.items()]


def call(work: Callable[..., T], policy: PythonPolicy, report: Report, *arguments: Any) -> T:
    """Give `work(policy, report, board, *arguments)`. `report` may raise to stop it."""
    if not _users:
        return work(policy, report, [0], *arguments)
    from bandit_explorer.base.processes import may_have_children
    from bandit_explorer.simulation.class_host import ClassHost

    if not may_have_children():
        return work(policy, report, [0], *arguments)
    with _lock:
        host = _idle.pop() if _idle else None
    host = host if host and host.is_alive else ClassHost()
    with _lock:
        _busy[host] = policy
    try:
        return host.call(work, policy, report, *arguments)
    finally:
        with _lock:
            del _busy[host]
            if _users and host.is_alive:
                _idle.append(host)
            else:
                host.close()
