"""The arms' reward axis, fitted to their marks. It holds still between a few steps.

A look is one of the few hundred moments of a run at which the marks are measured. The axis can move
only at a look.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.posterior import BetaPosterior
from bandit_explorer.presentation.view.axes.observed_axis import (
    PULLS_TO_CLOSE_IN,
    UNIT,
    has_public_range,
    looks,
    public_noise,
    read_after,
)
from bandit_explorer.presentation.view.axes.ranges import Span, rewards_span
from bandit_explorer.simulation.trace import Trace

# These are shares of the span of the marks.
_LABEL_ROOM = 0.11  # This stays free above the highest mark, for its number.
_LEAST_LABEL_ROOM = 0.075  # An axis that leaves less above the highest mark no longer holds it.
_FOOT_ROOM = 0.07
_ROOM_ABOVE_REWARDS = 0.08
_LOWER_END_REACH = 0.5  # An interval is cut off this far below the lowest estimate or mean.
# The axis takes in the most and the least that the arms can pay, if those are this near.
_NEAR_ABOVE = 0.36
_NEAR_BELOW = 1.0
_ROOM_TO_MOVE = 0.05  # An axis that cannot look ahead has this to spare at each end.
_ROOM_TO_RISE = 0.15  # It has this much more above marks that have just risen.

# An axis is too long if more than these shares of it lie above the marks, or below them.
_MOST_EMPTY_ABOVE = 0.31
_MOST_EMPTY_BELOW = 0.3

_SETTLED_SHARE = 0.25  # The last span is fitted to the marks from this share of the run onwards.
_POSTERIOR_REACH = 2.75  # A posterior is framed to so many standard deviations.
_ESTIMATE_REACH = 2  # A hidden mean is allowed for within so many standard errors.
_REACH_WITHOUT_NOISE = 0.1  # With no noise to go by, the room is this share of the estimates.
_RECENT_LOOKS = 40  # With a context and hidden means, the axis holds the marks of so many looks.

_ANY_REWARD = Span(-math.inf, math.inf)


@dataclass(frozen=True)
class FittedAxis:
    """A reward axis that the marks fill, with less than a third of it empty above them.

    With the means on show, it is chosen from the whole run, so it only ever closes in. With the
    means hidden, it follows from the rewards drawn so far, and may also have to widen.

    Attributes:
        played: Numbers of played rounds at which the axis may move, rising from 0.
        marks: The span of the marks that the axis must hold from each of those onwards.
        spans: The axis from each of those onwards.
        means_hidden: Whether the axis owes nothing to the true means or to coming rewards.
    """

    played: Ints
    marks: Sequence[Span]
    spans: Sequence[Span]
    means_hidden: bool

    @classmethod
    def of(cls, traces: Sequence[Trace], *, means_hidden: bool, widen: bool) -> "FittedAxis":
        """The axis for traces that stand side by side.

        Without `widen`, it makes no room for the wide intervals of the first rounds.
        """
        environment = traces[0].environment
        played = looks(traces)
        heights = _Heights.of(traces, played)
        if means_hidden:
            rewards = UNIT if has_public_range(environment) else _ANY_REWARD
            marks = _marks_so_far(environment, heights, played, rewards, widen=widen)
            return cls(played, marks, _steps_forwards(marks, rewards), means_hidden)
        rewards = rewards_span(environment)
        marks = _marks_from_then_on(heights, Span(*traces[0].mean_limits), rewards)
        settled = int(np.searchsorted(played, _SETTLED_SHARE * environment.horizon))
        if not widen:
            marks = [marks[settled]] * len(marks)
        return cls(played, marks, _steps_backwards(marks, rewards, settled), means_hidden)

    def at(self, cursor: Cursor) -> Span:
        return self.spans[self._look(cursor)]

    def keeping(self, previous: "FittedAxis", cursor: Cursor) -> "FittedAxis":
        """This axis with the span that a `previous` one has at the cursor, wherever that serves.

        An edit then moves the marks and leaves the axis alone.
        """
        kept = previous.at(cursor)
        # Nothing passes between the two kinds: a span from the true means would give them away.
        is_same_kind = self.means_hidden == previous.means_hidden
        if not is_same_kind or not _serves(kept, self.marks[self._look(cursor)]):
            return self
        spans = [
            kept if _serves(kept, marks) else span
            for marks, span in zip(self.marks, self.spans, strict=True)
        ]
        return replace(self, spans=spans)

    def _look(self, cursor: Cursor) -> int:
        # An axis that can look ahead moves only between rounds. The other waits for the reward.
        played = cursor.played if self.means_hidden else cursor.round - 1
        return int(np.searchsorted(self.played, played, side="right")) - 1


class _Heights(NamedTuple):
    """Where the marks stand. Each array has a row for each look, and NaN for what is not drawn."""

    estimates: Floats
    whole: Floats  # These must be in view: indices, upper ends, and both ends of a posterior.
    lower_ends: Floats  # These may be cut off.

    @classmethod
    def of(cls, traces: Sequence[Trace], played: Ints) -> "_Heights":
        by_trace = [read_after(trace, partial(cls._of_stats, trace), played) for trace in traces]
        return cls(*map(_joined, zip(*by_trace, strict=True)))

    @classmethod
    def _of_stats(cls, trace: Trace, stats: ArmStatistics) -> "_Heights":
        estimates, indices = trace.estimates_and_indices(stats)
        with np.errstate(divide="ignore", invalid="ignore"):
            interval = trace.policy.interval(stats)
            posterior = trace.policy.posterior(stats)
        whole = [indices if trace.index_style.on_axis else estimates]
        lower_ends = np.full((len(estimates), 1), np.nan)
        if interval is not None:
            lower_ends = interval[0]
            whole.append(interval[1])
        if posterior is not None:
            limits = UNIT if isinstance(posterior, BetaPosterior) else _ANY_REWARD
            with np.errstate(invalid="ignore"):
                for reach in (-_POSTERIOR_REACH, _POSTERIOR_REACH):
                    whole.append(np.clip(posterior.mean + reach * posterior.sd, *limits))
        return cls(estimates, np.hstack(whole), lower_ends)


def _joined(arrays: Sequence[Floats]) -> Floats:
    """The arrays side by side, with NaN in place of anything infinite."""
    values = np.hstack(arrays)
    return np.where(np.isfinite(values), values, np.nan)


def _lowest(values: Floats) -> Floats:
    """The least of each row, or NaN if the row has no number."""
    return np.asarray(np.fmin.reduce(values, axis=1))


def _highest(values: Floats) -> Floats:
    return np.asarray(np.fmax.reduce(values, axis=1))


def _with_lower_ends(low: Floats, high: Floats, heights: _Heights, rewards: Span) -> Floats:
    """`low`, taken down to the intervals' ends as far as those are near and could be a mean."""
    limit = np.maximum(low - _LOWER_END_REACH * (high - low), rewards.low)
    return np.fmin(low, np.maximum(_lowest(heights.lower_ends), limit))


def _marks_from_then_on(heights: _Heights, means: Span, rewards: Span) -> list[Span]:
    """For each look, the span of the true means and of the marks in all the rest of the run."""
    values = np.hstack([heights.estimates, heights.whole])
    high = np.fmax(_highest(values), means.high)
    low = _with_lower_ends(np.fmin(_lowest(values), means.low), high, heights, rewards)
    low = np.minimum.accumulate(low[::-1])[::-1]
    high = np.maximum.accumulate(high[::-1])[::-1]
    return _as_spans(low, high, rewards)


def _marks_so_far(
    environment: Environment, heights: _Heights, played: Ints, rewards: Span, *, widen: bool
) -> list[Span]:
    """For each look, the span of its marks and of likely means, from public facts alone."""
    low = np.nan_to_num(_lowest(heights.estimates))
    high = np.nan_to_num(_highest(heights.estimates))
    pulls_each = np.maximum(played / environment.arm_count, 1)
    if rewards == UNIT:
        # Within [0, 1], the variance of a reward is at most its mean.
        likely_top = high + _ESTIMATE_REACH * np.sqrt(np.abs(high) / pulls_each)
        is_too_soon = (pulls_each < PULLS_TO_CLOSE_IN) | (high <= 0)
        high = np.maximum(high, np.where(is_too_soon, 1, np.minimum(likely_top, 1)))
        low = np.minimum(low, 0)
    else:
        if noise := public_noise(environment):
            reach = _ESTIMATE_REACH * noise / np.sqrt(pulls_each)
        else:
            reach = _REACH_WITHOUT_NOISE * np.maximum(np.abs(low), np.abs(high))
        low = low - reach
        high = high + reach
    if widen:
        high = np.fmax(high, _highest(heights.whole))
        low = _with_lower_ends(np.fmin(low, _lowest(heights.whole)), high, heights, rewards)
    # Until a round's update, the marks are still those of the look before.
    was_drawn = ~np.isnan(heights.estimates[:-1]).all(axis=1)
    low[1:] = np.where(was_drawn, np.minimum(low[1:], low[:-1]), low[1:])
    high[1:] = np.where(was_drawn, np.maximum(high[1:], high[:-1]), high[1:])
    if environment.has_context:  # The marks move with each context, and the axis must not.
        low = _recent(low).min(axis=1)
        high = _recent(high).max(axis=1)
    return _as_spans(low, high, rewards)


def _recent(values: Floats) -> Floats:
    """A row for each look, with its value and those of the looks just before it."""
    padded = np.pad(values, (_RECENT_LOOKS - 1, 0), mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, _RECENT_LOOKS)


def _as_spans(low: Floats, high: Floats, rewards: Span) -> list[Span]:
    """A span for each look. It starts at the least that the arms can pay, if that is near."""
    is_near = low - rewards.low <= _NEAR_BELOW * (high - low)
    low = np.where(is_near, np.minimum(low, rewards.low), low)
    return [Span(*ends) for ends in zip(low.tolist(), high.tolist(), strict=True)]


def _around(marks: Span, rewards: Span) -> Span:
    """The axis that suits some marks best."""
    low = marks.padded(_FOOT_ROOM).low
    high = marks.padded(_LABEL_ROOM).high
    if 0 <= rewards.high - marks.high <= _NEAR_ABOVE * marks.length:
        high = max(high, Span(marks.low, rewards.high).padded(_ROOM_ABOVE_REWARDS).high)
    return Span(low, high)


def _holds(span: Span, marks: Span) -> bool:
    return span.low < marks.low and marks.high + _LEAST_LABEL_ROOM * marks.length <= span.high


def _serves(span: Span, marks: Span) -> bool:
    """Whether an axis holds the marks, and they fill it."""
    fills_top = span.high - marks.high <= _MOST_EMPTY_ABOVE * span.length
    fills_bottom = marks.low - span.low <= _MOST_EMPTY_BELOW * span.length
    return fills_top and fills_bottom and _holds(span, marks)


def _steps_backwards(marks: Sequence[Span], rewards: Span, settled: int) -> list[Span]:
    """A span for each look, in as few steps as will serve marks that only ever close in.

    The last span is in use for most of the run, so it is fitted no earlier than look `settled`.
    """
    spans: list[Span] = []
    for last in reversed(range(len(marks))):
        if spans and _holds(spans[-1], marks[last]):
            spans.append(spans[-1])
            continue
        earliest = 0 if spans else settled
        first = last
        while first > earliest and _serves(_around(marks[first - 1], rewards), marks[last]):
            first -= 1
        spans.append(_around(marks[first], rewards))
    return spans[::-1]


def _steps_forwards(marks: Sequence[Span], rewards: Span) -> list[Span]:
    """A span for each look, which is the one before for as long as that serves."""
    spans: list[Span] = []
    for own_marks in marks:
        if own_marks == rewards:  # Marks within the range of the rewards need no room to move.
            spans.append(_around(own_marks, rewards))
        elif spans and _serves(spans[-1], own_marks):
            spans.append(spans[-1])
        else:
            low, high = _around(own_marks, rewards).padded(_ROOM_TO_MOVE)
            if spans and own_marks.high > marks[len(spans) - 1].high:
                high += _ROOM_TO_RISE * own_marks.length
            spans.append(Span(low, high))
    return spans
