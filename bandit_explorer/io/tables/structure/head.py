"""The top of a table: its first rows, its header and its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import Number
from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.limits import MAX_COLUMNS, MAX_HEADER_ROW
from bandit_explorer.io.tables.sources.delimited import DelimitedText
from bandit_explorer.io.tables.sources.source import TableRow, TableSource
from bandit_explorer.io.tables.structure.column import TableColumn, columns_of
from bandit_explorer.io.tables.structure.header import find_header

_HEADER = Number("Header", "", 0, MAX_HEADER_ROW, whole=True)
MANY_ROWS = 30  # A table this long is more likely a log than a summary.
# A head ends at whichever of these it reaches first.
_MOST_ROWS = 1000
_MOST_CELLS = 10_000


class NoRows(BanditError):
    """A table with nothing to count."""


@dataclass(frozen=True)
class Head:
    """What is known of a table from its first rows, and the `source` of all of them.

    Rows count from 1.
    """

    source: TableSource
    rows: list[TableRow]  # These are the first rows, with each cell tidied by `cells.name_in`.
    header: int  # This is the header's row, or 0 if there is none.
    start: int  # This is the first row of data.
    columns: list[TableColumn]
    is_complete: bool  # It is true if the table has no more rows than these.

    def has_headings(self, names: Sequence[str]) -> bool:
        own = {column.heading.casefold() for column in self.columns}
        return all(cells.name_in(name).casefold() in own for name in names)

    def is_bookkeeping(self, column: TableColumn) -> bool:
        """Whether a column only numbers or dates the rows, or is empty."""
        if not column.filled or column.is_date:
            return True
        if self.header and headings.ID.fullmatch(column.heading):
            return True
        if headings.COUNTER.fullmatch(column.heading) and not column.is_binary:
            return column.numbers == sorted(column.numbers)
        return not self.header and column.position == 0 and column.counts_rows

    def column(self, word: str | int) -> TableColumn:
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
        """The decimal mark of each numeric column whose own cells prove one."""
        return [column.mark for column in self.columns if column.is_numeric and column.mark]

    def presumed_mark(self, *, whole: bool) -> str:
        """The decimal mark to presume for a column whose cells prove none; empty if in doubt.

        A presumed mark is only ever read as a decimal mark. Presuming "." makes 1.250 a little over
        one, but does not make 1,250 over a thousand. So a wrong guess cannot inflate a reward.

        Args:
            whole: Whether the column must hold whole numbers, as a column of counts must.
        """
        if marks := set(self._marks):
            return marks.pop() if len(marks) == 1 else ""
        # Spreadsheets write semicolons where the comma is the decimal mark.
        return "" if whole or ";" in self.source.delimiters else "."


def read_head(source: TableSource, header: int | None = None, named: Sequence[str] = ()) -> Head:
    """Read a table's first rows, and find its header and its columns.

    Args:
        source: The table.
        header: The header's row, from 1, or 0 for no header. By default it is looked for.
        named: Headings that the user has named. The one row that has them all is the header.
    """
    rows, widths = _first_rows(source)
    if not any(rows):
        raise NoRows("is empty")
    if header is None and source.header is None:
        header, start = find_header(rows)
        fitting = _only_row_with(named, rows)
        if fitting and fitting != header:
            header = fitting
            start = header + 1
    else:
        with inside("header"):
            header = int(_HEADER.clean(source.header if header is None else header) or 0)
        start = header + 1
    titles = rows[header - 1] if 0 < header <= len(rows) else []
    body = [row for row in rows[start - 1 :] if row and row != titles]
    if not body:
        raise NoRows("has no rows of data under its header")
    if titles and _has_row_names_of_r(source, titles, widths[header - 1], body):
        titles = ["", *titles]
        notice = "The first column has no heading, and was read as the rows' numbers, as R writes."
        source = replace(source, notices=(*source.notices, notice))
    elif titles:
        # Notes may stand beside the table, under empty cells of the header.
        width = min(widths[header - 1], max(map(len, body)))
        titles = titles + [""] * (width - len(titles))
    is_complete = len(rows) < _MOST_ROWS and sum(map(len, rows)) <= _MOST_CELLS
    return Head(source, rows, header, start, columns_of(titles, body), is_complete)


def _first_rows(source: TableSource) -> tuple[list[TableRow], list[int]]:
    """The first rows, tidied and less their trailing empty cells, and each row's width before."""
    rows: list[TableRow] = []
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


def _only_row_with(named: Sequence[str], rows: list[TableRow]) -> int | None:
    """The number of the one row that has all of several headings."""
    wanted = {cells.name_in(name).casefold() for name in named}
    if len(wanted) < 2 or all(map(str.isdigit, wanted)):
        return None
    top = enumerate(rows[:MAX_HEADER_ROW], 1)
    fitting = [number for number, row in top if wanted <= set(map(str.casefold, row))]
    return fitting[0] if len(fitting) == 1 else None


def _has_row_names_of_r(
    source: TableSource, titles: TableRow, width: int, body: list[TableRow]
) -> bool:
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
