"""The cost of one frame: move the cursor, then let the whole 1080p window repaint."""

import statistics
import time

import numpy as np

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.view.snapshot import Snapshot
from tests.benchmarks.harness import Result, full_hd_window, ten_arms


def frame_cost(widget, move, horizon):
    """Milliseconds a frame, over a sweep of the run's last four fifths."""
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    widget.raise_()
    QTest.qWait(100)
    rounds, start = np.linspace(horizon // 5, horizon, 80).astype(int), time.perf_counter()
    for round in rounds.tolist():
        move(Cursor(round))
        QApplication.processEvents()
        QApplication.processEvents()  # a scene asks for its repaint one turn later
    return 1000 * (time.perf_counter() - start) / len(rounds)


def measure():
    with full_hd_window(ten_arms(10**3)) as window, full_hd_window(ten_arms(10**6)) as longer:
        from tests.benchmarks.stock_scene import StockScene

        scene, run = StockScene(window), window.session.snapshot.run
        scene.show()
        cases = [
            (window, window.session.move_to, 10**3),
            (longer, longer.session.move_to, 10**6),
            (scene, lambda cursor: scene.display(Snapshot(run, cursor)), 10**3),
        ]
        # In turns, so that a machine whose speed drifts treats all three alike.
        sweeps = [[frame_cost(*case) for case in cases] for _ in range(9)]
        scene.close()
    short, long, stock = map(statistics.median, zip(*sweeps, strict=True))
    detail = f"{short:.1f} against {stock:.1f} ms"
    yield Result("Frame / stock pyqtgraph items", short / stock, detail, at_most=0.7)
    detail = f"{long:.1f} against {short:.1f} ms"
    yield Result("Frame at horizon 10^6 / at 10^3", long / short, detail, at_most=1.3)
