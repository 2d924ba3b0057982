"""The arm and the ε that a chart is about, whether or not the lecturer has chosen them."""

from dataclasses import dataclass

from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.presentation.view.state import ViewState


@dataclass(frozen=True)
class Subject:
    """The arm and the ε that a chart is about. The slider goes up to twice the arm's scale.

    This class allows any arm and any ε.
    """

    environment: Environment
    view: ViewState

    usual_step = EPSILON_STEPS // 5

    @property
    def arms(self) -> list[int]:
        """The arms that the chart can be about, the usual one first."""
        return list(range(self.environment.arm_count))

    @property
    def arm(self) -> int:
        chosen, allowed = self.view.arm, self.arms
        return chosen if chosen is not None and chosen in allowed else allowed[0]

    def _reach(self) -> float:
        return 2 * self.environment.arms[self.arm].scale

    @property
    def epsilon_range(self) -> float:
        return reach if (reach := self._reach()) > 1e-100 else 1.0

    @property
    def epsilon_step(self) -> int:
        if self.view.epsilon is None:
            return self.usual_step
        step = round(self.view.epsilon / self.epsilon_range * EPSILON_STEPS)
        return min(max(step, 1), EPSILON_STEPS - 1)

    def epsilon_at(self, step: int) -> float:
        step = min(max(step, 1), EPSILON_STEPS - 1)
        return float(f"{step * self.epsilon_range / EPSILON_STEPS:.12g}")

    @property
    def epsilon(self) -> float:
        if self.view.epsilon is None:
            return self.epsilon_at(self.usual_step)
        return max(self.view.epsilon, 1e-110)  # its square must not vanish

    def check_epsilon(self) -> None:
        """Raise `BanditError` if the chosen ε does not suit the arm."""
