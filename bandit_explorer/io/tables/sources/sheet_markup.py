"""What calamine does not tell of a sheet: its hidden rows, and its formulas that have no value."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse

from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.tables.limits import MAX_COLUMNS

_TRUE = ("1", "true")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MOST_ROWS = 2**20  # No sheet can have more.
_ELEMENTS_BETWEEN_WAITS = 10_000
# What `zipfile` and the XML parser raise for a part that is damaged or missing.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ParseError,
    LookupError,
    ValueError,
)


@dataclass(frozen=True)
class Markup:
    """Rows and columns count from 0."""

    hidden_rows: list[int] = field(default_factory=list)
    uncalculated: dict[int, list[int]] = field(default_factory=dict)  # Each row has its columns.


def read_markup(data: bytes, title: str, wait: Callable[[], None]) -> Markup:
    """A sheet's markup. The binary formats, .xls and .xlsb, have none that can be read here.

    Args:
        data: The workbook's file.
        title: The sheet's title.
        wait: It is called now and then, and may raise to stop the work.
    """
    if not data.startswith(b"PK"):
        return Markup()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if "xl/workbook.xml" in package.namelist():
                return _of_xlsx(package, title, wait)
            if "content.xml" in package.namelist():
                return _of_ods(package.read("content.xml"), title, wait)
    except _DAMAGE as error:
        raise BanditError(f"is damaged, or is no workbook ({error}); save it as CSV") from None
    return Markup()


def _of_xlsx(package: zipfile.ZipFile, title: str, wait: Callable[[], None]) -> Markup:
    book = fromstring(package.read("xl/workbook.xml"))
    xml = package.read(_part_of(package, book, title))
    markup = Markup()
    if not re.search(rb"""hidden=["'][1t]|[<:]f[ >/]""", xml):  # Most sheets end here.
        return markup
    zeros: dict[int, list[int]] = {}
    has_results = False
    number = -1
    for row in _elements(xml, "row", wait):
        # A row gives its number from 1, or else follows the one before.
        number = int(row.attrib["r"]) - 1 if "r" in row.attrib else number + 1
        if row.get("hidden") in _TRUE and _has_content(row):
            markup.hidden_rows.append(number)
        for column, cell in _formulas(row):
            value = cell.findtext("{*}v")
            if value == "0":
                zeros.setdefault(number, []).append(column)
            elif value or (value == "" and cell.get("t") == "str"):
                has_results = True
            else:
                markup.uncalculated.setdefault(number, []).append(column)
        row.clear()
    # Some libraries store 0 for every formula, and ask the spreadsheet to calculate on opening.
    settings = book.find("{*}calcPr")
    if settings is not None and settings.get("fullCalcOnLoad") in _TRUE and not has_results:
        for number, columns in zeros.items():
            markup.uncalculated.setdefault(number, []).extend(columns)
    return markup


def _has_content(row: Element) -> bool:
    return row.find("*/*") is not None


def _part_of(package: zipfile.ZipFile, book: Element, title: str) -> str:
    """The name of a sheet's XML in the package."""
    sheets = {sheet.get("name"): sheet for sheet in book.iterfind("{*}sheets/{*}sheet")}
    attributes = {key.rpartition("}")[2]: value for key, value in sheets[title].items()}
    links = fromstring(package.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    path = posixpath.normpath(posixpath.join("/xl", targets[attributes["id"]]))
    return {f"/{name.lower()}": name for name in package.namelist()}[path.lower()]


def _formulas(row: Element) -> Iterator[tuple[int, Element]]:
    """A row's cells that hold formulas, with their columns."""
    column = -1
    for cell in row:
        letters = cell.get("r", "").rstrip("0123456789")
        column = _column_of(letters) if letters else column + 1
        if cell.find("{*}f") is not None and column < MAX_COLUMNS:
            yield column, cell


def _column_of(letters: str) -> int:
    """A column's position from its letters: 0 for A, and 26 for AA."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _of_ods(xml: bytes, title: str, wait: Callable[[], None]) -> Markup:
    markup = Markup()
    if b"visibility=" not in xml:
        return markup
    for sheet in _elements(xml, "table", wait):
        if sheet.get(f"{_ODS_TABLE}name") == title:
            markup.hidden_rows.extend(_hidden_in_ods(sheet))
        sheet.clear()
    return markup


def _hidden_in_ods(sheet: Element) -> Iterator[int]:
    start = 0
    for row in sheet.iter(f"{_ODS_TABLE}table-row"):
        end = min(start + int(row.get(f"{_ODS_TABLE}number-rows-repeated", 1)), _MOST_ROWS)
        is_hidden = row.get(f"{_ODS_TABLE}visibility", "visible") != "visible"
        if is_hidden and _has_content(row):
            yield from range(start, end)
        start = end


def _elements(xml: bytes, name: str, wait: Callable[[], None]) -> Iterator[Element]:
    for count, (_, element) in enumerate(iterparse(io.BytesIO(xml))):
        if not count % _ELEMENTS_BETWEEN_WAITS:
            wait()
        if element.tag.rpartition("}")[2] == name:
            yield element
