"""The cost of a frame of the views `ellipse` and `lines` at a long horizon, against a short one."""

import statistics
from dataclasses import replace

from bandit_explorer import LinUcb, Ucb1, load
from tests.benchmarks.frames import frame_cost
from tests.benchmarks.harness import Result, full_hd_window

HORIZONS = (10**3, 10**6)
SCENARIOS = {
    "ellipse": ("circle", LinUcb(), "ellipse"),
    "lines": ("three-lines", LinUcb(), "lines"),
    "grid": ("three-audiences", Ucb1(per_context=True), "lines"),
}


def measure():
    for name, (built_in, policy, chart) in SCENARIOS.items():
        scenario = replace(load(built_in), policies=[policy])
        short_run, long_run = (replace(scenario, horizon=horizon) for horizon in HORIZONS)
        with full_hd_window(short_run) as window, full_hd_window(long_run) as longer:
            cases = list(zip((window, longer), HORIZONS, strict=True))
            assert window.session.view.chart == longer.session.view.chart == chart
            # In turns, so that a machine whose speed drifts treats both alike.
            sweeps = [
                [frame_cost(each, each.session.move_to, horizon) for each, horizon in cases]
                for _ in range(7)
            ]
        short, long = map(statistics.median, zip(*sweeps, strict=True))
        detail = f"{long:.1f} against {short:.1f} ms"
        yield Result(f"Frame, {name}, at horizon 10^6 / at 10^3", long / short, detail, at_most=1.3)
