"""The rewards of many runs, drawn from their tapes pull by pull."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import States
from bandit_explorer.model.bandit.arm_base import Arm, Sampler
from bandit_explorer.model.bandit.arms import Bernoulli

Rewards = Floats | NDArray[np.bool_]  # Coins may pay True and False.


class RewardFeed:
    """What the places of an `Instance` pay. A place is one arm in one run."""

    def __init__(
        self, arms: Sequence[Arm], run_count: int, lanes: States, means_move_every_round: bool
    ) -> None:
        """Each of the arms has the next `run_count` places, and each place has one of the lanes."""
        self._lanes = lanes
        self._kinds = _kinds_among(arms, run_count)
        # Coins whose means stand are the commonest case, and have a shorter way to their rewards.
        are_coins = all(type(arm) is Bernoulli for arm in arms)
        self._are_coins = are_coins and not means_move_every_round

    def set_means(self, means: Floats) -> None:
        """Give each place the mean at which it pays from now on."""
        self._means = means
        if self._are_coins:
            self._win_thresholds = random_streams.thresholds(1 - means)

    def draw(self, places: Ints) -> Rewards:
        """The next reward of each of some distinct places."""
        return self._paid(random_streams.next_outputs(self._lanes, places), places)

    def draw_ahead(self, places: Ints, length: int) -> Rewards:
        """A row of the next so many rewards, for each of some distinct places."""
        return self._paid(random_streams.next_block(self._lanes, places, length), places).T

    def _paid(self, outputs: States, places: Ints) -> Rewards:
        """What the places pay for their lanes' outputs. The places are the last axis of those."""
        if self._are_coins:
            return random_streams.exceed(outputs, self._win_thresholds[places])
        cells = random_streams.as_cells(outputs)
        if len(self._kinds) == 1:
            return self._kinds[0].sample(cells, places, self._means)
        rewards = cells  # Each kind overwrites its own cells.
        for kind in self._kinds:
            (own,) = kind.has_place[places].nonzero()
            rewards.T[own] = kind.sample(cells.take(own, axis=-1), places[own], self._means).T
        return rewards


class _Kind(NamedTuple):
    """One kind of arm: which places are of that kind, and what their cells pay."""

    has_place: NDArray[np.bool_]
    sample: Sampler


def _kinds_among(arms: Sequence[Arm], run_count: int) -> list[_Kind]:
    kinds = []
    example_of_kind = {type(arm): arm for arm in arms}
    for kind, example in example_of_kind.items():
        has_place = np.repeat([type(arm) is kind for arm in arms], run_count)
        # A sampler needs an arm of its kind at every place, also where it is never asked.
        of_this_kind = [arm if type(arm) is kind else example for arm in arms]
        kinds.append(_Kind(has_place, kind.sampler(of_this_kind, run_count)))
    return kinds
