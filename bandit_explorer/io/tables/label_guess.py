"""Which column of a table is likely to be a label."""

from bandit_explorer.io.tables import headings
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import Head

_FEWEST_FEATURES = 3  # With fewer other columns, a table is more likely one of rewards.
_MOST_LABELS = 30


def headed_label(head: Head) -> TableColumn | None:
    """The column whose heading says that it is a label, if the table has no column of arms."""
    if len(head.columns) <= _FEWEST_FEATURES:
        return None
    if any(headings.ARM.fullmatch(column.heading) for column in head.columns):
        return None
    return next((column for column in head.columns if _is_headed_as_label(column)), None)


def likely_label(head: Head) -> TableColumn | None:
    """The column to propose as the label. Published tables usually have it last, or else first."""
    headed = [column for column in head.columns if _is_headed_as_label(column)]
    at_the_ends = [head.columns[-1], head.columns[0]]
    return next((column for column in (*headed, *at_the_ends) if _could_be_label(column)), None)


def _is_headed_as_label(column: TableColumn) -> bool:
    return bool(headings.LABEL.fullmatch(column.heading)) and _could_be_label(column)


def _could_be_label(column: TableColumn) -> bool:
    return column.repeats and len(column.distinct) <= _MOST_LABELS
