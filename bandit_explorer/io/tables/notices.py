"""The account of the rows that were left out, and the lists in notices."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from bandit_explorer.base.errors import quoted
from bandit_explorer.base.names import MOST_LISTED, first_few
from bandit_explorer.io.tables.cells import name_in
from bandit_explorer.presentation.wording import counted

_LONGEST_NAME = 100


class LeftOut:
    """Counts what is left out for each reason, and remembers the first rows."""

    def __init__(self, row_name: Callable[[int], str] = str) -> None:
        self._row_name = row_name
        self._counts: Counter[tuple[str, str]] = Counter()
        self._rows: dict[tuple[str, str], list[int]] = defaultdict(list)

    def add(self, reason: str, rows: Sequence[int], what: str = "row") -> None:
        """Count these rows, or a cell in each of them if `what` is "cell"."""
        if len(rows):
            self._counts[what, reason] += len(rows)
            first = self._rows[what, reason]
            first.extend(rows[: MOST_LISTED + 1 - len(first)])

    def notices(self) -> list[str]:
        """A sentence for each reason, in the order of their first rows."""
        notices = []
        for what, reason in sorted(self._rows, key=self._rows.__getitem__):
            count = self._counts[what, reason]
            rows = rows_named(map(self._row_name, self._rows[what, reason]))
            notices.append(f"{counted(count, what)} left out ({rows}): {reason}.")
        return notices


def table_name(file: str) -> str:
    """What a scenario's title calls the table in a file. Pasted text has an empty `file`."""
    name = name_in(Path(file).stem)[:_LONGEST_NAME]
    return name if name else "Your table"


def rows_named(names: Iterable[str]) -> str:
    first = list(islice(names, MOST_LISTED + 1))
    if len(first) > MOST_LISTED:
        first[-1] = "..."
    return f"row {first[0]}" if len(first) == 1 else f"rows {', '.join(first)}"


def listed(names: Iterable[str]) -> str:
    return first_few([quoted(name) for name in names])
