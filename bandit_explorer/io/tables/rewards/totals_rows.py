"""Telling rows of totals from an arm that is named "Total", by their numbers."""

from itertools import groupby
from typing import NamedTuple

from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.sources.source import cell_at
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import Head

# A total of visitors falls short of the arms' sum if some of them met several arms.
_LEAST_SHARE_OF_SUM = 0.75


class _Entry(NamedTuple):
    is_own: bool  # It is true if the row has the name in question.
    cell: str


def are_totals(
    name: str, head: Head, arm: TableColumn, reward: TableColumn, size: TableColumn | None
) -> bool:
    """Whether the rows with a name such as "Total" sum up the others, as the first rows show.

    Args:
        name: The name in question.
        head: The table's first rows.
        arm: The column that has the name.
        reward: The column of rewards.
        size: The column of weights, trials or failures, if any. It is then the one that is tested.
    """
    measure = reward if size is None else size
    entries = _entries(name, head, arm, measure)
    own_cells = [cell for is_own, cell in entries if is_own]
    other_cells = [cell for is_own, cell in entries if not is_own]
    if not measure.is_numeric:
        return set(own_cells).isdisjoint(other_cells)
    own = cells.numbers_among(own_cells, measure.mark)
    others = cells.numbers_among(other_cells, measure.mark)
    reaches_sum = abs(sum(own)) >= _LEAST_SHARE_OF_SUM * abs(sum(others))
    if len(own) < 2:  # A single reward may be any kind of average.
        return reaches_sum or not own or size is None
    if len(own) >= len(others) or set(own) <= {0, 1}:
        return False
    if reaches_sum:
        return True
    if size:
        return False
    return _are_averages(entries, measure.mark) or _are_averages(entries[::-1], measure.mark)


def _entries(name: str, head: Head, arm: TableColumn, measure: TableColumn) -> list[_Entry]:
    """The rows of the name and of the arms, without any other totals."""
    entries = []
    for row in head.rows[head.start - 1 :]:
        label = cell_at(row, arm.position)
        is_summary = cells.may_say_total(label) or label.endswith(" Total")
        if label == name or (label and not is_summary):
            entries.append(_Entry(label == name, cell_at(row, measure.position)))
    if not head.is_complete:  # The total of the last rows is further down.
        while entries and not entries[-1].is_own:
            entries.pop()
    return entries


def _are_averages(entries: list[_Entry], mark: str) -> bool:
    """Whether each of the name's rows lies within the range of the arms' rows just before it."""
    before: list[float] = []
    for is_own, run in groupby(entries, key=lambda entry: entry.is_own):
        numbers = cells.numbers_among((cell for _, cell in run), mark)
        if not is_own:
            before = numbers
        elif len(numbers) != 1 or not before or not min(before) <= numbers[0] <= max(before):
            return False
    return True
