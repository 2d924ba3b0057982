"""The two counts of (8.4), for every ε on the slider at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.measure import Stretch
from bandit_explorer.experiments.proofs.sums import RunSums, SummedMeasure
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.simulation.batch_engine import BatchEngine

EPSILON_STEPS = 50  # The arm's gap is cut into so many steps, and ε is from 1 to 49 of them.
_BINS = EPSILON_STEPS + 1
_ABOVE_THE_BEST_MEAN = -1.0  # This is the shortfall of an opening pull, whose index is infinite.


@dataclass(frozen=True)
class CountsMeasure(SummedMeasure):
    """The two counts of (8.4) for one arm. The sums are by checkpoint, count and step of ε.

    The first counts rounds in which the best arm's index is at most μ* − ε. The second counts pulls
    of the arm with its index at least μ* − ε, which the first pull's infinite index always is.
    The second count's last entry is the arm's pulls.
    """

    arm: int

    def sum_runs(
        self, engine: BatchEngine, environment: Environment, stretches: Iterator[Stretch]
    ) -> RunSums:
        best = int(environment.means.argmax())
        step = environment.gaps[self.arm] / EPSILON_STEPS
        both_arms = np.array([best, self.arm])
        indices: list[Floats] = []  # Each round adds those of both arms, unless its pull is forced.

        def keep_indices(scores: Floats) -> None:
            indices.append(scores[:, both_arms])

        # These are histograms of how many steps each arm's index has lain below μ*.
        of_best = np.zeros(_BINS)
        of_arm = np.zeros(_BINS)
        sums = []
        for stretch in stretches:
            indices.clear()
            choices = engine.play(stretch.rounds, on_scores=keep_indices)
            shortfall = np.full((*choices.shape, 2), _ABOVE_THE_BEST_MEAN)  # (rounds, runs, arms)
            if indices:  # The forced pulls come first, so these are the stretch's last rounds.
                shortfall[-len(indices) :] = (environment.means[best] - np.array(indices)) / step
            of_best += _histogram(np.floor(shortfall[..., 0]).ravel())
            of_arm += _histogram(np.ceil(shortfall[..., 1][choices == self.arm]))
            if stretch.ends_at_checkpoint:
                at_least_so_far_below = of_best[::-1].cumsum()[::-1]
                at_most_so_far_below = of_arm.cumsum()
                sums.append([at_least_so_far_below, at_most_so_far_below])
        return RunSums(len(engine.pulls), np.array(sums))


def _histogram(steps: Floats) -> Ints:
    """How often each whole number of steps occurs. The two end bins also take all beyond them."""
    return np.bincount(np.clip(steps, 0, EPSILON_STEPS).astype(int), minlength=_BINS)
