"""How often the slides' four intervals miss, each in the event that it makes a promise about."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.batch import checkpoints
from bandit_explorer.experiments.probe import FIRST_RUNS, Probe, Reading, Stretches
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.peeker import Peeker
from bandit_explorer.model.policies.ucb_hoeffding import UcbHoeffding, log_term
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine

# By the union that each is built on, the event in which it is promised to hold.
EVENTS = {
    "none": "one arm, this round",
    "round": "one arm, this round",
    "horizon": "one arm, every round",
    "all": "every arm, every round",
}


def delta_of(policy: Policy) -> float:
    return policy.delta if isinstance(policy, UcbHoeffding | Peeker) else 0.05


def half_width(log: Floats | float, pulls: Floats, environment: Environment) -> Floats:
    """Hoeffding's sqrt(L / 2N); for rewards beyond [0, 1], the same at their subgaussian scale."""
    sigma = 0.5 if environment.in_unit_interval else environment.scale or 0.5
    return np.asarray(sigma * np.sqrt(2 * log / pulls))


def log_terms(delta: float, round: int, environment: Environment) -> list[float]:
    rounds = np.array([float(round)])
    return [float(log_term(delta, union, rounds, environment)[0]) for union in EVENTS]


@dataclass(frozen=True)
class CoverageProbe(Probe):
    arm: int
    delta: float

    def watch(self, runs: BatchEngine, environment: Environment, stretches: Stretches) -> Reading:
        # An interval misses when L is below this measure of its estimate's error.
        unit = float(half_width(1.0, np.ones(1), environment)[0])
        worst, rows = np.zeros_like(runs.pulls), []

        def errors() -> Floats:
            return np.asarray(runs.pulls * ((runs.estimates - environment.means) / unit) ** 2)

        def keep_worst() -> None:
            np.maximum(worst, errors(), out=worst)

        for count, at_checkpoint in stretches:
            runs.play(count, keep_worst)
            if at_checkpoint:
                measures = [errors()[:, self.arm]] * 2 + [worst[:, self.arm], worst.max(axis=1)]
                missed = np.transpose(measures) > log_terms(self.delta, runs.done, environment)
                own = (array[:FIRST_RUNS, self.arm] for array in (runs.pulls, runs.estimates))
                rows.append((missed.sum(axis=0), np.column_stack([*own, missed[:FIRST_RUNS]])))
        counts, first = zip(*rows, strict=True)
        return Reading(np.array(counts, np.float64), np.stack(first, axis=1))


@dataclass(frozen=True)
class BiasProbe(Probe):
    """A probe of the estimates' bias.

    By checkpoint and arm, it sums the runs that have pulled the arm, their errors, and the squares.
    """

    def watch(self, runs: BatchEngine, environment: Environment, stretches: Stretches) -> Reading:
        rows = []
        for count, at_checkpoint in stretches:
            runs.play(count)
            if at_checkpoint:
                errors = np.where(runs.pulls > 0, runs.estimates - environment.means, 0)
                rows.append([part.sum(axis=0) for part in (runs.pulls > 0, errors, errors**2)])
        return Reading(np.array(rows), np.empty(0))


def place_of(played: int, horizon: int) -> int:
    """The position of the last checkpoint up to a round; or 0, before the first."""
    return max(int(np.searchsorted(checkpoints(horizon), played, side="right")) - 1, 0)
