"""What the UCB policies share: index = estimate + sqrt(level / pulls)."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.core.arrays import Floats
from bandit_explorer.core.parameters import Number
from bandit_explorer.core.policies.contract import Evidence, Formula, Policy
from bandit_explorer.core.setting import Setting

_FAR = 10**30

SIGMA = Number(
    "σ",
    "The noise scale that the policy assumes: a Gaussian's sd, or half a bounded arm's range.",
    0,
    above_low=True,
    step=0.1,
)


def delta_parameter(automatic: str = "") -> Number:
    help = "The chance of failure that the intervals allow. Smaller means wider intervals."
    return Number("δ", help, 0, 1, above_low=True, below_high=True, automatic=automatic)


def index_formula(bonus: str, worked_bonus: str) -> Formula:
    return Formula(rf"\hat{{\mu}} + {bonus}", f"<estimate> + {worked_bonus}")


def sigma_warning(sigma: float, setting: Setting) -> str:
    if sigma >= setting.scale * (1 - 1e-12):
        return ""
    return f"assumes σ = {sigma:g}, but the noisiest arm needs {setting.scale:g}"


def range_warning(setting: Setting) -> str:
    broken = "assumes rewards in [0, 1], but an arm can pay outside that"
    return "" if setting.in_unit_interval else broken


@dataclass(frozen=True)
class Ucb(Policy):
    """A subclass gives `level`, the square of the bonus of an arm pulled once."""

    looks_ahead = True

    def bonus(self, evidence: Evidence) -> Floats:
        return np.sqrt(evidence.level / evidence.pulls)

    def scores(self, evidence: Evidence) -> Floats:
        return evidence.totals / evidence.pulls + self.bonus(evidence)

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats]:
        return evidence.totals / evidence.pulls - self.bonus(evidence), self.scores(evidence)

    def is_consistent(self, setting: Setting) -> bool:
        """Whether an interval fails with chance at most 1/T, judged at an enormous horizon T."""
        level = self.level(np.array([float(_FAR)]), replace(setting, horizon=_FAR))[0]
        return bool(level >= 2 * setting.scale**2 * math.log(_FAR) * (1 - 1e-9))
