"""Bounds on anytime UCB with f(t) = 1 + t ln² t. Their scaling by σ is derived, not printed.

Throughout, a is ln f(t). The constant c of Theorem 8.1 is 3 in the book's draft, and 1 in print.

The proof's equation (8.4) bounds the pulls of an arm with gap Δ by two counts of rounds, for any ε
between 0 and Δ. The first count is of the rounds in which the best arm's index is at most μ* − ε.
The second is of those in which this arm is pulled with an index of at least μ* − ε. Their means are
at most first/ε² and B/(Δ − ε)², where `first` is 5 for this f.
"""

from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.theory.bounds.contract import BOOK, Bound, Kind, Quantities

_FIRST_COUNT = 5  # The mean of the first count of (8.4) is at most this over ε².
_WHERE_A = r"a = \ln f(t)"
_WORKED_HALF_GAP = r"(8 \cdot <a> + 8\sqrt{\pi \cdot <a>} + 44)"
THEOREM_WORKED = r"<gap_sum> + <sigma>^2 (<first>^{1/3} + <B>^{1/3})^3 \cdot <inverse_gap_sum>"


def logarithmic_bound(policy: UcbAnytime, environment: Environment, numerator: Floats) -> Floats:
    """The sum over suboptimal arms of Δ + σ² × numerator / Δ."""
    gaps = environment.positive_gaps
    sigma = policy.sigma_in(environment)
    return float(gaps.sum()) + sigma**2 * numerator * float((1 / gaps).sum())


def at_best_epsilon(first: Floats | float, a: Floats, c: float) -> Floats:
    """Δ² × the infimum over ε of first/ε² + B/(Δ − ε)², with B = 2(a + sqrt(πa) + c)."""
    return np.asarray((np.cbrt(first) + np.cbrt(_second_count(a, c))) ** 3)


def best_epsilon_share(a: float, c: float) -> float:
    """The ε at which `at_best_epsilon` with `first` = 5 is reached, as a share of Δ."""
    root_of_first = np.cbrt(_FIRST_COUNT)
    return float(root_of_first / (root_of_first + np.cbrt(_second_count(np.array(a), c))))


def _second_count(a: Floats, c: float) -> Floats:
    """B: the mean of the second count of (8.4) is at most this over (Δ − ε)²."""
    return np.asarray(2 * (a + np.sqrt(np.pi * a) + c))


def theorem_quantities(first: Floats | float, a: Floats, c: float) -> Quantities:
    """The numbers of `THEOREM_WORKED`, for the arguments of `at_best_epsilon`."""
    return {"first": first, "B": _second_count(a, c)}


def _log_f(environment: Environment, t: Floats) -> Floats:
    return UcbAnytime().exploration(environment).log(t)


def _at_half_gap(environment: Environment, t: Floats) -> Floats:
    """The numerator of (8.3), which is that of the draft's theorem at ε = Δ/2."""
    a = _log_f(environment, t)
    return np.asarray(8 * a + 8 * np.sqrt(np.pi * a) + 44)


def _theorem(policy: UcbAnytime, environment: Environment, t: Floats, c: float) -> Floats:
    numerator = at_best_epsilon(_FIRST_COUNT, _log_f(environment, t), c)
    return logarithmic_bound(policy, environment, numerator)


def _theorem_quantities(
    policy: UcbAnytime, environment: Environment, t: Floats, c: float
) -> Quantities:
    return theorem_quantities(_FIRST_COUNT, _log_f(environment, t), c)


def _half_gap_quantities(policy: UcbAnytime, environment: Environment, t: Floats) -> Quantities:
    return {"a": _log_f(environment, t)}


def _equation_8_3(policy: UcbAnytime, environment: Environment, t: Floats) -> Floats:
    return logarithmic_bound(policy, environment, _at_half_gap(environment, t))


def _equation_8_2(policy: UcbAnytime, environment: Environment, t: Floats) -> Floats:
    sigma = policy.sigma_in(environment)
    return 2 * sigma**2 * np.log(t) * float((1 / environment.positive_gaps).sum())


def _worst_case(policy: UcbAnytime, environment: Environment, t: Floats) -> Floats:
    root = np.sqrt(t * environment.arm_count * _at_half_gap(environment, t))
    return float(environment.gaps.sum()) + 2 * policy.sigma_in(environment) * root


def _why_not(policy: UcbAnytime, environment: Environment) -> str:
    if not policy.exploration(environment).shape().is_default:
        return "needs f(t) = 1 + t ln² t"
    return policy.warning(environment)


def theorem_latex(first: str) -> str:
    """The theorem's formula, with `first` standing for the constant of the first count."""
    return (
        rf"\sum_k \left(\Delta_k + \frac{{\sigma^2}}{{\Delta_k}} ({first}^{{1/3}} + B^{{1/3}})^3"
        r"\right)"
    )


def theorem_where(c: int) -> str:
    """The definitions of B and a that go with `theorem_latex`."""
    return rf"B = 2(a + \sqrt{{\pi a}} + {c}), \; {_WHERE_A}"


_bound = partial(Bound[UcbAnytime], kind=Kind.MEAN, policy=UcbAnytime, why_not=_why_not)
BOUNDS = (
    _bound(
        id="theorem-8.1",
        title="Logarithmic bound",
        source=f"{BOOK}, Theorem 8.1 of the draft, at the best ε; scaling by σ derived here",
        latex=theorem_latex("5"),
        where=theorem_where(3),
        worked=THEOREM_WORKED,
        quantities=partial(_theorem_quantities, c=3),
        value=partial(_theorem, c=3),
        headline=True,
    ),
    _bound(
        id="theorem-8.1-published",
        title="Sharper log bound",
        source=f"{BOOK}, Theorem 8.1 as published, at the best ε; scaling by σ derived here",
        latex=theorem_latex("5"),
        where=theorem_where(1),
        worked=THEOREM_WORKED,
        quantities=partial(_theorem_quantities, c=1),
        value=partial(_theorem, c=1),
    ),
    _bound(
        id="equation-8.3",
        title="Simpler log bound",
        source=f"{BOOK}, (8.3): Theorem 8.1 at ε = Δ/2; scaling by σ derived here",
        latex=r"\sum_k \left(\Delta_k + \frac{\sigma^2}{\Delta_k}(8a + 8\sqrt{\pi a} + 44)\right)",
        where=_WHERE_A,
        worked=rf"<gap_sum> + <sigma>^2 {_WORKED_HALF_GAP} \cdot <inverse_gap_sum>",
        quantities=_half_gap_quantities,
        value=_equation_8_3,
    ),
    _bound(
        id="equation-8.2",
        title="Limiting log rate",
        kind=Kind.ASYMPTOTIC,
        source=f"{BOOK}, (8.2): the limit in Theorem 8.1; scaling by σ derived here",
        latex=r"\sum_k \frac{2\sigma^2 \ln t}{\Delta_k}",
        worked=r"2 \cdot <sigma>^2 \ln(<t>) \cdot <inverse_gap_sum>",
        value=_equation_8_2,
        headline=True,
    ),
    _bound(
        id="chapter-8-worst-case",
        title="√t bound, any gaps",
        source=f"Derived here from (8.3) of {BOOK}, who leave the constant open",
        latex=r"\sum_k \Delta_k + 2\sigma\sqrt{tK(8a + 8\sqrt{\pi a} + 44)}",
        where=_WHERE_A,
        worked=rf"<gap_sum> + 2 \cdot <sigma> \sqrt{{<t> \cdot <K> \cdot {_WORKED_HALF_GAP}}}",
        quantities=_half_gap_quantities,
        value=_worst_case,
    ),
)
