"""Child processes that rerun no script, leave Ctrl-C to their parent, and end with it."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from multiprocessing.context import SpawnProcess
from types import ModuleType

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.streams import prepare_streams

_STARTING = threading.Lock()  # two threads must not both take `__main__` away


class Child(SpawnProcess):
    def start(self) -> None:
        with _STARTING, _no_main_module(), _no_interrupts(), starting():
            super().start()


def may_have_children() -> bool:
    """False in a daemonic process, such as one of a `multiprocessing.Pool`."""
    return not multiprocessing.current_process().daemon


def not_started(cause: str) -> BanditError:
    return BanditError(f"a worker process could not be started: {cause}")


@contextlib.contextmanager
def starting() -> Iterator[None]:
    """Explain the system's refusal of a process, or of the locks and pipes that one needs."""
    try:
        yield
    except (OSError, NotImplementedError) as error:
        raise not_started(getattr(error, "strerror", None) or str(error)) from None


def settle_in() -> None:
    """What a child does first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the work
    prepare_streams()
    threading.Thread(target=_end_with_parent, daemon=True).start()


@contextlib.contextmanager
def _no_main_module() -> Iterator[None]:
    """Hide the parent's script, which a spawned process would run again and no worker needs."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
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
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
