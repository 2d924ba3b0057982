"""A frozen snapshot of what is on show. Every view draws from one, so all agree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.proofs.result import ProofResult
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.model.policy_base.explanation import ExplainContext, IndexStyle
from bandit_explorer.model.policy_base.posterior import Outline
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.ranges import Span, around_means
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import Options
from bandit_explorer.simulation.run import Run
from bandit_explorer.simulation.trace import Trace

# Of an experiment, which may lag the run; or the reason that there are none.
Results = Comparison | SweepResult | ProofResult | str | None


class GameStatus(NamedTuple):
    """How the class's game stands."""

    sentence: str
    total: float
    over: bool


@dataclass(frozen=True, eq=False)
class Snapshot:
    run: Run
    policy: int  # the position of the policy whose arms and bounds are shown
    cursor: Cursor
    options: Options = field(default_factory=Options)
    results: Results = None
    play: GameStatus | None = None

    @property
    def scenario(self) -> Scenario:
        return self.run.scenario

    @property
    def trace(self) -> Trace:
        return self.run.traces[self.policy]

    @cached_property
    def state(self) -> Round:
        return self.trace.state(self.cursor.round, updated=self.cursor.phase is Phase.UPDATE)

    @cached_property
    def context(self) -> ExplainContext:
        """The state, as the policy needs it to explain itself."""
        state, (round, phase), trace = self.state, self.cursor, self.trace
        stats = trace.stats(np.array([round]), state.pulls[None])
        labels = self.scenario.arm_labels
        return ExplainContext(state, phase, stats, labels, self.decimals, trace.queue(round))

    @cached_property
    def heights(self) -> Floats:
        """Each arm's index, where that is a place on the reward axis; else NaN."""
        index_style, indices = self.trace.policy.index_style, self.state.indices
        spent = index_style is IndexStyle.SAMPLE and self.cursor.phase is Phase.UPDATE
        shown = np.isfinite(indices) | (index_style is IndexStyle.BONUS)
        return np.where(
            shown & index_style.on_axis & (not (spent or self.concealed)), indices, np.nan
        )

    @cached_property
    def outline(self) -> Outline | None:
        """Each arm's posterior density, for a policy that has one; NaN for an arm that has none."""
        with np.errstate(divide="ignore", invalid="ignore"):
            posterior = self.trace.policy.posterior(self.context.stats)
            return None if posterior is None else posterior.outline()

    @cached_property
    def pair(self) -> tuple["Snapshot", ...]:
        """This picture and, if policies are shown side by side, the other's, in their order."""
        count, beside = len(self.run.traces), self.options.beside
        if beside is None or count < 2:
            return (self,)
        other = beside if self.policy != beside < count else (self.policy + 1) % count
        mirror = replace(self, policy=other, options=replace(self.options, beside=self.policy))
        return (self, mirror) if self.policy < other else (mirror, self)

    def scene(self, ranges: Mapping[str, Span]) -> Scene:
        """The one that it is a picture of."""
        return Scene(
            self.scenario, self.cursor, self.options, self.policy, self.run.number, ranges=ranges
        )

    def charting(self, chart: str) -> "Snapshot":
        return replace(self, options=replace(self.options, chart=chart))

    def at(self, cursor: Cursor) -> "Snapshot":
        return replace(self, cursor=cursor)

    @property
    def chosen(self) -> int:
        """The position of this round's arm."""
        return self.state.arm - 1

    @cached_property
    def misses(self) -> NDArray[np.bool_]:
        """Which intervals exclude their true mean; none while the means are hidden."""
        outside = self.scenario.environment.missed(self.state.lower, self.state.upper)
        # In round 1, ln f(t) is 0: a width that no choice is ever made with.
        outside &= (self.state.upper > self.state.lower) | (self.cursor.round > 1)
        return outside & (not (self.options.means_hidden or self.concealed))

    @property
    def concealed(self) -> bool:
        """Whether the class has yet to predict this round's choice."""
        return self.options.guesses is not None and self.cursor.phase is Phase.COMPARE

    @property
    def asks(self) -> bool:
        """Whether the class is to pick an arm."""
        return not self.play.over if self.play else self.concealed

    @property
    def hides_future(self) -> bool:
        """Whether the rounds to come would give something away."""
        return self.options.means_hidden or self.options.guesses is not None or bool(self.play)

    @property
    def proof(self) -> ProofResult | None:
        """The results, if they are those of the proof on show."""
        results = self.results
        suits = isinstance(results, ProofResult) and results.question.chart == self.options.chart
        return results if isinstance(results, ProofResult) and suits else None

    @cached_property
    def reward_span(self) -> Span:
        return around_means(self.scenario.environment)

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

    def shares_run_with(self, other: "Snapshot | None") -> bool:
        """Whether the two differ only in their cursors and results."""
        return (
            other is not None
            and self.run is other.run
            and (self.policy, self.options) == (other.policy, other.options)
        )

    def shares_results_with(self, other: "Snapshot | None") -> bool:
        """Whether the two differ in their cursors alone."""
        return other is not None and self.shares_run_with(other) and self.results is other.results
