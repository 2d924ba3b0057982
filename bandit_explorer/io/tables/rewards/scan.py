"""One pass over a table's rows, as far as the layouts share it. Every row is accounted for."""

import re
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_MAGNITUDE
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.limits import MAX_COUNT
from bandit_explorer.io.tables.notices import LeftOut, listed
from bandit_explorer.io.tables.rewards.observations import Observations
from bandit_explorer.io.tables.sources.delimited import DelimitedText
from bandit_explorer.io.tables.structure.body import Chunk, body_chunks, leave_out_top
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.column_readers import (
    BadCell,
    DecimalMark,
    NumberColumn,
    WinColumn,
)
from bandit_explorer.io.tables.structure.head import Head

IS_TOTALS = "a row of totals"
IS_SUM = "the sum of the rows above it"
FEWEST_SUMMED = 3  # A row with no label is taken for a sum only below at least so many rows.
SUM_TOLERANCE = 1e-6
_TOO_LARGE = f"is beyond the limit of ±{MAX_MAGNITUDE:,} for a reward"


class Scan(ABC):
    """Reads the rows in chunks, which each layout `take`s into its `observations`."""

    arm_column = ""

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        """`mark` is the decimal mark if the user has chosen one, and otherwise empty."""
        self.head = head
        self.layout = layout
        self.observations = Observations()
        self.left_out = LeftOut(head.source.row_name)
        self.names: list[str] = []
        self.remarks: list[str] = []
        self.number_count = 0  # So many cells have given a reward.
        self._mark = mark
        self._wins = None if layout.win is None else WinColumn(layout.win)
        self._readers: dict[int, NumberColumn] = {}

    @property
    def says_rates(self) -> bool:
        """Whether the table says that each row has the rate of its many observations."""
        return False

    @abstractmethod
    def take(self, chunk: Chunk) -> None:
        """Count some rows, or account for leaving them out."""

    @abstractmethod
    def observation_counts(self) -> Floats:
        """Each arm's number of observations, once every chunk is taken."""

    def run(self, progress: Progress) -> None:
        leave_out_top(self.head, self.left_out)
        for chunk in body_chunks(self.head, progress):
            self.take(chunk)
        self._account_for_marks()
        self._account_for_words()

    def _account_for_marks(self) -> None:
        if self._mark and not any(reader.has_text for reader in self._readers.values()):
            problem = "no number is stored as text, so there is no decimal mark to choose"
            raise BanditError(problem, "decimal")
        if mixed := [at for at, reader in self._readers.items() if reader.decimal.is_mixed]:
            self.remarks.append(
                f"Some cells of {listed(self.head.columns[at].name for at in mixed)} have the "
                "other decimal mark. Both 2,5 and 2.5 were read as two and a half."
            )

    def _account_for_words(self) -> None:
        if self._wins is None:
            return
        losses = self._wins.words(0)
        if not self._wins.words(1):
            win = str(self.layout.win)
            raise BanditError(f"no cell says {quoted(win)}; {suggestion(win, losses)}", "win")
        if len({word.casefold() for word in losses}) > 1:
            self.remarks.append(f"These all count as 0: {listed(losses)}.")

    def without(self, chunk: Chunk, gone: NDArray[np.bool_], reason: str) -> Chunk:
        """Leave out some rows. Those that are blank hold nothing, and need no notice."""
        held = [at for at in np.flatnonzero(gone).tolist() if "".join(chunk.rows[at]).strip()]
        self.left_out.add(reason, chunk.numbers[held].tolist())
        return chunk.only(~gone)

    def without_headers(self, chunk: Chunk, column: TableColumn) -> Chunk:
        """Leave out the header, where files that were joined repeat it."""
        if not column.heading or column.heading not in chunk.column(column.position):
            return chunk
        header = self.head.rows[self.head.header - 1]
        again = [list(map(cells.name_in, row[: len(header)])) == header for row in chunk.rows]
        return self.without(chunk, np.array(again), "the header again")

    def place(self, chunk: Chunk, at: int, column: TableColumn) -> str:
        """Where a cell is, for a message. `at` is its row's position in the chunk."""
        name = quoted(column.heading) if column.heading else column.name
        return f"row {self.head.source.row_name(int(chunk.numbers[at]))}, {name}"

    def _refuse(
        self, chunk: Chunk, wrong: NDArray[np.bool_], column: TableColumn, problem: str
    ) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            cell = quoted(chunk.rows[at][column.position])
            raise BanditError(f"{self.place(chunk, at, column)}: {cell} {problem}")

    def words(self, chunk: Chunk, column: TableColumn) -> list[str]:
        """A column's cells as they are. A formula with no stored value is refused."""
        words = chunk.column(column.position)
        if self.head.source.is_typed:
            lacking = np.array([word is cells.UNCALCULATED for word in words], bool)
            self._refuse(chunk, lacking, column, cells.UNCALCULATED.problem)
        return words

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

    def _may_be_misdecoded(self, cell: str) -> bool:
        """Whether a sign beside a number may be a currency's, read in the wrong code page."""
        source = self.head.source
        is_code_page = isinstance(source, DelimitedText) and not source.is_unicode
        return is_code_page and not cell.isascii() and any(map(str.isdigit, cell))

    def _read(self, chunk: Chunk, column: TableColumn, *, whole: bool) -> Floats:
        at = column.position
        if at not in self._readers:
            decimal = DecimalMark(self._mark, self.head.presumed_mark(whole=whole), whole=whole)
            self._readers[at] = NumberColumn(decimal, may_be_typed=self.head.source.is_typed)
        try:
            return self._readers[at].read(chunk.column(at))
        except BadCell as bad:
            raise self._explained(bad, chunk, column, whole=whole) from None

    def _explained(
        self, bad: BadCell, chunk: Chunk, column: TableColumn, *, whole: bool
    ) -> BanditError:
        """The error of a cell that is no number, with its place and the likeliest remedy."""
        cell = chunk.rows[bad.position][column.position]
        problem = f"{self.place(chunk, bad.position, column)}: {bad.error.problem}"
        if bad.error.field or isinstance(cell, cells.TypedCell):
            return BanditError(problem, bad.error.field)
        if self._may_be_misdecoded(cell):
            problem += "; if it looks wrong, choose the text's encoding"
            return BanditError(problem, "encoding")
        if not (whole or re.search(r"\d", "".join(column.distinct))):
            problem += "; if the reward is a word, say which one is a win"
            return BanditError(problem, "win")
        return BanditError(f"{problem}; mend the cell, or empty it")
