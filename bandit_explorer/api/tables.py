"""The public function that makes a scenario from a table."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from bandit_explorer.api.arguments import checked, path
from bandit_explorer.api.notices import warn, warn_of_assumptions
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.parameters import Number
from bandit_explorer.io.tables.limits import MAX_COLUMNS
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions

_COLUMN_NUMBER = Number("", "", 1, MAX_COLUMNS, whole=True)


def _one_table(value: object) -> object:
    return path(value) if isinstance(value, str | os.PathLike) else value


def _table(value: object) -> object:
    if not isinstance(value, list | tuple):
        return _one_table(value)
    if not value:
        raise BanditError("must have at least one path or DataFrame")
    return list(map(_one_table, value))


def _column(value: object) -> object:
    return value if isinstance(value, str) else _COLUMN_NUMBER.clean(value)


def _word(value: object) -> object:
    if not isinstance(value, str):
        raise BanditError(f"must be text, not {quoted(value)}")
    return value


@checked(table=_table, unit=_column, failures=_column, empty=_word, delimiter=_word)
def import_table(
    table: Any,
    *,
    arm: str | int | None = None,
    reward: str | int | None = None,
    weight: str | int | None = None,
    win: str | None = None,
    out_of: str | int | None = None,
    failures: str | int | None = None,
    wide: bool = False,
    columns: Sequence[str | int] = (),
    unit: str | int | None = None,
    empty: str | None = None,
    top: int | None = None,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Scenario:
    """A scenario from a CSV, TSV or Excel file, a DataFrame, a dict of columns, or a list of them.

    The keywords are the flags of the `import` command; a column is a heading, or a number from 1.
    Each arm's true mean is its mean in the table. Whatever is left out or condensed is reported
    as a `UserWarning`, and so is any assumption of a policy that the arms break.
    """
    from bandit_explorer.io.tables.importing import import_arms
    from bandit_explorer.io.tables.layout import Layout
    from bandit_explorer.io.tables.opening import Reading
    from bandit_explorer.io.tables.starter import starting_scenario

    tables = table if isinstance(table, list) else [table]
    reading = Reading(sheet=sheet, header=header, encoding=encoding, delimiter=delimiter)
    layout = Layout(arm, reward, weight, out_of, win, wide, tuple(columns), unit, empty, failures)
    report = progress or (lambda share: None)
    try:
        imported = import_arms(tables, reading, layout, decimal=decimal, top=top, progress=report)
    except BanditError as error:
        if error.field or (error.file and tables is not table):
            raise
        raise BanditError(error.problem, "table", error.file) from None
    scenario = starting_scenario(imported.arms, imported.file)
    for notice in imported.notices:
        warn(notice)
    warn_of_assumptions(assumptions.broken(scenario))
    return scenario
