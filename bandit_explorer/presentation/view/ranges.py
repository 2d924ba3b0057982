"""Axis ranges that hold still: chosen from the whole run, not from the round on screen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, distinct
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.action_values import Stepping
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.simulation.trace import Trace

_NARROWING_RATIO = 3
RARE = 0.15  # of the range of rewards, below which the means would be lost in all of it


class Span(NamedTuple):
    low: float
    high: float

    @property
    def length(self) -> float:
        return self.high - self.low

    def padded(self, share: float) -> "Span":
        """This span, longer by a share at each end, and never of zero length."""
        pad = max(self.length * share, 1e-9 * abs(self.high)) if self.length > 1e-12 else 0.5
        return Span(self.low - pad, self.high + pad)

    def or_else(self, previous: "Span | None") -> "Span":
        """The previous span while it serves, so an edit moves the data, not the axis; else this."""
        if previous is None or self.length < 0.5 * previous.length:
            return self
        slack = 0.06 * self.length
        fits = previous.low <= self.low + slack and self.high - slack <= previous.high
        return previous if fits else self


class Frame(NamedTuple):
    x: Span
    y: Span

    def with_ranges(self, ranges: Mapping[str, Span], *, of_arms: bool) -> "Frame":
        """This frame, with those of a scene's ranges that are about its plot."""
        if of_arms:
            return Frame(self.x, ranges.get("reward", self.y))
        return Frame(ranges.get("x", self.x), ranges.get("y", self.y))


def of_arms_only(ranges: Mapping[str, Span]) -> dict[str, Span]:
    """A scene's ranges without its chart's."""
    return {axis: span for axis, span in ranges.items() if axis == "reward"}


def interval_reach(environment: Environment) -> float:
    """About how far the intervals reach from the estimates by the horizon."""
    return environment.scale * min(1, 20 * math.sqrt(environment.arm_count / environment.horizon))


def rewards_span(environment: Environment) -> Span:
    """From the least to the most that any arm can pay. An end may be infinite."""
    lows, highs = zip(*(arm.support for arm in environment.arms), strict=True)
    return Span(min(lows), max(highs))


def _are_clicks(environment: Environment, highest_mean: float) -> bool:
    """Whether the means are so low in a bounded range that all of it would dwarf them."""
    rewards = rewards_span(environment)
    is_long = environment.horizon >= 200 * environment.arm_count
    is_low = highest_mean - rewards.low < RARE * rewards.length
    return math.isfinite(rewards.length) and is_long and is_low


def frames_every_reward(environment: Environment, highest_mean: float) -> bool:
    """Whether `around_means` gives all that the arms can pay, and so tells nothing of a mean."""
    is_bounded = math.isfinite(rewards_span(environment).length)
    has_wide_intervals = interval_reach(environment) > environment.scale / 2
    return is_bounded and has_wide_intervals and not _are_clicks(environment, highest_mean)


def around_means(environment: Environment, limits: tuple[float, float] | None = None) -> Span:
    """The means' span, with room for the intervals that the horizon leads to, for any policy.

    The `limits` are the lowest and the highest mean, where one run's are known.
    """
    low, high = limits or environment.mean_limits
    least, most = rewards_span(environment)
    reach = interval_reach(environment)
    if frames_every_reward(environment, high):
        return Span(least - 0.3 * reach, most + 0.8 * reach)
    noise = float(environment.deviations.max())
    are_clicks = _are_clicks(environment, high)
    if noise > 0 and (are_clicks or noise < environment.scale / 3):  # rare events
        reach = max(0.6 * reach * noise / environment.scale, 0.2 * (high - low))
        return Span(max(low - reach, least), min(high + 1.2 * reach, most + reach)).padded(0.06)
    reach = max(reach, 0.2 * (high - low))
    return Span(low - reach, high + 1.2 * reach).padded(0.02)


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
    """

    home: Span
    rounds: Ints
    tops: Floats  # the highest index from each of `rounds` onwards
    widest: Span  # from the means up past the highest index of all

    @classmethod
    def of(cls, traces: Sequence[Trace], previous: "RewardAxis | None" = None) -> "RewardAxis":
        environment = traces[0].environment
        home = around_means(environment, traces[0].mean_limits)
        home = home.or_else(previous.home if previous else None)
        rounds = distinct(np.geomspace(1, environment.horizon, 200).round().astype(np.int64))
        tops = np.full(len(rounds), home.low)
        for trace in (t for t in traces if t.index_style.on_axis or isinstance(t.policy, Stepping)):
            stats = trace.stats(rounds, trace.pulls_after(rounds - 1))
            estimates, indices = trace.estimates_and_indices(stats)
            indices = indices if trace.index_style.on_axis else estimates
            tops = np.maximum(tops, indices.max(1, where=np.isfinite(indices), initial=home.low))
        highest = float(tops.max())
        widest = Span(home.low, highest + 0.2 * max(highest - home.low, home.length))
        widest = widest.or_else(previous.widest if previous else None)
        return cls(home, rounds, np.maximum.accumulate(tops[::-1])[::-1], widest)

    def at(self, round: int) -> Span:
        top = self.tops[np.searchsorted(self.rounds, round, side="right") - 1]
        excess = top - self.home.high + 0.07 * self.home.length  # room for the index's label
        if excess <= 0:
            return self.home
        extra = 0.5 * self.home.length
        while extra < excess:
            extra *= _NARROWING_RATIO
        widest = max(self.widest.high - self.home.high, excess)
        extra = float(widest if widest < 1.5 * extra else extra)
        return Span(self.home.low - 0.9 * extra, self.home.high + extra)
