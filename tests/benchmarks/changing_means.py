"""Means that change or drift, against the same arms with fixed ones."""

import statistics
from dataclasses import replace

import bandit_explorer as be
from tests.benchmarks.frames import frame_cost
from tests.benchmarks.harness import Result, full_hd_window, in_turns, ten_arms
from tests.benchmarks.plain_loop import MEANS


def changing(scenario):
    """Every arm changes four times, each in rounds of its own."""
    step = scenario.horizon // 50
    arms = [
        replace(arm, changes=[((10 * n + k + 1) * step, MEANS[(k + n) % 10]) for n in range(1, 5)])
        for k, arm in enumerate(scenario.arms)
    ]
    return replace(scenario, arms=arms)


def drifting(scenario):
    drift = 0.3 / scenario.horizon**0.5
    return replace(scenario, arms=[replace(arm, drift=drift) for arm in scenario.arms])


def measure():
    gaussians = ten_arms(2000)
    be.simulate(gaussians)  # loads scipy
    coins = replace(gaussians, arms=[be.Bernoulli(mean) for mean in MEANS])
    for kind, fixed in (("Gaussians", gaussians), ("coins", coins)):
        for name, vary, goal in (("changes", changing, 0.7), ("drift", drifting, 0.15)):
            ours, without = in_turns(
                *(lambda s=s: be.compare(s, 2000, workers=1) for s in (vary(fixed), fixed)), 9
            )
            detail = f"{ours:.2f} against {without:.2f} s"
            yield Result(f"Many runs of {kind}, {name} / none", without / ours, detail, goal)
    short, long = drifting(ten_arms(10**3)), drifting(ten_arms(10**6))
    with full_hd_window(short) as window, full_hd_window(long) as longer:
        for chart in ("regret", "history"):
            cases = [(w, w.session.move_to, w.session.scenario.horizon) for w in (window, longer)]
            for each in (window, longer):
                each.session.show_chart(chart)
            sweeps = [[frame_cost(*case) for case in cases] for _ in range(9)]
            near, far = map(statistics.median, zip(*sweeps, strict=True))
            detail = f"{far:.1f} against {near:.1f} ms"
            yield Result(
                f"Frame, drift, {chart}, at 10^6 / at 10^3", far / near, detail, at_most=1.3
            )
