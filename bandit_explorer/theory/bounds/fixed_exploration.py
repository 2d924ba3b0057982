"""Bounds on explore-then-commit and ε-greedy, which explore by a plan that ignores the rewards."""

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.greedy.epsilon_greedy import EpsilonGreedy
from bandit_explorer.model.policies.greedy.explore_then_commit import ExploreThenCommit
from bandit_explorer.model.policy_base.tuning import range_warning
from bandit_explorer.theory.bounds.contract import BOOK, Bound, Kind, Quantities


def _pulls(policy: ExploreThenCommit, environment: Environment) -> int:
    """How often each arm is tried, which is n."""
    return policy.pulls_in(policy.problem(environment))


def _exploring_rounds(policy: ExploreThenCommit, environment: Environment, t: Floats) -> Floats:
    """How many of the first t rounds explore."""
    return np.minimum(_pulls(policy, environment) * environment.arm_count, t)


def _etc_quantities(policy: ExploreThenCommit, environment: Environment, t: Floats) -> Quantities:
    exploring = _exploring_rounds(policy, environment, t)
    return {
        "exploring": exploring,
        "committed": t - exploring,
        "l": policy.log_term(environment),
        "n": _pulls(policy, environment),
    }


def _etc(policy: ExploreThenCommit, environment: Environment, t: Floats) -> Floats:
    terms = _etc_quantities(policy, environment, t)
    committed_gap = np.sqrt(2 * terms["l"] / terms["n"])
    return np.asarray(terms["exploring"] + terms["committed"] * committed_gap)


def _why_not_etc(policy: ExploreThenCommit, environment: Environment) -> str:
    if policy.privilege and environment.varies_by_run:
        return "depends on n, which each run tunes to the gap that it draws"
    return range_warning(environment)


def _committed_cost(policy: ExploreThenCommit, environment: Environment) -> float:
    """The most that a round costs on average after the commitment: Σ Δ exp(−nΔ²/4σ²)."""
    sigma = environment.scale
    if sigma == 0:  # Arms without noise are never mistaken for one another.
        return 0.0
    gaps = environment.positive_gaps
    # Where a gap is vastly larger than σ, the exponent overflows, and the chance is rightly 0.
    with np.errstate(over="ignore"):
        chances = np.exp(-_pulls(policy, environment) * (gaps / sigma) ** 2 / 4)
    return float((gaps * chances).sum())


def _etc_mean_quantities(
    policy: ExploreThenCommit, environment: Environment, t: Floats
) -> Quantities:
    exploring = _exploring_rounds(policy, environment, t)
    return {
        # While the arms still take turns, none has had more than t/K pulls, rounded up.
        "pulls": np.ceil(exploring / environment.arm_count),
        "committed": t - exploring,
        "cost": _committed_cost(policy, environment),
    }


def _etc_mean(policy: ExploreThenCommit, environment: Environment, t: Floats) -> Floats:
    terms = _etc_mean_quantities(policy, environment, t)
    return np.asarray(terms["pulls"] * environment.gaps.sum() + terms["committed"] * terms["cost"])


def _constant_epsilon(policy: EpsilonGreedy) -> float:
    """The policy's ε if that is a constant, and otherwise 0."""
    if policy.epsilon is None or isinstance(policy.epsilon, str):
        return 0.0
    return policy.epsilon


def _rounds_with_a_coin(environment: Environment, t: Floats) -> Floats:
    """How many of the first t rounds come after the first pull of each arm."""
    return np.maximum(t - environment.arm_count, 0)


def _floor(policy: EpsilonGreedy, environment: Environment, t: Floats) -> Floats:
    mean_gap = float(environment.gaps.mean())
    return _constant_epsilon(policy) * _rounds_with_a_coin(environment, t) * mean_gap


def _floor_quantities(policy: EpsilonGreedy, environment: Environment, t: Floats) -> Quantities:
    return {"epsilon": _constant_epsilon(policy), "rounds": _rounds_with_a_coin(environment, t)}


def _why_no_floor(policy: EpsilonGreedy, environment: Environment) -> str:
    return "" if _constant_epsilon(policy) > 0 else "needs a constant ε above 0"


BOUNDS = (
    Bound(
        id="etc",
        title="Any-gap bound",
        kind=Kind.HIGH_PROBABILITY,
        source="A standard result, from Hoeffding's inequality and a union bound over the arms",
        latex=r"\each K + (T - \each K)\sqrt{2l/\each}",
        where=r"l = \ln(2K/\delta)",
        worked=r"<exploring> + <committed> \sqrt{2 \cdot <l> / <n>}",
        quantities=_etc_quantities,
        policy=ExploreThenCommit,
        value=_etc,
        why_not=_why_not_etc,
        horizon_only=True,
        uses_gaps=False,
        headline=True,
    ),
    Bound(
        id="etc-mean",
        title="Bound from the gaps",
        kind=Kind.MEAN,
        source=f"A standard result for σ-subgaussian arms; see {BOOK}, chapter 6",
        latex=r"\each \sum_k \Delta_k + (t - \each K) \sum_k \Delta_k "
        r"\exp\left(-\frac{\each \Delta_k^2}{4\sigma^2}\right)",
        where=r"\text{Until it commits, } \lceil t/K \rceil \sum_k \Delta_k",
        worked=r"<pulls> \cdot <gap_sum> + <committed> \cdot <cost>",
        quantities=_etc_mean_quantities,
        policy=ExploreThenCommit,
        value=_etc_mean,
        why_not=lambda policy, environment: "",
    ),
    Bound(
        id="epsilon-floor",
        title="Linear floor",
        kind=Kind.FLOOR,
        source="Derived here: a round that explores costs the average gap",
        latex=r"\varepsilon \, (t - K) \, \frac{\sum_k \Delta_k}{K}",
        worked=r"<epsilon> \cdot <rounds> \cdot \frac{<gap_sum>}{<K>}",
        quantities=_floor_quantities,
        policy=EpsilonGreedy,
        value=_floor,
        why_not=_why_no_floor,
    ),
)
