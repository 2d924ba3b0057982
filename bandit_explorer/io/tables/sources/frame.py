"""A table that is a DataFrame of any library, or a dict of columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.io.tables.cells import StoredNumber
from bandit_explorer.io.tables.sources.source import Chunks, TableRow, TableSource, in_chunks

_NUMBERS = (float, int, np.floating, np.integer, Decimal)
_MISSING = frozenset(("nan", "NaN", "None", "<NA>", "NaT"))


@dataclass(frozen=True, kw_only=True)
class DataFrameSource(TableSource):
    headings: TableRow
    columns: list[list[object]]

    def chunks(self, progress: Progress = ignore_progress) -> Chunks:
        height = 1 + max(map(len, self.columns), default=0)
        body = zip_longest(*(map(_cell, column) for column in self.columns), fillvalue="")
        for first, rows in in_chunks(map(list, chain([self.headings], body))):
            yield first, rows
            progress(first / height)


def from_frame(frame: Any) -> DataFrameSource:
    """A DataFrame or a dict of columns as a table, whose header is its first row."""
    if hasattr(frame, "reset_index") and not _only_numbers_the_rows(frame.index):
        frame = frame.reset_index(allow_duplicates=True)  # A groupby leaves the arms in the index.
    if hasattr(frame, "items"):
        columns = list(frame.items())
    elif hasattr(frame, "columns"):
        columns = [(name, frame[name]) for name in frame.columns]
    else:
        kind = type(frame).__name__
        raise BanditError(f"must be a path, a DataFrame or a dict of columns, not {kind}", "table")
    for name, column in columns:
        if isinstance(column, str) or not isinstance(column, Iterable):
            raise BanditError(f"must have a list of cells for {quoted(name)}", "table")
    headings = [str(name) for name, _ in columns]
    return DataFrameSource(
        headings=headings, columns=[list(column) for _, column in columns], header=1
    )


def _only_numbers_the_rows(index: Any) -> bool:
    """Whether a pandas index has no name, and holds integers."""
    return not any(index.names) and index.dtype.kind in "iu"


def _cell(value: object) -> str:
    text = str(value)
    if isinstance(value, str | bool):
        return text
    if text in _MISSING:
        return ""
    return StoredNumber(text) if isinstance(value, _NUMBERS) else text
