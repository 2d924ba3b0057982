"""The time between painted frames during playback, when idle and while computing."""

import time
from dataclasses import replace

import numpy as np

from bandit_explorer import Gaussian
from bandit_explorer.base.cursor import Cursor
from tests.benchmarks.harness import Result, full_hd_window, ten_arms, wait_until

FRAMES = 600


def slowest_intervals(window):
    """The 99th percentile, in milliseconds."""
    stamps, draw = [], window.arms.draw
    window.arms.draw = lambda painter: (draw(painter), stamps.append(time.perf_counter()))
    window.session.move_to(Cursor(20_000))
    window.playback.set_notch(window.playback.speeds.index(1000))
    window.playback.toggle()
    wait_until(lambda: len(stamps) > FRAMES + 10)
    window.playback.pause()
    del window.arms.draw
    return 1000 * np.percentile(np.diff(stamps[10:]), 99)


def measure():
    with full_hd_window(ten_arms(10**5)) as window:
        idle, session = slowest_intervals(window), window.session
        # The worst case for the GIL: arms that tie, so that every round is a step of its own.
        ties = replace(session.scenario, arms=[Gaussian(0, 0)] * 10, horizon=10**7)
        session.edit("ties", ties)
        busy = slowest_intervals(window)
        assert session.busy, "the run must outlast the measurement"
        detail = f"{busy:.1f} against {idle:.1f} ms; {session.run_worker.progress:.1%} computed"
        yield Result("Frame interval (p99), computing / idle", busy / idle, detail, at_most=2.5)
        session.edit("many runs", replace(ten_arms(10**5), runs=10**5))
        wait_until(lambda: not session.busy)
        busy = slowest_intervals(window)
        assert session.experiment_worker.running, "the experiment must outlast the measurement"
        detail = f"{busy:.1f} against {idle:.1f} ms"
        yield Result("Frame interval (p99), many runs / idle", busy / idle, detail, at_most=2.5)
