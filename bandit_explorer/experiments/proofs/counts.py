"""The two counts of (8.4), for every ε on the slider at once."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.experiments.probe import Probe, Reading, Steps
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.simulation.batch_engine import BatchEngine

EPSILON_STEPS = 50  # ε is a whole number of steps, from 1 to 49, of its range
_BINS = EPSILON_STEPS + 1


@dataclass(frozen=True)
class CountsProbe(Probe):
    """A probe that sums the two counts of (8.4), by checkpoint, count and step of ε.

    The first counts rounds in which the best arm's index is at most μ* − ε. The second counts pulls
    of the arm with its index at least μ* − ε, which the first pull's infinite index always is.
    The second count's last entry is the arm's pulls.
    """

    arm: int

    def watch(self, runs: BatchEngine, environment: Environment, steps: Steps) -> Reading:
        best, step = int(environment.means.argmax()), environment.gaps[self.arm] / EPSILON_STEPS
        bins, rows = np.zeros((2, _BINS)), []
        for at_checkpoint in steps:
            below = np.zeros((len(runs.pulls), 2)) - 1  # in steps under μ*
            if runs.done >= environment.arm_count:
                below = (environment.means[best] - runs.scores()[:, [best, self.arm]]) / step
            pulled = runs.play(1)[0] == self.arm
            for count, places in zip(
                bins, (np.floor(below[:, 0]), np.ceil(below[pulled, 1])), strict=True
            ):
                count += np.bincount(np.clip(places, 0, EPSILON_STEPS).astype(int), minlength=_BINS)
            if at_checkpoint:
                rows.append([bins[0, ::-1].cumsum()[::-1], bins[1].cumsum()])
        return Reading(np.array(rows), np.empty(0))
