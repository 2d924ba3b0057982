"""Small linear bandits, and a direct solve of the ridge regression on a run's pulls."""

import math

import numpy as np

from bandit_explorer import Bernoulli, Gaussian, LinUcb, Scenario
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.contexts.forms import with_context
from bandit_explorer.presentation.linear_edits import with_features
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState


def ring(count=5, *policies, more=0, horizon=60, theta=(0.9, 0.3)):
    """Arms of unequal lengths all round the origin, with `more` features beyond the first two."""
    chance = np.random.default_rng(count)
    arms = []
    for arm in range(count):
        angle, length = 2 * math.pi * (arm + 0.2) / count, chance.uniform(0.7, 1.2)
        features = [length * math.cos(angle), length * math.sin(angle), *chance.normal(size=more)]
        arms.append(Gaussian(features=np.round(features, 2).tolist(), sd=0.5))
    theta = [*theta, *[0.4] * more]
    return Scenario(arms=arms, theta=theta, policies=policies or [LinUcb()], horizon=horizon)


def linear_coins():
    arms = [Bernoulli(features=each) for each in ([0.3, 0.6], [0.8, 0.1], [0.5, -0.4])]
    return Scenario(arms=arms, theta=[0.9, 0.2], policies=[LinUcb()], horizon=60)


def suited_to(view, scenario):
    """A scenario of plain arms, with the features or the context that a view needs, if any."""
    if view not in CHARTS or CHARTS[view].suits(scenario):
        return scenario
    return with_features(scenario) if view == "ellipse" else with_context(scenario)


def ellipse_at(run, round, phase=Phase.DRAW, **view):
    return Snapshot(run, Cursor(round, phase), ViewState(chart="ellipse", **view))


def solved(run, completed, policy=0):
    """V and θ̂ after so many rounds, with a ridge of 1."""
    trace = run.traces[policy]
    features = np.array([arm.features for arm in run.scenario.arms])
    states = [trace.state(round, updated=False) for round in range(1, completed + 1)]
    pulled = features[[state.arm - 1 for state in states]]
    design = np.eye(features.shape[1]) + pulled.T @ pulled
    rewards = np.array([state.reward for state in states])
    return design, np.linalg.solve(design, pulled.T @ rewards)
