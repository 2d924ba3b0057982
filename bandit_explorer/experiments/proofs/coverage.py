"""How often the slides' four intervals miss, each in the event that it makes a promise about."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.measure import Stretch, checkpoints
from bandit_explorer.experiments.proofs.sums import FIRST_RUNS, RunSums, SummedMeasure
from bandit_explorer.experiments.summary import USUAL_DELTA
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.exercises.peeker import Peeker
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding, log_term
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine

# Each interval is named for the union bound that it is built on, and is promised in this event.
EVENTS = {
    "none": "one arm, this round",
    "round": "one arm, this round",
    "horizon": "one arm, every round",
    "all": "every arm, every round",
}
_HOEFFDING_SIGMA = 0.5  # Any reward in [0, 1] is subgaussian at this scale.


def delta_of(policy: Policy) -> float:
    """The δ at which intervals are drawn for a policy."""
    return policy.delta if isinstance(policy, UcbHoeffding | Peeker) else USUAL_DELTA


def half_width(log: Floats | float, pulls: Floats, environment: Environment) -> Floats:
    """Hoeffding's sqrt(L / 2N), where L is `log` and N is `pulls`.

    For rewards beyond [0, 1], it is the same interval at their own subgaussian scale.
    """
    sigma = environment.scale
    if environment.in_unit_interval or sigma == 0:
        sigma = _HOEFFDING_SIGMA
    return np.asarray(sigma * np.sqrt(2 * log / pulls))


def log_terms(delta: float, round: int, environment: Environment) -> list[float]:
    """The term L of each of the intervals in `EVENTS`, in one round."""
    rounds = np.array([float(round)])
    return [float(log_term(delta, union, rounds, environment)[0]) for union in EVENTS]


@dataclass(frozen=True)
class CoverageMeasure(SummedMeasure):
    """How many runs have missed with each interval, by checkpoint and then in order of `EVENTS`.

    For each of the first runs and each checkpoint, it also keeps the arm's pulls, its estimate, and
    whether each interval has missed.
    """

    arm: int
    delta: float

    def sum_runs(
        self, engine: BatchEngine, environment: Environment, stretches: Iterator[Stretch]
    ) -> RunSums:
        unit_width = float(half_width(1.0, np.ones(1), environment)[0])

        def needed_now() -> Floats:
            """By run and arm, the least L at which the interval now covers the mean."""
            errors = (engine.estimates - environment.means) / unit_width
            return np.asarray(engine.pulls * errors**2)

        needed_ever = np.zeros_like(engine.pulls)

        def note_round() -> None:
            np.maximum(needed_ever, needed_now(), out=needed_ever)

        counts = []
        first_runs = []
        for stretch in stretches:
            engine.play(stretch.rounds, note_round)
            if not stretch.ends_at_checkpoint:
                continue
            this_round = needed_now()[:, self.arm]
            by_event = [this_round, this_round, needed_ever[:, self.arm], needed_ever.max(axis=1)]
            missed = np.transpose(by_event) > log_terms(self.delta, engine.done, environment)
            counts.append(missed.sum(axis=0))
            pulls = engine.pulls[:FIRST_RUNS, self.arm]
            estimates = engine.estimates[:FIRST_RUNS, self.arm]
            first_runs.append(np.column_stack([pulls, estimates, missed[:FIRST_RUNS]]))
        return RunSums(len(needed_ever), np.array(counts, np.float64), np.stack(first_runs, axis=1))


@dataclass(frozen=True)
class BiasMeasure(SummedMeasure):
    """The bias of the estimates. The sums are by checkpoint, quantity and arm.

    The three quantities are the runs that have pulled the arm, their errors, and the squares.
    """

    def sum_runs(
        self, engine: BatchEngine, environment: Environment, stretches: Iterator[Stretch]
    ) -> RunSums:
        sums = []
        for stretch in stretches:
            engine.play(stretch.rounds)
            if stretch.ends_at_checkpoint:
                is_pulled = engine.pulls > 0
                errors = np.where(is_pulled, engine.estimates - environment.means, 0)
                sums.append([is_pulled.sum(axis=0), errors.sum(axis=0), (errors**2).sum(axis=0)])
        return RunSums(len(engine.pulls), np.array(sums))


def place_of(played: int, horizon: int) -> int:
    """The position of the last checkpoint within `played` rounds, or 0 if there is none yet."""
    reached = int(np.searchsorted(checkpoints(horizon), played, side="right"))
    return max(reached - 1, 0)
