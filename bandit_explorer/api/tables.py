"""The public function that makes a scenario from a table."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Flag, Text
from bandit_explorer.model.scenario import Scenario


def import_table(
    table: Any,
    *,
    arm: str | int | None = None,
    reward: str | int | None = None,
    weight: str | int | None = None,
    win: str | None = None,
    out_of: str | int | None = None,
    wide: bool = False,
    columns: Sequence[str | int] = (),
    top: int | None = None,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Scenario:
    """A scenario from a CSV, TSV or Excel file, a DataFrame, or a dict of columns.

    The keywords are the flags of the `import` command; a column is a heading, or a number from 1.
    Each arm's true mean is its mean in the table. Whatever is left out or condensed is reported
    as a `UserWarning`.
    """
    from bandit_explorer.io.tables import importing, layout, source, starter

    with inside("wide"):
        Flag("", "").clean(wide)
    for key, text in (("sheet", sheet), ("decimal", decimal), ("encoding", encoding)):
        with inside(key):
            Text("", "").clean("" if text is None else text)
    if isinstance(columns, str) or not hasattr(columns, "__iter__"):
        raise BanditError(f"must be a list of columns, not {quoted(columns)}", "columns")
    if not (progress is None or callable(progress)):
        raise BanditError(f"must be a function, not {quoted(progress)}", "progress")
    report = progress or (lambda share: None)
    if isinstance(table, str | os.PathLike):
        found = source.from_file(table, sheet, encoding, lambda share: report(0))
    else:
        found = source.from_frame(table)
    word = None if win is None else str(win)
    chosen = layout.Layout(arm, reward, weight, out_of, word, wide, tuple(columns))
    imported = importing.import_arms(
        found, chosen, header=header, decimal=decimal, top=top, progress=report
    )
    for notice in imported.notices:
        warnings.warn(notice, stacklevel=2)
    return starter.starting_scenario(imported.arms, found.name)
