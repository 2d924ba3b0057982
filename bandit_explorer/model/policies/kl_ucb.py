"""KL-UCB and KL-UCB++: the largest q with N kl(estimate, q) at most a threshold."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import inside
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policies.moss import shortfall, while_short
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.divergence import Divergence
from bandit_explorer.model.policy_base.explanation import Moment, steady
from bandit_explorer.model.policy_base.exploration import DEFAULT_F, Exploration
from bandit_explorer.model.policy_base.optimism import Formula, Optimist
from bandit_explorer.model.policy_base.tuning import FAR, F


@dataclass(frozen=True)
class _ByDivergence(Optimist):
    effort = 15

    def threshold(self, evidence: Evidence) -> Floats:
        """The most that N kl may be."""
        return evidence.level

    def scores(self, evidence: Evidence) -> Floats:
        allowed = self.threshold(evidence) / evidence.pulls
        return Divergence.of(evidence.setting).upper(evidence.estimates, allowed)

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats]:
        allowed = self.threshold(evidence) / evidence.pulls
        lower = Divergence.of(evidence.setting).lower(evidence.estimates, allowed)
        return lower, self.scores(evidence)

    def knows(self, setting: Setting) -> Hashable:
        return Divergence.of(setting)

    def warning(self, setting: Setting) -> str:
        return Divergence.of(setting).warning

    def numbers(self, moment: Moment, arm: int) -> dict[str, str]:
        with np.errstate(divide="ignore"):
            thresholds = self.threshold(moment.evidence) + np.zeros(moment.setting.arm_count)
        return moment.numbers(arm) | {"threshold": steady(thresholds[0, arm])}


def _formula(threshold: str) -> Formula:
    return Formula(
        rf"\max \{{ q : N \, \mathrm{{kl}}(\hat{{\mu}}, q) \le {threshold} \}}",
        r"\max \{ q : <pulls> \, \mathrm{kl}(<estimate>, q) \le <threshold> \}",
        long=True,
    )


@dataclass(frozen=True)
class KlUcb(_ByDivergence):
    kind = "kl-ucb"
    title = "KL-UCB"
    summary = "An interval from the KL divergence: lopsided, and tighter near 0 and 1."

    f: str = F.field(DEFAULT_F)

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        return Exploration.of(self.f, setting).log(rounds)

    def formula(self, setting: Setting) -> Formula:
        return _formula(r"\ln f(t)")

    def check(self, setting: Setting) -> None:
        with inside("f"):
            Exploration.of(self.f, setting).shape()

    def is_consistent(self, setting: Setting) -> bool:
        level = self.level(np.array([float(FAR)]), replace(setting, horizon=FAR))[0]
        return bool(level >= math.log(FAR) * (1 - 1e-9))


@dataclass(frozen=True)
class KlUcbPlusPlus(_ByDivergence):
    kind = "kl-ucb-pp"
    title = "KL-UCB++"
    summary = "KL-UCB with MOSS's kind of threshold: optimal both in the limit and at worst."

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        return np.zeros_like(rounds)

    def threshold(self, evidence: Evidence) -> Floats:
        log_y = np.log(shortfall(evidence))
        return np.asarray(evidence.level + log_y + np.log1p(log_y**2))

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats]:
        return while_short(*super().interval(evidence), evidence)

    def formula(self, setting: Setting) -> Formula:
        formula = _formula(r"\ln^{+} (y (1 + (\ln^{+} y)^2))")
        return formula._replace(symbolic=formula.symbolic + r", \; y = T/KN")

    def is_consistent(self, setting: Setting) -> bool:
        return True
