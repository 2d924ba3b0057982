"""The arms against one coordinate of the context: true lines, fitted lines, bands and rewards."""

import math
from collections.abc import Iterator

import numpy as np

from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.lines.dots import RewardSample
from bandit_explorer.presentation.charts.lines.grid import MOST_LISTED_ROWS, RowGrid
from bandit_explorer.presentation.charts.lines.slices import Slice, slice_of
from bandit_explorer.presentation.charts.marks import Axis, Stop
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.observed_axis import (
    UNIT,
    has_public_range,
    public_noise,
)
from bandit_explorer.presentation.view.axes.ranges import Frame, Span, rewards_span
from bandit_explorer.presentation.view.context_words import (
    coordinate_title,
    ignores_context,
    is_indicator,
    varying_coordinates,
)
from bandit_explorer.presentation.view.options.coordinate import GRID
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState

_POINTS = 81  # A band is drawn through so many values of the coordinate.
_RARE_CONTEXT = 0.0005  # The x axis leaves out the tails of a normal coordinate from this chance.
_ROUNDS_FOR_RANGE = 1000  # The y axis holds the true means of so many rounds.
_NOISE_REACH = 1.5  # It also holds rewards that lie so many standard deviations from those.
_FEWEST_STEPS = 3  # With hidden means, its ends move in steps of which it holds at least so many.
# These are shares of the span of the rewards.
_FITTED_PADDING = 0.03
_ROOM_BELOW = 0.08
_ROOM_ABOVE = 0.18


def shown_coordinate(context: Context, view: ViewState) -> int | None:
    """The coordinate (from 0) that the view `lines` is drawn against; None for the grid.

    A choice that an edit of the context has outdated counts as automatic.
    """
    choice = view.coordinate
    if not context.has_features or (choice == GRID and context.row_count):
        return None
    if isinstance(choice, int) and choice <= context.dimension:
        return choice - 1
    if 0 < context.row_count <= MOST_LISTED_ROWS:
        return None
    # An indicator has only two values, so it shows less than any other coordinate would.
    return min(varying_coordinates(context), key=lambda each: is_indicator(context.name_of(each)))


class Lines(Chart):
    """The chart of each arm's mean against one coordinate. For a few rows, it is a `RowGrid`.

    Attributes:
        coordinate: The coordinate on the x axis, from 0.
        sample: The rewards that are drawn as dots.
        is_truth_linear: Whether the true lines are exact, and not just the best fit.
    """

    key = "lines"
    name = "Lines against the context"
    title = "Lines"
    y_axis = Axis("reward")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._snapshot = snapshot
        context = snapshot.scenario.required_context
        coordinate = shown_coordinate(context, self.view)
        assert coordinate is not None
        self.coordinate = coordinate
        self.x_axis = Axis(coordinate_title(context, coordinate))
        lows, highs = context.coordinate_limits(_RARE_CONTEXT)
        self._x_span = Span(float(lows[coordinate]), float(highs[coordinate])).padded(0)
        self.sample = RewardSample(snapshot.trace, coordinate)
        self.is_truth_linear = not any(arm.means for arm in snapshot.scenario.arms)
        self._y_span = None if self.view.means_hidden else self._around_true_means()
        self.note = self._note(context)

    @classmethod
    def variant_for(cls, scenario: Scenario, view: ViewState) -> type[Chart]:
        if scenario.context and shown_coordinate(scenario.context, view) is None:
            return RowGrid
        return cls

    @classmethod
    def suits(cls, scenario: Scenario) -> bool:
        return scenario.context is not None

    @classmethod
    def opening_policy(cls, scenario: Scenario) -> int | None:
        """The first policy that uses the context, or else the first of all."""
        if scenario.context is None:
            return None
        return next((at for at, each in enumerate(scenario.policies) if each.uses_context), 0)

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if scenario.context is None:
            return "This scenario has no context. Give it one under Edit, features, context…"
        if cls.variant_for(scenario, view) is RowGrid:
            return RowGrid.why_not(scenario, view)
        return ""

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        return super().export_keywords(as_table=as_table) | {"coordinate"}

    def _note(self, context: Context) -> str:
        sentences = []
        if ignores_context(self._snapshot):
            sentences.append("This policy ignores the context, so its lines are flat")
        if set(varying_coordinates(context)) - {self.coordinate}:
            sentences.append("The lines hold the other coordinates at this round's values")
        return ". ".join(sentences)

    def slice_at(self, snapshot: Snapshot, x_span: Span) -> Slice:
        """The lines along a span of the x axis, at the cursor of a snapshot of the same run."""
        return slice_of(snapshot, self.coordinate, np.linspace(*x_span, _POINTS))

    def x_span(self) -> Span:
        return self._x_span

    def frame(self, *, every_bound: bool = False) -> Frame:
        frame = self.frame_at(self._snapshot)
        if not every_bound:
            return frame
        lines = self.slice_at(self._snapshot, frame.x)
        values = np.concatenate([lines.lower, lines.upper, lines.estimates, frame.y], axis=None)
        return Frame(frame.x, Span.of(values).padded(_FITTED_PADDING))

    def frame_at(self, snapshot: Snapshot) -> Frame:
        """The axes' ranges at a cursor. They move only while the means are hidden, and seldom."""
        y_span = self._y_span if self._y_span else self._around_rewards_seen(snapshot)
        low = y_span.low - _ROOM_BELOW * y_span.length
        return Frame(self._x_span, Span(low, y_span.high + _ROOM_ABOVE * y_span.length))

    def _around_true_means(self) -> Span:
        environment = self._snapshot.scenario.environment
        rewards = rewards_span(environment)
        if math.isfinite(rewards.length) and rewards.length > 0:
            return rewards
        rounds = np.arange(1, min(environment.horizon, _ROUNDS_FOR_RANGE) + 1)
        means = self._snapshot.trace.means_in(rounds)
        at_start = self._snapshot.at(self._snapshot.cursor._replace(round=1))
        lines = self.slice_at(at_start, self._x_span)
        low, high = Span.of(np.concatenate([means, lines.truth], axis=None))
        reach = _NOISE_REACH * float(environment.deviations.max())
        return Span(low - reach, high + reach).padded(0)

    def _around_rewards_seen(self, snapshot: Snapshot) -> Span:
        """A span that follows from the rewards drawn so far, and widens in large steps."""
        environment = snapshot.scenario.environment
        if has_public_range(environment):
            return UNIT
        seen = self.sample.ever_shown(snapshot.cursor.played)
        noise = public_noise(environment)
        low, high = Span.of(seen) if len(seen) else Span(0, 0)
        span = Span(low - noise / 2, high + noise / 2).padded(0)
        step = 2.0 ** math.floor(math.log2(span.length / _FEWEST_STEPS))
        return span.rounded_outwards(step)

    def subtitle(self, stop: Stop) -> str:
        return ""

    def table(self) -> Iterator[tables.Row]:
        truth_heading = "true_mean" if self.is_truth_linear else "best_fit"
        yield ["arm", "name", "x", truth_heading, "estimate", "lower", "upper", "draw"]
        lines = self.slice_at(self._snapshot, self._x_span)
        arrays = (lines.truth, lines.estimates, lines.lower, lines.upper, lines.draws)
        for arm, label in enumerate(self._snapshot.scenario.arm_labels):
            columns = [tables.cells(array[arm]) for array in arrays]
            for numbers in zip(tables.cells(lines.x), *columns, strict=True):
                yield [arm + 1, tables.inert(label), *numbers]
