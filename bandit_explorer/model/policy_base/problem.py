"""What a policy is told before it plays. It never sees the environment itself."""

from dataclasses import dataclass
from typing import Any, Protocol

from bandit_explorer.model.bandit.lattice import Lattice


class Size(Protocol):
    """K and T, of a problem or of an environment."""

    @property
    def arm_count(self) -> int: ...

    @property
    def horizon(self) -> int: ...


@dataclass(frozen=True)
class Problem:
    """The sizes of the problem, and whatever else the policy declares that it is told."""

    arm_count: int
    horizon: int
    known: Any = None  # what the policy's own `known_parameters` gave
    lattice: Lattice | None = None  # only for the arithmetic of `ArmStatistics.estimates`
