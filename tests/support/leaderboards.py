"""Gradebooks whose numbers are made up, so that no code need be run for them."""

import numpy as np

from bandit_explorer import Bernoulli, Scenario, Ucb1
from bandit_explorer.experiments.check import Departure
from bandit_explorer.experiments.grading.gradebook import (
    Grade,
    Gradebook,
    Reference,
    Status,
    ranked,
)
from bandit_explorer.presentation.charts.registry import VIEWS

LAB = Scenario(arms=[Bernoulli(0.3), Bernoulli(0.7)], policies=[Ucb1()], horizon=60, runs=4)
# These views can be drawn from a scenario alone.
VIEWS_OF_A_SCENARIO = [view for view in VIEWS if view != "leaderboard"]
NAMES = ["Ximena", "<b>Quill & Co", "=Zbigniew", "Oyelaran", "Thackeray", "Vasquez"]


def gradebook(grades):
    return Gradebook(LAB, "/nowhere/lab", ranked(grades), (Reference("UCB1", 6.0, 0.5),), policy=1)


def mixed_gradebook(names=NAMES):
    """Two that tie with the reference, a better and a worse that depart, and two failures."""
    right = {"regret_mean": 6.0, "regret_se": 0.5}
    wrong = {"departure": Departure(1, 7, 1, (2,)), "message": "It pulled Arm 1"}
    return gradebook(
        [
            Grade(names[0], Status.OK, **right),
            Grade(names[1], Status.OK, **right),
            Grade(names[2], Status.DEPARTS, regret_mean=3.0, regret_se=1.0, **wrong),
            Grade(names[3], Status.DEPARTS, regret_mean=12.0, regret_se=2.0, **wrong),
            Grade(names[4], Status.ERROR, message=f"In {names[4]}.py", failure="raised IndexError"),
            Grade(names[5], Status.TIMEOUT, message=f"In {names[5]}.py", failure="ran out of time"),
        ]
    )


def gradebook_of(count):
    regrets = np.random.default_rng(0).gamma(6, 1.2, count).tolist()
    return gradebook(
        [
            Grade(f"Student {number}", Status.OK, regret_mean=regret, regret_se=regret / 12)
            for number, regret in enumerate(regrets)
        ]
    )
