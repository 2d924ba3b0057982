"""A table as rows of text, whether it came as a text file, a workbook, a paste or a DataFrame."""

import codecs
import csv
import io
import locale
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import Any, cast

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.storage import PathLike, read_bytes
from bandit_explorer.base.waiting import call_while
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables.limits import MAX_COLUMNS, MAX_TABLE_BYTES

Row = list[str]

# What spreadsheets write when they do not write Unicode.
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac-roman": "Mac Roman",
}
_SYSTEM_PAGES = {page: page for page in CODE_PAGES} | {"cp936": "gb18030"}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = "\t;,|"  # a tie goes to the earlier, as commas may be decimal marks
_CHUNK_ROWS = 500  # few enough that the garbage collector seldom runs while they are alive
_DETECTED_BYTES = 2**24
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 2**16, 200


@dataclass(frozen=True)
class Source:
    """Delimited text. Other tables are turned into that, so that one reader serves them all."""

    data: bytes
    name: str = ""  # of its file
    encoding: str = "utf-8"
    delimiter: str = ","
    header: int | None = None  # its row, where that is known
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    notices: tuple[str, ...] = ()

    def text(self, newline: str | None = None) -> io.TextIOWrapper:
        """The text. A wrong code page still reads, with its names apart, so it can be put right."""
        errors = "backslashreplace" if self.encoding in CODE_PAGES else "strict"
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, errors, newline)

    def chunks(self, progress: Progress = lambda share: None) -> Iterator[tuple[int, list[Row]]]:
        """The rows, some hundreds at a time, with the first one's number in a spreadsheet."""
        text = self.text(newline="")
        reader = csv.reader(text, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        number = 1
        while True:
            rows: list[Row] = []
            try:
                rows.extend(islice(reader, _CHUNK_ROWS))
            except csv.Error:
                raise BanditError(
                    f"row {number + len(rows):,} has a quotation mark out of place, or an endless "
                    "cell; mend it, or save the table again from a spreadsheet"
                ) from None
            except UnicodeError:
                raise _undecodable(self.encoding) from None
            if not rows:
                return
            yield number, rows
            number += len(rows)
            progress(cast(io.BytesIO, text.buffer).tell() / len(self.data))


def from_file(
    path: PathLike,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = lambda share: None,
) -> Source:
    name = os.fspath(path)
    with inside(file=name):
        data = read_bytes(path, MAX_TABLE_BYTES)
        if data.startswith(_WORKBOOK_STARTS):
            return replace(_from_workbook(data, sheet, progress), name=name)
        if sheet is not None:
            raise BanditError("is for workbooks, and this table is a text file", "sheet")
        return replace(_from_bytes(data, encoding), name=name)


def from_text(text: str) -> Source:
    data = text.lstrip("\ufeff").encode(errors="replace")
    if len(data) > MAX_TABLE_BYTES:
        raise BanditError(f"is larger than the limit of {MAX_TABLE_BYTES >> 20} MB")
    return _delimited(Source(data))


def from_frame(frame: Any) -> Source:
    """A DataFrame of any library, or a dict of columns."""
    index = getattr(frame, "index", None)
    if hasattr(frame, "reset_index") and (any(index.names) or index.dtype.kind not in "iu"):  # type: ignore[union-attr]
        frame = frame.reset_index(allow_duplicates=True)  # a groupby leaves the arms there
    if hasattr(frame, "items"):
        columns = list(frame.items())
    elif hasattr(frame, "columns"):
        columns = [(name, frame[name]) for name in frame.columns]
    else:
        raise BanditError(
            f"must be a path, a DataFrame or a dict of columns, not {type(frame).__name__}", "table"
        )
    for name, column in columns:
        if isinstance(column, str) or not isinstance(column, Iterable):
            raise BanditError(f"must have a list of cells for {quoted(name)}", "table")
    rows = zip_longest(*(map(_frame_cell, column) for _, column in columns), fillvalue="")
    return Source(_as_csv(chain([[str(name) for name, _ in columns]], rows)), header=1)


def _frame_cell(value: object) -> str:
    text = str(value)
    return "" if text in ("nan", "None", "<NA>", "NaT") and not isinstance(value, str) else text


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.TextIOWrapper(data := io.BytesIO(), "utf-8", errors="replace", newline="")
    csv.writer(text).writerows(rows)
    text.flush()
    return data.getvalue()


def _from_bytes(data: bytes, encoding: str | None) -> Source:
    import chardet

    notices: tuple[str, ...] = ()
    if encoding is None:
        # A few accented names are too little to tell code pages apart, so this assumes the
        # system's, as Excel does.
        page = _SYSTEM_PAGES.get(locale.getencoding(), "cp1252")
        encoding = chardet.detect(
            data,
            max_bytes=_DETECTED_BYTES,
            include_encodings=(*_UNICODE, page),
            no_match_encoding=page,
            compat_names=False,
        )["encoding"]
        if encoding is None:
            raise BanditError("is not text or a workbook; unpack it, or save it as CSV or .xlsx")
        if title := CODE_PAGES.get(encoding := codecs.lookup(encoding).name):
            notices = (
                f"The text is not Unicode, and was read as {title} ({encoding}). "
                "If names look wrong, choose its encoding, or save it as UTF-8.",
            )
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        problem = f"{quoted(encoding)} is unknown; {suggestion(encoding, ('utf-8', *CODE_PAGES))}"
        raise BanditError(problem, "encoding") from None
    encoding = "utf-8-sig" if codecs.lookup(encoding).name in ("ascii", "utf-8") else encoding
    return _delimited(Source(data, encoding=encoding, notices=notices))


def _undecodable(encoding: str) -> BanditError:
    name = encoding.removesuffix("-sig")
    problem = f"the text is not all {name}; choose its encoding, or save it again as UTF-8"
    return BanditError(problem, "encoding")


def _delimited(source: Source) -> Source:
    """The source with the delimiter that cuts the most rows into the same number of cells."""
    try:
        text = source.text().read(_SAMPLE_CHARACTERS)
    except UnicodeError:
        raise _undecodable(source.encoding) from None
    if re.match(r"(?i)\s*<(!doctype|html|head|body|table|meta|div|script|\?xml|!--)", text):
        raise BanditError(
            "is a web page (HTML or XML), not a table; download the raw file, "
            "or open it in a spreadsheet and save it as CSV"
        )
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        raise BanditError("is JSON, not a table; save it as CSV")
    if text.startswith("version https://git-lfs"):
        raise BanditError("is a Git LFS pointer, not the table; download the file itself")

    def agreement(delimiter: str) -> int:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1)
        # Only a comma is also common in cells, so any other that cuts a row is evidence.
        return max(widths.values(), default=0) if delimiter == "," else widths.total()

    return replace(source, delimiter=max(_DELIMITERS + " " * _is_spaced(text), key=agreement))


def _is_spaced(text: str) -> bool:
    return not re.search(r"[\t;,|]", text)


def _from_workbook(data: bytes, wanted: str | None, progress: Progress) -> Source:
    import python_calamine as calamine

    with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError):  # calamine says why
        if sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_TABLE_BYTES:
            limit = f"{MAX_TABLE_BYTES >> 20} MB"
            raise BanditError(f"unpacks to more than the limit of {limit}; save it as CSV")
    sheets: list[calamine.CalamineSheet] = []
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = tuple(
            each.name
            for each in book.sheets_metadata
            if each.typ == calamine.SheetTypeEnum.WorkSheet
            and (each.visible == calamine.SheetVisibleEnum.Visible or each.name == wanted)
        )
        if wanted is not None and wanted not in names:
            problem = f"{quoted(wanted)} is not in the workbook; {suggestion(wanted, names)}"
            raise BanditError(problem, "sheet")

        def load() -> None:
            every = map(book.get_sheet_by_name, names if wanted is None else [wanted])
            sheets.extend(islice((sheet for sheet in every if wanted or sheet.width > 1), 1))

        call_while(lambda: progress(0), load)
    except calamine.PasswordError:
        raise BanditError("is locked with a password; save a copy without one") from None
    except (calamine.CalamineError, OSError) as error:
        raise BanditError(f"is damaged, or is no workbook ({error}); save it as CSV") from None
    if not sheets:
        raise BanditError("has no sheet with two columns or more")
    (sheet,) = sheets
    others = ", ".join(quoted(name) for name in names if name != sheet.name)
    notice = f"Only the sheet {quoted(sheet.name)} was read, not {others}."
    notices = (notice,) if others and wanted is None else ()
    if sheet.width > MAX_COLUMNS:
        raise BanditError(f"has more than the limit of {MAX_COLUMNS:,} columns")
    text = _as_csv(_sheet_rows(sheet, progress))
    return Source(text, sheets=names, sheet=sheet.name, notices=notices)


def _sheet_rows(sheet: Any, progress: Progress) -> Iterator[Sequence[object]]:
    for number, row in enumerate(sheet.iter_rows() if sheet.width else ()):
        if not number % _CHUNK_ROWS:
            progress(number / (sheet.end[0] + 1))
        yield [int(c) if type(c) is float and c.is_integer() else c for c in row]
