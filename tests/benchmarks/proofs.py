"""How the cost of a proof's chart grows with the horizon, from the call to its figure."""

from dataclasses import replace
from functools import partial

import bandit_explorer as be
from tests.benchmarks.harness import Result, in_turns, ten_arms


def measure():
    short, long = (replace(ten_arms(horizon), runs=20) for horizon in (10**4, 10**5))
    be.figure(ten_arms(100))  # loads scipy and Qt
    for view in ("counts", "bias"):
        base, grown = in_turns(*(partial(be.figure, each, view=view) for each in (short, long)))
        detail = f"{grown:.2f} against {base:.2f} s"
        yield Result(f"Ten times the horizon: the {view} chart", grown / base, detail, at_most=12)
