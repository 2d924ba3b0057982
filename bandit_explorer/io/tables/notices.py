"""The account of the rows that were left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bandit_explorer.base.errors import quoted

_LISTED = 8


class LeftOut:
    """Counts what is left out for each reason, and remembers the first rows."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._rows: dict[tuple[str, str], list[int]] = defaultdict(list)

    def add(self, reason: str, rows: Sequence[int], what: str = "row") -> None:
        if len(rows):
            self._counts[what, reason] += len(rows)
            first = self._rows[what, reason]
            first.extend(rows[: _LISTED - len(first)])

    def notices(self) -> list[str]:
        notices = []
        for what, reason in sorted(self._rows, key=self._rows.__getitem__):
            count = self._counts[what, reason]
            rows = ", ".join(map(str, self._rows[what, reason])) + ", ..." * (count > _LISTED)
            place = f"{counted(count, what)} left out ({'row' if count == 1 else 'rows'} {rows})"
            notices.append(f"{place}: {reason}.")
        return notices


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(map(quoted, names[:_LISTED])) + more
