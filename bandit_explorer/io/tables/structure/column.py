"""What a column seems to hold, by its heading and its first cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.sources.source import TableRow, cell_at

_MOST_ROWS_OF_A_PERSON = 100  # This holds on average.
_MOST_KINDS = 2  # So few values are kinds of people, such as new and old.
_FEWEST_COUNTED_ROWS = 4
_FEWEST_RISING_ROWS = 3
_LABEL_CELLS = 3  # A row of totals says so in one of its first so many cells.
_DATE = re.compile(
    r"(?i)\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?:\d\d.*|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}\b.*"
    r"|[a-z]{3,9} \d\d?, \d{4}\b.*"
)


@dataclass(frozen=True, eq=False)
class TableColumn:
    position: int
    heading: str
    sample: tuple[str, ...]  # These are its first cells, but for those in rows of totals.
    names_parts: bool = False  # If so, it was added to say which file or sheet a row is from.

    @property
    def name(self) -> str:
        return self.heading or f"column {self.position + 1}"

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.sample if not cells.is_missing(cell)]

    @cached_property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self.filled))

    @cached_property
    def mark(self) -> str:
        """The decimal mark that its first cells prove; none if they prove neither, or both."""
        marks = set(map(cells.proved_mark, self.distinct)) - {""}
        return marks.pop() if len(marks) == 1 else ""

    @cached_property
    def numbers(self) -> list[float]:
        return cells.numbers_among(self.filled, self.mark)

    @property
    def is_numeric(self) -> bool:
        """Whether it has cells, and at least half of them are numbers."""
        return len(self.filled) > 0 and 2 * len(self.numbers) >= len(self.filled)

    @property
    def is_whole(self) -> bool:
        return self.is_numeric and all(number.is_integer() for number in self.numbers)

    @property
    def is_binary(self) -> bool:
        return set(self.numbers) <= {0, 1}

    @property
    def is_date(self) -> bool:
        return all(map(_DATE.fullmatch, self.distinct))

    @property
    def repeats(self) -> bool:
        return len(self.distinct) < len(self.filled)

    @property
    def names_people(self) -> bool:
        return self.may_name_people and bool(headings.PERSON.fullmatch(self.heading))

    @property
    def may_name_people(self) -> bool:
        """Whether it could say whom a row is about."""
        has_many = len(self.distinct) > max(_MOST_KINDS, len(self.filled) / _MOST_ROWS_OF_A_PERSON)
        return has_many and not self.is_date

    @property
    def rises(self) -> bool:
        """Whether it has ever larger whole numbers, as a sorted column of ids does."""
        is_rising = all(a < b for a, b in pairwise(self.numbers))
        return len(self.numbers) >= _FEWEST_RISING_ROWS and self.is_whole and is_rising

    @property
    def counts_rows(self) -> bool:
        """Whether it runs 0, 1, 2, ... or 1, 2, 3, ..."""
        is_run = all(b == a + 1 for a, b in pairwise(self.numbers))
        return len(self.numbers) >= _FEWEST_COUNTED_ROWS and self.numbers[0] in (0, 1) and is_run


def columns_of(titles: TableRow, body: Sequence[TableRow]) -> list[TableColumn]:
    """The columns of the rows in `body`. `titles` is the header, which may be empty."""
    body_width = usual_width(body)
    if any(cells.says_total(cell) for row in body for cell in row[:_LABEL_CELLS]):
        without_totals = [row for row in body if not may_be_totals(row)]
        if without_totals:
            body = without_totals
    # Beside a header, one column with no heading would hide rows that a stray delimiter has split.
    width = len(titles)
    if not titles or body_width > len(titles) + 1:
        width = body_width
    return [
        TableColumn(at, str(cell_at(titles, at)), tuple(cell_at(row, at) for row in body))
        for at in range(width)
    ]


def may_be_totals(row: TableRow) -> bool:
    return any(map(cells.may_say_total, row[:_LABEL_CELLS]))


def usual_width(rows: Sequence[TableRow]) -> int:
    """The commonest width of the rows that have several cells; in a tie, the larger."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)
