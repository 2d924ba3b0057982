"""The arm and the ε that a chart is about, whether or not the lecturer has chosen them."""

from dataclasses import dataclass

from bandit_explorer.base.typed_numbers import to_digits
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.presentation.view.state import ViewState

_SMALLEST_RANGE = 1e-100  # A smaller range of ε counts as none.
_SMALLEST_EPSILON = 1e-110  # The square of ε must not round to 0.


@dataclass(frozen=True)
class ChartSubject:
    """The arm and the ε that a chart is about. This base class allows any arm and any ε.

    The slider of ε divides `epsilon_range` into `EPSILON_STEPS` steps, and leaves out both ends.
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
        """The arm that was chosen, if it is allowed, and otherwise the usual one."""
        allowed = self.arms
        if self.view.arm is not None and self.view.arm in allowed:
            return self.view.arm
        return allowed[0]

    def _largest_epsilon(self) -> float:
        return 2 * self.environment.arms[self.arm].scale

    @property
    def epsilon_range(self) -> float:
        """The ε at the slider's upper end, which is never 0."""
        largest = self._largest_epsilon()
        return largest if largest > _SMALLEST_RANGE else 1.0

    @property
    def epsilon_step(self) -> int:
        """The slider's step that is nearest to the chosen ε."""
        if self.view.epsilon is None:
            return self.usual_step
        return _on_slider(round(self.view.epsilon / self.epsilon_range * EPSILON_STEPS))

    def epsilon_at(self, step: int) -> float:
        """The ε at a step of the slider, rounded so that it prints without stray digits."""
        return to_digits(_on_slider(step) * self.epsilon_range / EPSILON_STEPS, 12)

    @property
    def epsilon(self) -> float:
        if self.view.epsilon is None:
            return self.epsilon_at(self.usual_step)
        return max(self.view.epsilon, _SMALLEST_EPSILON)

    def check_epsilon(self) -> None:
        """Raise `BanditError` if the chosen ε does not suit the arm."""


def _on_slider(step: int) -> int:
    return min(max(step, 1), EPSILON_STEPS - 1)
