"""Child processes that rerun no script, leave Ctrl-C to their parent, and end with it."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnProcess
from types import ModuleType

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.streams import prepare_streams

# Starting a child changes global state for a moment, so only one thread may do it at a time.
_STARTING = threading.Lock()
_HASH_SEED = "PYTHONHASHSEED"


class Child(SpawnProcess):
    """A spawned process. Its target must call `set_up_child` first."""

    def start(self) -> None:
        with (
            _STARTING,
            explaining_refusal(),
            _as_a_plain_parent(),
            _no_main_module(),
            _fixed_hashes(),
            _no_interrupts(),
        ):
            super().start()


def environment_variables() -> dict[str, str]:
    """This process's variables, without the one that is set while a child starts."""
    with _STARTING:
        return dict(os.environ)


def may_have_children() -> bool:
    """False in a daemonic process, such as one of a `multiprocessing.Pool`."""
    return not multiprocessing.current_process().daemon


def not_started(cause: str) -> BanditError:
    """The error for a child that never got as far as its work."""
    return BanditError(f"a worker process could not be started: {cause}")


@contextlib.contextmanager
def explaining_refusal() -> Iterator[None]:
    """Explain the system's refusal of a process, or of the locks and pipes that one needs."""
    try:
        yield
    except (OSError, NotImplementedError) as error:
        raise not_started(getattr(error, "strerror", None) or str(error)) from None


def set_up_child() -> None:
    """Make this child ignore Ctrl-C, print any text, and end when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C, the parent ends the work.
    prepare_streams()
    threading.Thread(target=_end_with_parent, daemon=True).start()


@contextlib.contextmanager
def _as_a_plain_parent() -> Iterator[None]:
    """Let the worker of any pool have a child, and leave a script free to pick its start method.

    A daemonic process may have no children, in case they outlive it. These end with their parent.
    """
    parent = multiprocessing.current_process()
    is_daemon = parent.daemon
    method = multiprocessing.get_start_method(allow_none=True)
    parent.daemon = False
    multiprocessing.set_start_method("spawn", force=True)
    try:
        yield
    finally:
        parent.daemon = is_daemon
        multiprocessing.set_start_method(method, force=True)


@contextlib.contextmanager
def _fixed_hashes() -> Iterator[None]:
    """Give every child the same hashes, and so the same order in a set of strings."""
    before = os.environ.get(_HASH_SEED)
    os.environ[_HASH_SEED] = "0"
    try:
        yield
    finally:
        if before is None:
            del os.environ[_HASH_SEED]
        else:
            os.environ[_HASH_SEED] = before


@contextlib.contextmanager
def _no_main_module() -> Iterator[None]:
    """Hide the parent's script, which a spawned process would run again and no worker needs."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextlib.contextmanager
def _no_interrupts() -> Iterator[None]:
    """Block SIGINT. A child inherits the mask, so Ctrl-C cannot reach it even while it starts."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Started later, it would unblock the signal.
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _end_with_parent() -> None:
    """Wait for the parent to end, however it does, and then end this process at once."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
