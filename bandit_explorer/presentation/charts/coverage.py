"""The chart of how often the slides' four intervals miss."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.batch import checkpoints
from bandit_explorer.experiments.probe import Probed
from bandit_explorer.experiments.proofs.coverage import (
    EVENTS,
    delta_of,
    half_width,
    log_terms,
    place_of,
)
from bandit_explorer.experiments.proofs.result import ProofResult
from bandit_explorer.presentation.view import tables


class Column(NamedTuple):
    """One of the four intervals. The arrays are of the first runs."""

    union: str
    share: float  # of all runs, in which its event failed
    error: float  # one standard error of that
    widths: Floats  # half widths; infinite where the arm is unpulled
    missed: Floats


class Coverage:
    """A study of coverage, read at the last checkpoint up to some round."""

    def __init__(self, proof: ProofResult, played: int) -> None:
        self._proof, probed = proof, proof.found
        assert isinstance(probed, Probed)
        self.scenario, self.runs, self.wanted = proof.scenario, probed.runs, proof.question.runs
        self.policy, self.arm, environment = (
            proof.question.policy,
            proof.question.arm,
            proof.scenario.environment,
        )
        self.delta = delta_of(self.scenario.policies[self.policy])
        self.place = place_of(played, environment.horizon)
        self.round = int(checkpoints(environment.horizon)[self.place])
        pulls, self.estimates, *missed = probed.first[:, self.place].T
        self.columns = []
        for union, log, count, flags in zip(
            EVENTS,
            log_terms(self.delta, self.round, environment),
            probed.sums[self.place],
            missed,
            strict=True,
        ):
            with np.errstate(divide="ignore"):
                widths, share = half_width(log, pulls, environment), count / probed.runs
            error = (share * (1 - share) / probed.runs) ** 0.5
            self.columns.append(Column(union, share, error, widths, flags))

    def table(self) -> Iterator[tables.Row]:
        yield ["round", "runs", "delta", "union", "event", "miss_rate"]
        rounds = checkpoints(self.scenario.horizon).tolist()
        for round, counts in zip(rounds, self._proof.found.sums.tolist(), strict=True):
            for (union, event), count in zip(EVENTS.items(), counts, strict=True):
                yield [round, self.runs, self.delta, union, event, count / self.runs]
