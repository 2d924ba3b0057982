"""The base class of the charts of one run over time."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, distinct
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.charts.contract import ROUND_SCALES, Chart
from bandit_explorer.presentation.charts.marks import Axis, Mark, Role, Stop
from bandit_explorer.presentation.charts.notes import change_marks
from bandit_explorer.presentation.charts.traits import Timing
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted

FRAMING_SAMPLES = 120  # The y axis is fitted to the curves at about so many rounds.
WIDEST_VALUE = "00,000"  # The legend keeps room for a value as wide as this.

_EARLY_SAMPLES = 6  # So many more rounds are sampled at the start, where curves are steepest.
_MOST_TABLE_ROWS = 10_000


class OneRunChart(Chart):
    """A chart whose marks have a value `after` any round, so that it is sharp at any zoom.

    Its stops are numbers of completed rounds, from 0 to the horizon.
    """

    scales: ClassVar[tuple[str, ...]] = ROUND_SCALES
    timing = Timing.UNFOLDING
    x_axis = Axis("round t", whole=True)

    def __init__(
        self, snapshot: Snapshot, title: str, quantity: str, horizon: int | None = None
    ) -> None:
        """Set up the axes, to which a subclass adds its curves.

        Args:
            snapshot: What is on show.
            title: The chart's title.
            quantity: The title of the y axis.
            horizon: The curves' last round, if it may differ from the snapshot's horizon.
        """
        super().__init__(snapshot)
        self.title = self.scale.titled(title)
        self.y_axis = Axis(self.scale.titled(quantity))
        self.horizon = snapshot.scenario.horizon if horizon is None else horizon
        self._axis_end = self.last_round_on_axis(snapshot, self.horizon)
        self._played = min(snapshot.cursor.played, self.horizon)
        self._latest_samples: dict[tuple[Mark, ...], tuple[Hashable, Sequence[Mark]]] = {}
        self._latest_y: dict[Mark, tuple[int, float]] = {}
        if not snapshot.game:
            self.unlisted += change_marks(snapshot.scenario, self.view)

    @property
    def units(self) -> object:
        return type(self), self.scale, self.view.means_hidden, self.horizon

    def rebuild_key(self, snapshot: Snapshot) -> Hashable:
        return self.last_round_on_axis(snapshot, self.horizon)

    def x_span(self) -> Span:
        return self.scale.round_span(self.horizon)

    def frame(self, *, every_bound: bool = False) -> Frame:
        last = self.horizon if every_bound else self._axis_end
        return self.frame_until(last, every_bound=every_bound)

    def frame_until(self, last: int, *, every_bound: bool = False) -> Frame:
        """The frame for rounds up to `last`: the curves, and bounds that leave them readable."""
        x_span = self.scale.round_span(last)
        rounds = self.sample_rounds(x_span, FRAMING_SAMPLES, last)
        curves = [self.readings(mark, rounds) for mark in self.curves + self.ghosts]
        bounds = self._bounds_up_to(last)
        return Frame(x_span, self.scale.y_span(curves, bounds, every_bound=every_bound))

    def bound_readings(self, x_span: Span) -> list[Floats]:
        return self._bounds_up_to(self.stop_near(x_span.high))

    def _bounds_up_to(self, last: int) -> list[Floats]:
        """The last reading of each bound that shows on an axis that ends with this round."""
        readings = []
        for mark in self.bounds:
            if not mark.is_marker:
                readings.append(self.readings(mark, np.array([last])))
            elif self._round_of_marker(mark) <= last:
                readings.append(self.readings(mark, np.array([self.horizon])))
        return readings

    def _round_of_marker(self, mark: Mark) -> int:
        assert mark.evaluation is not None
        return self._axis_end if self.is_held_in_view(mark.evaluation) else self.horizon

    def sample_rounds(self, x_span: Span, count: int, last: int) -> Ints:
        """About `count` rounds, evenly spread over a span of the axis, and none after `last`."""
        even = self.scale.rounds(np.linspace(*x_span, count), self.horizon)
        early = np.geomspace(max(even[0], 1), max(even[1], 1), _EARLY_SAMPLES).astype(np.int64)
        just_outside = [even[0] - 1, even[-1] + 1]  # With these, a line reaches the plot's edges.
        rounds = np.concatenate([even, early, just_outside])
        return distinct(np.clip(rounds, min(self.scale.first_round, last), last))

    def sampled(self, marks: Sequence[Mark], x_span: Span, count: int, last: int) -> Sequence[Mark]:
        """The marks with their `x` and `y` filled in at `sample_rounds`, ready to be painted.

        The latest are kept, since the labels are placed by the same points that are then painted.
        """
        key, wanted = tuple(marks), (x_span, count, last)
        if key not in self._latest_samples or self._latest_samples[key][0] != wanted:
            self._latest_samples[key] = wanted, list(self._sample(marks, *wanted))
        return self._latest_samples[key][1]

    def _sample(self, marks: Sequence[Mark], x_span: Span, count: int, last: int) -> Iterator[Mark]:
        if not marks:
            return
        rounds = self.sample_rounds(x_span, count, last)
        for mark in marks:
            if not mark.after:
                yield replace(mark, x=mark.x[mark.x <= last])
                continue
            if mark.is_marker:
                at_horizon = self.readings(mark, np.array([self.horizon]))
                yield replace(mark, x=np.array([self._round_of_marker(mark)]), y=at_horizon)
                continue
            low, high = mark.between(rounds) if mark.between else (None, None)
            yield replace(mark, x=rounds, y=self.readings(mark, rounds), low=low, high=high)

    def readings(self, mark: Mark, rounds: Ints) -> Floats:
        """A mark's values after some rounds, in the y axis's units. A bound is NaN at round 0."""
        assert mark.after is not None
        if mark.role == Role.BOUND:
            values = np.where(rounds > 0, mark.after(np.maximum(rounds, 1)), np.nan)
        else:
            values = mark.after(rounds)
        return self.scale.reading(values, rounds)

    def ghost_of(self, mark: Mark, earlier: Chart) -> Mark:
        assert isinstance(earlier, OneRunChart)
        earlier_horizon = earlier.horizon

        def after(rounds: Ints) -> Floats:
            assert mark.after is not None
            values = mark.after(np.minimum(rounds, earlier_horizon))
            return np.where(rounds <= earlier_horizon, values, np.nan)

        return Mark("", mark.role, mark.position, after=after)

    def stop_near(self, x: float) -> int:
        return int(self.scale.rounds(np.array([x]), self.horizon)[0])

    def stop_read(self, snapshot: Snapshot, hovered: Stop) -> int:
        completed = min(snapshot.cursor.completed, self.horizon)
        if hovered is None:
            return completed
        last_readable = completed if snapshot.hides_future else self.horizon
        return min(hovered, last_readable)

    def x_at(self, stop: int) -> float:
        return stop

    def y_at(self, mark: Mark, stop: int) -> float:
        # In each frame, a curve's marker and its label both ask.
        latest_stop, y = self._latest_y.get(mark, (None, 0.0))
        if latest_stop != stop:
            y = float(self.readings(mark, np.array([stop]))[0])
            self._latest_y[mark] = stop, y
        return y

    def subtitle(self, stop: Stop) -> str:
        return f"after {counted(self.horizon if stop is None else stop, 'round')}"

    def _round_read(self, mark: Mark, stop: Stop) -> int:
        """The round at which a mark is read. A bound for the horizon only is always read there."""
        if stop is None or mark.is_marker:
            return self.horizon
        return stop

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        round = self._round_read(mark, stop)
        return brief(self.y_at(mark, round)), mark.remark(round)

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        return WIDEST_VALUE, ""

    def table_rounds(self) -> Ints:
        """Every round that has been played or, of very many, an evenly spread sample."""
        count = min(self._played, _MOST_TABLE_ROWS)
        return np.arange(1, count + 1, dtype=np.int64) * self._played // max(count, 1)

    def table(self) -> Iterator[tables.Row]:
        """A column for each curve, bound and ghost, in that order. The scale changes no number."""
        rounds = self.table_rounds()
        columns: dict[str, Sequence[object]] = {"round": rounds.tolist()}

        def add_curve(name: str, mark: Mark) -> None:
            assert mark.after is not None
            columns[tables.unique_name(name, columns)] = tables.cells(mark.after(rounds))

        for mark in self.curves:
            add_curve(mark.heading, mark)
        for mark in self.bounds:
            if mark.evaluation:
                values = mark.evaluation.along(rounds)
                columns[tables.bound_column(mark.evaluation)] = tables.cells(values)
        for mark in self.ghosts:
            name = mark.column if mark.column else mark.position + 1
            add_curve(f"ghost:{name}", mark)
        return tables.of_columns(columns)
