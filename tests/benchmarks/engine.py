"""One run of ten arms against the plain loop, in rounds a second."""

import statistics
import time

from bandit_explorer import simulate
from tests.benchmarks import plain_loop
from tests.benchmarks.harness import Result, ten_arms


def measure():
    simulate(ten_arms(100))  # loads scipy
    for power, goal, seeds in ((4, 2, 15), (6, 20, 3)):
        horizon = 10**power
        ours, plain = [], []
        for seed in range(seeds):  # a run's cost depends on its luck
            plain.append(plain_loop.rounds_per_second(horizon))
            scenario, start = ten_arms(horizon, seed), time.perf_counter()
            simulate(scenario)
            ours.append(horizon / (time.perf_counter() - start))
        ours, plain = statistics.median(ours), statistics.median(plain)
        detail = f"{ours:,.0f} against {plain:,.0f} rounds/s"
        yield Result(f"One run of 10^{power} rounds / plain loop", ours / plain, detail, goal)
