"""Exact estimates for arms that pay few values, so that rounding decides no tie.

A sum of 0.1s strays from its true value, and two arms that have paid alike would then differ.
If every reward is a multiple of some step, the true sum is the nearest such multiple.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arm_base import Arm

_MOST_DECIMALS = 6


class LatticeStep(NamedTuple):
    """The step `unit / denominator`. It is kept as a ratio, since a float cannot hold 0.1."""

    unit: float
    denominator: float


_WHOLE_NUMBERS = LatticeStep(1, 1)


@dataclass(frozen=True)
class Lattice:
    """For each arm, the step of which its rewards are multiples, or None if there is no such."""

    steps: tuple[LatticeStep | None, ...]

    @classmethod
    def of(cls, arms: Sequence[Arm]) -> "Lattice | None":
        """The arms' lattice; None where no two can tie, or all their sums are exact anyway."""
        steps = tuple(_step(np.array(arm.atoms, np.float64)) for arm in arms)
        found = [step for step in steps if step is not None]
        if len(found) < 2 or all(step == _WHOLE_NUMBERS for step in found):
            return None
        return cls(steps)

    def means(self, totals: Floats, pulls: Floats, arms: slice) -> Floats:
        """`totals / pulls`, with each total first put on its step. The columns are of `arms`."""
        units, denominators, has_step = self._table[:, arms]
        exact = np.rint(totals / units * denominators) / (pulls * denominators) * units
        return np.where(has_step, exact, totals / pulls)

    @cached_property
    def _table(self) -> Floats:
        """Three rows, with a column for each arm: its unit, its denominator, and if it has any."""
        columns = [(*step, True) if step else (*_WHOLE_NUMBERS, False) for step in self.steps]
        return np.array(columns, np.float64).T


def _step(atoms: Floats) -> LatticeStep | None:
    """The step of an arm that pays these values: 1, 0.1, 0.01 and so on, or else its one value.

    It is None if there is no such step, or if `atoms` is empty because the values cannot be listed.
    """
    if atoms.size == 0:
        return None
    for decimals in range(_MOST_DECIMALS + 1):
        denominator = 10.0**decimals
        if (np.rint(atoms * denominator) / denominator == atoms).all():
            return LatticeStep(1, denominator)
    return LatticeStep(atoms.item(), 1) if atoms.size == 1 else None
