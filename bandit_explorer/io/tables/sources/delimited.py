"""A table that is text, from a file or the clipboard: its encoding, its delimiter and its rows."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from statistics import median
from typing import cast

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.io.tables.limits import MAX_TABLE_BYTES
from bandit_explorer.io.tables.sources.source import Chunks, TableRow, TableSource, in_chunks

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
# A tie goes to the earlier, as commas may be decimal marks.
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_SAMPLE_CHARACTERS = 2**16
_SAMPLE_ROWS = 200
# Text in quotation marks, with a possible delimiter or a line's end on either side.
_QUOTED_CELL = re.compile(r'(?<![^\t;,| \n])"(?:[^"]|"")*+"(?![^\t;,| \n])')


@dataclass(frozen=True, kw_only=True)
class DelimitedText(TableSource):
    data: bytes
    encoding: str = "utf-8"
    delimiter: str = ","

    @property
    def delimiters(self) -> set[str]:
        return {self.delimiter}

    @property
    def is_typed(self) -> bool:
        return False

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf") or self.data.isascii()

    def sample(self) -> str:
        """The first whole lines."""
        try:
            text = self._text(newline=None).read(_SAMPLE_CHARACTERS)
        except UnicodeError:
            raise self._undecodable() from None
        if len(text) < _SAMPLE_CHARACTERS:
            return text
        whole_lines = text.rpartition("\n")[0]
        return whole_lines if whole_lines else text

    def possible_delimiters(self) -> list[str]:
        """Those that stand outside quotation marks. Spaces separate cells if nothing else does."""
        text = _without_quoted_cells(self.sample())
        if signs := [sign for sign in DELIMITERS.values() if sign != " " and sign in text]:
            return signs
        are_spaced = [" " in line for line in map(str.strip, text.splitlines()) if line]
        if 2 * sum(are_spaced) > len(are_spaced):
            return [" "]
        return [","]  # The table has one column, so any delimiter will do.

    def chunks(self, progress: Progress = ignore_progress) -> Chunks:
        text = self._text(newline="")
        try:
            for chunk in in_chunks(self._reader(text)):
                yield chunk
                progress(cast(io.BytesIO, text.buffer).tell() / len(self.data))
        except csv.Error:
            raise BanditError(
                f"row {self._first_bad_row()} has a quotation mark out of place, or an endless "
                "cell; mend it, or save the table again from a spreadsheet"
            ) from None
        except UnicodeError:
            raise self._undecodable() from None

    def _first_bad_row(self) -> int:
        number = 1
        with suppress(csv.Error):
            for _ in self._reader(self._text(newline="")):
                number += 1
        return number

    def _text(self, newline: str | None) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=newline)

    def _reader(self, text: io.TextIOWrapper) -> Iterator[TableRow]:
        return csv.reader(text, delimiter=self.delimiter, skipinitialspace=True, strict=True)

    def _undecodable(self) -> BanditError:
        name = self.encoding.removesuffix("-sig")
        problem = f"the text is not all {name}; choose its encoding, or save it again as UTF-8"
        return BanditError(problem, "encoding")


def from_text(text: str, delimiter: str | None = None) -> DelimitedText:
    """Pasted text as a table. A `delimiter` that is None is detected."""
    data = text.lstrip("\ufeff").encode(errors="replace")
    if len(data) > MAX_TABLE_BYTES:
        raise BanditError(f"is larger than the limit of {MAX_TABLE_BYTES >> 20} MB")
    return _with_delimiter(DelimitedText(data=data), delimiter)


def from_bytes(
    data: bytes, name: str, encoding: str | None, delimiter: str | None
) -> DelimitedText:
    """The file called `name` as a table. An `encoding` or `delimiter` that is None is detected."""
    codec = _codec(_detected_encoding(data) if encoding is None else encoding)
    source = DelimitedText(data=data, name=name, encoding=codec)
    if encoding is None and not source.is_unicode:
        title = f"{CODE_PAGES[codec]} ({codec})" if codec in CODE_PAGES else codec
        notice = (
            f"The text is not Unicode, and was read as {title}. "
            "If names look wrong, choose its encoding, or save it as UTF-8."
        )
        source = replace(source, notices=(notice,))
    return _with_delimiter(source, delimiter)


def _detected_encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=MAX_TABLE_BYTES,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise BanditError("is not text or a workbook; unpack it, or save it as CSV or .xlsx")
    return encoding


def _codec(encoding: str) -> str:
    """Python's own name for an encoding of text."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        problem = f"{quoted(encoding)} is unknown; {suggestion(encoding, ('utf-8', *CODE_PAGES))}"
        raise BanditError(problem, "encoding") from None
    return "utf-8-sig" if name == "utf-8" else name


def _with_delimiter(source: DelimitedText, chosen: str | None) -> DelimitedText:
    """The source with the `chosen` delimiter, or else the one that cuts the most rows alike."""
    text = source.sample()
    _refuse_other_formats(text)
    if chosen is not None:
        return replace(source, delimiter=_delimiter_named(chosen))
    lines = _without_quoted_cells(text)
    widths = {sign: _row_widths(lines, sign) for sign in source.possible_delimiters()}

    def agreement(delimiter: str) -> int:
        own = widths[delimiter]
        # Only a comma is also common in cells, so any other that cuts a row is usually evidence.
        if delimiter == "," or _stands_in_lists(own, widths.get(",", Counter())):
            return max(own.values(), default=0)
        return own.total()

    return replace(source, delimiter=max(widths, key=agreement))


def _row_widths(lines: str, delimiter: str) -> Counter[int]:
    """How many of the first rows a delimiter cuts into each number of cells, from two."""
    reader = csv.reader(io.StringIO(lines), delimiter=delimiter, skipinitialspace=True)
    return Counter(len(row) for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1)


def _stands_in_lists(widths: Counter[int], by_commas: Counter[int]) -> bool:
    """Whether a sign seems to stand within cells, as in "aspirin; statin".

    It does if commas cut all the rows alike, and into far more cells than it usually does.
    """
    if len(by_commas) != 1 or not widths:
        return False
    (comma_width,) = by_commas
    return comma_width > 2 * median(widths.elements())


def _without_quoted_cells(text: str) -> str:
    return _QUOTED_CELL.sub("x", text)


def _delimiter_named(word: str) -> str:
    delimiter = DELIMITERS.get(word.lower(), word.replace("\\t", "\t"))
    if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
        problem = f"must be one sign, or one of {', '.join(DELIMITERS)}, not {quoted(word)}"
        raise BanditError(problem, "delimiter")
    return delimiter


def _refuse_other_formats(text: str) -> None:
    if re.match(r"(?i)\s*<(!doctype|html|head|body|table|meta|div|script|\?xml|!--)", text):
        raise BanditError(
            "is a web page (HTML or XML), not a table; download the raw file, "
            "or open it in a spreadsheet and save it as CSV"
        )
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        raise BanditError("is JSON, not a table; save it as CSV")
    if text.startswith("version https://git-lfs"):
        raise BanditError("is a Git LFS pointer, not the table; download the file itself")
