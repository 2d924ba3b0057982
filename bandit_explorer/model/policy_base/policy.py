"""The base class of every policy, which joins four parts.

`Rule` is how it chooses, and is all that a new policy must write. `EngineHints`, `Assumptions` and
`Explaining` have a default for everything.
"""

import math
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_STATE_BYTES
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ROUNDING, ArmStatistics
from bandit_explorer.model.policy_base.assumptions import Assumptions
from bandit_explorer.model.policy_base.engine_hints import EngineHints
from bandit_explorer.model.policy_base.explaining import Explaining
from bandit_explorer.model.policy_base.per_context import PER_CONTEXT, CopyPerRow, row_count
from bandit_explorer.model.policy_base.problem import Problem


@dataclass(frozen=True)
class Policy(EngineHints, Assumptions, Explaining):
    """A rule as a part of a scenario, where it is named, added, swept and checked against."""

    summary: ClassVar[str] = ""  # one sentence, for the menu
    is_user_written: ClassVar[bool] = False  # true of a typed index and of a Python class
    is_user_class: ClassVar[bool] = False  # true if a user's class plays it, in another process
    follows_scores: ClassVar[bool] = True  # false if it need not pull the highest score

    _: KW_ONLY
    # A kind that has no use for this field turns it into a class variable.
    per_context: bool = PER_CONTEXT.field(False)

    @classmethod
    def usual(cls) -> Self:
        """The policy that the Add menu gives."""
        return cls()

    def as_it_stands(self) -> Self:
        """A copy that no later change to a script's class or globals can reach."""
        return self

    @property
    def own_title(self) -> str:
        """What the policy is called while it has no name."""
        return self.title

    @property
    def main_setting(self) -> str:
        """The key of the number that a parameter study varies; empty if there is none."""
        for key, (parameter, _) in self.settings().items():
            if isinstance(parameter, Number):
                return key
        return ""

    @property
    def uses_context(self) -> bool:
        """Whether its choices depend on the round's context."""
        return self.per_context

    def as_played(self, environment: Environment) -> EngineHints:
        """The rule that the engines play: the policy itself, or a copy of it for each row."""
        if self.per_context:
            return CopyPerRow(self, row_count(environment))
        return self

    def check_playable(self, environment: Environment) -> None:
        """Raise `BanditError` if its own `check` does, or if the engines cannot play it."""
        if self.per_context and not row_count(environment):
            raise BanditError("needs a context that has rows", "per_context")
        self.check(environment)
        if not (environment.has_context or environment.has_features):
            return  # Only these can make a state large.
        needed = self.as_played(environment).state_bytes(self.problem(environment))
        if needed > MAX_STATE_BYTES:
            raise BanditError(
                f"{self.title} would have to remember {math.ceil(needed / 2**20):,} MB for a run, "
                f"and the limit is {MAX_STATE_BYTES // 2**20}; use fewer arms, rows or features"
            )

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        return () if row_count(environment) else ("per_context",)

    @property
    def held_back(self) -> str:
        """Why the policy may not be played yet; empty if it may."""
        return ""

    def is_deterministic(self, problem: Problem) -> bool:
        """Whether a history leaves the policy no choice but among ties."""
        return not self.is_randomised

    def allowed(self, stats: ArmStatistics) -> NDArray[np.bool_]:
        """The arms that a deterministic policy could pull once its initial pulls are over.

        Scores tie if they are as near as two ways of writing one formula may leave them.
        """
        scores = self.scores(stats)
        size = np.abs(scores).max(axis=1, keepdims=True, where=np.isfinite(scores), initial=0)
        return np.asarray(scores >= scores.max(axis=1, keepdims=True) - ROUNDING * size)
