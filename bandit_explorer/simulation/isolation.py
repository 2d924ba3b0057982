"""The pool of host processes in which users' classes run.

A class always runs in another process, so that it behaves the same for every caller.
"""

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
_users = 0  # the windows and commands that are open
_idle: list["ClassHost"] = []
_busy: dict["ClassHost", PythonPolicy] = {}


def begin() -> None:
    """Note that a window or a command has opened.

    The first to open starts with new hosts, and the hosts end when the last one has called `end`.
    A script calls neither function. Its hosts wait for its next call, and end when it does.
    """
    global _users
    with _lock:
        _close_unused_hosts()
        _users += 1


def end() -> None:
    """Note that a window or a command has closed."""
    global _users
    with _lock:
        _users -= 1
        _close_unused_hosts()


def _close_unused_hosts() -> None:
    if _users:
        return
    while _idle:
        _idle.pop().close()


@contextmanager
def isolated() -> Iterator[None]:
    """A block that lies between `begin` and `end`."""
    begin()
    try:
        yield
    finally:
        end()


def busy() -> list[tuple[PythonPolicy, str]]:
    """The classes that are being played just now, each with words on how far it has got."""
    with _lock:
        return [(policy, host.where(policy)) for host, policy in _busy.items()]


def call(
    work: Callable[..., T], policy: PythonPolicy, report: Callable[[int], None], *arguments: Any
) -> T:
    """Call `work(policy, report, board, *arguments)` in a host, and give its result.

    Args:
        work: A function that the host can import. The host supplies its `report` and `board`.
            The board is a few numbers in shared memory, such as the round and the line that the
            class has reached, and whether the work is no longer wanted.
        policy: The policy whose class the work runs.
        report: A function that is called here with the rounds done. It may raise to stop the work.
        arguments: Further arguments of `work`, which must be picklable.
    """
    from bandit_explorer.simulation.class_host import ClassHost

    with _lock:
        host = _idle.pop() if _idle else None
    if host is None or not host.is_alive:
        host = ClassHost()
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
    """Empty the pool in a forked child, which must not use its parent's hosts or lock."""
    global _lock
    _lock = threading.Lock()
    _idle.clear()
    _busy.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_hosts_to_the_parent)
