"""Exact estimates for arms that pay few values, so that rounding decides no tie.

A sum of 0.1s strays from its true value, and two arms that have paid alike would then differ.
If every reward is a multiple of some step, the true sum is the nearest such multiple.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arms import Arm

_DENOMINATORS = [10.0**decimals for decimals in range(7)]


@dataclass(frozen=True)
class Lattice:
    """For each arm, a unit and a denominator: it pays multiples of their ratio. Else None."""

    steps: tuple[tuple[float, float] | None, ...]

    @classmethod
    def of(cls, arms: Sequence[Arm]) -> "Lattice | None":
        """The arms' lattice; None where no two can tie, or all their sums are exact anyway."""
        steps = tuple(_step(np.array(arm.atoms, np.float64)) for arm in arms)
        found = [step for step in steps if step]
        return cls(steps) if len(found) > 1 and set(found) != {(1, 1)} else None

    def means(self, totals: Floats, pulls: Floats, arms: slice) -> Floats:
        units, denominators, is_on = self._columns[:, arms]
        exact = np.rint(totals / units * denominators) / (pulls * denominators) * units
        return np.where(is_on, exact, totals / pulls)

    @cached_property
    def _columns(self) -> Floats:
        return np.array([(*step, 1) if step else (1, 1, 0) for step in self.steps], np.float64).T


def _step(atoms: Floats) -> tuple[float, float] | None:
    for denominator in _DENOMINATORS if atoms.size else ():
        if (np.rint(atoms * denominator) / denominator == atoms).all():
            return 1, denominator
    return (atoms.item(), 1) if atoms.size == 1 else None
