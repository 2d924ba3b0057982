"""The top of a table: which row is its header, and what each column seems to hold."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, pairwise

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import Number
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.limits import MAX_COLUMNS, MAX_HEADER_ROW
from bandit_explorer.io.tables.source import Row, Source

_HEADER = Number("Header", "", 0, MAX_HEADER_ROW, whole=True)
_MOST_ROWS, _MOST_CELLS = 1000, 10_000
_DATE = re.compile(
    r"(?i)\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?:\d\d.*|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}\b.*"
    r"|[a-z]{3,9} \d\d?, \d{4}\b.*"
)
_ID = re.compile(
    r"(?i)|unnamed: \d+|date|time_?stamp|user|visitor|(.*[_. -]|user|session|visitor|u)?id"
)
_COUNTER = re.compile(
    r"(?i)#|index|row|no\.?|t|time|round|step|trial|day|week|obs|sample|patient|subject"
)


@dataclass(frozen=True)
class Column:
    position: int
    heading: str
    sample: tuple[str, ...]  # its first cells, less those that say "Total"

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
        return cells.decimal_mark(self.distinct)

    @cached_property
    def numbers(self) -> list[float]:
        """Its cells that are numbers. One such as 3,756 is taken to be whole, for want of proof."""

        @cache
        def read(cell: str) -> float | None:
            try:
                return cells.number_in(cell, self.mark, whole=True)
            except BanditError:
                return None

        return [number for number in map(read, self.filled) if number is not None]

    @property
    def is_numeric(self) -> bool:
        return 2 * len(self.numbers) >= len(self.filled) > 0

    @property
    def is_whole(self) -> bool:
        return self.is_numeric and all(number.is_integer() for number in self.numbers)

    @property
    def is_date(self) -> bool:
        return all(map(_DATE.fullmatch, self.distinct))

    @property
    def repeats(self) -> bool:
        return len(self.distinct) < len(self.filled)

    @property
    def counts_rows(self) -> bool:
        """Whether it runs 0, 1, 2, ... or 1, 2, 3, ..."""
        is_run = all(b == a + 1 for a, b in pairwise(self.numbers))
        return len(self.numbers) > 3 and self.numbers[0] in (0, 1) and is_run


@dataclass(frozen=True)
class Head:
    source: Source
    rows: list[Row]  # the first ones, as names
    header: int  # its row, from 1; or 0 if there is none
    start: int  # the first row of data
    columns: list[Column]

    def is_bookkeeping(self, column: Column) -> bool:
        """Whether a column only numbers or dates the rows, or is empty."""
        if not column.filled or column.is_date:
            return True
        if self.header and _ID.fullmatch(column.heading):
            return True
        if _COUNTER.fullmatch(column.heading) and not set(column.numbers) <= {0, 1}:
            return column.numbers == sorted(column.numbers)
        return not self.header and column.position == 0 and column.counts_rows

    def column(self, word: str | int) -> Column:
        """A column by its heading, in any letter case, or else by its number."""
        name = cells.name_in(str(word))
        for found in (
            [c for c in self.columns if c.position + 1 == word],
            [c for c in self.columns if c.name == name],
            [c for c in self.columns if c.name.casefold() == name.casefold()],
            [c for c in self.columns if str(c.position + 1) == name],
        ):
            if len(found) > 1:
                numbers = " or ".join(str(column.position + 1) for column in found)
                raise BanditError(f"{quoted(word)} heads several columns; give {numbers} instead")
            if found:
                return found[0]
        names = [column.name for column in self.columns]
        raise BanditError(f"there is no column {quoted(word)}; {suggestion(name, names)}")

    def mark_of(self, column: Column) -> str:
        """A column's decimal mark: the one that it proves, or else the one that the others do."""
        marks = {c.mark for c in self.columns if c.is_numeric and c.mark}
        return column.mark or (marks.pop() if len(marks) == 1 else "")


def read_head(source: Source, header: int | None = None, named: Sequence[str] = ()) -> Head:
    """The head, under a given `header`; or else one that has the `named` columns, if any has."""
    rows: list[Row] = []
    widths = []  # with the empty cells at the end
    size = 0
    for row in islice((row for _, chunk in source.chunks() for row in chunk), _MOST_ROWS):
        names = [cells.name_in(cell) for cell in row[: MAX_COLUMNS + 1]]
        while names and not names[-1]:
            names.pop()
        if len(names) > MAX_COLUMNS:
            raise BanditError(f"has more than the limit of {MAX_COLUMNS:,} columns")
        rows.append(names)
        widths.append(min(len(row), MAX_COLUMNS))
        if (size := size + len(names)) > _MOST_CELLS:
            break
    if not any(rows):
        raise BanditError("is empty")
    if header is None and source.header is None:
        header, start = _find_header(rows)
        wanted = {cells.name_in(name).casefold() for name in named}
        top = enumerate(rows[:MAX_HEADER_ROW], 1)
        fitting = [n for n, row in top if wanted <= set(map(str.casefold, row))]
        if len(fitting) == 1 < len(wanted) and not all(map(str.isdigit, wanted)):
            header, start = fitting[0], start if header in fitting else fitting[0] + 1
    else:
        with inside("header"):
            header = int(_HEADER.clean(source.header if header is None else header) or 0)
        start = header + 1
    headings = rows[header - 1] if 0 < header <= len(rows) else []
    if not (body := [row for row in rows[start - 1 :] if row and row != headings]):
        raise BanditError("has no rows of data under its header")
    if headings and all(
        row[0] == str(n) and len(row) == widths[header - 1] + 1 for n, row in enumerate(body, 1)
    ):
        headings = ["", *headings]  # R's write.table gives the row numbers no cell in the header
    elif headings:  # notes may stand beside the table, under empty cells of the header
        headings = headings + [""] * (min(widths[header - 1], max(map(len, body))) - len(headings))
    return Head(source, rows, header, start, _columns(headings, body))


def _columns(headings: Row, body: Sequence[Row]) -> list[Column]:
    usual = _usual_width(body)
    if any(cells.says_total(cell) for row in body for cell in row[:3]):
        body = [row for row in body if not any(map(cells.may_say_total, row[:3]))] or body
    # Beside a header, a column with no heading would hide rows that a stray delimiter has split.
    width = max(len(headings), usual if not headings or usual > len(headings) + 1 else 0)
    return [
        Column(at, "".join(headings[at : at + 1]), tuple("".join(r[at : at + 1]) for r in body))
        for at in range(width)
    ]


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _find_header(rows: list[Row]) -> tuple[int, int]:
    """The numbers of the header's row (0 if there is none) and of the first row of data.

    A header has words where the rows below it have numbers. Titles and notes may come before it.
    """
    width = _usual_width(rows)
    numbered = [(n, row) for n, row in enumerate(rows, 1) if sum(map(bool, row)) >= min(2, width)]
    numbered = numbered or [(n, row) for n, row in enumerate(rows, 1) if row]
    first = numbered[0][0]
    below = [row for _, row in numbered[min(len(numbered) // 2, MAX_HEADER_ROW) :]]
    later = _columns([], below)
    numeric = [column.position for column in later if column.is_numeric]
    if not numeric:
        first = next((n for n, row in numbered if len(row) >= width), first)
        return first, first + 1
    headers: list[tuple[int, Row]] = []
    run: list[tuple[int, Row]] = []
    for number, row in numbered[:MAX_HEADER_ROW]:
        under = [row[at] for at in numeric if at < len(row) and not cells.is_missing(row[at])]
        is_under_header = bool(headers) and _is_bad_data(row, headers[-1][1], later)
        if all(map(cells.is_number, under)) or is_under_header:
            run += [(number, row)] if under or headers else []
            if len(run) > 1 and (headers or len(row) >= width):
                break
        elif run and headers and len(headers[-1][1]) >= width and rows[number - 2]:
            break  # a bad cell, among the data
        else:
            headers, run = [*([] if run else headers), (number, row)], []
    if headers:
        likeliest, _ = max(reversed(headers), key=lambda each: _as_header(each[1], width))
        return likeliest, headers[-1][0] + 1
    if _is_numbered_header(numbered[0][1], later):
        return first, first + 1
    return 0, first


def _as_header(row: Row, width: int) -> tuple[bool, int]:
    """How much a row is like a header: it is no comment, and has a word for each column."""
    return not row[0].startswith("# "), sum(bool(re.search(r"\w", cell)) for cell in row[:width])


def _is_bad_data(row: Row, above: Row, columns: Sequence[Column]) -> bool:
    """Whether a row with a word among its numbers is data, and no second line of the header.

    It is if it has more digits there than the full row above it, or names a common arm.
    """

    def with_digits(some: Row) -> int:
        pairs = zip(some, columns, strict=False)
        return sum(c.is_numeric and bool(re.search(r"\d|^-?inf", cell)) for cell, c in pairs)

    if sum(map(bool, above)) >= sum(map(bool, row)) and with_digits(row) > with_digits(above):
        return True
    named = [(cell, c.filled) for cell, c in zip(row, columns, strict=False) if not c.is_numeric]
    return any(filled.count(cell) > len(filled) / 20 for cell, filled in named)


def _is_numbered_header(row: Row, columns: Sequence[Column]) -> bool:
    """Whether a first row of numbers names the columns: 0, 1, 2; or 10, 20 above 0s and 1s."""
    if not row[0] and columns[0].filled:  # the corner above an index
        return True
    if not all(column.is_numeric for column in columns) or len(set(row)) < len(row):
        return False
    below = {number for column in columns for number in column.numbers}
    if below <= {0, 1}:
        return any(cells.is_number(c) and cells.number_in(c, ".") not in (0, 1) for c in row)
    is_count = any(row == [str(n + k) for k in range(len(row))] for n in (0, 1))
    return is_count and not any(column.is_whole for column in columns)
