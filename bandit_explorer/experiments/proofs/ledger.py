"""The slides' proof on one run: each round's three inequalities, and their sum."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.model.bandit.environment import Environment, missed
from bandit_explorer.model.policies.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.simulation.trace import Trace


@dataclass(frozen=True, eq=False)
class Ledger:
    trace: Trace
    widths: Floats  # after 0 to T rounds, the summed widths of the chosen arms' intervals
    failures: Ints  # the rounds in which some interval missed its mean

    @classmethod
    def of(cls, trace: Trace, progress: Progress) -> "Ledger":
        policy, environment, failures = trace.policy, trace.environment, []
        assert isinstance(policy, UcbHoeffding)
        widths = np.zeros(environment.horizon + 1)
        for rounds in trace.batches():
            stats = trace.stats(rounds, trace.pulls_after(rounds - 1))
            with np.errstate(divide="ignore", invalid="ignore"):
                lower, upper = policy.interval(stats)
            own = (upper - lower)[np.arange(len(rounds)), trace.choices[rounds - 1]]
            widths[rounds] = np.where(np.isfinite(own), own, 1)  # a first pull is charged 1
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
        chosen = state.arm - 1
        best = chosen if environment.gaps[chosen] == 0 else int(environment.means.argmax())
        mean, upper = environment.means[chosen], state.upper
        terms = np.array([environment.gaps[chosen], upper[best] - mean, upper[chosen] - mean, 0])
        terms[3] = upper[chosen] - state.lower[chosen]
        return cls(best, chosen, tuple(terms.tolist())) if np.isfinite(terms).all() else None

    @property
    def holds(self) -> list[bool]:
        return [a <= b + 1e-12 * abs(b) for a, b in zip(self.terms, self.terms[1:], strict=False)]
