"""Reading some columns of a labelled table in full.

A table is often sorted, so what a column holds is decided on all its cells, and not on the first.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_ROWS
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.limits import MAX_LABELLED_CELLS
from bandit_explorer.io.tables.sources.source import TableRow
from bandit_explorer.io.tables.structure.body import Chunk
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.column_readers import BadCell
from bandit_explorer.io.tables.structure.head import Head
from bandit_explorer.io.tables.structure.row_scan import RowScan

NO_WORD = -1  # This is the code of a cell that has no value.
_CELLS_AT_ONCE = 1000  # Once the first have settled the decimal mark, the rest are read quickly.
_DIGIT = re.compile(r"\d")


def has_no_value(cell: str) -> bool:
    """Whether a cell is missing in a column of words, where "none" and "-" may mean something."""
    return cells.is_unknown(cell) or cell.strip() == "?"


def refuse_too_many_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise BanditError(f"has more than the limit of {MAX_ROWS:,} rows; take a sample")


class WholeColumn:
    """All the cells of one column.

    Attributes:
        column: Its heading and its position.
        cells: Its cell in each row.
        numbers: Each cell's number, or NaN if it is missing; None unless every cell is either.
        bad_cell: If it has digits but is not a column of numbers, the first cell that is none.
    """

    def __init__(self, column: TableColumn) -> None:
        self.column = column
        self.cells: list[str] = []
        self.numbers: Floats | None = None
        self.bad_cell: BadCell | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def _names(self) -> dict[str, str]:
        """The tidied word for each spelling that has a value."""
        return {cell: cells.name_in(cell) for cell in set(self.cells) if not has_no_value(cell)}

    @cached_property
    def words(self) -> list[str]:
        """Its different words, in alphabetical order."""
        words = {str(name) for name in self._names.values() if name}
        return sorted(words, key=lambda word: (word.casefold(), word))

    @cached_property
    def codes(self) -> Ints:
        """Each cell's position among the `words`, or `NO_WORD`."""
        positions = {word: position for position, word in enumerate(self.words)}
        codes = {cell: positions.get(name, NO_WORD) for cell, name in self._names.items()}
        return np.array([codes.get(cell, NO_WORD) for cell in self.cells], np.int64)


class LabelledScan(RowScan):
    """Keeps the cells of the label and of the features, in the rows that have a label.

    Args:
        head: The table.
        label: The column of the labels.
        features: The other columns to keep.
        mark: The decimal mark if the user has chosen one, and otherwise empty.
    """

    def __init__(
        self, head: Head, label: TableColumn, features: Sequence[TableColumn], mark: str
    ) -> None:
        super().__init__(head, mark)
        self.label = WholeColumn(label)
        self.features = [WholeColumn(column) for column in features]
        self._columns = [self.label, *self.features]
        self._row_numbers: list[int] = []

    def take(self, chunk: Chunk) -> None:
        label = self.label.column
        chunk = self.without_headers(chunk, label)
        # Among numbers, a dash is a missing cell too.
        is_missing = cells.is_missing if label.is_numeric else has_no_value
        labels = self.words(chunk, label)
        missing = {cell for cell in set(labels) if is_missing(cells.name_in(cell))}
        if missing:
            is_unlabelled = np.array([cell in missing for cell in labels])
            chunk = self.without(chunk, is_unlabelled, f"no {quoted(label.name)}")
        chunk = self._without_notes_and_totals(chunk)

        for whole in self._columns:
            whole.cells += self.words(chunk, whole.column)
        self._row_numbers += chunk.numbers.tolist()
        refuse_too_many_rows(len(self._row_numbers))
        if len(self._row_numbers) * len(self._columns) > MAX_LABELLED_CELLS:
            problem = f"has more than the limit of {MAX_LABELLED_CELLS:,} cells"
            raise BanditError(f"{problem}; choose fewer features, or take a sample of the rows")

    def _without_notes_and_totals(self, chunk: Chunk) -> Chunk:
        """Leave out the rows below a table's data, whose first cell might pass for a label."""
        is_note = np.array([self._is_note(row) for row in chunk.rows], bool)
        if is_note.any():
            chunk = self.without(chunk, is_note, "only one cell")
        first_cells = chunk.column(0)
        totals = {cell for cell in set(first_cells) if cells.says_total(cell.strip())}
        totals = {cell for cell in totals if not self._is_usual_first_cell(cell)}
        if totals:
            is_totals = np.array([cell in totals for cell in first_cells])
            chunk = self.without(chunk, is_totals, "a row of totals")
        return chunk

    def _is_note(self, row: TableRow) -> bool:
        return not any(row[1:]) and not self._is_usual_first_cell(row[0])

    def _is_usual_first_cell(self, cell: str) -> bool:
        """Whether several of the first rows start with this cell, which is then data."""
        return self._first_cell_counts[cell.strip()] > 1

    @cached_property
    def _first_cell_counts(self) -> Counter[str]:
        return Counter(row[0] for row in self.head.rows if row)

    def run(self, progress: Progress) -> None:
        """Take all the rows, and then read the numbers of each column that holds only numbers."""
        super().run(lambda share: progress(share / 2))
        for done, whole in enumerate(self._columns):
            progress((1 + done / len(self._columns)) / 2)
            self._read_numbers(whole)
        self._account_for_marks()

    def _read_numbers(self, whole: WholeColumn) -> None:
        if not any(map(_DIGIT.search, whole.cells)):
            return  # The reader would take "yes" and "no" for numbers.
        reader = self._reader(whole.column, whole=False)
        parts = []
        for start in range(0, len(whole.cells), _CELLS_AT_ONCE):
            try:
                parts.append(reader.read(whole.cells[start : start + _CELLS_AT_ONCE]))
            except BadCell as bad:
                self._note_bad_cell(whole, BadCell(start + bad.position, bad.error))
                return
        whole.numbers = np.concatenate(parts)

    def _note_bad_cell(self, whole: WholeColumn, bad: BadCell) -> None:
        """Take a column for words, unless the cell only leaves the decimal mark in doubt."""
        if bad.error.field:
            problem = f"{self.place_in(whole, bad.position)}: {bad.error.problem}"
            raise BanditError(problem, bad.error.field) from None
        whole.bad_cell = bad
        del self._readers[whole.column.position]

    def place_in(self, whole: WholeColumn, position: int) -> str:
        """Where a column's cell is, for a message. `position` counts the rows that were kept."""
        return self.place_of(self._row_numbers[position], whole.column)
