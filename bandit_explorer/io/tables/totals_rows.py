"""Telling rows of totals from an arm that is named "Total", by their numbers."""

from itertools import groupby

from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.column import Column
from bandit_explorer.io.tables.head import Head
from bandit_explorer.io.tables.source import cell_at

# A total of visitors falls short of the arms' sum if some of them met several arms.
_LEAST_SHARE_OF_SUM = 0.75

_Entry = tuple[bool, str]  # whether a row has the name in question, and its cell


def are_totals(name: str, head: Head, arm: Column, reward: Column, size: Column | None) -> bool:
    """Whether the rows with a name such as "Total" sum up the others, as the first rows show."""
    measure = size or reward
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


def _entries(name: str, head: Head, arm: Column, measure: Column) -> list[_Entry]:
    """The rows of the name and of the arms, without any other totals."""
    entries = []
    for row in head.rows[head.start - 1 :]:
        label = cell_at(row, arm.position)
        is_summary = cells.may_say_total(label) or label.endswith(" Total")
        if label == name or (label and not is_summary):
            entries.append((label == name, cell_at(row, measure.position)))
    if not head.is_complete:  # The total of the last rows is further down.
        while entries and not entries[-1][0]:
            entries.pop()
    return entries


def _are_averages(entries: list[_Entry], mark: str) -> bool:
    """Whether each of the name's rows lies within the range of the arms' rows just before it."""
    before: list[float] = []
    for is_own, run in groupby(entries, key=lambda entry: entry[0]):
        numbers = cells.numbers_among((cell for _, cell in run), mark)
        if not is_own:
            before = numbers
        elif len(numbers) != 1 or not before or not min(before) <= numbers[0] <= max(before):
            return False
    return True
