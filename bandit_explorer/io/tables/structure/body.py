"""The rows under a table's header, all of one width."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.tables.notices import LeftOut
from bandit_explorer.io.tables.sources.source import Chunks, TableRow
from bandit_explorer.io.tables.structure.head import Head


class Chunk:
    """Some rows of the same width. `numbers` holds each one's row number in the table, from 1."""

    def __init__(self, rows: list[TableRow], numbers: Ints) -> None:
        self.rows = rows
        self.numbers = numbers
        cells: list[str] = []
        for row in rows:  # This is faster than `itertools.chain`.
            cells += row
        self._cells = cells

    def column(self, position: int) -> list[str]:
        return self._cells[position :: len(self.rows[0])] if self.rows else []

    def only(self, kept: NDArray[np.bool_]) -> "Chunk":
        return Chunk([self.rows[at] for at in np.flatnonzero(kept).tolist()], self.numbers[kept])


def body_rows(head: Head, progress: Progress) -> Chunks:
    """The rows from the first row of data on, each with a cell for every column."""
    width = len(head.columns)
    for first, rows in head.source.chunks(progress):
        if first < head.start:
            rows = rows[head.start - first :]
            first = head.start
        if set(map(len, rows)) != {width}:
            _even_out(head, first, rows)
        yield first, rows


def body_chunks(head: Head, progress: Progress) -> Iterator[Chunk]:
    for first, rows in body_rows(head, progress):
        yield Chunk(rows, np.arange(first, first + len(rows)))


def _even_out(head: Head, first: int, rows: list[TableRow]) -> None:
    """Pad or trim the rows in place, or refuse one that has text beyond the last column."""
    width = len(head.columns)
    for number, row in enumerate(rows, first):
        if len(row) <= width:
            row += [""] * (width - len(row))
        elif "".join(row[width:]).strip():
            remedy = "give each column a heading"
            for delimiter in head.source.delimiters:
                remedy += f", and put quotes around any cell that holds {quoted(delimiter)}"
            raise BanditError(
                f"row {head.source.row_name(number)} has more cells than the {width} columns, "
                f"so the headings may be shifted; {remedy}"
            )
        else:
            del row[width:]


def leave_out_top(head: Head, left_out: LeftOut, offset: int = 0) -> None:
    """Record in `left_out` the rows of titles and notes that stand above the data.

    The `offset` is added to their row numbers. It tells apart the rows of tables that are joined.
    """
    for number, row in enumerate(head.rows[: head.start - 1], 1):
        if row and number != head.header:
            where = "above the header" if number < head.header else "above the data"
            left_out.add(where, [offset + number])
