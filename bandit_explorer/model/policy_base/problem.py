"""What a policy is told before it plays. It never sees the environment itself."""

from dataclasses import dataclass
from typing import Any, Protocol

from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.model.bandit.environment import Environment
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
    features: NumberTable | None = None  # the arms' own, of shape (arms, dimension)
    context_dimension: int = 0  # the length of a context's vector; 0 if there is no context
    context_rows: int = 0  # 0 if the context is drawn, or there is none
    context_has_features: bool = False  # false if a context is only a row's indicator

    @classmethod
    def of(cls, environment: Environment, known: Any) -> "Problem":
        """What any policy may know of an environment: never θ, the weights or the means."""
        context = environment.context
        return cls(
            arm_count=environment.arm_count,
            horizon=environment.horizon,
            known=known,
            lattice=environment.lattice,
            features=environment.feature_table,
            context_dimension=context.dimension if context else 0,
            context_rows=context.row_count if context else 0,
            context_has_features=context.has_features if context else False,
        )
