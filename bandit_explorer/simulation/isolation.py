"""Where a user's class runs: always in another process, so that it is the same for every caller."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from bandit_explorer.model.policies.python_class import PythonPolicy

if TYPE_CHECKING:
    from bandit_explorer.simulation.class_host import ClassHost

T = TypeVar("T")

_lock = threading.Lock()
_users = 0
_idle: list["ClassHost"] = []
_busy: dict["ClassHost", PythonPolicy] = {}


def begin() -> None:
    """Count a window or a command. It gets new hosts, which end when the last of those does.

    A script's hosts wait for its next call, and end with it.
    """
    global _users
    with _lock:
        _close_unused_hosts()
        _users += 1


def end() -> None:
    global _users
    with _lock:
        _users -= 1
        _close_unused_hosts()


def _close_unused_hosts() -> None:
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
    """The classes that are being played just now, each with words on how far it has got."""
    with _lock:
        return [(policy, host.where) for host, policy in _busy.items()]


def call(
    work: Callable[..., T], policy: PythonPolicy, report: Callable[[int], None], *arguments: Any
) -> T:
    """Give `work(policy, report, board, *arguments)`. `report` may raise to stop it."""
    from bandit_explorer.simulation.class_host import ClassHost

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
            if host.is_alive:
                _idle.append(host)
            else:
                host.close()


def _leave_hosts_to_the_parent() -> None:
    global _lock
    _lock = threading.Lock()
    _idle.clear()
    _busy.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_hosts_to_the_parent)
