"""Many runs, as a whole command, against the plain loop; and how their cost grows."""

import statistics
import time
from functools import partial

import bandit_explorer as be
from tests.benchmarks import commands, plain_loop
from tests.benchmarks.harness import Result, in_turns, ten_arms


def measure():
    scenario = ten_arms(10**4)
    seconds = {1: [], 2: []}  # by the number of workers
    plain = []
    commands.compare(scenario, 6000, "--workers", "2")  # compiles the bytecode
    for _ in range(7):
        for workers, taken in seconds.items():
            plain.append(plain_loop.rounds_per_second(100_000))
            taken.append(commands.compare(scenario, 6000, "--workers", str(workers)).seconds)
    one, two, plain = map(statistics.median, (*seconds.values(), plain))
    for name, taken, goal in (("one worker", one, 60), ("two workers", two, 90)):
        ours = 6000 * 10**4 / taken
        detail = f"{ours:,.0f} against {plain:,.0f} rounds/s"
        yield Result(f"6,000 runs on {name} / plain loop", ours / plain, detail, goal)
    yield Result("6,000 runs, two workers / one", one / two, f"{two:.2f} against {one:.2f} s", 1.5)

    be.simulate(ten_arms(100))  # loads scipy
    calls = (partial(be.compare, scenario, runs, workers=1) for runs in (1000, 6000))
    few, many = in_turns(*calls, clock=time.process_time)
    detail = f"{10**7 / few:,.0f} against {6 * 10**7 / many:,.0f} rounds/s"
    yield Result("Rate of 1,000 runs / of 6,000", many / 6 / few, detail, 0.75)

    def cost(horizon, runs):  # with the curves over time, which take the most memory
        return commands.compare(ten_arms(horizon), runs, "--workers", "1", "-o", "curves.csv")

    base = cost(10**4, 2000)
    for name, grown in (("horizon", cost(10**5, 2000)), ("runs", cost(10**4, 20_000))):
        for what, unit, goal, a, b in zip(
            ("time", "peak memory"), ("s", "MB"), (12, 1.5), grown, base, strict=True
        ):
            detail = f"{a:.1f} against {b:.1f} {unit}"
            yield Result(f"Ten times the {name}: {what}", a / b, detail, at_most=goal)
