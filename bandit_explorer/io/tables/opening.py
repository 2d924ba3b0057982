"""Opening whatever the user gives as one table: files, sheets, DataFrames or pasted text."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.storage import read_bytes
from bandit_explorer.io.tables import headings
from bandit_explorer.io.tables.cells import name_in
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.limits import MAX_TABLE_BYTES
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.sources import delimited
from bandit_explorer.io.tables.sources.frame import from_frame
from bandit_explorer.io.tables.sources.source import TableSource
from bandit_explorer.io.tables.sources.workbook import Workbook, is_workbook
from bandit_explorer.io.tables.structure.head import Head, NoRows, read_head
from bandit_explorer.io.tables.structure.joined import are_alike, join

_SERVES = {"sheet": "workbooks", "encoding": "text files", "delimiter": "text files"}


@dataclass(frozen=True)
class Pasted:
    """A table's own text, as opposed to the path of its file."""

    text: str


@dataclass(frozen=True)
class Reading:
    """How to get the cells. What is None is found out."""

    sheet: str | None = None
    header: int | None = None
    encoding: str | None = None
    delimiter: str | None = None

    def refuse(self, keys: Sequence[str], kind: str) -> None:
        """Refuse the settings that this `kind` of table has no use for."""
        for key in keys:
            if getattr(self, key) is not None:
                raise BanditError(f"is for {_SERVES[key]}, and this table is {kind}", key)


@dataclass(frozen=True)
class Opened:
    head: Head
    parts: list[Head]  # These are the files or sheets that it was made of.
    sheets: tuple[str, ...] = ()  # These are all the sheets that a workbook offers.


def open_tables(
    tables: Sequence[object], reading: Reading, layout: TableLayout, progress: Progress
) -> Opened:
    """One table of some paths, DataFrames or `Pasted` text. The `layout` may be incomplete."""
    if len(tables) == 1:
        return _open(tables[0], reading, layout, progress, may_join_sheets=True)
    labels = _labels(tables)
    parts = [_open(each, reading, layout, progress, may_join_sheets=False).head for each in tables]
    kind = "file" if all(part.source.name for part in parts) else "table"
    return Opened(join(dict(zip(labels, parts, strict=True)), kind, layout.headings), parts)


def _labels(tables: Sequence[object]) -> list[str]:
    """Names that tell the tables apart: those of their files, with their folders if need be."""
    paths = [Path(os.path.realpath(t)) for t in tables if isinstance(t, str | os.PathLike)]
    if twice := [path for at, path in enumerate(paths) if path in paths[:at]]:
        raise BanditError(f"{quoted(twice[0].name)} is given twice, and would be counted twice")
    stems = [path.stem for path in paths]
    with_folders = [f"{path.parent.name}/{path.name}" for path in paths]
    for names in (stems, with_folders):
        labels = list(map(name_in, names))
        if len(set(labels)) == len(tables):
            return labels
    return [f"Table {number}" for number in range(1, len(tables) + 1)]


def _open(
    table: object,
    reading: Reading,
    layout: TableLayout,
    progress: Progress,
    *,
    may_join_sheets: bool,
) -> Opened:
    if isinstance(table, Pasted):
        reading.refuse(("sheet", "encoding"), "pasted text")
        return _open_source(delimited.from_text(table.text, reading.delimiter), reading, layout)
    if not isinstance(table, str | os.PathLike):
        reading.refuse(("sheet", "encoding", "delimiter"), "a DataFrame")
        return _open_source(from_frame(table), reading, layout)
    name = os.fspath(table)
    with inside(file=name):
        data = read_bytes(table, MAX_TABLE_BYTES)
        if is_workbook(data):
            reading.refuse(("encoding", "delimiter"), "a workbook")
            book = Workbook(data, name, progress)
            return _open_workbook(book, reading, layout, may_join_sheets=may_join_sheets)
        reading.refuse(("sheet",), "a text file")
        source = delimited.from_bytes(data, name, reading.encoding, reading.delimiter)
        return _open_source(source, reading, layout)


def _open_source(source: TableSource, reading: Reading, layout: TableLayout) -> Opened:
    head = read_head(source, reading.header, layout.headings)
    return Opened(head, [head])


def _open_workbook(
    book: Workbook, reading: Reading, layout: TableLayout, *, may_join_sheets: bool
) -> Opened:
    """The sheet that is chosen; or else the first with a table, and any like it for other arms."""
    if reading.sheet is not None:
        return replace(_open_source(book.sheet(reading.sheet), reading, layout), sheets=book.titles)
    title, head = _first_table(book, reading, layout)
    heads = {title: head}
    arms = _arms_named(head, layout)
    is_long = not (layout.wide or layout.columns or layout.gives_contexts)
    if may_join_sheets and is_long and len(arms) < 2:
        for other_title, other in _tables(book, reading, layout):
            if are_alike(head, other) and arms.isdisjoint(_arms_named(other, layout)):
                heads[other_title] = other
    notice = f"Only the sheet {quoted(title)} was read"
    if len(heads) > 1:
        head = join(heads, "sheet", (), head.source.name)
        notice = f"The sheets {listed(heads)} were read as one table"
    if others := [other for other in book.titles if other not in heads]:
        notice += f", not {listed(others)}"
    if len(book.titles) > 1:
        notices = (f"{notice}.", *head.source.notices)
        head = replace(head, source=replace(head.source, notices=notices))
    return Opened(head, list(heads.values()), book.titles)


def _first_table(book: Workbook, reading: Reading, layout: TableLayout) -> tuple[str, Head]:
    """The first sheet with the headings that are named; or else the first with two columns."""
    if named := [heading for heading in layout.headings if heading.casefold() != "sheet"]:
        for title, head in _tables(book, reading, layout):
            if head.has_headings(named):
                return title, head
    for title in book.titles:
        if book.sheet(title).grid.width > 1:
            return title, _open_source(book.sheet(title), reading, layout).head
    for title, head in _tables(book, reading, layout):
        if head.columns[0].is_numeric:  # A sheet for each arm needs only one column.
            return title, head
    raise BanditError("has no sheet with two columns or more")


def _tables(book: Workbook, reading: Reading, layout: TableLayout) -> Iterator[tuple[str, Head]]:
    """The sheets that have rows under a header."""
    for title in book.titles:
        try:
            yield title, _open_source(book.sheet(title), reading, layout).head
        except NoRows:
            continue


def _arms_named(head: Head, layout: TableLayout) -> set[str]:
    """The arms that a sheet names in a column. With fewer than two, each sheet may be an arm."""
    if layout.arm is None:
        columns = [column for column in head.columns if headings.ARM.fullmatch(column.heading)]
    else:
        try:
            columns = [head.column(layout.arm)]
        except BanditError:  # It may be the column that joining adds.
            columns = []
    return {name for column in columns for name in column.distinct}
