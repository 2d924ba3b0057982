"""The two counts of (8.4), for every ε on the slider at once."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.probe import Probe, Reading, Stretches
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

    def watch(self, runs: BatchEngine, environment: Environment, stretches: Stretches) -> Reading:
        best, step = int(environment.means.argmax()), environment.gaps[self.arm] / EPSILON_STEPS
        bins, rows = np.zeros((2, _BINS)), []
        pair = np.array([best, self.arm])
        indices: list[Floats] = []  # of those two, in each round of a stretch that scores decide
        for rounds, at_checkpoint in stretches:
            choices = runs.play(rounds, on_scores=lambda scores: indices.append(scores[:, pair]))
            below = np.full((*choices.shape, 2), -1.0)  # in steps under μ*
            if indices:
                below[-len(indices) :] = (environment.means[best] - np.array(indices)) / step
                indices.clear()
            counted = np.floor(below[..., 0]).ravel(), np.ceil(below[..., 1][choices == self.arm])
            for count, places in zip(bins, counted, strict=True):
                count += np.bincount(np.clip(places, 0, EPSILON_STEPS).astype(int), minlength=_BINS)
            if at_checkpoint:
                rows.append([bins[0, ::-1].cumsum()[::-1], bins[1].cumsum()])
        return Reading(np.array(rows), np.empty(0))
