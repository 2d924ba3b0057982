"""What a column seems to hold, by its heading and its first cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.source import Row, cell_at

_MOST_ROWS_OF_A_PERSON = 100  # on average
_DATE = re.compile(
    r"(?i)\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?:\d\d.*|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}\b.*"
    r"|[a-z]{3,9} \d\d?, \d{4}\b.*"
)


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    heading: str
    sample: tuple[str, ...]  # its first cells, less those that say "Total"
    names_parts: bool = False  # it was added, to say which file or sheet each row is from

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
        return 2 * len(self.numbers) >= len(self.filled) > 0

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
        """Whether it could say whom a row is about. A few values are kinds, such as new and old."""
        has_many = len(self.distinct) > max(2, len(self.filled) / _MOST_ROWS_OF_A_PERSON)
        return has_many and not self.is_date

    @property
    def rises(self) -> bool:
        """Whether it has ever larger whole numbers, as a sorted column of ids does."""
        is_rising = all(a < b for a, b in pairwise(self.numbers))
        return len(self.numbers) > 2 and self.is_whole and is_rising

    @property
    def counts_rows(self) -> bool:
        """Whether it runs 0, 1, 2, ... or 1, 2, 3, ..."""
        is_run = all(b == a + 1 for a, b in pairwise(self.numbers))
        return len(self.numbers) > 3 and self.numbers[0] in (0, 1) and is_run


def columns_of(titles: Row, body: Sequence[Row]) -> list[Column]:
    usual = usual_width(body)
    if any(cells.says_total(cell) for row in body for cell in row[:3]):
        body = [row for row in body if not may_be_totals(row)] or body
    # Beside a header, a column with no heading would hide rows that a stray delimiter has split.
    width = max(len(titles), usual if not titles or usual > len(titles) + 1 else 0)
    return [
        Column(at, str(cell_at(titles, at)), tuple(cell_at(row, at) for row in body))
        for at in range(width)
    ]


def may_be_totals(row: Row) -> bool:
    return any(map(cells.may_say_total, row[:3]))


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)
