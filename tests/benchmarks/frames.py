"""The cost of one frame: move the cursor, then let the whole 1080p window repaint."""

import statistics
import time

import numpy as np

from bandit_explorer.core.cursor import Cursor
from bandit_explorer.core.picture import Picture
from tests.benchmarks.harness import Result, full_hd_window, ten_arms


def frame_cost(move, horizon):
    """The mean over a sweep of the run's last four fifths; the median of five sweeps."""
    from PySide6.QtWidgets import QApplication

    sweeps = []
    for _ in range(5):
        rounds, start = np.linspace(horizon // 5, horizon, 150).astype(int), time.perf_counter()
        for round in rounds.tolist():
            move(Cursor(round))
            QApplication.processEvents()
            QApplication.processEvents()  # a scene asks for its repaint one turn later
        sweeps.append((time.perf_counter() - start) / len(rounds))
    return 1000 * statistics.median(sweeps)


def measure():
    with full_hd_window(ten_arms(10**6)) as window:
        long = frame_cost(window.session.move_to, 10**6)
    with full_hd_window(ten_arms(10**3)) as window:
        from tests.benchmarks.stock_scene import StockScene

        short = frame_cost(window.session.move_to, 10**3)
        scene, run = StockScene(window), window.session.picture.run
    scene.show()
    stock = frame_cost(lambda cursor: scene.display(Picture(run, 0, cursor)), 10**3)
    scene.close()
    detail = f"{short:.1f} against {stock:.1f} ms"
    yield Result("Frame / stock pyqtgraph items", short / stock, detail, at_most=0.7)
    detail = f"{long:.1f} against {short:.1f} ms"
    yield Result("Frame at horizon 10^6 / at 10^3", long / short, detail, at_most=1.3)
