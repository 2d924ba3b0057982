"""A frozen snapshot of what is on show. Every view draws from one, so all agree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.core.cursor import Cursor, Phase
from bandit_explorer.core.framing import Span, around_means
from bandit_explorer.core.scenario import Scenario
from bandit_explorer.core.simulation import Run
from bandit_explorer.core.trace import Round, Trace
from bandit_explorer.core.typed_numbers import fixed


@dataclass(frozen=True)
class Options:
    """What the lecturer has chosen to see. None of it changes the run."""

    means_hidden: bool = False
    widen_at_first: bool = True  # see `framing.Stages`
    chart: str = "regret"  # or "pulls"
    scale: str = "linear"  # a key of `charts.SCALES`
    realised: bool = False
    follow: bool = False
    # Bounds ticked or unticked by hand, by (policy kind, bound id).
    ticks: Mapping[tuple[str, str], bool] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Picture:
    run: Run
    policy: int  # the position of the policy whose arms and bounds are shown
    cursor: Cursor
    options: Options = field(default_factory=Options)

    @property
    def scenario(self) -> Scenario:
        return self.run.scenario

    @property
    def trace(self) -> Trace:
        return self.run.traces[self.policy]

    @cached_property
    def state(self) -> Round:
        return self.trace.state(self.cursor.round, updated=self.cursor.phase is Phase.UPDATE)

    @property
    def chosen(self) -> int:
        """The position of this round's arm."""
        return self.state.arm - 1

    @cached_property
    def misses(self) -> NDArray[np.bool_]:
        """Which intervals exclude their true mean; none while the means are hidden."""
        means, state = self.scenario.setting.means, self.state
        rounding = 1e-9 * np.abs(means)  # a constant arm's estimate is its mean only this nearly
        outside = (means < state.lower - rounding) | (means > state.upper + rounding)
        return outside & (not self.options.means_hidden)

    @cached_property
    def reward_span(self) -> Span:
        return around_means(self.scenario.setting)

    @cached_property
    def decimals(self) -> int:
        """Three for rewards of order one; more or fewer as the reward axis is shorter or longer."""
        return min(max(3 - math.trunc(math.log10(self.reward_span.length / 2)), 0), 9)

    def number(self, value: float) -> str:
        return fixed(value, self.decimals)

    @property
    def reward_text(self) -> str:
        reward = self.state.reward
        return fixed(reward, 0 if reward.is_integer() else self.decimals)

    def shares_run_with(self, other: "Picture | None") -> bool:
        """Whether the two differ in their cursors alone."""
        return (
            other is not None
            and self.run is other.run
            and (self.policy, self.options) == (other.policy, other.options)
        )
