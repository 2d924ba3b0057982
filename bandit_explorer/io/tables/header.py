"""Finding a table's header, among titles and notes."""

import re
from collections.abc import Sequence

from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.column import Column, columns_of, usual_width
from bandit_explorer.io.tables.limits import MAX_HEADER_ROW
from bandit_explorer.io.tables.source import Row


def find_header(rows: list[Row]) -> tuple[int, int]:
    """The numbers of the header's row (0 if there is none) and of the first row of data.

    A header has words where the rows below it have numbers. Titles and notes may come before it.
    """
    width = usual_width(rows)
    numbered = [(n, row) for n, row in enumerate(rows, 1) if sum(map(bool, row)) >= min(2, width)]
    numbered = numbered or [(n, row) for n, row in enumerate(rows, 1) if row]
    first = numbered[0][0]
    below = [row for _, row in numbered[min(len(numbered) // 2, MAX_HEADER_ROW) :]]
    later = columns_of([], below)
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
