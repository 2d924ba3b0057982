"""The public function that makes a scenario from a table."""

import os
from collections.abc import Sequence
from itertools import islice
from numbers import Real
from typing import Any

from bandit_explorer.api.arguments import check_flag, check_path, check_text, checked
from bandit_explorer.api.notices import warn, warn_of_assumptions
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.base.parameters import ANY_NUMBER, Number, listed
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.io.tables.limits import MAX_COLUMNS
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions

_COLUMN_NUMBER = Number("", "", 1, MAX_COLUMNS, whole=True)


def _check_tables(value: object) -> object:
    if not isinstance(value, list | tuple):
        return _check_table(value)
    if not value:
        raise BanditError("must have at least one path or DataFrame")
    return [_check_table(table) for table in value]


def _check_table(value: object) -> object:
    """Check a path. Anything else is checked as it is read."""
    return check_path(value) if isinstance(value, str | os.PathLike) else value


def _check_column(value: object) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, Real):
        raise BanditError(f"must be a heading, or a number from 1, not {quoted(value)}")
    return _COLUMN_NUMBER.clean(value)


def _check_columns(value: object) -> object:
    return tuple(_check_column(column) for column in listed(value, "a list of columns"))


def _check_cuts(value: object) -> object:
    """Check that it is a list. Its numbers are checked with the rest of the layout."""
    return tuple(islice(listed(value, "a list of numbers"), MAX_ARMS))


def _check_unit(value: object) -> object:
    return value if isinstance(value, str) else _COLUMN_NUMBER.clean(value)


def _check_win(value: object) -> str:
    """The winning word. A number or a truth value stands for its text."""
    if isinstance(value, Real) and not isinstance(value, bool):
        ANY_NUMBER.clean(value)  # This refuses NaN, and numbers that are too large.
    elif not isinstance(value, str | bool):
        raise BanditError(f"must be the word that counts as 1, not {quoted(value)}")
    return str(value)


def _check_any_text(value: object) -> object:
    """Accept text of any length. What it may say is checked where it is used."""
    if not isinstance(value, str):
        raise BanditError(f"must be text, not {quoted(value)}")
    return value


@checked(
    table=_check_tables,
    arm=_check_column,
    reward=_check_column,
    weight=_check_column,
    win=_check_win,
    out_of=_check_column,
    failures=_check_column,
    wide=check_flag,
    columns=_check_columns,
    replay=check_flag,
    label=_check_column,
    features=_check_columns,
    cuts=_check_cuts,
    unit=_check_unit,
    empty=_check_any_text,
    sheet=check_text,
    decimal=check_text,
    encoding=check_text,
    delimiter=_check_any_text,
)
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
    replay: bool = False,
    label: str | int | None = None,
    features: Sequence[str | int] = (),
    cuts: Sequence[float] = (),
    unit: str | int | None = None,
    empty: str | None = None,
    top: int | None = None,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    progress: Progress | None = None,
) -> Scenario:
    """A scenario in which each arm's true mean is its mean in a table of rewards.

    With `label` or `replay`, each row of the table is instead the context of a round.

    A column is given by its heading, or by its number from 1. What is not given is worked out from
    the table. Whatever is left out or condensed is reported as a `UserWarning`, and so is any
    assumption of a policy that the arms break.

    Args:
        table: A CSV, TSV or Excel file, a DataFrame, a dict of columns, or a list of them.
        arm: The column that says which arm a row is about.
        reward: The column of its reward or, with `out_of`, of its successes.
        weight: The column that says how many observations a row stands for.
        win: If the reward is a word, the one that counts as 1.
        out_of: The column of the trials that the successes are out of.
        failures: The column of the failures that go with the successes.
        wide: Whether each column is an arm.
        columns: The only columns that are arms, if each column is one.
        replay: Whether round t pays row t's cell, if each column is an arm.
        label: The column of a labelled table's labels. Each is an arm, which pays 1 on its rows.
        features: The columns that a policy sees before it chooses a label. By default they are all
            the others, but for ids, dates and free text.
        cuts: The numbers at which a numeric label, such as a dose, is cut into ranges.
        unit: The column that says whom a row is about, so that each counts once; or "row".
        empty: "skip" leaves out a row with an empty reward, and "zero" counts it as 0.
        top: Only so many arms are kept, the most observed ones.
        sheet: The sheet of a workbook. By default it is the first with a table.
        header: The row of the headings, from 1, or 0 if there is none.
        decimal: The decimal mark, "point" or "comma", if the numbers leave it open.
        encoding: The encoding of a text file, such as "cp1250".
        delimiter: The sign between a text file's cells, such as ";" or "tab".
        progress: A function that is told the share done, and may raise to stop the work.
    """
    # These are imported on first use, which keeps the launch short.
    from bandit_explorer.io.tables.importing import import_scenario
    from bandit_explorer.io.tables.layout import TableLayout
    from bandit_explorer.io.tables.opening import Reading

    is_list = isinstance(table, list)
    tables = table if is_list else [table]
    reading = Reading(sheet=sheet, header=header, encoding=encoding, delimiter=delimiter)
    layout = TableLayout(
        arm=arm,
        reward=reward,
        weight=weight,
        out_of=out_of,
        failures=failures,
        win=win,
        wide=wide,
        columns=tuple(columns),
        replay=replay,
        label=label,
        features=tuple(features),
        cuts=tuple(cuts),
        unit=unit,
        empty=empty,
    )
    if progress is None:
        progress = ignore_progress
    try:
        imported = import_scenario(
            tables, reading, layout, decimal=decimal, top=top, progress=progress
        )
    except BanditError as error:
        # An error names an argument, or else the one file that was given.
        if error.field or (error.file and not is_list):
            raise
        raise BanditError(error.problem, "table", error.file) from None
    scenario = imported.scenario
    for notice in imported.notices:
        warn(notice)
    warn_of_assumptions(assumptions.broken(scenario))
    return scenario
