"""The top of a table: which row is its header, and what each column seems to hold."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import Number
from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.delimited import DelimitedText
from bandit_explorer.io.tables.limits import MAX_COLUMNS, MAX_HEADER_ROW
from bandit_explorer.io.tables.source import Row, Source, cell_at

_HEADER = Number("Header", "", 0, MAX_HEADER_ROW, whole=True)
MANY_ROWS = 30
_MOST_ROWS_OF_A_PERSON = 100  # on average
_MOST_ROWS, _MOST_CELLS = 1000, 10_000
_DATE = re.compile(
    r"(?i)\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?:\d\d.*|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}\b.*"
    r"|[a-z]{3,9} \d\d?, \d{4}\b.*"
)


class NoRows(BanditError):
    """A table with nothing to count."""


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
        """Whether it says whom a row is about. A few values are kinds, such as new and old."""
        has_many = len(self.distinct) > max(2, len(self.filled) / _MOST_ROWS_OF_A_PERSON)
        return has_many and bool(headings.PERSON.fullmatch(self.heading))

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
    is_complete: bool  # the table has no more rows than these

    def has_headings(self, names: Sequence[str]) -> bool:
        own = {column.heading.casefold() for column in self.columns}
        return all(cells.name_in(name).casefold() in own for name in names)

    def is_bookkeeping(self, column: Column) -> bool:
        """Whether a column only numbers or dates the rows, or is empty."""
        if not column.filled or column.is_date:
            return True
        if self.header and headings.ID.fullmatch(column.heading):
            return True
        if headings.COUNTER.fullmatch(column.heading) and not column.is_binary:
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

    @cached_property
    def _marks(self) -> list[str]:
        return [column.mark for column in self.columns if column.is_numeric and column.mark]

    def presumed_mark(self, *, whole: bool) -> str:
        """The decimal mark of a column that proves none, if the rest of the table leaves no doubt.

        It can only make 1.250 a little over one, so other columns never multiply a reward.
        """
        if marks := set(self._marks):
            return marks.pop() if len(marks) == 1 else ""
        # Spreadsheets write semicolons where the comma is the decimal mark.
        return "" if whole or ";" in self.source.delimiters else "."


def read_head(source: Source, header: int | None = None, named: Sequence[str] = ()) -> Head:
    """The head, under a given `header`; or else one that has the `named` columns, if any has."""
    rows, widths = _first_rows(source)
    if not any(rows):
        raise NoRows("is empty")
    if header is None and source.header is None:
        header, start = _find_header(rows)
        if (fitting := _only_row_with(named, rows)) and fitting != header:
            header, start = fitting, fitting + 1
    else:
        with inside("header"):
            header = int(_HEADER.clean(source.header if header is None else header) or 0)
        start = header + 1
    titles = rows[header - 1] if 0 < header <= len(rows) else []
    if not (body := [row for row in rows[start - 1 :] if row and row != titles]):
        raise NoRows("has no rows of data under its header")
    if titles and _has_row_names_of_r(source, titles, widths[header - 1], body):
        titles = ["", *titles]
        notice = "The first column has no heading, and was read as the rows' numbers, as R writes."
        source = replace(source, notices=(*source.notices, notice))
    elif titles:  # notes may stand beside the table, under empty cells of the header
        titles = titles + [""] * (min(widths[header - 1], max(map(len, body))) - len(titles))
    is_complete = len(rows) < _MOST_ROWS and sum(map(len, rows)) <= _MOST_CELLS
    return Head(source, rows, header, start, _columns(titles, body), is_complete)


def _first_rows(source: Source) -> tuple[list[Row], list[int]]:
    """The first rows as names, without empty cells at their ends; and their widths with those."""
    rows: list[Row] = []
    widths = []
    size = 0
    for row in islice((row for _, chunk in source.chunks() for row in chunk), _MOST_ROWS):
        names = [cells.name_in(cell) for cell in row[: MAX_COLUMNS + 1]]
        while names and not names[-1]:
            names.pop()
        if len(names) > MAX_COLUMNS:
            raise BanditError(f"has more than the limit of {MAX_COLUMNS:,} columns")
        rows.append(names)
        widths.append(min(len(row), MAX_COLUMNS))
        size += len(names)
        if size > _MOST_CELLS:
            break
    return rows, widths


def _only_row_with(named: Sequence[str], rows: list[Row]) -> int | None:
    """The number of the one row that has all of several headings."""
    wanted = {cells.name_in(name).casefold() for name in named}
    if len(wanted) < 2 or all(map(str.isdigit, wanted)):
        return None
    top = enumerate(rows[:MAX_HEADER_ROW], 1)
    fitting = [number for number, row in top if wanted <= set(map(str.casefold, row))]
    return fitting[0] if len(fitting) == 1 else None


def _has_row_names_of_r(source: Source, titles: Row, width: int, body: list[Row]) -> bool:
    """Whether R's `write.table` has numbered the rows, which leaves the header a cell short.

    A header that has lost some other heading looks much the same, so this asks for R's own style.
    """
    if not isinstance(source, DelimitedText):
        return False
    if not all(row[0] == str(n) and len(row) == width + 1 for n, row in enumerate(body, 1)):
        return False
    heads_the_numbers = headings.COUNTER.fullmatch(titles[0]) or headings.ID.fullmatch(titles[0])
    if heads_the_numbers and not cells.is_number(body[0][1]):
        return False
    return source.delimiter in " \t" or f'\n"1"{source.delimiter}' in source.sample()


def _columns(titles: Row, body: Sequence[Row]) -> list[Column]:
    usual = _usual_width(body)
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
