"""A thread that works on the newest request only, and yields to the window."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Qt, Signal

# Small numpy calls in a tight loop hold the GIL and starve the window. So the thread works in
# slices, and between them waits for the window's event loop to fall idle, though not for ever.
# A wait earns it a longer slice, so that a window which draws frame after frame cannot starve it.
_SLICE_S = 0.001
_LONGEST_WAIT_S = 0.02
_WORK_PER_WAIT = 0.6
# Work that waits for a user's class uses no CPU time here, so the clock limits it too.
_MOST_SLOWDOWN = 5
_LEAST_PROGRESS = 0.1  # The pace of work is not judged on a smaller share of it.

# Work calls this often, with the share that is done. It raises once the work is unwanted.
Cooperate = Callable[[float], None]
# Work is given the number of its request, and the function by which it cooperates.
Work = Callable[[int, Cooperate], object]


class _Abandoned(Exception):
    """This ends work whose result nobody wants any more."""


class Background(QObject):
    """A thread whose requests are numbered. Each one makes those before it unwanted.

    Args:
        parent: The Qt object that owns it.
        grace_s: How long work may take that is already out of date, so that a drag shows results.
        quick_cpu_s: Such work also goes on while its pace says that it needs no more CPU time than
            this in all. A drag then shows results on a slow or a busy machine too.
        urgent: Whether the window stands still between frames, for the time that the work has
            earned. Otherwise the two share the GIL for that time, and the window gets most of it.
    """

    finished = Signal(int, object)  # This passes the request's number and the result.
    failed = Signal(int, object)  # This passes the request's number and the exception.

    def __init__(
        self, parent: QObject, grace_s: float, *, quick_cpu_s: float = 0, urgent: bool = False
    ) -> None:
        super().__init__(parent)
        self.progress = 0.0
        self._grace_s = grace_s
        self._quick_cpu_s = quick_cpu_s
        self._urgent = urgent
        self._newest = 0
        self._oldest_with_grace = 0
        self._closed = False
        self._pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix="simulation")
        self._window_idle = threading.Event()
        self._thread_idle = threading.Event()
        self._window_cpu_s = time.thread_time()
        dispatcher = QAbstractEventDispatcher.instance()
        dispatcher.aboutToBlock.connect(self._on_idle, Qt.ConnectionType.DirectConnection)
        dispatcher.awake.connect(self._on_awake, Qt.ConnectionType.DirectConnection)
        self._window_idle.set()
        self._thread_idle.set()

    def start(self, work: Work) -> int:
        """Ask for some work in place of any other, and return the number of the request."""
        self.abandon()
        if not self._closed:
            self._pool.submit(self._do, self._newest, work)
        return self._newest

    def abandon(self) -> None:
        """Make all the work that was asked for so far unwanted."""
        self._newest += 1
        self.progress = 0.0

    def end_grace(self) -> None:
        """Stop the work that is already out of date, however quick it seems."""
        self._oldest_with_grace = self._newest

    def close(self) -> None:
        """Stop the thread and wait for it."""
        self._closed = True
        self._window_idle.set()
        self._pool.shutdown(cancel_futures=True)

    def _on_idle(self) -> None:
        self._window_idle.set()
        if self._urgent:
            cpu_s = time.thread_time()
            frame_s = cpu_s - self._window_cpu_s
            self._window_cpu_s = cpu_s
            self._thread_idle.wait(_earned(frame_s))

    def _on_awake(self) -> None:
        self._window_idle.clear()

    def _do(self, number: int, work: Work) -> None:
        if number != self._newest:
            return
        started = time.perf_counter()
        started_cpu_s = time.thread_time()
        slice_end = started + _SLICE_S

        def is_quick(progress: float) -> bool:
            allowed_s = max(progress, _LEAST_PROGRESS) * self._quick_cpu_s
            used_s = time.thread_time() - started_cpu_s
            elapsed_s = time.perf_counter() - started
            return used_s < allowed_s and elapsed_s < _MOST_SLOWDOWN * allowed_s

        def cooperate(progress: float) -> None:
            nonlocal slice_end
            now = time.perf_counter()
            if now < slice_end:
                return
            is_outdated = number != self._newest
            is_overdue = is_outdated and now - started > self._grace_s
            must_stop = self._closed or number < self._oldest_with_grace
            if must_stop or (is_overdue and not is_quick(progress)):
                raise _Abandoned
            if not is_outdated:
                self.progress = progress
            # This hands over the GIL, which the window needs even to say that it is busy.
            time.sleep(0)
            self._window_idle.wait(_LONGEST_WAIT_S)
            resumed = time.perf_counter()
            slice_end = resumed + max(_SLICE_S, _earned(resumed - now))

        self._thread_idle.clear()
        try:
            result = work(number, cooperate)
        except _Abandoned:
            return
        except Exception as error:
            self.failed.emit(number, error)
        else:
            self.finished.emit(number, result)
        finally:
            self._thread_idle.set()


def _earned(wait_s: float) -> float:
    """The seconds of work that the thread earns by waiting so long for the window."""
    return _WORK_PER_WAIT * min(wait_s, _LONGEST_WAIT_S)
