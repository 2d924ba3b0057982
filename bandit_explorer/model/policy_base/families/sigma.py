"""The noise scale σ that a policy assumes. One that is left out suits the arms."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from decimal import ROUND_UP, Context
from typing import TYPE_CHECKING

from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.families.optimism import Ucb
from bandit_explorer.model.policy_base.policy import Policy

SIGMA = Number(
    "σ",
    "The noise scale that the policy assumes: a Gaussian's sd, or half a bounded arm's range. "
    "Left empty, it follows the arms.",
    0,
    above_low=True,
    step=0.1,
    automatic="automatic",
)
BOOK_SIGMA = 1.0  # Chapter 8 takes all noise to have this scale.
_ROUNDING = 1e-12


def sigma_warning(sigma: float, needed: float) -> str:
    """The warning of a policy whose σ is below what the arms need; else empty."""
    if sigma >= needed * (1 - _ROUNDING):
        return ""
    return f"assumes σ = {sigma:.12g}, but the noisiest arm needs {_roughly(needed)}"


def _roughly(scale: float) -> str:
    """A scale, rounded up to two digits. In full it would give away the extremes of a table."""
    rounded = float(Context(prec=2, rounding=ROUND_UP).create_decimal(f"{scale:.12g}"))
    if math.isclose(rounded, scale):
        return f"{rounded:,.12g}"
    return f"about {rounded:,.12g}"


@dataclass(frozen=True)
class SigmaPolicy(Policy):
    """A policy with a field `sigma`, which each subclass declares in its own position."""

    if TYPE_CHECKING:

        @property
        def sigma(self) -> float | None: ...

    def automatic_sigma(self, environment: Environment) -> float:
        """What an absent `sigma` stands for. It is 0 if no arm has any noise."""
        return environment.scale

    def sigma_in(self, environment: Environment) -> float:
        """The σ in force on these arms."""
        if self.sigma is None:
            return self.automatic_sigma(environment)
        return self.sigma

    def automatic_values(self, environment: Environment) -> dict[str, float]:
        return {"sigma": self.automatic_sigma(environment)}

    def warning(self, environment: Environment) -> str:
        return sigma_warning(self.sigma_in(environment), environment.scale)


@dataclass(frozen=True)
class SigmaUcb(SigmaPolicy, Ucb):
    """A UCB whose bonus is in proportion to σ. It finds the σ in force as `problem.known`."""

    def automatic_sigma(self, environment: Environment) -> float:
        return max(BOOK_SIGMA, environment.scale)

    def known_parameters(self, environment: Environment) -> Hashable:
        return self.sigma_in(environment)
