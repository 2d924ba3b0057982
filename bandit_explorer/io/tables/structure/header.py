"""Finding a table's header, among titles and notes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.limits import MAX_HEADER_ROW
from bandit_explorer.io.tables.sources.source import TableRow, cell_at
from bandit_explorer.io.tables.structure.column import TableColumn, columns_of, usual_width

_COMMON_ARM_IN_ROWS = 20  # An arm is common if it has more than one in so many rows.


class _NumberedRow(NamedTuple):
    number: int  # It counts from 1.
    cells: TableRow


def find_header(rows: list[TableRow]) -> tuple[int, int]:
    """The numbers of the header's row (0 if there is none) and of the first row of data.

    A header has words where the rows below it have numbers. Titles and notes may come before it.
    """
    width = usual_width(rows)
    candidates = _rows_with_content(rows, width)
    first = candidates[0]
    # The lower half is surely data, so it shows which columns hold numbers.
    lower_half = candidates[min(len(candidates) // 2, MAX_HEADER_ROW) :]
    columns = columns_of([], [row.cells for row in lower_half])
    if not any(column.is_numeric for column in columns):
        header = next((row for row in candidates if len(row.cells) >= width), first)
        if _is_like_the_rest(header.cells, rows):
            return 0, header.number
        return header.number, header.number + 1

    worded = _worded_rows_above_data(candidates[:MAX_HEADER_ROW], rows, columns, width)
    if worded:
        # Of rows that are equally like a header, the lowest is taken.
        header = max(reversed(worded), key=lambda row: _likeness_to_header(row.cells, width))
        return header.number, worded[-1].number + 1
    if _is_numbered_header(first.cells, columns):
        return first.number, first.number + 1
    return 0, first.number


def _rows_with_content(rows: list[TableRow], width: int) -> list[_NumberedRow]:
    """The rows with two filled cells, or one in a table of one column; or else all with any."""
    not_empty = [_NumberedRow(number, row) for number, row in enumerate(rows, 1) if row]
    full_enough = [row for row in not_empty if _filled_count(row.cells) >= min(2, width)]
    return full_enough if full_enough else not_empty


def _is_like_the_rest(row: TableRow, rows: list[TableRow]) -> bool:
    """Whether each word of a row comes again in its column, as no row of headings does."""
    others = [other for other in rows if other != row]
    return all(
        any(cell_at(other, position) == cell for other in others)
        for position, cell in enumerate(row)
    )


def _filled_count(row: TableRow) -> int:
    return sum(1 for cell in row if cell)


def _worded_rows_above_data(
    candidates: list[_NumberedRow], all_rows: list[TableRow], columns: list[TableColumn], width: int
) -> list[_NumberedRow]:
    """The last unbroken group of rows above the data that have words in the columns of numbers."""
    numeric = [column.position for column in columns if column.is_numeric]
    worded: list[_NumberedRow] = []
    data_count = 0  # So many rows of data have come since the last row of words.
    for row in candidates:
        values = [cell_at(row.cells, position) for position in numeric]
        values = [value for value in values if not cells.is_missing(value)]
        is_bad_data = bool(worded) and _is_bad_data(row.cells, worded[-1].cells, columns)
        if is_bad_data or all(map(cells.is_number, values)):
            if values or worded:
                data_count += 1
            if data_count > 1 and (worded or len(row.cells) >= width):
                break
        elif data_count:
            has_full_header = bool(worded) and len(worded[-1].cells) >= width
            follows_a_blank_row = not all_rows[row.number - 2]
            if has_full_header and not follows_a_blank_row:
                break  # This row is data too, with a bad cell.
            # What looked like data was part of the notes, so the search starts again.
            worded = [row]
            data_count = 0
        else:
            worded.append(row)
    return worded


def _likeness_to_header(row: TableRow, width: int) -> tuple[bool, int]:
    """How much a row is like a header: it is no comment, and has a word for each column."""
    is_comment = row[0].startswith("# ")
    word_count = sum(1 for cell in row[:width] if re.search(r"\w", cell))
    return not is_comment, word_count


def _is_bad_data(row: TableRow, above: TableRow, columns: Sequence[TableColumn]) -> bool:
    """Whether a row with a word among its numbers is data, and no second line of the header.

    It is if it has more digits there than the full row above it, or names a common arm.
    """

    def digit_cells(some_row: TableRow) -> int:
        pairs = zip(some_row, columns, strict=False)
        under_numbers = [cell for cell, column in pairs if column.is_numeric]
        return sum(1 for cell in under_numbers if re.search(r"\d|^-?inf", cell))

    if _filled_count(above) >= _filled_count(row) and digit_cells(row) > digit_cells(above):
        return True
    return any(
        column.filled.count(cell) > len(column.filled) / _COMMON_ARM_IN_ROWS
        for cell, column in zip(row, columns, strict=False)
        if not column.is_numeric
    )


def _is_numbered_header(row: TableRow, columns: Sequence[TableColumn]) -> bool:
    """Whether a first row of numbers names the columns: 0, 1, 2; or 10, 20 above 0s and 1s."""
    if not row[0] and columns[0].filled:  # The corner above an index is empty.
        return True
    if not all(column.is_numeric for column in columns) or len(set(row)) < len(row):
        return False
    if all(column.is_binary for column in columns):
        numbers = [cells.number_in(cell, ".") for cell in row if cells.is_number(cell)]
        return any(number not in (0, 1) for number in numbers)
    from_zero = [str(position) for position in range(len(row))]
    from_one = [str(position + 1) for position in range(len(row))]
    return row in (from_zero, from_one) and not any(column.is_whole for column in columns)
