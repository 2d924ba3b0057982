"""The cost of one frame: move the cursor, then let the whole 1080p window repaint."""

import statistics
import time
from dataclasses import replace

import numpy as np

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.view.snapshot import Snapshot
from tests.benchmarks.harness import Result, full_hd_window, ten_arms, wait_until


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
        for name, prepare in VARIANTS.items():
            for each in (window, longer):
                prepare(each)
            # In turns, so that a machine whose speed drifts treats all three alike.
            sweeps = [[frame_cost(*case) for case in cases] for _ in range(9)]
            short, long, stock = map(statistics.median, zip(*sweeps, strict=True))
            detail = f"{short:.1f} against {stock:.1f} ms"
            yield Result(f"Frame{name} / stock pyqtgraph items", short / stock, detail, at_most=0.7)
            detail = f"{long:.1f} against {short:.1f} ms"
            yield Result(
                f"Frame{name} at horizon 10^6 / at 10^3", long / short, detail, at_most=1.3
            )
        scene.close()


def with_ghost(window):
    session = window.session
    session.edit("new luck", replace(session.scenario, seed=1))
    wait_until(lambda: session.snapshot.ghost and not session.busy)


def with_history(window):
    window.session.set_view(ghost=None)
    window.session.show_chart("history")


VARIANTS = {"": lambda window: None, ", ghost": with_ghost, ", history": with_history}
