"""How the window and its threads share the time: frames while computing, and the reverse."""

import statistics
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from bandit_explorer import Gaussian
from bandit_explorer.base.cursor import Cursor
from tests.benchmarks.harness import Result, full_hd_window, ten_arms, wait_until

FRAMES = 600
SPELL_S = 1.0


@contextmanager
def moving_cursor(window):
    """Sixty steps a second, as a scrub or a lesson's beat makes. Play would wait for the run."""
    from PySide6.QtCore import Qt, QTimer

    session, timer = window.session, QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    session.move_to(Cursor(20_000))
    timer.timeout.connect(lambda: session.move_to(Cursor(session.snapshot.cursor.round + 16)))
    timer.start()
    yield
    timer.stop()


def slowest_intervals(window):
    """The 99th percentile, in milliseconds."""
    stamps, draw = [], window.arms.draw
    window.arms.draw = lambda painter: (draw(painter), stamps.append(time.perf_counter()))
    with moving_cursor(window):
        wait_until(lambda: len(stamps) > FRAMES + 10)
    del window.arms.draw
    return 1000 * np.percentile(np.diff(stamps[10:]), 99)


def computing_speed(session):
    """Rounds of the coming run a second."""
    start, before = time.perf_counter(), session.coordinator.run_worker.progress
    wait_until(lambda: time.perf_counter() > start + SPELL_S)
    assert session.busy, "the run must outlast the measurement"
    rounds = (session.coordinator.run_worker.progress - before) * session.scenario.horizon
    return rounds / (time.perf_counter() - start)


def speeds_of_a_long_run(window, scenario):
    """After an edit in mid-playback; while the cursor moves; and paused."""
    session, playback = window.session, window.playback
    session.edit("back", ten_arms(10**5))
    wait_until(lambda: not session.busy)
    session.move_to(Cursor(20_000))
    playback.set_notch(playback.speeds.index(1000))
    playback.toggle()
    session.edit("ties", scenario)
    playing = computing_speed(session)
    assert playback.playing
    playback.pause()
    with moving_cursor(window):
        moving = computing_speed(session)
    return playing, moving, computing_speed(session)


def measure():
    with full_hd_window(ten_arms(10**5)) as window:
        idle, session = slowest_intervals(window), window.session
        # The worst case for the GIL: arms that tie, so that every round is a step of its own.
        ties = replace(session.scenario, arms=[Gaussian(0, 0)] * 10, horizon=10**7)
        spells = [speeds_of_a_long_run(window, ties) for _ in range(3)]
        *speeds, paused = map(statistics.median, zip(*spells, strict=True))
        for name, speed in zip(("during playback", "while scrubbing"), speeds, strict=True):
            detail = f"{speed:,.0f} against {paused:,.0f} rounds/s"
            yield Result(f"A long run, {name} / paused", speed / paused, detail, 0.34)
        busy = slowest_intervals(window)
        assert session.busy, "the run must outlast the measurement"
        detail = f"{busy:.1f} against {idle:.1f} ms"
        yield Result("Frame interval (p99), computing / idle", busy / idle, detail, at_most=2.5)
        session.edit("many runs", replace(ten_arms(10**5), runs=10**5))
        wait_until(lambda: not session.busy)
        busy = slowest_intervals(window)
        assert session.coordinator.experiment_worker.running, (
            "the experiment must outlast the measurement"
        )
        detail = f"{busy:.1f} against {idle:.1f} ms"
        yield Result("Frame interval (p99), many runs / idle", busy / idle, detail, at_most=2.5)
