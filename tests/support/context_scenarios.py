"""Small scenarios that have a context: one drawn, one with bare rows, and one with a table."""

import numpy as np

from bandit_explorer import Bernoulli, Context, Gaussian, Scenario, Ucb1
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb

WEIGHTS = [(0.5, 0.4), (0.6, 0.0), (0.4, -0.5)]
MEANS = [(0.7, 0.2, 0.3), (0.3, 0.6, 0.4), (0.5, 0.4, 0.8)]


def three_lines(horizon=120, policies=None):
    return Scenario(
        arms=[Gaussian(weights=weights, sd=0.3) for weights in WEIGHTS],
        context=Context(draw=[1, "uniform(-1, 1)"], names=["constant", "age"]),
        policies=policies or [LinUcb(alpha=1), Ucb1()],
        horizon=horizon,
    )


def three_rows(horizon=120, policies=None):
    return Scenario(
        arms=[Bernoulli(means=means) for means in MEANS],
        context=Context(rows=3, labels=["Sport", "News", "<b>Music"]),
        policies=policies or [LinUcb(alpha=1), Ucb1()],
        horizon=horizon,
    )


def labelled_table(rows=60, horizon=120):
    """Arm k pays 1 on the rows of the k-th third of the first feature's range."""
    features = np.random.default_rng(5).uniform(-1.5, 1.5, (rows, 4)).round(2)
    labels = np.digitize(features[:, 0], [-0.5, 0.5])
    return Scenario(
        arms=[Bernoulli(means=(labels == arm).astype(float)) for arm in range(3)],
        context=Context(rows=np.column_stack([np.ones(rows), features])),
        policies=[LinUcb(alpha=1), Ucb1()],
        horizon=horizon,
    )
