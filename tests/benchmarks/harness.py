"""What the benchmarks share: the ten-arm scenario, a real window, and a result's form."""

import gc
import statistics
import tempfile
import time
import timeit
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bandit_explorer import Gaussian, Scenario, UcbAnytime
from bandit_explorer.api import display
from tests.benchmarks.plain_loop import MEANS


@dataclass
class Result:
    name: str
    ratio: float
    detail: str
    at_least: float = 0
    at_most: float = float("inf")

    @property
    def met(self):
        return self.at_least <= self.ratio <= self.at_most

    def __str__(self):
        goal = f">= {self.at_least}" if self.at_least else f"<= {self.at_most}"
        verdict = "met" if self.met else "MISSED"
        return f"{self.name:<46}{self.ratio:7.2f}x  {goal:<7}{verdict:<7}{self.detail}"


def ten_arms(horizon, seed=0):
    """The plain loop's problem."""
    arms = [Gaussian(mean) for mean in MEANS]
    return Scenario(arms=arms, policies=[UcbAnytime()], horizon=horizon, seed=seed)


def in_turns(first, second, times=3, clock=time.perf_counter):
    """The median seconds of two calls, made in turns so that a busy spell slows both."""
    timers = [timeit.Timer(call, "gc.enable()", clock) for call in (first, second)]
    taken = [[timer.timeit(1) for timer in timers] for _ in range(times)]
    return [statistics.median(column) for column in zip(*taken, strict=True)]


def megabytes():
    """The memory that this process holds, once its garbage is gone."""
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


def wait_until(condition):
    from PySide6.QtCore import QEventLoop, QTimer

    loop, timer = QEventLoop(), QTimer(interval=20)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


@contextmanager
def full_hd_window(scenario):
    display.application(needs_screen=False)
    from PySide6.QtCore import QSettings, Qt

    from bandit_explorer.app.window import Window
    from bandit_explorer.render import typeset

    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = Window(scenario)
        window.setWindowFlag(Qt.WindowType.FramelessWindowHint)
        window.setFixedSize(1920, 1080)
        window.show()
        wait_until(lambda: window.session.snapshot and typeset.is_loaded())
        try:
            yield window
        finally:
            window.session.history.setIndex(0)
            window.close()
            window.deleteLater()
