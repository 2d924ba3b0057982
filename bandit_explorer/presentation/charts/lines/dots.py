"""A sample of a run's rewards that stays small at any horizon, and changes little in a round."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.simulation.trace import Trace

_MOST_DOTS = 240  # The arms share these equally.
_LEAST_DOTS_OF_AN_ARM = 2
_NEVER = np.iinfo(np.int64).max


class Dots(NamedTuple):
    """Some rewards, with the round, the arm and one coordinate of the context of each."""

    rounds: Ints
    arms: Ints
    x: Floats
    rewards: Floats


class RewardSample:
    """For each arm, a reservoir sample (Vitter, 1985) of its rewards so far, after any round.

    An arm's first rewards fill its slots. Its n-th then takes a random slot with the chance
    slots / n. So the sample is uniform, and only a few thousand rewards are ever in it.

    Attributes:
        slots: How many of each arm's rewards are shown at most.
    """

    def __init__(self, trace: Trace, coordinate: int) -> None:
        arm_count = trace.environment.arm_count
        self.slots = max(_MOST_DOTS // arm_count, _LEAST_DOTS_OF_AN_ARM)
        pulls = trace.pulls_after(np.array([trace.environment.horizon]))[0]
        entering, leaving = _reservoir(self.slots, int(pulls.max()))
        rounds_by_arm = np.split(np.argsort(trace.choices, kind="stable") + 1, pulls.cumsum()[:-1])
        first_rounds, last_rounds = [], []
        for own_rounds in rounds_by_arm:
            happens = entering < len(own_rounds)
            first_rounds.append(own_rounds[entering[happens]])
            # A pull that the run never reaches replaces nothing.
            last_rounds.append(np.append(own_rounds, _NEVER).take(leaving[happens], mode="clip"))
        order = np.argsort(np.concatenate(first_rounds))
        rounds = np.concatenate(first_rounds)[order]
        self._replaced_in = np.concatenate(last_rounds)[order]
        arms = trace.choices[rounds - 1].astype(np.int64)
        x = trace.contexts_in(rounds)[:, coordinate]
        self._dots = Dots(rounds, arms, x, trace.rewards_in(rounds))

    def after(self, completed: int) -> Dots:
        """The sample after so many rounds, oldest first."""
        is_shown = (self._dots.rounds <= completed) & (completed < self._replaced_in)
        rounds, arms, x, rewards = self._dots
        return Dots(rounds[is_shown], arms[is_shown], x[is_shown], rewards[is_shown])

    def ever_shown(self, completed: int) -> Floats:
        """The rewards that have been in the sample within so many rounds."""
        return self._dots.rewards[self._dots.rounds <= completed]


def _reservoir(slots: int, pulls: int) -> tuple[Ints, Ints]:
    """Which of so many pulls (from 0) enter the sample, and which later pull replaces each."""
    luck = np.random.default_rng(0)  # It only chooses what is drawn, and is the same for any run.
    entering = list(range(slots))
    leaving = [_NEVER] * slots
    holders = list(range(slots))  # These are the positions in `entering` of what the slots hold.
    while entering[-1] < pulls:
        # None of the pulls n + 1 to m enters with a chance of about (n / m) ^ slots.
        pull = int((entering[-1] + 1) / (1 - luck.random()) ** (1 / slots))
        slot = luck.integers(slots)
        leaving[holders[slot]] = pull
        holders[slot] = len(entering)
        entering.append(pull)
        leaving.append(_NEVER)
    return np.array(entering), np.array(leaving)
