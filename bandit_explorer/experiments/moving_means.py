"""A quantity's mean over the last N rounds, in many runs: a smoothed curve and its standard error.

The rounds of one run are correlated, so that error does not follow from those of single rounds.
Each run's own moving mean is therefore measured, as the rise of its running total over N rounds.
That takes in every round, also at horizons at which only some rounds are reported.
"""

from enum import Enum, auto
from typing import NamedTuple, assert_never

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.each_round import counted_rounds
from bandit_explorer.experiments.exact_sums import SUM_COLUMNS, ExactSums
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.trace import Trace

_FLOAT_BYTES = 8


class Quantity(Enum):
    """Something that each round of a run adds to."""

    REWARD = auto()
    REGRET = auto()  # the pseudo-regret, against the scenario's benchmark
    BEST_PULLS = auto()
    PULLS = auto()  # This has a column for each arm, and the others have one column.

    def columns(self, environment: Environment) -> int:
        return environment.arm_count if self is Quantity.PULLS else 1

    def limits(self, environment: Environment) -> tuple[float, float]:
        """Two numbers between which lie 0 and all that one round can add."""
        low, high = environment.reward_limits
        if self is Quantity.REWARD:
            return min(low, 0), max(high, 0)
        if self is Quantity.REGRET:  # It can be negative against the best fixed arm.
            return low - high, high - low
        return 0, 1

    def totals_of_engine(self, engine: BatchEngine) -> Floats:
        """The totals so far, of shape (columns, rows)."""
        totals: Floats | Ints
        match self:
            case Quantity.REWARD:
                totals = engine.total_reward()
            case Quantity.REGRET:
                totals = engine.regret
            case Quantity.BEST_PULLS:
                totals = engine.best_pulls
            case Quantity.PULLS:
                totals = engine.pulls.T
            case _:
                assert_never(self)
        return np.array(totals, np.float64, ndmin=2)

    def totals_of_trace(self, trace: Trace, rounds: Ints) -> Floats:
        """The totals after some numbers of rounds, of shape (rounds, columns)."""
        totals: Floats | Ints
        match self:
            case Quantity.REWARD:
                totals = trace.total_after(rounds)
            case Quantity.REGRET:
                totals = trace.regret_after(rounds)
            case Quantity.BEST_PULLS:
                totals = trace.best_pulls_after(rounds)
            case Quantity.PULLS:
                totals = trace.pulls_after(rounds)
            case _:
                assert_never(self)
        return np.asarray(totals, np.float64).reshape(len(rounds), -1)


class MovingMeans(NamedTuple):
    """Means over runs and their standard errors, each of shape (`counted_rounds`, columns)."""

    mean: Floats
    error: Floats


class MovingWindow(NamedTuple):
    """A quantity's mean over the last `length` rounds, or over all so far while they are fewer."""

    quantity: Quantity
    length: int

    def starts(self, ends: Ints) -> Ints:
        """How many rounds come before the window, for each round in which it ends."""
        return np.maximum(ends - self.length, 0)

    def exact_sums(self, environment: Environment) -> ExactSums:
        """The rule for summing the runs' totals over this window. It holds no sums itself.

        It turns totals into whole numbers of a tiny unit, so the order of adding changes no digit.
        """
        low, high = self.quantity.limits(environment)
        return ExactSums(self.length * low, self.length * high)

    def means(self, environment: Environment, sums: Ints, runs: int) -> MovingMeans:
        """The result for the `sums` of so many runs, as `WindowCounter` makes them."""
        ends = counted_rounds(environment.horizon)
        lengths = (ends - self.starts(ends))[:, None]
        total, error = self.exact_sums(environment).mean_and_error(sums, runs)
        return MovingMeans(total / lengths, error / lengths)

    def bytes_per_run(self, environment: Environment) -> int:
        """The memory that an `EngineWindows` needs for the totals at which open windows began."""
        ends = counted_rounds(environment.horizon)
        starts = self.starts(ends)
        needs_total = starts > 0  # A window from the start of the run has nothing to subtract.
        starts, ends = starts[needs_total], ends[needs_total]
        # These count the windows at the moment when each one opens.
        opened = np.arange(1, len(starts) + 1)
        closed = ends.searchsorted(starts)
        open_windows = opened - closed
        return _FLOAT_BYTES * self.quantity.columns(environment) * int(open_windows.max(initial=1))


class WindowCounter:
    """The sums over runs of one window's totals, for each of the `counted_rounds`."""

    def __init__(self, window: MovingWindow, environment: Environment) -> None:
        self._window = window
        self._exact_sums = window.exact_sums(environment)
        self._ends = counted_rounds(environment.horizon)
        columns = window.quantity.columns(environment)
        self.sums = np.zeros((len(self._ends), columns, SUM_COLUMNS), np.int64)

    def add(self, first: int, totals: Floats) -> None:
        """Add totals of shape (windows, columns, runs), from the window with the index `first`."""
        self._exact_sums.add(self.sums[first : first + len(totals)], totals)

    def add_trace(self, trace: Trace) -> None:
        rounds = np.concatenate([self._window.starts(self._ends), self._ends])
        at_starts, at_ends = np.split(self._window.quantity.totals_of_trace(trace, rounds), 2)
        self.add(0, (at_ends - at_starts)[..., None])


class EngineWindows:
    """It follows a batch engine from round to round, and gives each row's totals over a window."""

    def __init__(self, window: MovingWindow, engine: BatchEngine, horizon: int) -> None:
        self._window = window
        self._engine = engine
        ends = counted_rounds(horizon)
        self._ends = set(ends.tolist())
        self._starts = set(window.starts(ends).tolist())
        self._at_starts: dict[int, Floats] = {}  # The totals are kept by their round until used.
        self._closed: list[Floats] = []
        self._taken = 0

    def note_round(self) -> None:
        """Take note of the round that the engine has just played."""
        done = self._engine.done
        if done not in self._starts and done not in self._ends:
            return
        totals = self._window.quantity.totals_of_engine(self._engine)
        if done in self._starts:
            self._at_starts[done] = totals
        if done not in self._ends:
            return
        start = done - self._window.length
        self._closed.append(totals - self._at_starts.pop(start) if start > 0 else totals)

    def hand_over(self, counters: list[WindowCounter], rows: list[slice]) -> None:
        """Add the windows that have closed since the last call to each environment's counter."""
        if not self._closed:
            return
        totals = np.array(self._closed)
        for counter, own in zip(counters, rows, strict=True):
            counter.add(self._taken, totals[..., own])
        self._taken += len(totals)
        self._closed.clear()
