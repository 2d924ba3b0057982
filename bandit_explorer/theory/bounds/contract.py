"""What every bound provides: a formula, its kind, its source, and when it does not apply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Generic, TypeVar

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy

P = TypeVar("P", bound=Policy)

# These are the numbers in a bound's formula, by name. Each is constant, or has a value by round.
Quantities = Mapping[str, float | Floats]

SLIDES = "Janson and Kakade's slides"
BOOK = "Lattimore and Szepesvári"


class Kind(Enum):
    """What a bound claims. The value is its name in tables."""

    MEAN = "mean"
    HIGH_PROBABILITY = "1-delta"
    ASYMPTOTIC = "asymptotic"
    FLOOR = "floor"
    WORST_CASE = "worst-case"
    TRIVIAL = "trivial"

    @property
    def label(self) -> str:
        label, _ = _WORDS[self]
        return label

    @property
    def meaning(self) -> str:
        _, meaning = _WORDS[self]
        return meaning

    @property
    def is_guarantee(self) -> bool:
        return self in (Kind.MEAN, Kind.HIGH_PROBABILITY)


_WORDS = {
    Kind.MEAN: ("on the mean", "The average over runs stays below it; one run may not."),
    Kind.HIGH_PROBABILITY: ("with probability 1 − δ", "At most a share δ of runs cross it."),
    Kind.ASYMPTOTIC: ("asymptotic rate", "It is the trend for very large t, and limits no round."),
    Kind.FLOOR: (
        "floor on the mean",
        "The average over runs is at least this; one run may not be.",
    ),
    Kind.WORST_CASE: ("worst-case lower bound", "Some arms force this much; these need not."),
    Kind.TRIVIAL: ("trivial ceiling", "It is the regret of losing the largest gap in every round."),
}


def broken_assumption(policy: Policy, environment: Environment) -> str:
    return policy.warning(environment)


def needs_fixed_means(environment: Environment) -> str:
    if environment.has_context:
        return "needs means that do not depend on a context"
    return "needs means that never change"


def allows_a_context(environment: Environment) -> str:
    """Means may follow a context, but must not move otherwise."""
    return needs_fixed_means(environment) if environment.means_move else ""


def no_quantities(policy: Policy, environment: Environment, t: Floats) -> Quantities:
    return {}


@dataclass(frozen=True, kw_only=True)
class Bound(Generic[P]):
    """A bound on regret.

    Attributes:
        id: Its name in files and tables.
        title: Its name on screen, which says what it is to someone who has not read its source.
        kind: What it claims.
        source: Where it is proved.
        latex: Its formula.
        where: LaTeX that defines the formula's abbreviations.
        worked: The formula with a place, such as <K>, for each of its numbers.
        quantities: Gives the numbers of `worked`, but for those that `BoundEvaluation` knows.
        policy: The class of the policies that it speaks of.
        value: Gives its value after each of some rounds.
        why_not: Gives the reason why it does not apply, or "" if it does.
        if_means_change: Gives such a reason where means change within a run.
        horizon_only: It says nothing of earlier rounds.
        uses_gaps: Its value would give hidden means away.
        headline: It is drawn unless the lecturer turns it off.
    """

    id: str
    title: str
    kind: Kind
    source: str
    latex: str
    where: str = ""
    worked: str
    quantities: Callable[[P, Environment, Floats], Quantities] = no_quantities
    policy: type[P]
    value: Callable[[P, Environment, Floats], Floats]
    why_not: Callable[[P, Environment], str] = broken_assumption
    if_means_change: Callable[[Environment], str] = needs_fixed_means
    horizon_only: bool = False
    uses_gaps: bool = True
    headline: bool = False
