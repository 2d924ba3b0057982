"""Each arm's tape, as the slides picture it: a list of draws, and its running mean in a band."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.proofs.coverage import delta_of, half_width
from bandit_explorer.model.policies.ucb_hoeffding import log_term
from bandit_explorer.presentation.charts.proofs import ProofChart
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.tape import Tape

MOST_ARMS = 4
_FURTHEST_UNREAD = 10_000


class Strip(NamedTuple):
    arm: int
    samples: Ints  # some n, from 1
    means: Floats  # of the first n cells
    widths: Floats  # of the band at n, on either side of the true mean


class RewardTape(ProofChart):
    """The chart of the tapes of the chosen arm and the few after it."""

    key, name, needs, alone, takes = "tape", "Reward tape", "run", True, ("arm",)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        environment, run = snapshot.scenario.environment, snapshot.run
        first = min(
            self.subject(environment, self.view).arm,
            max(environment.arm_count - MOST_ARMS, 0),
        )
        self.delta, self._environment = delta_of(snapshot.trace.policy), environment
        self._log = float(log_term(self.delta, "horizon", np.ones(1), environment)[0])
        self._snapshot = snapshot
        # The run's own tape is the simulation thread's to fill.
        spare = Tape(environment, run.tape.seed, run.number)
        least = min(environment.horizon, _FURTHEST_UNREAD)
        read = snapshot.trace.pulls_after(np.array([environment.horizon]))[0].tolist()
        self._totals = {
            arm: (run.tape if read[arm] > least else spare).totals(arm, end)[: end + 1]
            for arm in range(first, min(first + MOST_ARMS, environment.arm_count))
            for end in [max(read[arm], least)]
        }
        self.strips = [self._strip(arm, 400) for arm in self._totals]

    def _strip(self, arm: int, count: int) -> Strip:
        samples = np.unique(np.geomspace(1, len(self._totals[arm]) - 1, count).round().astype(int))
        widths = half_width(self._log, samples.astype(np.float64), self._environment)
        return Strip(arm, samples, self._totals[arm][samples] / samples, widths)

    def mean_of_first(self, arm: int, count: int) -> float:
        """The mean of an arm's first cells, whatever estimate the policy makes of them."""
        return float(self._totals[arm][count] / count)

    def cells(self, arm: int, first: int, count: int) -> Floats:
        """The rewards from pull `first` on, as far as a run could read."""
        last = min(first + count, self._environment.horizon + 1)
        return self._snapshot.run.tape.rewards(arm, np.arange(first, last))

    def table(self) -> Iterator[tables.Row]:
        yield ["arm", "n", "reward", "read", "running_mean", "band_lower", "band_upper"]
        for arm, totals in self._totals.items():
            mean, read = self._environment.arms[arm].mean, int(self._snapshot.state.pulls[arm])
            samples = np.arange(1, min(len(totals), _FURTHEST_UNREAD + 1))
            widths = half_width(self._log, samples.astype(np.float64), self._environment)
            columns = self.cells(arm, 1, len(samples)), totals[samples] / samples, widths
            for n, (reward, running, width) in enumerate(np.transpose(columns).tolist(), 1):
                was_read = str(n <= read).lower()
                yield [arm + 1, n, reward, was_read, running, mean - width, mean + width]
