"""Ten Bernoulli arms on one core, beside SMPyBandits 0.9.7.

It needs older libraries than the app, so SMPYBANDITS_PYTHON names its environment's Python.
"""

import os
import statistics
import subprocess
import time

from bandit_explorer import Bernoulli, KlUcb, Scenario, Thompson, Ucb1, compare
from tests.benchmarks.harness import Result
from tests.benchmarks.plain_loop import MEANS

HORIZON, RUNS = 10**4, 1000
# Its policy and its arms in a bare loop, without its Evaluator's bookkeeping.
SCRIPT = f"""
import sys, time
from SMPyBandits import Arms, Policies
arms = [Arms.Bernoulli(mean) for mean in {MEANS.tolist()}]
policy, start = getattr(Policies, sys.argv[1])(len(arms)), time.perf_counter()
for runs in range(1, 100):
    policy.startGame()
    for t in range({HORIZON}):
        arm = policy.choice()
        policy.getReward(arm, arms[arm].draw(t))
    if time.perf_counter() - start > 1:
        break
print(runs * {HORIZON} / (time.perf_counter() - start))
"""


def theirs(python, name):
    done = subprocess.run([python, "-c", SCRIPT, name], capture_output=True, text=True, check=True)
    return float(done.stdout.split()[-1])


def ours(policy):
    scenario = Scenario(arms=[Bernoulli(m) for m in MEANS], policies=[policy], horizon=HORIZON)
    start = time.perf_counter()
    compare(scenario, RUNS, workers=1)
    return HORIZON * RUNS / (time.perf_counter() - start)


def measure():
    if not (python := os.environ.get("SMPYBANDITS_PYTHON")):
        print("SMPyBandits is not measured: SMPYBANDITS_PYTHON is not set")
        return
    for name, policy, goal, turns in (
        ("UCB", Ucb1(), 300, 7),
        ("klUCB", KlUcb("t"), 100, 3),
        ("Thompson", Thompson(), 20, 3),
    ):
        pairs = [(ours(policy), theirs(python, name)) for _ in range(turns)]
        we, they = map(statistics.median, zip(*pairs, strict=True))
        detail = f"{we:,.0f} against {they:,.0f} rounds/s"
        yield Result(f"{policy.title} / SMPyBandits' {name}", we / they, detail, goal)
