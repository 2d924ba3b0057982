"""The ranges of the axes through a run: wide for the first ellipses, then closing in."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, log_spaced
from bandit_explorer.presentation.charts.ellipse.picture import NEGLIGIBLE_LENGTH, ellipses_of
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot

_SAMPLED_ROUNDS = 30  # The ellipses are looked up at about so many rounds.
_SAMPLED_CONTEXTS = 200
_PADDING = 0.13  # This share of the longer side is added all round, for the arms' names.
_STEP = 1.3  # The axes close in by this factor at a time.
_MOST_STEPS = 5  # Any wider, and the arms would be too small to tell apart.
_FILL = 0.96  # An ellipse may reach so far towards the edge. It moves between the sampled rounds.


def frame_around(points: Floats) -> Frame:
    """A frame that holds the origin and some points, with a margin."""
    low, high = points.min(axis=0, initial=0), points.max(axis=0, initial=0)
    longer_side = float((high - low).max())
    if longer_side < NEGLIGIBLE_LENGTH:
        longer_side = 1.0
    # A flat frame would give no measure of how far an ellipse passes its long sides.
    margins = _PADDING * longer_side + np.maximum(longer_side / 2 - (high - low), 0) / 2
    low, high = (low - margins).tolist(), (high + margins).tolist()
    return Frame(Span(low[0], high[0]), Span(low[1], high[1]))


def enlarged(span: Span, factor: float) -> Span:
    """A span that is `factor` times as long, about the same middle."""
    extra = (factor - 1) * span.length / 2
    return Span(span.low - extra, span.high + extra)


@dataclass(frozen=True)
class Framing:
    """The frame in each round. It closes in on its home in a few steps.

    Attributes:
        home: The frame that holds the arms and θ.
        rounds: The rounds at which the frame may change.
        frames: The frame from each of those rounds on.
    """

    home: Frame
    rounds: Ints
    frames: list[Frame]

    @classmethod
    def of(cls, snapshot: Snapshot, columns: list[int], previous: Frame | None = None) -> "Framing":
        """The framing of a snapshot's run. It keeps a `previous` home if that still serves."""
        home = frame_around(_fixed_points(snapshot)[:, columns])
        if previous:
            home = Frame(home.x.or_else(previous.x), home.y.or_else(previous.y))
        rounds = log_spaced(1, snapshot.scenario.horizon, _SAMPLED_ROUNDS)
        extents = [_extent_in(snapshot, round, columns, home) for round in rounds.tolist()]
        steps = np.array([extent.steps for extent in extents])
        if snapshot.view.means_hidden:  # Later estimates would tell of a hidden θ.
            return cls(home, rounds, [_widened(home, count) for count in steps.tolist()])

        # The frame never widens again, and has no room on a side that no later ellipse reaches.
        steps = np.maximum.accumulate(steps[::-1])[::-1]
        frames = []
        for count in steps.tolist():
            first = int(np.argmax(steps == count))
            corners = np.vstack([extent.corners for extent in extents[first:]])
            frames.append(_trimmed(_widened(home, count), corners, home))
        return cls(home, rounds, frames)

    def at(self, round: int) -> Frame:
        return self.frames[int(np.searchsorted(self.rounds, round, side="right")) - 1]


class _Extent(NamedTuple):
    """The room that the fit of one round takes."""

    steps: int  # A frame must be so many steps wider than the home, to hold the fit.
    corners: Floats  # The fit lies within the box round these points, which are rows of (x, y).


def _widened(home: Frame, steps: int) -> Frame:
    return Frame(enlarged(home.x, _STEP**steps), enlarged(home.y, _STEP**steps))


def _trimmed(frame: Frame, points: Floats, home: Frame) -> Frame:
    """A frame, cut down to what holds the home and some points, with a margin round those."""
    needed = frame_around(points)
    spans = []
    for whole, of_points, of_home in zip(frame, needed, home, strict=True):
        low = max(whole.low, min(of_points.low, of_home.low))
        high = min(whole.high, max(of_points.high, of_home.high))
        spans.append(Span(low, high))
    return Frame(*spans)


def _fixed_points(snapshot: Snapshot) -> Floats:
    """The arms' features or some of the run's contexts, and θ unless it is hidden."""
    environment = snapshot.scenario.environment
    if environment.has_context:
        last = min(_SAMPLED_CONTEXTS, environment.horizon)
        vectors = snapshot.trace.contexts_in(np.arange(1, last + 1))
    else:
        vectors = environment.arm_features
    if snapshot.view.means_hidden:
        return vectors
    return np.vstack([vectors, environment.true_weights])


def _extent_in(snapshot: Snapshot, round: int, columns: list[int], home: Frame) -> _Extent:
    trace = snapshot.trace
    fit = trace.policy.linear_fit(trace.stats_at(round, updated=False))
    if fit is None:
        return _Extent(0, np.empty((0, 2)))
    estimates = fit.theta[:, columns]
    corners = [estimates]
    for_ellipses = 0
    for ellipse in ellipses_of(fit, columns):
        corners += [ellipse.centre - ellipse.reach, ellipse.centre + ellipse.reach]
        for_ellipses = max(for_ellipses, _steps_to_hold(ellipse.centre, ellipse.reach, home))
    steps = max(_steps_to_hold(estimates, 0, home), min(for_ellipses, _MOST_STEPS))
    return _Extent(steps, np.vstack(corners))


def _steps_to_hold(centres: Floats, reach: Floats | float, home: Frame) -> int:
    """How many steps wider a frame must be, to hold all that is within `reach` of some points."""
    middle = np.mean(home, axis=1)
    half_sides = np.array([home.x.length, home.y.length]) / 2
    factor = float(((np.abs(centres - middle) + reach) / half_sides).max()) / _FILL
    return math.ceil(math.log(factor, _STEP)) if factor > 1 else 0
