"""What a policy assumes of the arms, and what follows when they are otherwise."""

from dataclasses import dataclass
from typing import Self

from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.rule import Rule


@dataclass(frozen=True)
class Assumptions(Rule):
    """How a rule suits an environment. By default it runs in any, and guarantees nothing."""

    def check(self, environment: Environment) -> None:
        """Raise `BanditError` if the rule cannot run in this environment."""

    def nearest_supported(self, environment: Environment) -> Environment:
        """The most similar environment that `check` accepts."""
        return environment.with_fixed_means()

    def warning(self, environment: Environment) -> str:
        """Every assumption that this environment breaks, though the rule still runs; or "".

        The words follow the policy's name, as "assumes rewards in [0, 1], but ..." does.
        """
        return ""

    def suited_to(self, environment: Environment) -> Self:
        """The policy with the settings that it should have when it is added to these arms."""
        return self

    def without_arm(self, position: int) -> Self:
        """The policy as it should be once the arm at a position (from 0) has been removed."""
        return self

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        """The parameters that change nothing in this environment."""
        return ()

    def automatic_values(self, environment: Environment) -> dict[str, float]:
        """The value that each parameter which follows the arms takes if it is left out, by key."""
        return {}

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return False
