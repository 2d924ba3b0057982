"""One pass over a table of rewards, as far as its layouts share it."""

import re
from abc import abstractmethod

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_MAGNITUDE
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.tables import headings
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.limits import MAX_COUNT
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.rewards.observations import Observations
from bandit_explorer.io.tables.structure.body import Chunk
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.column_readers import WinColumn
from bandit_explorer.io.tables.structure.head import Head
from bandit_explorer.io.tables.structure.row_scan import RowScan

IS_TOTALS = "a row of totals"
IS_SUM = "the sum of the rows above it"
FEWEST_SUMMED = 3  # A row with no label is taken for a sum only below at least so many rows.
SUM_TOLERANCE = 1e-6
_TOO_LARGE = f"is beyond the limit of ±{MAX_MAGNITUDE:,} for a reward"


class Scan(RowScan):
    """Reads the rows in chunks, which each layout `take`s into its `observations`."""

    arm_column = ""

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        """`mark` is the decimal mark if the user has chosen one, and otherwise empty."""
        super().__init__(head, mark)
        self.layout = layout
        self.observations = Observations()
        self.names: list[str] = []
        self.number_count = 0  # So many cells have given a reward.
        self._wins = None if layout.win is None else WinColumn(layout.win)

    @property
    def says_rates(self) -> bool:
        """Whether the table says that each row has the rate of its many observations."""
        return False

    @abstractmethod
    def observation_counts(self) -> Floats:
        """Each arm's number of observations, once every chunk is taken."""

    def run(self, progress: Progress) -> None:
        super().run(progress)
        self._account_for_marks()
        self._account_for_words()

    def _account_for_words(self) -> None:
        if self._wins is None:
            return
        losses = self._wins.words(0)
        if not self._wins.words(1):
            win = str(self.layout.win)
            raise BanditError(f"no cell says {quoted(win)}; {suggestion(win, losses)}", "win")
        if len({word.casefold() for word in losses}) > 1:
            self.remarks.append(f"These all count as 0: {listed(losses)}.")

    def rewards(self, chunk: Chunk, column: TableColumn) -> Floats:
        """A column's cells as rewards, with NaN for those that are missing."""
        if self._wins:
            return self._wins.read(self.words(chunk, column))
        rewards = self._read(chunk, column, whole=False)
        self._refuse(chunk, np.abs(rewards) > MAX_MAGNITUDE, column, _TOO_LARGE)
        return rewards

    def counts(self, chunk: Chunk, column: TableColumn) -> Floats:
        """A column's cells as whole numbers from 0, with NaN for those that are missing."""
        counts = self._read(chunk, column, whole=True)
        wrong = (counts < 0) | (counts > MAX_COUNT) | (counts > np.floor(counts))
        problem = f"is no count: a whole number from 0 to {MAX_COUNT:,}"
        if headings.RATE.fullmatch(column.heading):
            problem += "; for a rate, give its trials as the weight"
        self._refuse(chunk, wrong, column, problem)
        return counts

    def _with_remedy(self, problem: str, column: TableColumn, *, whole: bool) -> BanditError:
        if whole or re.search(r"\d", "".join(column.distinct)):
            return super()._with_remedy(problem, column, whole=whole)
        return BanditError(f"{problem}; if the reward is a word, say which one is a win", "win")
