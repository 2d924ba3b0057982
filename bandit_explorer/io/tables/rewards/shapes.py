"""Shapes of table that no layout reads rightly, each with a refusal that names it."""

from itertools import pairwise, permutations

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import MANY_ROWS, Head


def refuse_rows_of_measures(head: Head) -> None:
    """Refuse a report that has the arms across its top, and visitors or rates down its side."""
    if len(head.rows) >= MANY_ROWS:
        return
    filled = [column for column in head.columns if column.filled]
    numbers = [column for column in filled if column.is_numeric]
    if len(numbers) < 2 or filled[0].is_numeric or filled[0].repeats:
        return
    if any(headings.is_measure(column.heading) for column in numbers):
        return
    labels = filled[0].distinct
    names_trials = any(headings.TRIALS.fullmatch(label) for label in labels)
    names_failures = any(headings.are_opposites(*pair) for pair in permutations(labels, 2))
    if names_trials or names_failures or all(map(_has_some_percentages, numbers)):
        raise BanditError(
            f"has a row for each measure ({listed(labels)}), not for each observation; "
            "transpose it, so that each arm has a row"
        )


def _has_some_percentages(column: TableColumn) -> bool:
    """Whether some of a column's cells are percentages, and some are not."""
    return len({cell.endswith("%") for cell in column.filled if cell != "0"}) > 1


def refuse_merged_arm_cells(arm: TableColumn, reward: TableColumn) -> None:
    """Refuse a table that names an arm only in its first row, as merged cells do in a CSV file."""
    rows = zip(arm.sample, reward.sample, strict=True)
    names = [name for name, paid in rows if not cells.is_missing(paid)]
    given = [name for name in names if name]
    if not (names and names[0]) or any(one == other for one, other in pairwise(given)):
        return
    above_gaps = sum(1 for name, below in pairwise(names) if name and not below)
    if 2 * above_gaps > len(given):
        raise BanditError(
            f"{quoted(arm.name)} is empty below {listed(dict.fromkeys(given))}, as if its cells "
            "were merged; fill each name down, so that every row says its arm"
        )


def refuse_unreadable(head: Head) -> None:
    """Name the cause, where a workbook lacks numbers only through its formats or its formulas."""
    for column in head.columns:
        for cell in column.distinct:
            if isinstance(cell, cells.Uncalculated | cells.StoredDuration):
                raise BanditError(f"{quoted(column.name)}: {quoted(cell)} {cell.problem}")
