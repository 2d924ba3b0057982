"""What the UCBs that forget share: an index from the pulls that they still count."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import RoundExplainer
from bandit_explorer.model.policy_base.families.sigma import SigmaUcb

_NEXT_TO_NOTHING = 1e-300  # It stands in for a count of 0, which must not be divided by.


@dataclass(frozen=True)
class ForgettingUcb(SigmaUcb):
    """A UCB whose estimates and counts are of recent rounds."""

    relative_cost = 3
    reads_roots = False

    def counted_pulls(self, stats: ArmStatistics) -> Floats:
        raise NotImplementedError

    def recent_means(self, stats: ArmStatistics) -> Floats:
        """The estimates, with any finite number for an arm that has no pull which counts."""
        raise NotImplementedError

    def suited_to(self, environment: Environment) -> Self:
        """A copy with the arms' own σ. The policy always explores, so a larger σ costs much."""
        if 0 < environment.scale < self.automatic_sigma(environment):
            return self.with_setting("sigma", environment.scale)
        return self

    @property
    def state_may_rest(self) -> bool:
        """Forgetting keeps changing the state, so no engine should look for rounds that do not."""
        return False

    def estimates(self, stats: ArmStatistics) -> Floats:
        return np.where(self.counted_pulls(stats) > 0, self.recent_means(stats), np.nan)

    def bonus(self, stats: ArmStatistics) -> Floats:
        counts = self.counted_pulls(stats)
        bonus: Floats = stats.time_term / np.sqrt(np.maximum(counts, _NEXT_TO_NOTHING))
        bonus[counts == 0] = np.inf
        return bonus

    def scores(self, stats: ArmStatistics) -> Floats:
        scores = self.bonus(stats)
        scores += self.recent_means(stats)
        return scores

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return self.recent_means(stats) - self.bonus(stats), self.scores(stats)

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        if np.isnan(before.state.estimates[after.chosen]):
            return super().consequence(before, after)
        old = float(before.state.optimism[after.chosen])
        new = float(after.state.optimism[after.chosen])
        return f"; its bonus {after.change(old, new)}"

    def is_consistent(self, environment: Environment) -> bool:
        return False
