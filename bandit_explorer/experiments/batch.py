"""A worker's piece of an experiment: some runs of one policy, boiled down as they are played."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.experiments.each_round import Tally, tallied_rounds
from bandit_explorer.experiments.probe import Probe, Reading, Stretches
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.single_run import play_alone
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

if TYPE_CHECKING:
    from bandit_explorer.theory.bounds import Bound

_SLICE_S = 0.004  # of work between two reports of progress
_CLASS_ARM_S = 1e-6  # what a usual Python class spends on an arm in a round
_STRETCH = 2**16  # rounds of one run that are set against the bounds at once

Progress = Callable[[float], None]  # hears the share done, very often, and may raise to stop


@lru_cache(maxsize=64)
def checkpoints(horizon: int) -> Ints:
    """At most 270 rounds that suit a linear and a log axis alike, ending with the horizon."""
    step = round(rounded_up(max(horizon / 200, 1)))
    early = np.outer(10 ** np.arange(7), [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]).astype(int)
    early = early[early < min(10 * step, horizon)]
    rounds: Ints = np.unique(np.concatenate([early, np.arange(step, horizon, step), [horizon]]))
    rounds.flags.writeable = False  # every caller gets this one array
    return rounds


def likely_bounds(policy: Policy) -> "list[Bound[Any]]":
    """The policy's own bounds of the kind that a share δ of runs may cross."""
    from bandit_explorer.theory.bounds import BOUNDS, Kind  # which a worker may never need

    return [b for b in BOUNDS if b.kind is Kind.HIGH_PROBABILITY and isinstance(policy, b.policy)]


class Outcome(NamedTuple):
    """The result of some runs in one environment. Counts are summed over runs, and so exact."""

    regret: Floats  # a row a run, a column a checkpoint
    realised: Floats  # each run's realised regret at the horizon
    totals: Floats  # of the rewards, as for `regret`
    each_round: Ints  # a `Tally`'s counts, if the batch is detailed
    best_pulls: Ints  # at each checkpoint
    pulls: Ints  # of each arm, at the horizon
    crossed: Ints  # how many runs crossed each of the `likely_bounds`, if means are fixed


Outcomes = Sequence[Outcome | Reading]


def _finished(progress: Progress) -> Progress:
    return lambda share: progress(1.0)


@dataclass(frozen=True)
class Batch:
    policy: Policy
    environments: tuple[Environment, ...]  # alike in all that the policy knows
    seed: int
    runs: range
    detailed: bool  # with checkpoints and crossings; else the horizon alone
    probe: Probe | None = None  # it takes the place of all that, and there is one environment

    @property
    def rows(self) -> int:
        return len(self.runs) * len(self.environments)

    @property
    def seconds(self) -> float:
        """A rough forecast of playing time. It only shares work out; no result depends on it."""
        if isinstance(self.policy, PythonPolicy):
            environment = self.environments[0]
            return self.rows * (1e-3 + environment.horizon * environment.arm_count * _CLASS_ARM_S)
        if self.probe:
            return 1.3 * self._seconds_together
        return min(self._seconds_together, self._seconds_alone)

    @property
    def uses_batch_engine(self) -> bool:
        if isinstance(self.policy, PythonPolicy):
            return False
        return self.probe is not None or self._seconds_together <= self._seconds_alone

    @property
    def _seconds_together(self) -> float:
        environment, relative_cost = self.environments[0], self.policy.relative_cost
        each = (25 + 2.5 * relative_cost * environment.arm_count) * 1e-9
        return environment.horizon * (35e-6 * math.sqrt(relative_cost) + self.rows * each)

    @property
    def _seconds_alone(self) -> float:
        policy = self.policy
        may_skip = policy.state_may_rest or not policy.has_state(
            policy.problem(self.environments[0])
        )
        if not (may_skip and self.environments[0].has_fixed_means):
            return math.inf  # alone too, it would go round by round
        environment, relative_cost = self.environments[0], self.policy.relative_cost
        steps = min(
            environment.horizon, 1.7 * environment.arm_count * math.sqrt(environment.horizon)
        )
        scored = environment.horizon * (1 if self.policy.looks_ahead else 2 * environment.arm_count)
        return self.rows * (
            5e-4
            + steps * 14e-6 * math.sqrt(relative_cost)
            + scored * (40 + 4 * relative_cost) * 1e-9
        )

    def play(self, progress: Progress = lambda share: None) -> Outcomes:
        """Play the runs, and give an outcome for each environment, or the probe's reading."""
        if self.probe:
            (environment,), script = self.environments, None
            if isinstance(self.policy, PythonPolicy):  # it plays first, and is then followed
                script = np.column_stack([trace.choices for trace in self._traces(progress)])
                progress = _finished(progress)
            runs = BatchEngine(self.policy, self.environments, self.seed, self.runs, script)
            stretches = self._stretches(checkpoints(environment.horizon), progress)
            return [self.probe.watch(runs, environment, stretches)]
        records = [_Record(self, environment) for environment in self.environments]
        (self._together if self.uses_batch_engine else self._alone)(records, progress)
        return [record.outcome() for record in records]

    def _stretches(self, stops: Ints, progress: Progress) -> Stretches:
        """The way through the stops, the last of which is the horizon, with reports of progress."""
        done, horizon = 0, int(stops[-1])
        most = max(1, int(horizon * _SLICE_S / self._seconds_together))
        for stop in stops.tolist():
            while done < stop:
                done += (count := min(most, stop - done))
                yield count, done == stop
                progress(done / horizon)

    def _together(self, records: Sequence["_Record"], progress: Progress) -> None:
        runs = BatchEngine(self.policy, self.environments, self.seed, self.runs)
        parts = [slice(a, b) for a, b in pairwise(range(0, self.rows + 1, len(self.runs)))]
        tallied = set(tallied_rounds(records[0].end).tolist() if self.detailed else ())
        kept: list[tuple[int, Any, NDArray[np.bool_]]] = []

        def keep() -> None:
            if runs.done in tallied:
                kept.append((runs.done, runs.rewards, runs.is_best))

        places = slice(0, 1)  # of the next checkpoint
        for count, at_checkpoint in self._stretches(records[0].rounds, progress):
            start, choices = runs.done, runs.play(count, keep if tallied else None)
            for record, part in zip(records, parts, strict=True):
                record.watch(slice(None), start, choices[:, part])
            if kept:
                rounds, rewards, is_best = map(np.array, zip(*kept, strict=True))
                arms = choices[rounds - start - 1]
                for record, part in zip(records, parts, strict=True):
                    record.tally(rounds, arms[:, part], rewards[:, part], is_best[:, part])
                kept.clear()
            if not at_checkpoint:
                continue
            totals, regret = runs.total_reward(), runs.regret
            for record, part in zip(records, parts, strict=True):
                record.note(slice(None), places, runs.pulls[part, None], totals[part, None])
                if runs.counts_regret:
                    counted = regret[part, None], runs.best_pulls[part, None]
                    record.note_counted(slice(None), places, *counted)
            places = slice(places.stop, places.stop + 1)
        realised = runs.realised_regret()
        for record, part in zip(records, parts, strict=True):
            record.realised[:] = realised[part]

    def _traces(self, progress: Progress) -> Iterator[Trace]:
        """Each run of each environment, played by itself."""
        horizon, policy = self.environments[0].horizon, self.policy
        if isinstance(policy, PythonPolicy):
            policy = policy.as_it_stands()  # That copies a script's class once for all these runs.
        for done, (environment, run) in enumerate(product(self.environments, self.runs)):

            def report(rounds: int, done: int = done) -> None:
                progress((done + rounds / horizon) / self.rows)

            yield play_alone(policy, Tape(environment, self.seed, run), report)
            report(horizon)

    def _alone(self, records: Sequence["_Record"], progress: Progress) -> None:
        places = product(records, range(len(self.runs)))
        for trace, (record, row) in zip(self._traces(progress), places, strict=True):
            record.take(slice(row, row + 1), trace)


class _Record:
    """An outcome in the making."""

    def __init__(self, batch: Batch, environment: Environment) -> None:
        self.environment, self.end, self._policy = environment, environment.horizon, batch.policy
        self.rounds = checkpoints(self.end) if batch.detailed else np.array([self.end])
        self._bounds = (
            likely_bounds(batch.policy) if batch.detailed and environment.has_fixed_means else []
        )
        runs = len(batch.runs)
        self._regret, self._totals = np.empty((2, runs, len(self.rounds)))
        self._tally = Tally(environment) if batch.detailed else None
        self._pulls = np.zeros((len(self.rounds), environment.arm_count), np.int64)
        self._best = np.zeros(len(self.rounds), np.int64)
        self._so_far, self.realised = np.zeros((2, runs))
        self._crossed = np.zeros((len(self._bounds), runs), np.bool_)

    def take(self, row: slice, trace: Trace) -> None:
        """Take one whole run."""
        rounds, every, is_best = self.rounds, slice(None), np.empty(self.end, np.bool_)
        self.realised[row] = trace.realised_regret_after(rounds[-1:])
        self.note(row, every, trace.pulls_after(rounds)[None], trace.total_after(rounds)[None])
        if not self.environment.has_fixed_means:
            is_best = np.concatenate([trace.gaps_in(some) == 0 for some in trace.batches()])
            regret, best_pulls = trace.regret_after(rounds), is_best.cumsum()[rounds - 1]
            self.note_counted(row, every, regret[None], best_pulls[None])
        for start in range(0, self.end, _STRETCH):
            self.watch(row, start, trace.choices[start : start + _STRETCH, None])
        if self._tally:
            rounds = self._tally.rounds
            rewards = trace.rewards_in(rounds)[:, None]
            self.tally(rounds, trace.choices[rounds - 1, None], rewards, is_best[rounds - 1, None])

    def note(self, runs: slice, places: slice, pulls: Floats | Ints, totals: Floats) -> None:
        """Take pull counts of shape (runs, checkpoints, arms). On fixed means, they tell regret."""
        self._totals[runs, places] = totals
        self._pulls[places] += (summed := pulls.sum(axis=0).astype(np.int64))
        if self.environment.has_fixed_means:
            regret = self.environment.regret(pulls.reshape(-1, self.environment.arm_count))
            self._regret[runs, places] = regret.reshape(pulls.shape[:2])
            self._best[places] += summed[:, self.environment.gaps == 0].sum(axis=1)

    def note_counted(self, runs: slice, places: slice, regret: Floats, best_pulls: Ints) -> None:
        """Take what was counted round by round, where the means vary: (runs, checkpoints)."""
        self._regret[runs, places] = regret
        self._best[places] += best_pulls.sum(axis=0)

    def tally(
        self, rounds: Ints, choices: NDArray[np.uint8], rewards: Floats, is_best: NDArray[np.bool_]
    ) -> None:
        """Take a stretch of the tallied rounds, a row each."""
        assert self._tally is not None
        first, is_fixed = (
            int(self._tally.rounds.searchsorted(rounds[0])),
            self.environment.has_fixed_means,
        )
        self._tally.add(
            slice(first, first + len(rounds)), choices, rewards, None if is_fixed else is_best
        )

    def watch(self, runs: slice, start: int, choices: NDArray[np.uint8]) -> None:
        """Set every round after `start`, a row each, against the bounds."""
        if not self._bounds:
            return
        rounds = np.arange(start + 1.0, start + 1 + len(choices))
        regret = self._so_far[runs] + self.environment.gaps.take(choices).cumsum(axis=0)
        self._so_far[runs] = regret[-1]
        for crossed, bound in zip(self._crossed, self._bounds, strict=True):
            # The slack is for rounding: a bound may be exactly what a run has lost.
            limits = bound.value(self._policy, self.environment, rounds) * (1 + 1e-9)
            if bound.horizon_only:
                limits[rounds < self.end] = np.inf
            if regret[-1].max() > limits.min():
                crossed[runs] |= (regret > limits[:, None]).any(axis=0)

    def outcome(self) -> Outcome:
        each_round = self._tally.counts if self._tally else np.empty(0, np.int64)
        counts = each_round, self._best, self._pulls[-1], self._crossed.sum(axis=1)
        return Outcome(self._regret, self.realised, self._totals, *counts)
