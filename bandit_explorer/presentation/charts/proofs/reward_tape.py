"""Each arm's tape, as the slides picture it: a list of draws, and its running mean in a band."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, log_spaced
from bandit_explorer.experiments.proofs.coverage import delta_of, half_width
from bandit_explorer.model.policies.ucb.ucb_hoeffding import log_term
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import UNIT_FRAME, Chart
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.charts.proofs.base import why_no_proof
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.tape import Tape

MOST_ARMS = 4
_FURTHEST_UNREAD = 10_000  # Cells that the run never reads are shown up to this pull.
_STRIP_POINTS = 400


class Strip(NamedTuple):
    """One arm's running mean, at log-spaced numbers of draws.

    Attributes:
        arm: The arm's position.
        samples: The numbers of draws n, from 1.
        means: The mean of the first n cells.
        widths: How far the band reaches at n, on either side of the true mean.
    """

    arm: int
    samples: Ints
    means: Floats
    widths: Floats


class RewardTape(Chart):
    """The chart of the tapes of the chosen arm and the few after it."""

    key = "tape"
    name = title = "Reward tape"
    takes = (ChartInput.ARM,)
    replaces_arms = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._snapshot = snapshot
        self._environment = environment = snapshot.scenario.environment
        self.delta = delta_of(snapshot.trace.policy)
        # A union bound over the horizon gives ln(2T/δ), which is the same in every round.
        any_round = np.ones(1)
        log_terms = log_term(self.delta, union="horizon", rounds=any_round, problem=environment)
        self._log_term = float(log_terms[0])
        shown_count = min(MOST_ARMS, environment.arm_count)
        first = min(self.subject(environment, self.view).arm, environment.arm_count - shown_count)
        self._totals = self._running_totals(range(first, first + shown_count))
        self.strips = [self._strip(arm) for arm in self._totals]

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        return why_no_proof(scenario, view)

    def _running_totals(self, arms: range) -> dict[int, Floats]:
        """For each arm, the totals of its first 0, 1, 2, ... cells."""
        run, horizon = self._snapshot.run, self._environment.horizon
        pulls = self._snapshot.trace.pulls_after(np.array([horizon]))[0].tolist()
        least_length = min(horizon, _FURTHEST_UNREAD)
        # Only the simulation thread may sum more of the run's tape, so further totals need a copy.
        copy = Tape(self._environment, run.tape.seed, run.number)
        totals = {}
        for arm in arms:
            tape = run.tape if pulls[arm] > least_length else copy
            length = max(pulls[arm], least_length)
            totals[arm] = tape.fixed_payouts.totals(arm, length)[: length + 1]
        return totals

    def _half_widths(self, samples: Ints) -> Floats:
        return half_width(self._log_term, samples.astype(np.float64), self._environment)

    def _strip(self, arm: int) -> Strip:
        totals = self._totals[arm]
        samples = log_spaced(1, len(totals) - 1, _STRIP_POINTS)
        return Strip(arm, samples, totals[samples] / samples, self._half_widths(samples))

    def mean_of_first(self, arm: int, count: int) -> float:
        """The mean of an arm's first `count` cells, whatever estimate the policy makes of them."""
        return float(self._totals[arm][count] / count)

    def cells(self, arm: int, first: int, count: int) -> Floats:
        """An arm's `count` rewards from pull `first` on, but none that no run could reach."""
        end = min(first + count, self._environment.horizon + 1)
        # Unlike `totals`, `rewards` extends no sums, so it is safe on the run's own tape.
        return self._snapshot.run.tape.fixed_payouts.rewards(arm, np.arange(first, end))

    def frame(self, *, every_bound: bool = False) -> Frame:
        """A placeholder, since each strip has its own axes and the chart has no single plot."""
        return UNIT_FRAME

    def subtitle(self, stop: Stop) -> str:
        """How many of the arms are shown, if not all are."""
        shown, count = len(self.strips), self._environment.arm_count
        return f"{shown} of {count} arms" if shown < count else ""

    def table(self) -> Iterator[tables.Row]:
        yield ["arm", "n", "reward", "read", "running_mean", "band_lower", "band_upper"]
        for arm, totals in self._totals.items():
            mean = self._environment.arms[arm].mean
            pulls = int(self._snapshot.state.pulls[arm])
            samples = np.arange(1, min(len(totals), _FURTHEST_UNREAD + 1))
            rewards = self.cells(arm, 1, len(samples))
            columns = (rewards, totals[samples] / samples, self._half_widths(samples))
            for n, (reward, running_mean, width) in enumerate(np.transpose(columns).tolist(), 1):
                was_read = "true" if n <= pulls else "false"
                yield [arm + 1, n, reward, was_read, running_mean, mean - width, mean + width]
