"""A table that is a sheet of a workbook, whose cells keep their types."""

import datetime
import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.waiting import call_while
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.limits import MAX_COLUMNS, MAX_TABLE_BYTES, WORKBOOKS
from bandit_explorer.io.tables.notices import rows_named
from bandit_explorer.io.tables.sources.sheet_markup import Markup, read_markup
from bandit_explorer.io.tables.sources.source import Chunks, TableRow, TableSource, in_chunks
from bandit_explorer.presentation.wording import counted

# A workbook is a ZIP file, or else an OLE file such as an .xls.
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")  # A locked .xlsx has this stream.


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


@dataclass(frozen=True, kw_only=True)
class Sheet(TableSource):
    title: str
    grid: Any  # It is a `CalamineSheet`.
    # For each row, these are the columns whose formulas have no value. Both count from 0.
    uncalculated: dict[int, list[int]]

    def chunks(self, progress: Progress = ignore_progress) -> Chunks:
        for first, rows in in_chunks(self._rows()):
            yield first, rows
            progress(first / (self.grid.end[0] + 1))

    def _rows(self) -> Iterator[TableRow]:
        """Calamine gives every row from the top, but leaves out empty columns on the left."""
        if not self.grid.width:
            return
        margin = self.grid.start[1]
        merged = self._merged_downwards()
        above: TableRow = []
        for number, values in enumerate(self._values()):
            row = list(map(_cell, values))
            for column in self.uncalculated.get(number, ()):
                if column >= margin:
                    row += [""] * (column - margin + 1 - len(row))
                    row[column - margin] = cells.UNCALCULATED
            for column in merged.get(number, ()):
                if 0 <= column - margin < min(len(row), len(above)):
                    row[column - margin] = _merged_copy(above[column - margin])
            above = list(row)
            yield row

    def _values(self) -> Iterator[Sequence[object]]:
        number = 1
        try:
            for values in self.grid.iter_rows():
                yield values
                number += 1
        except OverflowError:
            raise BanditError(
                f"row {number} has a number that is formatted as a duration, and is too large "
                "for one; format its column as numbers"
            ) from None

    def _merged_downwards(self) -> dict[int, list[int]]:
        """By row, the columns in which a cell is merged with the one above it."""
        merged: dict[int, list[int]] = {}
        for (top, left), (bottom, _) in self.grid.merged_cell_ranges or ():
            for number in range(top + 1, min(bottom, self.grid.end[0]) + 1):
                merged.setdefault(number, []).append(left)
        return merged


def _cell(value: object) -> str:
    if isinstance(value, str | bool):
        return str(value)
    if isinstance(value, float | int):
        return cells.StoredNumber(str(value).removesuffix(".0"))
    if isinstance(value, datetime.timedelta):
        return cells.StoredDuration(value)
    return cells.StoredDate(value)


def _merged_copy(cell: str) -> str:
    """A name holds for each row that it spans. A number may be each row's, or their sum."""
    return cells.MergedNumber(cell) if isinstance(cell, cells.StoredNumber) else cell


class Workbook:
    """A workbook, whose sheets are loaded on demand. `titles` are those of its visible ones."""

    def __init__(self, data: bytes, name: str, progress: Progress) -> None:
        import python_calamine as calamine

        self._data = data
        self._name = name
        self._progress = progress
        self._loaded: dict[str, Sheet] = {}
        _check_unpacked_size(data)
        with self._explaining():
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            each
            for each in self._book.sheets_metadata
            if each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self._all_titles = [each.name for each in sheets]
        self.titles = tuple(
            each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible
        )

    def sheet(self, title: str) -> Sheet:
        """A sheet by its title, even a hidden one."""
        if title not in self._all_titles:
            problem = f"{quoted(title)} is not in the workbook; {suggestion(title, self.titles)}"
            raise BanditError(problem, "sheet")
        if title not in self._loaded:
            self._loaded[title] = self._load(title)
        return self._loaded[title]

    def _load(self, title: str) -> Sheet:
        grids = []
        with self._explaining():
            call_while(self._wait, lambda: grids.append(self._book.get_sheet_by_name(title)))
        if grids[0].width > MAX_COLUMNS:
            raise BanditError(f"has more than the limit of {MAX_COLUMNS:,} columns")
        markup = read_markup(self._data, title, self._wait)
        return Sheet(
            name=self._name,
            title=title,
            grid=grids[0],
            uncalculated=markup.uncalculated,
            notices=tuple(_notices(markup, title)),
        )

    def _wait(self) -> None:
        self._progress(0)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Turn calamine's errors in the block into messages for the user."""
        import python_calamine as calamine

        try:
            yield
        except (calamine.CalamineError, OSError) as error:
            if self._is_locked():
                raise BanditError("is encrypted with a password; save a copy without one") from None
            raise BanditError(f"is damaged, or is no workbook ({error}); save it as CSV") from None

    def _is_locked(self) -> bool:
        """Calamine names this cause only when a file's suffix tells it the format."""
        import python_calamine as calamine

        if Path(self._name).suffix.lower() in WORKBOOKS:
            with suppress(calamine.CalamineError, OSError):
                try:
                    calamine.CalamineWorkbook.from_path(self._name).close()
                except calamine.PasswordError:
                    return True
        return _ENCRYPTED_STREAM in self._data


def _check_unpacked_size(data: bytes) -> None:
    # If the file cannot be unpacked, calamine will say why.
    with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError):
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > MAX_TABLE_BYTES:
            limit = f"{MAX_TABLE_BYTES >> 20} MB"
            raise BanditError(f"unpacks to more than the limit of {limit}; save it as CSV")


def _notices(markup: Markup, title: str) -> Iterator[str]:
    if hidden := markup.hidden_rows:
        yield (
            f"The sheet {quoted(title)} has {counted(len(hidden), 'hidden row')} "
            f"({rows_named(str(number + 1) for number in hidden)}). Hidden rows are counted; "
            "to leave them out, copy the visible rows and paste them."
        )
    if rows := markup.uncalculated:
        yield (
            f"The sheet {quoted(title)} has formulas with no stored value in "
            f"{counted(len(rows), 'row')} ({rows_named(str(number + 1) for number in rows)}). "
            "They were not used."
        )
