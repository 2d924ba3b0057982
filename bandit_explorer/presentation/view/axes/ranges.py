"""Axis ranges that hold still: chosen from the whole run, not from the round on screen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, log_spaced
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.families.action_values import Stepping
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.simulation.trace import Trace

RARE = 0.15  # Means within this share of the rewards' range would be lost on an axis of all of it.
ROOM_ABOVE = 1.2  # An axis has so many times as much room above the means as below, for indices.
PLAIN_PADDING = 0.02  # This share is added at each end of a reward axis.
RARE_PADDING = 0.06  # An axis that has closed in on rare rewards gets this share instead.

_RAREST_IN_DECIMALS = 0.1  # If every click rate is below this, they are written in percent.
_LEAST_ROOM = 0.2  # The room round the means is at least this share of their spread.
_SHORTEST_SPAN = 1e-12  # A shorter span counts as a single point.
_KEPT_SPAN_SLACK = 0.06  # A span is kept if it cuts off no more than this share at an end.
_LONG_RUN = 200  # A run is long if it has so many rounds for each arm.
_SAMPLED_ROUNDS = 200  # The highest index is looked up at about so many rounds.
_NARROWING_RATIO = 3  # Each step of the reward axis cuts its extra room by this factor.


class Span(NamedTuple):
    """A range along one axis."""

    low: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> "Span":
        """The span from the least to the greatest finite value, of which there must be one."""
        finite = values[np.isfinite(values)]
        return cls(float(finite.min()), float(finite.max()))

    @property
    def length(self) -> float:
        return self.high - self.low

    def padded(self, share: float) -> "Span":
        """This span, longer by a share of its length at each end. A point gets a length of 1."""
        if self.length > _SHORTEST_SPAN:
            # The second term keeps the ends of a short span apart when they are large numbers.
            pad = max(self.length * share, 1e-9 * abs(self.high))
        else:
            pad = 0.5
        return Span(self.low - pad, self.high + pad)

    def rounded_outwards(self, step: float) -> "Span":
        """The shortest span that holds this one and ends on multiples of a step."""
        return Span(math.floor(self.low / step) * step, math.ceil(self.high / step) * step)

    def or_else(self, previous: "Span | None") -> "Span":
        """The previous span if it can stand in for this one, and otherwise this one.

        It can if it nearly holds this span and is at most twice as long. An edit then moves the
        data and leaves the axis alone.
        """
        if previous is None or self.length < 0.5 * previous.length:
            return self
        slack = _KEPT_SPAN_SLACK * self.length
        fits = previous.low <= self.low + slack and self.high - slack <= previous.high
        return previous if fits else self


class Frame(NamedTuple):
    """The ranges of a plot's two axes."""

    x: Span
    y: Span

    def with_ranges(self, ranges: Mapping[str, Span], *, of_arms: bool) -> "Frame":
        """This frame, with the ranges that a scene sets for the arms' plot or for the chart."""
        if of_arms:
            return Frame(self.x, ranges.get("reward", self.y))
        return Frame(ranges.get("x", self.x), ranges.get("y", self.y))


def of_arms_only(ranges: Mapping[str, Span]) -> dict[str, Span]:
    """A scene's ranges without its chart's."""
    return {axis: span for axis, span in ranges.items() if axis == "reward"}


def interval_reach(environment: Environment) -> float:
    """About how far the intervals reach from the estimates by the horizon.

    An interval narrows as one over the root of its arm's pulls, which are about T/K. This takes a
    generous multiple of that, since a poor arm gets far fewer, but never more than the arms' scale.
    """
    return environment.scale * min(1, 20 * math.sqrt(environment.arm_count / environment.horizon))


def rewards_span(environment: Environment) -> Span:
    """The span from the least to the most that any arm can pay. An end may be infinite."""
    lows, highs = zip(*(arm.support for arm in environment.arms), strict=True)
    return Span(min(lows), max(highs))


def has_rare_events(environment: Environment) -> bool:
    """Whether the rewards vary, but far less than their range would allow."""
    return 0 < float(environment.deviations.max()) < environment.scale / 3


def _are_click_rates(environment: Environment, highest_mean: float) -> bool:
    """Whether a long run's means are so low in a bounded range that all of it would dwarf them."""
    rewards = rewards_span(environment)
    is_long = environment.horizon >= _LONG_RUN * environment.arm_count
    is_low = highest_mean - rewards.low < RARE * rewards.length
    return math.isfinite(rewards.length) and is_long and is_low


def in_percent(environment: Environment) -> bool:
    """Whether the arms are clicks so rare that their means are best written in percent."""
    return environment.pays_zero_or_one and 0 < environment.mean_limits[1] < _RAREST_IN_DECIMALS


def frames_every_reward(environment: Environment, highest_mean: float) -> bool:
    """Whether `around_means` gives all that the arms can pay, and so tells nothing of a mean."""
    is_bounded = math.isfinite(rewards_span(environment).length)
    has_wide_intervals = interval_reach(environment) > environment.scale / 2
    return is_bounded and has_wide_intervals and not _are_click_rates(environment, highest_mean)


def around_means(environment: Environment, limits: tuple[float, float] | None = None) -> Span:
    """The means' span, with room for the intervals that the horizon leads to, for any policy.

    Args:
        environment: The arms and the horizon.
        limits: The lowest and the highest mean, where one run's are known.
    """
    low, high = environment.mean_limits if limits is None else limits
    rewards = rewards_span(environment)
    reach = interval_reach(environment)
    if frames_every_reward(environment, high):
        return Span(rewards.low - 0.3 * reach, rewards.high + 0.8 * reach)
    least_reach = _LEAST_ROOM * (high - low)
    noise = float(environment.deviations.max())
    if has_rare_events(environment) or (noise > 0 and _are_click_rates(environment, high)):
        # The estimates then stray only by the actual noise, and the axis closes in to suit.
        reach = max(0.6 * reach * noise / environment.scale, least_reach)
        bottom = max(low - reach, rewards.low)
        top = min(high + ROOM_ABOVE * reach, rewards.high + reach)
        return Span(bottom, top).padded(RARE_PADDING)
    reach = max(reach, least_reach)
    return Span(low - reach, high + ROOM_ABOVE * reach).padded(PLAIN_PADDING)


def around_intervals(state: Round, also: Floats) -> Span:
    """The span of every finite interval of one round, and of the values in `also`."""
    values = np.concatenate([state.lower, state.upper, state.estimates, also])
    values = values[np.isfinite(values)]
    return Span(values.min(), values.max()).padded(0.1) if len(values) else Span(-1, 1)


@dataclass(frozen=True)
class RewardAxis:
    """The reward axis through a run: wide for the first pulls, then closing in on the means.

    The first intervals are some thirty times the last, so no one range shows both. The axis only
    ever narrows, a large step at a time, once the top index will fit for the rest of the run.

    Attributes:
        home: The span on which it closes in.
        rounds: The rounds at which it may narrow.
        tops: The highest index from each of those rounds onwards.
        widest: The span from the means up past the highest index of all.
    """

    home: Span
    rounds: Ints
    tops: Floats
    widest: Span

    @classmethod
    def of(cls, traces: Sequence[Trace], previous: "RewardAxis | None" = None) -> "RewardAxis":
        """The axis for traces that stand side by side. It keeps what it can of a previous one."""
        environment = traces[0].environment
        home = around_means(environment, traces[0].mean_limits)
        if previous:
            home = home.or_else(previous.home)
        rounds = log_spaced(1, environment.horizon, _SAMPLED_ROUNDS)
        tops = np.full(len(rounds), home.low)
        for trace in traces:
            # A policy with a step size may start from estimates far above the means.
            if trace.index_style.on_axis or isinstance(trace.policy, Stepping):
                tops = np.maximum(tops, _highest_marks(trace, rounds, floor=home.low))
        highest = float(tops.max())
        widest = Span(home.low, highest + 0.2 * max(highest - home.low, home.length))
        if previous:
            widest = widest.or_else(previous.widest)
        tops_from_then_on = np.maximum.accumulate(tops[::-1])[::-1]
        return cls(home, rounds, tops_from_then_on, widest)

    def at(self, round: int) -> Span:
        """The span in a round."""
        top = self.tops[np.searchsorted(self.rounds, round, side="right") - 1]
        room_for_label = 0.07 * self.home.length
        needed = top - self.home.high + room_for_label
        if needed <= 0:
            return self.home
        extra = 0.5 * self.home.length
        while extra < needed:
            extra *= _NARROWING_RATIO
        # A step that is nearly the widest span, or wider, gives way to that span.
        widest_extra = max(self.widest.high - self.home.high, needed)
        if widest_extra < 1.5 * extra:
            extra = widest_extra
        extra = float(extra)
        return Span(self.home.low - 0.9 * extra, self.home.high + extra)


def _highest_marks(trace: Trace, rounds: Ints, floor: float) -> Floats:
    """The highest finite index in each round, or estimate if indices are not on the axis."""
    pulls = trace.pulls_after(rounds - 1)
    estimates, indices = trace.read(trace.estimates_and_indices, rounds, pulls)
    heights = indices if trace.index_style.on_axis else estimates
    highest: Floats = heights.max(axis=1, where=np.isfinite(heights), initial=floor)
    return highest
