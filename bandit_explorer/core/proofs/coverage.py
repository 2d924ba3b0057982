"""How often the slides' four intervals miss, each in the event that it makes a promise about."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_explorer.core import tables
from bandit_explorer.core.arrays import Floats
from bandit_explorer.core.experiments.batch import checkpoints
from bandit_explorer.core.experiments.probe import FIRST_RUNS, Probe, Probed, Reading, Steps
from bandit_explorer.core.lockstep import Lockstep
from bandit_explorer.core.policies import Peeker, Policy, UcbHoeffding
from bandit_explorer.core.policies.ucb_hoeffding import log_term
from bandit_explorer.core.proofs.study import Study
from bandit_explorer.core.setting import Setting

# By the union that each is built on, the event in which it is promised to hold.
EVENTS = {
    "none": "one arm, this round",
    "round": "one arm, this round",
    "horizon": "one arm, every round",
    "all": "every arm, every round",
}


def delta_of(policy: Policy) -> float:
    return policy.delta if isinstance(policy, UcbHoeffding | Peeker) else 0.05


def half_width(log: Floats | float, pulls: Floats, setting: Setting) -> Floats:
    """Hoeffding's sqrt(L / 2N); for rewards beyond [0, 1], the same at their subgaussian scale."""
    sigma = 0.5 if setting.in_unit_interval else setting.scale or 0.5
    return np.asarray(sigma * np.sqrt(2 * log / pulls))


def _logs(delta: float, round: int, setting: Setting) -> list[float]:
    rounds = np.array([float(round)])
    return [float(log_term(delta, union, rounds, setting)[0]) for union in EVENTS]


@dataclass(frozen=True)
class CoverageProbe(Probe):
    arm: int
    delta: float

    def watch(self, runs: Lockstep, setting: Setting, steps: Steps) -> Reading:
        # An interval misses when L is below this measure of its estimate's error.
        unit = float(half_width(1.0, np.ones(1), setting)[0])
        worst, rows = np.zeros_like(runs.pulls), []
        for at_checkpoint in steps:
            runs.play(1)
            errors = runs.pulls * ((runs.estimates - setting.means) / unit) ** 2
            np.maximum(worst, errors, out=worst)
            if at_checkpoint:
                measures = [errors[:, self.arm]] * 2 + [worst[:, self.arm], worst.max(axis=1)]
                missed = np.transpose(measures) > _logs(self.delta, runs.done, setting)
                own = (array[:FIRST_RUNS, self.arm] for array in (runs.pulls, runs.estimates))
                rows.append((missed.sum(axis=0), np.column_stack([*own, missed[:FIRST_RUNS]])))
        counts, first = zip(*rows, strict=True)
        return Reading(np.array(counts, np.float64), np.stack(first, axis=1))


@dataclass(frozen=True)
class BiasProbe(Probe):
    """By checkpoint and arm: the runs that have pulled it, and their estimates' first two sums."""

    def watch(self, runs: Lockstep, setting: Setting, steps: Steps) -> Reading:
        rows = []
        for at_checkpoint in steps:
            runs.play(1)
            if at_checkpoint:
                errors = np.where(runs.pulls > 0, runs.estimates - setting.means, 0)
                rows.append([part.sum(axis=0) for part in (runs.pulls > 0, errors, errors**2)])
        return Reading(np.array(rows), np.empty(0))


class Column(NamedTuple):
    """One of the four intervals. The arrays are of the first runs."""

    union: str
    share: float  # of all runs, in which its event failed
    error: float  # one standard error of that
    widths: Floats  # half widths; infinite where the arm is unpulled
    missed: Floats


class Coverage:
    """A study of coverage, read at the last checkpoint up to some round."""

    def __init__(self, study: Study, played: int) -> None:
        self._study, probed = study, study.found
        assert isinstance(probed, Probed)
        self.scenario, self.runs, self.wanted = study.scenario, probed.runs, study.question.runs
        self.policy, self.arm, setting = (
            study.question.policy,
            study.question.arm,
            study.scenario.setting,
        )
        self.delta = delta_of(self.scenario.policies[self.policy])
        self.place = place_of(played, setting.horizon)
        self.round = int(checkpoints(setting.horizon)[self.place])
        pulls, self.estimates, *missed = probed.first[:, self.place].T
        self.columns = []
        for union, log, count, flags in zip(
            EVENTS,
            _logs(self.delta, self.round, setting),
            probed.sums[self.place],
            missed,
            strict=True,
        ):
            with np.errstate(divide="ignore"):
                widths, share = half_width(log, pulls, setting), count / probed.runs
            error = (share * (1 - share) / probed.runs) ** 0.5
            self.columns.append(Column(union, share, error, widths, flags))

    def table(self) -> Iterator[tables.Row]:
        yield ["round", "runs", "delta", "union", "event", "miss_rate"]
        rounds = checkpoints(self.scenario.horizon).tolist()
        for round, counts in zip(rounds, self._study.found.sums.tolist(), strict=True):
            for (union, event), count in zip(EVENTS.items(), counts, strict=True):
                yield [round, self.runs, self.delta, union, event, count / self.runs]


def place_of(played: int, horizon: int) -> int:
    """Among the checkpoints, of the last one up to a round; or of the first."""
    return max(int(np.searchsorted(checkpoints(horizon), played, side="right")) - 1, 0)
