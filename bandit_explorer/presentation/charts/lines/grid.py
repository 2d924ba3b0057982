"""The grid of a context's rows by the arms: what each arm pays in each row, and who pulls it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.bandit.contexts.means import means_by_row
from bandit_explorer.model.bandit.instance import gaps_of
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import UNIT_FRAME, Chart
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.context_words import ignores_context
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.trace import Trace

MOST_LISTED_ROWS = 12  # More rows than this are gathered by their best arm.


class GridCells(NamedTuple):
    """The grid at a cursor. Each array has a row for each of its lines, and a column for each arm.

    Attributes:
        pulls: How often the arm has been pulled in the line's rows.
        values: The policy's estimate; or the average reward, if the grid `has_averages`.
        current: The line that holds the round's row.
    """

    pulls: Ints
    values: Floats
    current: int

    def share(self, line: int, arm: int) -> float:
        """An arm's share of the pulls in a line."""
        return float(self.pulls[line, arm] / max(self.pulls[line].sum(), 1))


class RowGrid(Chart):
    """The view `lines` as a grid. A line of it is one row or, of many, all that share a best arm.

    Attributes:
        labels: The name of each line.
        means: Each line's true means, averaged over its rows; NaN while they are hidden.
        is_best: Which arms are best in each line; none while the means are hidden.
        is_gathered: Whether a line holds many rows.
        has_averages: Whether the cells hold average rewards, for want of estimates by row.
    """

    key = "lines"
    name = title = "Rows by arms"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._snapshot = snapshot
        scenario = snapshot.scenario
        self._context = context = scenario.required_context
        means = np.column_stack([means_by_row(context, arm).array for arm in scenario.arms])
        self.is_gathered = context.row_count > MOST_LISTED_ROWS
        if self.is_gathered:
            best_arms, self._line_of_row = np.unique(means.argmax(axis=1), return_inverse=True)
            self.labels = [f"{scenario.arm_labels[arm]} is best" for arm in best_arms.tolist()]
            lines = range(len(best_arms))
            means = np.array([means[self._line_of_row == line].mean(axis=0) for line in lines])
        else:
            self._line_of_row = np.arange(context.row_count)
            self.labels = [context.label_of(row) for row in range(context.row_count)]
        self.is_best: NDArray[np.bool_] = gaps_of(means, scenario.environment.scale) == 0
        self.means: Floats = means
        if self.view.means_hidden:
            self.is_best = np.zeros(means.shape, np.bool_)
            self.means = np.full(means.shape, np.nan)
        policy = snapshot.trace.policy
        self.has_averages = self.is_gathered or policy.is_user_class or bool(snapshot.game)
        self._totals = _CellTotals(snapshot.trace, self._line_of_row, len(self.labels))
        self.note = self._note(snapshot)

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if scenario.required_context.row_count > MOST_LISTED_ROWS and view.means_hidden:
            return "So many rows are gathered by their best arm, which is hidden with the means"
        return ""

    @property
    def value_word(self) -> str:
        return "average reward" if self.has_averages else self._snapshot.estimate_word

    def _note(self, snapshot: Snapshot) -> str:
        if self.is_gathered:
            sentences = [f"Where the pulls went in {self._context.row_count:,} rows, by best arm"]
        else:
            sentences = [
                f"In bold: the {self.value_word}",
                "In colour: the share of the row's pulls",
            ]
        if ignores_context(snapshot):
            sentences.insert(0, "This policy ignores the context")
        return ". ".join(sentences)

    def cells(self, snapshot: Snapshot) -> GridCells:
        """The grid at the cursor of a snapshot of the same run."""
        pulls, totals = self._totals.after(snapshot.cursor.completed)
        if self.has_averages:
            values = np.divide(totals, pulls, out=np.full(pulls.shape, np.nan), where=pulls > 0)
        else:
            cursor, trace = snapshot.cursor, snapshot.trace
            stats = trace.stats_by_row(cursor.round, updated=cursor.phase is Phase.UPDATE)
            values, _ = trace.estimates_and_indices(stats)
        return GridCells(pulls, values, int(self._line_of_row[snapshot.context_row]))

    def frame(self, *, every_bound: bool = False) -> Frame:
        """A placeholder, since the grid has no axes."""
        return UNIT_FRAME

    def subtitle(self, stop: Stop) -> str:
        return ""

    def table(self) -> Iterator[tables.Row]:
        value_heading = "average" if self.has_averages else "estimate"
        yield ["row", "arm", "name", "pulls", value_heading, "true_mean"]
        cells = self.cells(self._snapshot)
        names = [tables.inert(label) for label in self._snapshot.scenario.arm_labels]
        for line, label in enumerate(self.labels):
            values, means = tables.cells(cells.values[line]), tables.cells(self.means[line])
            for arm, name in enumerate(names):
                pulls = int(cells.pulls[line, arm])
                yield [tables.inert(label), arm + 1, name, pulls, values[arm], means[arm]]


class _CellTotals:
    """The pulls and the total reward of each cell, after any round.

    The rounds are sorted by their cell, so a reading takes one search for each cell.
    """

    def __init__(self, trace: Trace, line_of_row: Ints, line_count: int) -> None:
        environment = trace.environment
        self._shape = line_count, environment.arm_count
        rows = np.concatenate([trace.context_rows_in(rounds) for rounds in trace.batches()])
        cells = (line_of_row[rows] * environment.arm_count + trace.choices).astype(np.uint16)
        order = np.argsort(cells, kind="stable")
        stride = environment.horizon + 1
        # A round's key is its cell × stride + its number, so the keys are in ascending order.
        self._keys = cells[order].astype(np.int64) * stride + order + 1
        self._keys_at_start = np.arange(line_count * environment.arm_count) * stride
        self._starts = self._keys.searchsorted(self._keys_at_start)
        self._running_totals = np.concatenate([[0], trace.rewards[order].cumsum()])

    def after(self, completed: int) -> tuple[Ints, Floats]:
        ends = self._keys.searchsorted(self._keys_at_start + completed, side="right")
        totals = self._running_totals[ends] - self._running_totals[self._starts]
        return (ends - self._starts).reshape(self._shape), totals.reshape(self._shape)
