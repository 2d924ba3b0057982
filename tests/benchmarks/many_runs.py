"""Many runs, as a whole command, against the plain loop; and how their cost grows."""

import statistics

from tests.benchmarks import commands, plain_loop
from tests.benchmarks.harness import Result, ten_arms


def measure():
    for workers, goal in ((1, 60), (2, 90)):
        ours, plain = [], [plain_loop.rounds_per_second(200_000)]
        for _ in range(3):
            cost = commands.compare(ten_arms(10**4), 6000, "--workers", str(workers))
            ours.append(6000 * 10**4 / cost.seconds)
            plain.append(plain_loop.rounds_per_second(200_000))
        ours, plain = statistics.median(ours), statistics.median(plain)
        detail = f"{ours:,.0f} against {plain:,.0f} rounds/s"
        yield Result(f"6,000 runs on {workers} worker(s) / plain loop", ours / plain, detail, goal)

    def cost(horizon, runs):  # with the curves over time, which take the most memory
        return commands.compare(ten_arms(horizon), runs, "--workers", "1", "-o", "curves.csv")

    base = cost(10**4, 2000)
    for name, grown in (("horizon", cost(10**5, 2000)), ("runs", cost(10**4, 20_000))):
        for what, unit, goal, a, b in zip(
            ("time", "peak memory"), ("s", "MB"), (12, 1.5), grown, base, strict=True
        ):
            detail = f"{a:.1f} against {b:.1f} {unit}"
            yield Result(f"Ten times the {name}: {what}", a / b, detail, at_most=goal)
