"""What every kind of table has in common: rows of cells, which are read some hundreds at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bandit_explorer.experiments.batch import Progress

Row = list[str]
Chunks = Iterator[tuple[int, list[Row]]]  # some rows, with the first one's number in a spreadsheet

_CHUNK_ROWS = 600  # few enough that the garbage collector seldom runs while they are alive


@dataclass(frozen=True, kw_only=True)
class Source(ABC):
    name: str = ""  # of its file
    header: int | None = None  # its row, where that is known
    notices: tuple[str, ...] = ()

    @abstractmethod
    def chunks(self, progress: Progress = lambda share: None) -> Chunks:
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


def in_chunks(rows: Iterator[Row]) -> Chunks:
    number = 1
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        yield number, chunk
        number += len(chunk)


def cell_at(row: Row, position: int) -> str:
    """A row's cell, which is empty if the row ends before it."""
    return row[position] if position < len(row) else ""
