"""What every kind of table has in common: rows of cells, which are read some hundreds at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bandit_explorer.base.progress import Progress, ignore_progress

TableRow = list[str]
# Each chunk is its first row's number, as a spreadsheet shows it, and its rows.
Chunks = Iterator[tuple[int, list[TableRow]]]

_CHUNK_ROWS = 600  # With so few alive at a time, the garbage collector seldom runs.


@dataclass(frozen=True, kw_only=True)
class TableSource(ABC):
    """A table's rows of cells, before anything is known of what they mean."""

    name: str = ""  # This is the name of its file, if it has one.
    header: int | None = None  # This is the header's row, if that is known already.
    notices: tuple[str, ...] = ()

    @abstractmethod
    def chunks(self, progress: Progress = ignore_progress) -> Chunks:
        """All the rows, from the top. A cell that is not text is a `cells.TypedCell`."""

    def row_name(self, number: int) -> str:
        """What follows the word "row" in a message."""
        return str(number)

    @property
    def delimiters(self) -> set[str]:
        """What separates its cells. Only text has any."""
        return set()

    @property
    def is_typed(self) -> bool:
        """Whether it may have cells that are not text."""
        return True


def in_chunks(rows: Iterator[TableRow]) -> Chunks:
    number = 1
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        yield number, chunk
        number += len(chunk)


def cell_at(row: TableRow, position: int) -> str:
    """A row's cell, which is empty if the row ends before it."""
    return row[position] if position < len(row) else ""
