"""One pass over a table's rows, as far as the layouts share it. Every row is accounted for."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_MAGNITUDE
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.head import Column, Head
from bandit_explorer.io.tables.layout import Layout
from bandit_explorer.io.tables.limits import MAX_COUNT
from bandit_explorer.io.tables.notices import LeftOut, listed
from bandit_explorer.io.tables.observations import Observations
from bandit_explorer.io.tables.source import Row

IS_TOTALS = "a row of totals"


class Chunk:
    """Some rows of the same width, with their `numbers` in a spreadsheet."""

    def __init__(self, rows: list[Row], numbers: Ints) -> None:
        self.rows, self.numbers = rows, numbers
        self._cells = list(chain.from_iterable(rows))

    def column(self, position: int) -> list[str]:
        return self._cells[position :: len(self.rows[0])] if self.rows else []

    def place(self, at: int, column: Column) -> str:
        name = quoted(column.heading) if column.heading else column.name
        return f"row {self.numbers[at]:,}, {name}"

    def refuse(self, wrong: NDArray[np.bool_], column: Column, problem: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            cell = quoted(self.rows[at][column.position])
            raise BanditError(f"{self.place(at, column)}: {cell} {problem}")


class Scan:
    """Reads the rows in chunks, which each layout `take`s into its `observations`."""

    arm_column = ""

    def __init__(self, head: Head, layout: Layout, mark: str) -> None:
        self.head, self.layout, self._mark = head, layout, mark
        self.observations, self.left_out = Observations(), LeftOut()
        self.names: list[str] = []
        self.remarks: list[str] = []
        self._wins = None if layout.win is None else cells.WinColumn(layout.win)
        self._readers: dict[int, cells.NumberColumn] = {}

    def take(self, chunk: Chunk) -> None:
        raise NotImplementedError

    def totals(self) -> Floats:
        """Each arm's number of observations, once every chunk is taken."""
        raise NotImplementedError

    def run(self, progress: Progress) -> None:
        for chunk in self._chunks(progress):
            self.take(chunk)
        self._account_for_words()

    def _chunks(self, progress: Progress) -> Iterator[Chunk]:
        start, width = self.head.start, len(self.head.columns)
        for first, rows in self.head.source.chunks(progress):
            numbers = np.arange(first, first + len(rows))
            if first < start:
                self._account_for_top(rows[: start - first], first)
                rows, numbers = rows[start - first :], numbers[start - first :]
            if set(map(len, rows)) != {width}:
                self._even_out(rows, numbers)
            yield Chunk(rows, numbers)

    def _even_out(self, rows: list[Row], numbers: Ints) -> None:
        width = len(self.head.columns)
        for at, row in enumerate(rows):
            if len(row) <= width:
                row += [""] * (width - len(row))
            elif "".join(row[width:]).strip():
                raise BanditError(
                    f"row {numbers[at]:,} has more cells than the {width} columns; give each "
                    "column a heading, and put quotes around any cell that holds "
                    f"{quoted(self.head.source.delimiter)}"
                )
            else:
                del row[width:]

    def _account_for_top(self, rows: list[Row], first: int) -> None:
        for number, row in enumerate(rows, first):
            if number != self.head.header and "".join(row).strip():
                where = "above the header" if number < self.head.header else "above the data"
                self.left_out.add(where, [number])

    def _account_for_words(self) -> None:
        if self._wins is None:
            return
        losses = self._wins.words(0)
        if not self._wins.words(1):
            win = str(self.layout.win)
            raise BanditError(f"no cell says {quoted(win)}; {suggestion(win, losses)}", "win")
        if not losses:
            self.remarks.append("Every reward is a win. If an empty cell is a loss, write it in.")
        if len({word.casefold() for word in losses}) > 1:
            self.remarks.append(f"These all count as 0: {listed(losses)}.")

    def without(self, chunk: Chunk, gone: NDArray[np.bool_], reason: str) -> Chunk:
        """Leave out some rows. Those that are blank hold nothing, and need no notice."""
        held = [at for at in np.flatnonzero(gone).tolist() if "".join(chunk.rows[at]).strip()]
        self.left_out.add(reason, chunk.numbers[held].tolist())
        kept = np.flatnonzero(~gone)
        return Chunk([chunk.rows[at] for at in kept.tolist()], chunk.numbers[kept])

    def without_headers(self, chunk: Chunk, column: Column) -> Chunk:
        """Leave out the header, where files that were joined repeat it."""
        if not column.heading or column.heading not in chunk.column(column.position):
            return chunk
        header = self.head.rows[self.head.header - 1]
        again = [list(map(cells.name_in, row[: len(header)])) == header for row in chunk.rows]
        return self.without(chunk, np.array(again), "the header again")

    def rewards(self, chunk: Chunk, column: Column) -> Floats:
        if self._wins:
            return self._wins.read(chunk.column(column.position))
        rewards = self._read(chunk, column, whole=False)
        problem = f"is beyond the limit of ±{MAX_MAGNITUDE:,} for a reward"
        chunk.refuse(np.abs(rewards) > MAX_MAGNITUDE, column, problem)
        return rewards

    def counts(self, chunk: Chunk, column: Column) -> Floats:
        counts = self._read(chunk, column, whole=True)
        wrong = (counts < 0) | (counts > MAX_COUNT) | (counts > np.floor(counts))
        chunk.refuse(wrong, column, f"is no count: a whole number from 0 to {MAX_COUNT:,}")
        return counts

    def _read(self, chunk: Chunk, column: Column, *, whole: bool) -> Floats:
        if (at := column.position) not in self._readers:
            mark = self._mark or self.head.mark_of(column)
            doubts = whole or self.head.source.delimiter == ";"
            self._readers[at] = cells.NumberColumn(mark, whole=whole, doubts_points=doubts)
        try:
            return self._readers[at].read(chunk.column(at))
        except cells.BadCell as bad:
            problem = f"{chunk.place(bad.position, column)}: {bad.error.problem}"
            if not (bad.error.field or whole or re.search(r"\d", "".join(column.distinct))):
                problem += "; if the reward is a word, say which one is a win"
                raise BanditError(problem, "win") from None
            remedy = "" if bad.error.field else "; mend the cell, or empty it"
            raise BanditError(problem + remedy, bad.error.field) from None
