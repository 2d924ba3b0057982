"""Which reward axis the arms' plot has."""

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.view.axes.fitted_axis import FittedAxis
from bandit_explorer.presentation.view.axes.ranges import RewardAxis, Span
from bandit_explorer.presentation.view.reward_shapes import span_of_shapes
from bandit_explorer.presentation.view.snapshot import Snapshot


class ArmsAxis:
    """The reward axis through a run, for a snapshot's view state.

    It is fitted to the marks. A page without `fit_axes` has an axis that frames the means instead,
    or the estimates while those are hidden. Either keeps what it can of a `previous` axis.
    It also takes in the arms' violins, while they are drawn.
    """

    def __init__(self, snapshot: Snapshot, previous: "ArmsAxis | None" = None) -> None:
        view = snapshot.view
        traces = [each.trace for each in snapshot.pair]
        self._widens: bool = view.widen
        earlier = previous._axis if previous else None
        self._observed = None
        self._axis: FittedAxis | RewardAxis
        if view.fit_axes:
            self._axis = FittedAxis.of(traces, means_hidden=view.means_hidden, widen=view.widen)
            if isinstance(earlier, FittedAxis):
                self._axis = self._axis.keeping(earlier, snapshot.cursor)
        else:
            self._axis = RewardAxis.of(traces, earlier if isinstance(earlier, RewardAxis) else None)
            self._observed = snapshot.observed_axis(with_indices=view.widen)
        self._violins = None
        if view.shows_violins:
            self._violins = span_of_shapes(snapshot.scenario.arms, Span(*traces[0].mean_limits))

    def at(self, cursor: Cursor) -> Span:
        span = self._of_marks(cursor)
        if self._violins is None:
            return span
        return Span(min(span.low, self._violins.low), max(span.high, self._violins.high))

    def _of_marks(self, cursor: Cursor) -> Span:
        if isinstance(self._axis, FittedAxis):
            return self._axis.at(cursor)
        if self._observed:
            return self._observed.at(cursor)
        return self._axis.at(cursor.round) if self._widens else self._axis.home
