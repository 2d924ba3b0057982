"""The slides' proof on one run: each round's three inequalities, and their sum."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.progress import Progress
from bandit_explorer.model.bandit.environment import Environment, missed
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.simulation.trace import Trace

_FIRST_PULL_WIDTH = 1  # Its interval is infinite, but rewards in [0, 1] can cost no more than this.
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Ledger:
    """The sum that bounds one run's regret, and the rounds in which the proof's premise fails."""

    trace: Trace
    widths: Floats  # after 0 to T rounds, the summed widths of the chosen arms' intervals
    failures: Ints  # the rounds in which some interval missed its mean

    @classmethod
    def of(cls, trace: Trace, progress: Progress) -> "Ledger":
        """The ledger of a trace of Hoeffding UCB."""
        policy, environment = trace.policy, trace.environment
        assert isinstance(policy, UcbHoeffding)
        widths = np.zeros(environment.horizon + 1)
        failures = []
        for rounds in trace.batches():
            stats = trace.stats(rounds, trace.pulls_after(rounds - 1))
            with np.errstate(divide="ignore", invalid="ignore"):
                lower, upper = policy.interval(stats)
            of_chosen = (upper - lower)[np.arange(len(rounds)), trace.choices[rounds - 1]]
            widths[rounds] = np.where(np.isfinite(of_chosen), of_chosen, _FIRST_PULL_WIDTH)
            failures.append(rounds[missed(environment.means, lower, upper).any(axis=1)])
            progress(rounds[-1] / environment.horizon)
        return cls(trace, widths.cumsum(), np.concatenate(failures))


class Chain(NamedTuple):
    """One round's chain μ* − μ ≤ U* − μ ≤ U − μ ≤ width; μ, U and width are the chosen arm's."""

    best: int
    chosen: int
    terms: tuple[float, float, float, float]

    @classmethod
    def of(cls, state: Round, environment: Environment) -> "Chain | None":
        """The chain of a round, or None while either arm's interval is infinite."""
        chosen = state.arm - 1
        gap = environment.gaps[chosen]
        best = chosen if gap == 0 else int(environment.means.argmax())
        mean = environment.means[chosen]
        terms = (
            float(gap),
            float(state.upper[best] - mean),
            float(state.upper[chosen] - mean),
            float(state.upper[chosen] - state.lower[chosen]),
        )
        return cls(best, chosen, terms) if np.isfinite(terms).all() else None

    @property
    def holds(self) -> list[bool]:
        """Whether each of the three inequalities holds."""
        return [left <= right + _ROUNDING * abs(right) for left, right in pairwise(self.terms)]
