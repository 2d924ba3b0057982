"""The classic bound on UCB1."""

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb.ucb1 import Ucb1
from bandit_explorer.theory.bounds.contract import Bound, Kind


def _value(policy: Ucb1, environment: Environment, t: Floats) -> Floats:
    gaps = environment.positive_gaps
    return np.asarray(8 * np.log(t) * (1 / gaps).sum() + (1 + np.pi**2 / 3) * gaps.sum())


BOUND = Bound(
    id="ucb1",
    title="UCB1's bound",
    kind=Kind.MEAN,
    source="Auer, Cesa-Bianchi and Fischer (2002)",
    latex=r"\sum_k \frac{8 \ln t}{\Delta_k} + \left(1 + \frac{\pi^2}{3}\right)\sum_k \Delta_k",
    worked=r"8 \ln(<t>) \cdot <inverse_gap_sum> + (1 + \pi^2/3) \cdot <gap_sum>",
    policy=Ucb1,
    value=_value,
    headline=True,
)
