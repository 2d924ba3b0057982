"""The thread that owns Qt's application, if the main thread was not the first to want it.

Qt crashes at exit unless the application is destroyed by the thread that made it. A caller's thread
may have ended by then, so this one stands in. An executor's threads end before `atexit` runs.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class QtThread(threading.Thread):
    """A thread that starts at once, and does the work that other threads hand to it."""

    def __init__(self) -> None:
        super().__init__(name="Qt", daemon=True)
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self.start()

    def call(self, work: Callable[[], T]) -> T:
        """Do the work on this thread, and wait for it."""
        # In a forked child this thread is not alive, and nobody would do the work.
        if threading.current_thread() is self or not self.is_alive():
            return work()
        future: Future[T] = Future()
        self._calls.put((work, future))
        return future.result()

    def run(self) -> None:
        while True:
            work, future = self._calls.get()
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)
