"""A table that is a DataFrame of any library, or a dict of columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables.cells import StoredNumber
from bandit_explorer.io.tables.source import Chunks, Row, Source, in_chunks

_NUMBERS = (float, int, np.floating, np.integer, Decimal)
_MISSING = frozenset(("nan", "NaN", "None", "<NA>", "NaT"))


@dataclass(frozen=True, kw_only=True)
class Frame(Source):
    headings: Row
    columns: list[list[object]]

    def chunks(self, progress: Progress = lambda share: None) -> Chunks:
        height = 1 + max(map(len, self.columns), default=0)
        body = zip_longest(*(map(_cell, column) for column in self.columns), fillvalue="")
        for first, rows in in_chunks(map(list, chain([self.headings], body))):
            yield first, rows
            progress(first / height)


def from_frame(frame: Any) -> Frame:
    index: Any = getattr(frame, "index", None)
    if hasattr(frame, "reset_index") and (any(index.names) or index.dtype.kind not in "iu"):
        frame = frame.reset_index(allow_duplicates=True)  # a groupby leaves the arms there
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
    return Frame(headings=headings, columns=[list(column) for _, column in columns], header=1)


def _cell(value: object) -> str:
    text = str(value)
    if isinstance(value, str | bool):
        return text
    if text in _MISSING:
        return ""
    return StoredNumber(text) if isinstance(value, _NUMBERS) else text
