"""One round of one policy's run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Round:
    """The arms as they stood in one round, one array entry each, and the choice made in it.

    An unpulled arm has a NaN estimate and, if the policy owes it a first pull, an infinite index.
    A policy that has no index, or no interval, gives NaN for it.
    """

    round: int
    arm: int  # from 1
    reward: float
    pulls: Ints
    estimates: Floats
    indices: Floats
    lower: Floats
    upper: Floats

    @property
    def bonuses(self) -> Floats:
        """How far each interval reaches above its estimate."""
        return np.where(self._is_known, self.upper - self.estimates, self.upper)

    @property
    def optimism(self) -> Floats:
        """How far each index lies above its estimate."""
        return np.where(self._is_known, self.indices - self.estimates, np.inf)

    @property
    def _is_known(self) -> NDArray[np.bool_]:
        """Which arms have an estimate. A policy may have one for an arm that it never pulled."""
        return np.asarray(~np.isnan(self.estimates))
