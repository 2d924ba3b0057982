"""What a linear policy asks of its ridge regression, whatever the arms' vectors are."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.state import InitialState, Played, State


class Prediction(NamedTuple):
    """Each arm's estimate φ·θ̂ and width √(φᵀV⁻¹φ), of shape (rows, arms)."""

    estimates: Floats
    widths: Floats


class Symbols(NamedTuple):
    """An arm's estimate, its squared width and its sample, in LaTeX."""

    estimate: str
    squared_width: str
    sample: str


@dataclass(frozen=True)
class Regression(ABC):
    """The regression of rewards on the vectors φ of their pulls: V = λI + Σ φφᵀ, θ̂ = V⁻¹ Σ φr.

    It holds only what a policy is told before it plays. What it learns is in the policy's state.
    A row here is a row of `ArmStatistics`, which is a run or a round, and not one of a context.
    """

    symbols: ClassVar[Symbols]

    ridge: float
    arm_count: int

    @abstractmethod
    def initial_state(self) -> InitialState:
        """What one run remembers before round 1."""

    @abstractmethod
    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """Learn from a pull in each row, as `Rule.update` does."""

    @abstractmethod
    def catch_up(self, state: State, played: Played) -> None:
        """Learn from many rounds of one run at once, as `EngineHints.catch_up` does."""

    @abstractmethod
    def predict(self, stats: ArmStatistics) -> Prediction:
        """The arms' estimates and widths at the round's context."""

    @abstractmethod
    def sample(self, stats: ArmStatistics, sigma: float) -> Floats:
        """Each arm's φ·θ̃, for the round's draw θ̃ from Normal(θ̂, σ²V⁻¹)."""

    @abstractmethod
    def fit(self, stats: ArmStatistics, sigma: float | None = None) -> LinearFit | None:
        """The first row's θ̂ and V⁻¹, with the round's θ̃ if a `sigma` is given.

        It is None if V would be too large to write out.
        """

    def factors(self, stats: ArmStatistics, arm: int) -> Floats:
        """An arm's φ and θ̂ in the first row, as two columns. Their product is its estimate.

        The columns are empty if φ is only an indicator.
        """
        return np.empty((0, 2))

    def log_growth(self, stats: ArmStatistics) -> Floats:
        """A column of ln(det V / λ^D), where D is the length of φ."""
        return stats.state["log_growth"][:, None]


def normal_draws(uniforms: Floats) -> Floats:
    """Standard normal numbers, one from each uniform one."""
    from scipy.special import ndtri  # It is slow to import, and only Thompson sampling needs it.

    normals: Floats = ndtri(uniforms)
    return normals
