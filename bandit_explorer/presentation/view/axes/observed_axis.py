"""The reward axis while the true means are hidden. It follows from what has been observed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, distinct, log_spaced
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.presentation.view.axes.ranges import (
    PLAIN_PADDING,
    RARE,
    RARE_PADDING,
    ROOM_ABOVE,
    Span,
    interval_reach,
)
from bandit_explorer.simulation.trace import Trace

UNIT = Span(0, 1)
_LOOKS = 200  # The axis is reconsidered after so many rounds, log spaced, and at each first pull.
_FIRST_PULLS_WITHIN = 10_000  # First pulls are sought within so many rounds.
PULLS_TO_CLOSE_IN = 50  # Rare rewards get a shorter axis after so many pulls for each arm.
_ROOM_TO_MOVE = 0.06  # A new axis has this share of its length to spare at each end.
_MOST_SPARE = 3  # An axis that is so many times too long closes in.
_RARE_HEADROOM = 2.5  # An axis for rare rewards reaches so many times the highest estimate.
_LEAST_ROOM = 0.3  # The room round the estimates is at least this share of their spread.
_LABEL_ROOM = 0.15  # This share of the axis stays free above the highest index.


@dataclass(frozen=True)
class ObservedAxis:
    """A reward axis that no reward moves before it has been drawn, and no true mean moves at all.

    It holds still for as long as the estimates fit and fill it.

    Attributes:
        played: Numbers of rounds that have had their pull, rising from 0.
        spans: The axis from each of those numbers onwards.
    """

    played: Ints
    spans: Sequence[Span]

    @classmethod
    def of(cls, traces: Sequence[Trace], *, with_indices: bool) -> "ObservedAxis":
        """The axis for the traces that stand side by side, wide enough for indices if asked."""
        environment = traces[0].environment
        played = looks(traces)
        observed = [_observed(trace, played) for trace in traces]
        estimates = np.hstack([own_estimates for own_estimates, _ in observed])
        indices = np.hstack([own_indices for _, own_indices in observed])
        spans: list[Span] = []
        for look, rounds in enumerate(played.tolist()):
            wanted = _around_estimates(environment, _finite(estimates[look]), rounds)
            if with_indices:
                wanted = _reaching(wanted, _finite(indices[look]))
            if not spans:
                spans.append(wanted)
            elif _serves(spans[-1], wanted):
                spans.append(spans[-1])
            else:
                spans.append(wanted.padded(_ROOM_TO_MOVE))
        return cls(played, spans)

    def at(self, cursor: Cursor) -> Span:
        return self.spans[int(np.searchsorted(self.played, cursor.played, side="right")) - 1]


def looks(traces: Sequence[Trace]) -> Ints:
    """The numbers of played rounds at which the axis may move."""
    spaced = log_spaced(1, traces[0].environment.horizon, _LOOKS)
    first_pulls = []
    for trace in traces:
        _, first_indices = np.unique(trace.choices[:_FIRST_PULLS_WITHIN], return_index=True)
        first_pulls.append(first_indices + 1)
    return distinct(np.concatenate([[0], spaced, *first_pulls]))


def read_after(
    trace: Trace, reader: Callable[[ArmStatistics], Sequence[Floats]], played: Ints
) -> list[Floats]:
    """What `reader` makes of the policy's next choice, after each number of played rounds."""
    following = np.minimum(played + 1, trace.environment.horizon)
    return trace.read(reader, following, trace.pulls_after(played))


def _observed(trace: Trace, played: Ints) -> tuple[Floats, Floats]:
    """The arms' estimates and indices, with a row for each number of played rounds.

    For a policy whose indices are not drawn on the axis, the estimates stand in for them.
    """
    estimates, indices = read_after(trace, trace.estimates_and_indices, played)
    return estimates, indices if trace.index_style.on_axis else estimates


def _serves(span: Span, wanted: Span) -> bool:
    """Whether the axis may stay as it is: it nearly holds what is wanted, and does not dwarf it."""
    slack = _ROOM_TO_MOVE * wanted.length
    holds = span.low <= wanted.low + slack and wanted.high - slack <= span.high
    return holds and span.length < _MOST_SPARE * wanted.length


def _finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def has_public_range(environment: Environment) -> bool:
    """Whether the range of the rewards is no secret, as that of coins is.

    The range of a constant arm is its mean, and that of a table is two of its values.
    """
    return environment.in_unit_interval and all(arm.scale > 0 for arm in environment.arms)


def public_noise(environment: Environment) -> float:
    """The largest sd of a Gaussian arm, which stays on show while the means are hidden; or 0."""
    return max((arm.sd for arm in environment.arms if isinstance(arm, Gaussian)), default=0.0)


def _around_estimates(environment: Environment, estimates: Floats, rounds: int) -> Span:
    """The span that suits the estimates after so many rounds, from public facts alone."""
    pulls_each = rounds / environment.arm_count
    if has_public_range(environment):
        return _within_range(UNIT, estimates, pulls_each)
    seen = Span(estimates.min(), estimates.max()) if len(estimates) else Span(0, 0)
    noise = public_noise(environment)
    if noise:
        # An arm's next reward, and its estimate after few pulls, can be this far from the others.
        reach = 2 * noise / math.sqrt(max(pulls_each, 1))
        reach = max(reach, noise * interval_reach(environment) / environment.scale)
    else:
        # With no noise to go by, the room is a tenth of the estimates' size.
        reach = 0.1 * max(abs(seen.low), abs(seen.high))
    reach = max(reach, _LEAST_ROOM * seen.length)
    return Span(seen.low - reach, seen.high + ROOM_ABOVE * reach).padded(PLAIN_PADDING)


def _within_range(rewards: Span, estimates: Floats, pulls_each: float) -> Span:
    """All that bounded arms can pay; or its lowest part, once high rewards have proved rare."""
    highest = float(estimates.max(initial=rewards.low)) - rewards.low
    if pulls_each >= PULLS_TO_CLOSE_IN and 0 < highest < RARE * rewards.length:
        return Span(rewards.low, rewards.low + _RARE_HEADROOM * highest).padded(RARE_PADDING)
    return Span(rewards.low - 0.15 * rewards.length, rewards.high + 0.4 * rewards.length)


def _reaching(span: Span, indices: Floats) -> Span:
    """The span, widened to take in the highest index, and nearly as far downwards."""
    excess = float(indices.max(initial=span.low)) + _LABEL_ROOM * span.length - span.high
    if excess <= 0:
        return span
    return Span(span.low - 0.9 * excess, span.high + 1.3 * excess)
