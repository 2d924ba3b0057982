"""Bounds on MOSS, Exp3 and the policies of chapter 8's exercises."""

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.chances.exp3 import Exp3
from bandit_explorer.model.policies.exercises.one_armed_ucb import OneArmedUcb
from bandit_explorer.model.policies.exercises.ucb_known_variance import UcbKnownVariance
from bandit_explorer.model.policies.ucb.moss import Moss
from bandit_explorer.model.policy_base.tuning import range_warning
from bandit_explorer.theory.bounds.contract import BOOK, Bound, Kind

_SMALLEST_ETA = 1e-200  # This keeps Exp3's bound finite at η = 0.


def _moss(policy: Moss, environment: Environment, t: Floats) -> Floats:
    sigma = policy.sigma_in(environment)
    return 39 * sigma * np.sqrt(environment.arm_count * t) + float(environment.gaps.sum())


def _one_armed_rate(environment: Environment) -> float:
    gap = float(environment.gaps[0])
    return 2 / gap if gap else 0


def _known_variance_rate(environment: Environment) -> float:
    variances = environment.deviations[environment.gaps > 0] ** 2
    return float((2 * variances / environment.positive_gaps).sum())


def _eta(policy: Exp3, environment: Environment) -> float:
    return max(policy.rate(environment), _SMALLEST_ETA)


def _exp3(policy: Exp3, environment: Environment, t: Floats) -> Floats:
    arm_count = environment.arm_count
    eta = _eta(policy, environment)
    return np.asarray(np.log(arm_count) / eta + eta * t * arm_count / 2)


def _why_not_exp3(policy: Exp3, environment: Environment) -> str:
    if warning := range_warning(environment):
        return warning
    if policy.gamma or policy.implicit:
        return "needs γ = 0 and an implicit β of 0"
    return "needs η > 0" if policy.eta == 0 else ""


def _needs_best_fixed_arm(environment: Environment) -> str:
    if environment.best_fixed:
        return ""
    return "is about regret against the best fixed arm, not each round's best"


BOUNDS = (
    Bound(
        id="moss",
        title="MOSS's bound",
        kind=Kind.MEAN,
        source=f"{BOOK}, chapter 9; scaling by σ derived here",
        latex=r"39\sigma\sqrt{KT} + \sum_k \Delta_k",
        worked=r"39 \cdot <sigma> \sqrt{<K> \cdot <t>} + <gap_sum>",
        policy=Moss,
        value=_moss,
        horizon_only=True,
        headline=True,
    ),
    Bound(
        id="exercise-8.3",
        title="One-armed log rate",
        kind=Kind.ASYMPTOTIC,
        source=f"{BOOK}, Exercise 8.3",
        latex=r"\frac{2 \ln t}{\Delta_1} \text{ if arm 1 is the worse arm, else } 0",
        worked=r"<rate> \ln(<t>)",
        quantities=lambda policy, environment, t: {"rate": _one_armed_rate(environment)},
        policy=OneArmedUcb,
        value=lambda policy, environment, t: np.log(t) * _one_armed_rate(environment),
        headline=True,
    ),
    Bound(
        id="exercise-8.5",
        title="Known-variance log rate",
        kind=Kind.ASYMPTOTIC,
        source=f"{BOOK}, Exercise 8.5",
        latex=r"\sum_k \frac{2\sigma_k^2 \ln t}{\Delta_k}",
        worked=r"<rate> \ln(<t>)",
        quantities=lambda policy, environment, t: {"rate": _known_variance_rate(environment)},
        policy=UcbKnownVariance,
        value=lambda policy, environment, t: np.log(t) * _known_variance_rate(environment),
        headline=True,
    ),
    Bound(
        id="exp3",
        title="Exp3's bound",
        kind=Kind.MEAN,
        source="A standard result, against the best fixed arm, for any rewards in [0, 1]",
        latex=r"\frac{\ln K}{\eta} + \frac{\eta t K}{2}",
        where=r"= \sqrt{2TK \ln K} \text{ at } T \text{, for the usual } \eta",
        worked=r"\frac{\ln(<K>)}{<eta>} + \frac{<eta> \cdot <t> \cdot <K>}{2}",
        quantities=lambda policy, environment, t: {"eta": _eta(policy, environment)},
        policy=Exp3,
        value=_exp3,
        why_not=_why_not_exp3,
        if_means_change=_needs_best_fixed_arm,
        uses_gaps=False,
        headline=True,
    ),
)
