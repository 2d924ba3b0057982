"""A frozen snapshot of what is on show. Every view draws from one, so all agree."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.base.typed_numbers import fixed, measurement
from bandit_explorer.experiments import check
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.request import PENDING, Ready, Result
from bandit_explorer.model.bandit.environment import missed
from bandit_explorer.model.policy_base.explanation import IndexStyle, RoundExplainer
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.posterior import Outline
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.activity import Game
from bandit_explorer.presentation.view.axes.observed_axis import ObservedAxis, has_public_range
from bandit_explorer.presentation.view.axes.ranges import (
    Span,
    around_means,
    frames_every_reward,
    in_percent,
)
from bandit_explorer.presentation.view.scene import Scene, phases_of
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.run import Run
from bandit_explorer.simulation.trace import Trace

T = TypeVar("T")

_USUAL_DECIMALS = 3  # Rewards of order one have so many.
_MOST_DECIMALS = 9


class Ghost(NamedTuple):
    """The run and the result of the scenario before an edit."""

    run: Run
    result: Result = PENDING


def leader_of(run: Run, policy: int, other: int | None) -> int | None:
    """The position `other`, if a user's class is there on whose pulls `policy` can be shown.

    The policy then makes no choices of its own: its numbers follow the history of that leader.
    """
    if other is None or not run.traces[other].policy.is_user_class:
        return None
    cannot_follow = check.why_not(run.scenario.policies[policy], run.scenario.environment)
    leader_has_not_played = run.traces[other].notice
    return None if cannot_follow or leader_has_not_played else other


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A scene with its run computed. What it derives is about the selected policy."""

    run: Run
    cursor: Cursor
    view: ViewState = field(default_factory=ViewState)
    result: Result = PENDING  # This is of the chart's experiment, and may lag the run.
    ghost: Ghost | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "cursor", self.cursor.among(phases_of(self.scenario)))

    @property
    def scenario(self) -> Scenario:
        return self.run.scenario

    @property
    def policy(self) -> int:
        return self.view.policy

    @property
    def game(self) -> Game | None:
        """The class's game, if this is the snapshot of one."""
        return self.view.game

    @property
    def trace(self) -> Trace:
        if self.leader is not None:
            return self.run.following(self.policy, self.leader)
        return self.run.traces[self.policy]

    @property
    def idle_policies(self) -> list[Policy]:
        """The policies that have not played, because they failed or are held back."""
        return [trace.policy for trace in self.run.traces if trace.notice]

    @cached_property
    def leader(self) -> int | None:
        """The class on whose pulls this policy's numbers are shown, if they are."""
        if not self.view.same_history:
            return None
        return leader_of(self.run, self.policy, self.view.beside)

    @cached_property
    def state(self) -> Round:
        """The policy's numbers at the cursor."""
        return self.trace.state(self.cursor.round, updated=self.cursor.phase is Phase.UPDATE)

    @cached_property
    def explainer(self) -> RoundExplainer:
        """The round, as the policy needs it to explain itself."""
        trace = self.trace
        phase = max(self.cursor.phase, Phase.COMPARE)  # A policy's own part begins there.
        stats_at_choice = trace.stats_at(self.cursor.round, updated=False)
        if phase is Phase.UPDATE:
            stats = trace.stats_at(self.cursor.round, updated=True)
        else:
            stats = stats_at_choice
        # The copy of a policy for one row of the context counts only its own rounds.
        state = replace(self.state, round=int(stats.round.item()))
        labels = self.scenario.arm_labels
        explainer = RoundExplainer(state, phase, stats, labels, self.decimals, stats_at_choice)
        return replace(explainer, means_hidden=True) if self.view.means_hidden else explainer

    @property
    def sentence_explainer(self) -> RoundExplainer:
        """The `explainer` for a sentence, in which rare clicks are given in percent."""
        return replace(self.explainer, in_percent=True) if self.in_percent else self.explainer

    @cached_property
    def counted_pulls(self) -> Floats:
        """Each arm's pulls, less any that the policy has forgotten."""
        if self.trace.policy.memory is None:
            return self.state.pulls.astype(np.float64)
        return np.asarray(self.trace.policy.counted_pulls(self.explainer.stats)[0])

    @cached_property
    def linear_fit(self) -> LinearFit | None:
        """What a linear policy has learnt by the cursor; None for any other policy."""
        return self.trace.policy.linear_fit(self.explainer.stats)

    @cached_property
    def true_means(self) -> Floats | None:
        """The means of this round of this run; None while they are hidden."""
        return None if self.view.means_hidden else self.trace.means(self.cursor.round)

    @cached_property
    def context_vector(self) -> Floats:
        """The round's context, in a scenario whose contexts have features."""
        return np.asarray(self.trace.contexts_in(np.array([self.cursor.round]))[0])

    @cached_property
    def context_row(self) -> int | None:
        """The round's row (from 0), in a scenario that has a context; None if that is drawn."""
        rows = self.trace.context_rows_in(np.array([self.cursor.round]))
        return None if rows is None else int(rows[0])

    @cached_property
    def heights(self) -> Floats:
        """Each arm's index, where that is a place on the reward axis; else NaN."""
        style = self.trace.index_style
        indices = self.state.indices
        # A sample has served once its arm is pulled, and the posterior has moved on.
        is_spent = style is IndexStyle.SAMPLE and self.cursor.phase is Phase.UPDATE
        is_to_come = self.concealed or self.cursor.phase is Phase.CONTEXT
        if not style.on_axis or is_spent or is_to_come:
            return np.full(indices.shape, np.nan)
        if style is IndexStyle.BONUS:  # The infinite index of an unpulled arm is drawn too.
            return indices.astype(np.float64)
        return np.where(np.isfinite(indices), indices, np.nan)

    @cached_property
    def outline(self) -> Outline | None:
        """Each arm's posterior density, for a policy that has one; NaN for an arm that has none."""
        with np.errstate(divide="ignore", invalid="ignore"):
            posterior = self.trace.policy.posterior(self.explainer.stats)
            return None if posterior is None else posterior.outline()

    @cached_property
    def pair(self) -> tuple["Snapshot", ...]:
        """This snapshot and, if policies are shown side by side, the other's, in their order."""
        other = self.view.beside
        if other is None:
            return (self,)
        mirror = self.viewed(policy=other, beside=self.policy)
        return (self, mirror) if self.policy < other else (mirror, self)

    @property
    def earlier(self) -> "Snapshot | None":
        """The ghost's own snapshot, in the same view."""
        if self.ghost is None:
            return None
        scenario = self.ghost.run.scenario
        view = replace(self.view.following(self.scenario, scenario), ghost=None)
        return Snapshot(
            self.ghost.run, self.cursor.within(scenario.horizon), view, self.ghost.result
        )

    @property
    def scene(self) -> Scene:
        """The scene that this snapshot shows."""
        ghost = self.ghost.run.scenario if self.ghost else None
        return Scene(
            self.scenario, self.cursor, replace(self.view, run=self.run.number, ghost=ghost)
        )

    def viewed(self, **changes: Any) -> "Snapshot":
        """This snapshot with some fields of its view state changed."""
        return replace(self, view=replace(self.view, **changes))

    def laid_out(self, layout: str) -> "Snapshot":
        return replace(self, view=self.view.laid_out(layout))

    def at(self, cursor: Cursor) -> "Snapshot":
        return replace(self, cursor=cursor)

    @property
    def chosen(self) -> int:
        """The position of this round's arm."""
        return self.state.arm - 1

    @cached_property
    def misses(self) -> NDArray[np.bool_]:
        """Which intervals exclude their true mean; none while the means are hidden."""
        if self.true_means is None or self.concealed:
            return np.zeros(len(self.scenario.arms), np.bool_)
        outside = missed(self.true_means, self.state.lower, self.state.upper)
        outside &= self.trace.policy.has_lower_end  # A mere bonus promises nothing.
        # In round 1, ln f(t) is 0 and so is the width, but no choice is ever made with that.
        outside &= (self.state.upper > self.state.lower) | (self.cursor.round > 1)
        return outside

    @property
    def concealed(self) -> bool:
        """Whether the class has yet to predict this round's choice."""
        return self.view.quiz is not None and self.cursor.is_before_choice

    @property
    def asks(self) -> bool:
        """Whether the class is to pick an arm."""
        if self.game:
            return not self.game.is_over
        return self.concealed

    @property
    def has_activity(self) -> bool:
        """Whether the class is playing or predicting."""
        return self.view.activity is not None

    @property
    def hides_future(self) -> bool:
        """Whether the rounds to come would give something away."""
        return self.view.hides_future

    def found(self, kind: type[T]) -> T:
        """The experiment's value, for a chart that has been told that it is ready."""
        assert isinstance(self.result, Ready)
        assert isinstance(self.result.value, kind)
        return self.result.value

    @property
    def comparison(self) -> Comparison | None:
        value = self.result.value if isinstance(self.result, Ready) else None
        return value if isinstance(value, Comparison) else None

    @cached_property
    def reward_span(self) -> Span:
        return around_means(self.run.tape.environment, self.run.tape.means.limits)

    def observed_axis(self, *, with_indices: bool) -> ObservedAxis | None:
        """The axis that stands in for `reward_span`, if that would give hidden means away."""
        if not self.view.means_hidden:
            return None
        environment = self.run.tape.environment
        _, highest_mean = self.run.tape.means.limits
        if has_public_range(environment) and frames_every_reward(environment, highest_mean):
            return None
        return ObservedAxis.of([each.trace for each in self.pair], with_indices=with_indices)

    @cached_property
    def decimals(self) -> int:
        """How many decimals numbers get. A shorter reward axis needs more."""
        magnitude = math.trunc(math.log10(self.reward_span.length / 2))
        return min(max(_USUAL_DECIMALS - magnitude, 0), _MOST_DECIMALS)

    @cached_property
    def in_percent(self) -> bool:
        """Whether the arms' numbers are in percent. That would tell something of hidden means."""
        return not self.view.means_hidden and in_percent(self.run.tape.environment)

    def written(self, value: float, decimals: int) -> str:
        """A number in units of reward, as the arms' plot and its table write it."""
        return measurement(value, decimals, in_percent=self.in_percent)

    @property
    def estimate_word(self) -> str:
        return "estimate" if self.trace.policy.uses_estimates else "average"

    def number(self, value: float) -> str:
        return fixed(value, self.decimals)

    @property
    def reward_text(self) -> str:
        reward = self.state.reward
        return fixed(reward, 0 if reward.is_integer() else self.decimals)

    def shares_run_with(self, other: "Snapshot | None") -> bool:
        """Whether two snapshots differ only in their cursors and results."""
        return other is not None and self.run is other.run and self.view == other.view

    def shares_results_with(self, other: "Snapshot | None") -> bool:
        """Whether two snapshots differ in their cursors alone."""
        if other is None or not self.shares_run_with(other):
            return False
        return self.result is other.result and _is_same_ghost(self.ghost, other.ghost)


def _is_same_ghost(one: Ghost | None, other: Ghost | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.run is other.run and one.result is other.result
