"""The public function that makes a scenario from a table."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from bandit_explorer.api.arguments import checked, path
from bandit_explorer.api.notices import warn
from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.scenario import Scenario


def _table(value: object) -> object:
    return path(value) if isinstance(value, str | os.PathLike) else value


@checked(table=_table)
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

    report = progress or (lambda share: None)
    if isinstance(table, str | os.PathLike):
        found = source.from_file(table, sheet, encoding, lambda share: report(0))
    else:
        found = source.from_frame(table)
    chosen = layout.Layout(arm, reward, weight, out_of, win, wide, tuple(columns))
    try:
        imported = importing.import_arms(
            found, chosen, header=header, decimal=decimal, top=top, progress=report
        )
    except BanditError as error:
        if error.file or error.field:
            raise
        raise BanditError(error.problem, "table") from None
    for notice in imported.notices:
        warn(notice)
    return starter.starting_scenario(imported.arms, found.name)
