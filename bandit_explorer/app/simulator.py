"""The simulation thread. It works on the newest scenario only, and yields to the window."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Qt, Signal

from bandit_explorer.core.bounds import assess
from bandit_explorer.core.scenario import Scenario
from bandit_explorer.core.simulation import Run, play

# Small numpy calls in a tight loop hold the GIL and starve the window. So the thread works in
# slices, and between them waits for the window's event loop to fall idle, though not for ever.
_SLICE_S = 0.001
_LONGEST_WAIT_S = 0.02
# A run that is already out of date may take this long, so that a drag shows runs as it goes.
_GRACE_S = 0.1


class _Abandoned(Exception):
    pass


class Simulator(QObject):
    finished = Signal(int, object)  # the request's number and its Run
    failed = Signal(int, object)  # the request's number and the exception

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.progress = 0.0
        self._newest = 0
        self._closed = False
        self._last_run: Run | None = None
        self._pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix="simulation")
        self._window_idle = threading.Event()
        dispatcher = QAbstractEventDispatcher.instance()
        dispatcher.aboutToBlock.connect(self._on_idle, Qt.ConnectionType.DirectConnection)
        dispatcher.awake.connect(self._on_awake, Qt.ConnectionType.DirectConnection)
        self._window_idle.set()

    def request(self, scenario: Scenario) -> int:
        self._newest += 1
        self.progress = 0.0
        if not self._closed:
            self._pool.submit(self._work, self._newest, scenario)
        return self._newest

    def close(self) -> None:
        """Stop the thread and wait for it."""
        self._closed = True
        self._window_idle.set()
        self._pool.shutdown(cancel_futures=True)

    def _on_idle(self) -> None:
        self._window_idle.set()

    def _on_awake(self) -> None:
        self._window_idle.clear()

    def _work(self, number: int, scenario: Scenario) -> None:
        if number != self._newest:
            return
        started = slice_start = time.perf_counter()

        def cooperate(progress: float) -> None:
            nonlocal slice_start
            now = time.perf_counter()
            if now - slice_start < _SLICE_S:
                return
            if self._closed or (number != self._newest and now - started > _GRACE_S):
                raise _Abandoned
            self.progress = progress
            time.sleep(0)  # hands over the GIL, which the window needs even to say that it is busy
            self._window_idle.wait(_LONGEST_WAIT_S)
            slice_start = time.perf_counter()

        try:
            run = self._last_run = play(scenario, progress=cooperate, earlier=self._last_run)
            for (
                policy
            ) in scenario.policies:  # fills the bounds' caches here, off the window's thread
                assess(scenario, policy)
                cooperate(1.0)
        except _Abandoned:
            return
        except Exception as error:
            self.failed.emit(number, error)
        else:
            self.finished.emit(number, run)
