"""One pass over a table's rows, whatever they mean. Every row is accounted for."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.notices import LeftOut, listed
from bandit_explorer.io.tables.sources.delimited import DelimitedText
from bandit_explorer.io.tables.structure.body import Chunk, body_chunks, leave_out_top
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.column_readers import BadCell, DecimalMark, NumberColumn
from bandit_explorer.io.tables.structure.head import Head


class RowScan(ABC):
    """Reads the rows in chunks, which a subclass `take`s."""

    def __init__(self, head: Head, mark: str) -> None:
        """`mark` is the decimal mark if the user has chosen one, and otherwise empty."""
        self.head = head
        self.left_out = LeftOut(head.source.row_name)
        self.remarks: list[str] = []
        self._mark = mark
        self._readers: dict[int, NumberColumn] = {}

    @abstractmethod
    def take(self, chunk: Chunk) -> None:
        """Count some rows, or account for leaving them out."""

    def run(self, progress: Progress) -> None:
        """Take all the rows."""
        leave_out_top(self.head, self.left_out)
        for chunk in body_chunks(self.head, progress):
            self.take(chunk)

    @property
    def notices(self) -> list[str]:
        """What the user should know about how the table was read."""
        return [*self.head.source.notices, *self.left_out.notices(), *self.remarks]

    def _account_for_marks(self) -> None:
        if self._mark and not any(reader.has_text for reader in self._readers.values()):
            problem = "no number is stored as text, so there is no decimal mark to choose"
            raise BanditError(problem, "decimal")
        if mixed := [at for at, reader in self._readers.items() if reader.decimal.is_mixed]:
            self.remarks.append(
                f"Some cells of {listed(self.head.columns[at].name for at in mixed)} have the "
                "other decimal mark. Both 2,5 and 2.5 were read as two and a half."
            )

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
        return self.place_of(int(chunk.numbers[at]), column)

    def place_of(self, row_number: int, column: TableColumn) -> str:
        """Where a cell is, for a message."""
        name = quoted(column.heading) if column.heading else column.name
        return f"row {self.head.source.row_name(row_number)}, {name}"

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

    def _reader(self, column: TableColumn, *, whole: bool) -> NumberColumn:
        """The reader of a column's numbers, which remembers its decimal mark."""
        at = column.position
        if at not in self._readers:
            decimal = DecimalMark(self._mark, self.head.presumed_mark(whole=whole), whole=whole)
            self._readers[at] = NumberColumn(decimal, may_be_typed=self.head.source.is_typed)
        return self._readers[at]

    def _read(self, chunk: Chunk, column: TableColumn, *, whole: bool) -> Floats:
        try:
            return self._reader(column, whole=whole).read(chunk.column(column.position))
        except BadCell as bad:
            raise self._explained(bad, chunk, column, whole=whole) from None

    def _may_be_misdecoded(self, cell: str) -> bool:
        """Whether a sign beside a number may be a currency's, read in the wrong code page."""
        source = self.head.source
        is_code_page = isinstance(source, DelimitedText) and not source.is_unicode
        return is_code_page and not cell.isascii() and any(map(str.isdigit, cell))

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
        return self._with_remedy(problem, column, whole=whole)

    def _with_remedy(self, problem: str, column: TableColumn, *, whole: bool) -> BanditError:
        """The error for a `problem` with a cell whose text is simply no number."""
        return BanditError(f"{problem}; mend the cell, or empty it")
