"""The usual measure: a policy's regret, with its rewards and its pulls."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.crossings import Crossings
from bandit_explorer.experiments.each_round import RoundCounter, counted_rounds
from bandit_explorer.experiments.measure import Measure, RunSet, Stretch, Total
from bandit_explorer.experiments.moving_means import EngineWindows, MovingWindow, WindowCounter
from bandit_explorer.experiments.regret_total import RegretReading, RegretTotal
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.trace import Trace

_ROUNDS_AT_ONCE = 2**16  # So many rounds of a trace are compared with the bounds in one step.
_PULLS_WORTH_COUNTING = 2**16  # For fewer at a time, the calls of numpy cost more than the work.

# These estimate the size of a result.
_STANDING_BYTES = 2000
_CURVES_BYTES = 2**18
_BYTES_PER_RUN = 16
_BYTES_PER_CURVE = 16_000  # This is for a curve that has a value in each counted round.


@dataclass(frozen=True)
class RegretMeasure(Measure):
    """The regret of many runs. How they are cut into batches changes no digit of the result.

    The result is a `Summary` if the measure is `detailed`, and otherwise only a `Standing`.
    A detailed measure also finds the moving means of its `windows`. One that is not detailed may
    score only so many `last` rounds of each run.
    """

    can_read_traces: ClassVar[bool] = True

    detailed: bool
    windows: tuple[MovingWindow, ...] = ()
    last: int | None = None

    @property
    def has_curves(self) -> bool:
        return self.detailed

    def rounds(self, horizon: int) -> Ints:
        if self.last is None or self.last >= horizon:
            return super().rounds(horizon)
        return np.array([horizon - self.last, horizon])

    def read_engine(
        self, run_set: RunSet, engine: BatchEngine, stretches: Iterator[Stretch]
    ) -> list[RegretReading]:
        # Each environment has its own rows of the engine.
        starts = range(0, len(engine.pulls), run_set.runs)
        rows = [slice(start, start + run_set.runs) for start in starts]
        details = _EngineDetails(run_set, self.windows, engine, rows) if self.detailed else None
        checkpoints = _Checkpoints(engine, len(self.rounds(run_set.environments[0].horizon)))
        for stretch in stretches:
            if details:
                details.play(stretch.rounds)
            else:
                engine.play(stretch.rounds)
            if stretch.ends_at_checkpoint:
                checkpoints.note()

        readings = checkpoints.readings(rows)
        if details:
            return _with_details(readings, details.each_environment)
        return [_since_first_checkpoint(reading) for reading in readings]

    def read_traces(self, run_set: RunSet, traces: Iterator[Trace]) -> list[RegretReading]:
        readings = self._empty_readings(run_set)
        details = _Details.of_each_environment(run_set, self.windows) if self.detailed else []
        rounds = self.rounds(run_set.environments[0].horizon)
        places = product(range(len(readings)), range(run_set.runs))
        for trace, (position, run) in zip(traces, places, strict=True):
            _note_trace(readings[position], run, trace, rounds)
            if details:
                details[position].add_trace(run, trace)
        if details:
            return _with_details(readings, details)
        return [_since_first_checkpoint(reading) for reading in readings]

    def new_total(self, policy: Policy, environment: Environment) -> Total:
        checkpoints = self.rounds(environment.horizon)
        if self.last is not None:  # The total counts rounds from the first that is scored.
            checkpoints = np.array([min(self.last, environment.horizon)])
        return RegretTotal(policy, environment, checkpoints, self.detailed, self.windows)

    def bytes_per_run(self, environment: Environment) -> int:
        return sum(window.bytes_per_run(environment) for window in self.windows)

    def result_bytes(self, environment: Environment, runs: int) -> int:
        if not self.detailed:
            return _STANDING_BYTES
        columns = sum(window.quantity.columns(environment) for window in self.windows)
        curves = environment.arm_count + 2 * columns  # A moving mean comes with its error.
        growing = _BYTES_PER_RUN * runs + _BYTES_PER_CURVE * curves
        return _STANDING_BYTES + _CURVES_BYTES + growing

    def _empty_readings(self, run_set: RunSet) -> list[RegretReading]:
        return [
            RegretReading.empty(run_set.runs, len(self.rounds(each.horizon)), each.arm_count)
            for each in run_set.environments
        ]


def _since_first_checkpoint(reading: RegretReading) -> RegretReading:
    """What a reading gains from its first checkpoint to its second; itself, if it has only one."""
    if len(reading.best_pulls) == 1:
        return reading
    return reading._replace(
        regret=np.diff(reading.regret),
        total_reward=np.diff(reading.total_reward),
        best_pulls=np.diff(reading.best_pulls),
    )


class _Checkpoints:
    """An engine's numbers at so many checkpoints. A row is a checkpoint, and a column a run."""

    def __init__(self, engine: BatchEngine, count: int) -> None:
        self._engine = engine
        self._noted = 0
        shape = count, len(engine.pulls)
        self._regret = np.empty(shape)
        self._total_reward = np.empty(shape)
        self._best_pulls = np.empty(shape, np.int32)

    def note(self) -> None:
        """Copy the engine's present numbers, as those of the next checkpoint."""
        self._regret[self._noted] = self._engine.regret
        self._total_reward[self._noted] = self._engine.total_reward()
        self._best_pulls[self._noted] = self._engine.best_pulls
        self._noted += 1

    def readings(self, rows: list[slice]) -> list[RegretReading]:
        """The reading of each environment's rows, once the engine has reached the horizon."""
        realised_regret = self._engine.realised_regret()
        readings = []
        for own in rows:
            best_pulls = self._best_pulls[:, own]
            reading = RegretReading(
                regret=self._regret[:, own].T,
                total_reward=self._total_reward[:, own].T,
                realised_regret=realised_regret[own],
                best_pulls=best_pulls.sum(axis=1, dtype=np.int64),
                best_pull_squares=np.einsum("ij,ij->i", best_pulls, best_pulls, dtype=np.int64),
                pulls=self._engine.pulls[own].sum(axis=0).astype(np.int64),
            )
            readings.append(reading)
        return readings


def _note_trace(reading: RegretReading, run: int, trace: Trace, rounds: Ints) -> None:
    """Copy a trace's numbers after each of `rounds` into one run of a reading."""
    horizon = rounds[-1:]
    reading.regret[run] = trace.regret_after(rounds)
    reading.total_reward[run] = trace.total_after(rounds)
    reading.realised_regret[run] = trace.realised_regret_after(horizon)[0]
    best_pulls = trace.best_pulls_after(rounds)
    reading.best_pulls[:] += best_pulls
    reading.best_pull_squares[:] += best_pulls**2
    reading.pulls[:] += trace.pulls_after(horizon)[0]


@dataclass(frozen=True)
class _Details:
    """What a detailed measure counts between the checkpoints, in one environment.

    Attributes:
        crossings: It finds the runs whose regret ever rises above a high-probability bound.
        counter: It counts the pulls and the rewards of single rounds.
        window_counters: They sum the totals for the moving means.
    """

    crossings: Crossings
    counter: RoundCounter
    window_counters: list[WindowCounter]

    @classmethod
    def of_each_environment(
        cls, run_set: RunSet, windows: tuple[MovingWindow, ...]
    ) -> list["_Details"]:
        return [
            cls(
                Crossings(run_set.policy, environment, run_set.runs),
                RoundCounter(environment),
                [WindowCounter(window, environment) for window in windows],
            )
            for environment in run_set.environments
        ]

    def add_trace(self, run: int, trace: Trace) -> None:
        # Each array becomes a single column, for this one run.
        choices = trace.choices[:, None]
        for done in range(0, len(choices), _ROUNDS_AT_ONCE):
            stretch = choices[done : done + _ROUNDS_AT_ONCE]
            if self.crossings.needs_regret:
                regret = trace.regret_after(done + 1 + np.arange(len(stretch)))
                self.crossings.add_regret(slice(run, run + 1), done, regret[:, None])
            else:
                self.crossings.add(slice(run, run + 1), done, stretch)
        rounds = self.counter.rounds
        rewards = trace.rewards_in(rounds)[:, None]
        self.counter.add(rounds, choices[rounds - 1], rewards, trace.is_best_in(rounds)[:, None])
        for counter in self.window_counters:
            counter.add_trace(trace)


def _with_details(readings: list[RegretReading], details: list[_Details]) -> list[RegretReading]:
    return [
        reading._replace(
            round_counts=own.counter.counts,
            crossings=own.crossings.counts(),
            window_sums=[counter.sums for counter in own.window_counters],
        )
        for reading, own in zip(readings, details, strict=True)
    ]


class _EngineDetails:
    """Plays a batch engine, and collects each environment's `_Details` on the way."""

    def __init__(
        self,
        run_set: RunSet,
        windows: tuple[MovingWindow, ...],
        engine: BatchEngine,
        rows: list[slice],
    ) -> None:
        horizon = run_set.environments[0].horizon
        self.each_environment = _Details.of_each_environment(run_set, windows)
        self._engine = engine
        self._horizon = horizon
        self._rows = rows
        self._counted_rounds = set(counted_rounds(horizon).tolist())
        self._windows = [EngineWindows(window, engine, horizon) for window in windows]
        self._needs_regret = any(each.crossings.needs_regret for each in self.each_environment)
        # These are of the rounds that have been played and are yet to be counted. The engine
        # holds only its latest round, so the rewards of `counted_rounds` are kept as they pass.
        self._rounds_counted = 0
        self._choices: list[NDArray[np.uint8]] = []
        self._regrets: list[Floats] = []
        self._kept: list[tuple[int, Floats | NDArray[np.bool_], NDArray[np.bool_]]] = []

    def play(self, count: int) -> None:
        """Play so many more rounds."""
        engine = self._engine
        self._choices.append(engine.play(count, self._note_round))
        waiting_pulls = (engine.done - self._rounds_counted) * len(engine.pulls)
        if waiting_pulls >= _PULLS_WORTH_COUNTING or engine.done == self._horizon:
            self._count_waiting_rounds()

    def _note_round(self) -> None:
        engine = self._engine
        if engine.done in self._counted_rounds:
            self._kept.append((engine.done, engine.rewards, engine.is_best))
        if self._needs_regret:
            self._regrets.append(engine.regret)
        for window in self._windows:
            window.note_round()

    def _count_waiting_rounds(self) -> None:
        choices = np.concatenate(self._choices)
        for index, window in enumerate(self._windows):
            counters = [details.window_counters[index] for details in self.each_environment]
            window.hand_over(counters, self._rows)
        regrets = np.array(self._regrets)
        for details, own in zip(self.each_environment, self._rows, strict=True):
            if details.crossings.needs_regret:
                details.crossings.add_regret(slice(None), self._rounds_counted, regrets[:, own])
            else:
                details.crossings.add(slice(None), self._rounds_counted, choices[:, own])
        if self._kept:
            rounds, rewards, is_best = map(np.array, zip(*self._kept, strict=True))
            arms = choices[rounds - self._rounds_counted - 1]
            for details, own in zip(self.each_environment, self._rows, strict=True):
                # With fixed means, the engine does not follow regret or best pulls round by round.
                # The arm that was pulled then tells the counter whether it was a best one.
                own_is_best = is_best[:, own] if self._engine.counts_regret else None
                details.counter.add(rounds, arms[:, own], rewards[:, own], own_is_best)
        self._rounds_counted = self._engine.done
        self._choices.clear()
        self._regrets.clear()
        self._kept.clear()
