"""Several files or sheets as one table, with an added column that says where each row is from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.io.tables.notices import LeftOut, listed
from bandit_explorer.io.tables.sources.source import Chunks, TableRow, TableSource
from bandit_explorer.io.tables.structure.body import body_rows, leave_out_top
from bandit_explorer.io.tables.structure.column import TableColumn, may_be_totals
from bandit_explorer.io.tables.structure.head import Head

_ROWS_OF_A_PART = 10**9  # Row n of part k, both from 1, has the number k * _ROWS_OF_A_PART + n.


@dataclass(frozen=True)
class JoinedPart:
    """One of the files or sheets."""

    label: str
    head: Head
    positions: list[int]  # For each column of the joined table, this is its position in the part.


@dataclass(frozen=True, kw_only=True)
class Joined(TableSource):
    headings: TableRow
    parts: list[JoinedPart]

    @property
    def delimiters(self) -> set[str]:
        return {sign for part in self.parts for sign in part.head.source.delimiters}

    @property
    def is_typed(self) -> bool:
        return any(part.head.source.is_typed for part in self.parts)

    def row_name(self, number: int) -> str:
        part, row = divmod(number, _ROWS_OF_A_PART)
        return f"{row} of {quoted(self.parts[part - 1].label)}"

    def chunks(self, progress: Progress = ignore_progress) -> Chunks:
        yield 1, [list(self.headings)]
        for done, part in enumerate(self.parts):

            def advance(share: float, done: int = done) -> None:
                progress((done + share) / len(self.parts))

            with inside(file=part.head.source.name):
                for first, rows in body_rows(part.head, advance):
                    number = (done + 1) * _ROWS_OF_A_PART + first
                    yield number, [_labelled(row, part) for row in rows]


def _labelled(row: TableRow, part: JoinedPart) -> TableRow:
    """A part's row in the joined table. A blank row, or one of totals, is about no arm."""
    is_data = any(row) and not may_be_totals(row)
    return [*(row[at] for at in part.positions), part.label if is_data else ""]


def are_alike(one: Head, other: Head) -> bool:
    """Whether two tables have the same headings, in any order."""
    return sorted(_positions(one)) == sorted(_positions(other))


def _positions(head: Head) -> dict[tuple[str, int], int]:
    """Where each heading is. A repeated one is told apart by the number of its namesakes before."""
    positions: dict[tuple[str, int], int] = {}
    for column in head.columns:
        heading = column.heading.casefold()
        if heading or column.filled:
            namesakes = sum(1 for other, _ in positions if other == heading)
            positions[heading, namesakes] = column.position
    return positions


def join(heads: Mapping[str, Head], kind: str, named: Sequence[str], name: str = "") -> Head:
    """One table of the `heads`, whose keys fill an added column with the heading `kind`.

    They must have the same headings, unless each has all of those that are `named`.
    """
    _check_headings(heads, kind, [heading for heading in named if heading.casefold() != kind])
    positions = {label: _positions(head) for label, head in heads.items()}
    first, *others = positions.values()
    shared = [key for key in first if all(key in other for other in others)]
    parts = [
        JoinedPart(label, head, [positions[label][key] for key in shared])
        for label, head in heads.items()
    ]
    columns = _joined_columns(parts, kind)
    headings = [column.heading for column in columns]
    source = Joined(name=name, headings=headings, parts=parts)
    samples = zip(*(column.sample for column in columns), strict=True)
    rows = [headings, *map(list, samples)]
    return Head(
        source=replace(source, notices=_notices(source)),
        rows=rows,
        header=1,
        start=2,
        columns=columns,
        is_complete=all(head.is_complete for head in heads.values()),
    )


def _check_headings(heads: Mapping[str, Head], kind: str, named: Sequence[str]) -> None:
    if named and all(head.has_headings(named) for head in heads.values()):
        return
    (first_label, first), *others = heads.items()
    for label, head in others:
        if not are_alike(first, head):
            raise BanditError(
                f"the {kind}s have different columns: {quoted(first_label)} has "
                f"{listed(column.name for column in first.columns)}, and {quoted(label)} has "
                f"{listed(column.name for column in head.columns)}; give them the same headings"
            )


def _joined_columns(parts: list[JoinedPart], kind: str) -> list[TableColumn]:
    """The columns that the parts share, and then the added one, with the heading `kind`."""
    columns = []
    for position in range(len(parts[0].positions)):
        own = [part.head.columns[part.positions[position]] for part in parts]
        sample = tuple(cell for column in own for cell in column.sample)
        columns.append(TableColumn(position, own[0].heading, sample))
    labels = tuple(part.label for part in parts for _ in part.head.columns[0].sample)
    return [*columns, TableColumn(len(columns), kind, labels, names_parts=True)]


def _notices(source: Joined) -> tuple[str, ...]:
    left_out = LeftOut(source.row_name)
    notices = []
    for number, part in enumerate(source.parts, 1):
        notices += [f"{part.label}: {notice}" for notice in part.head.source.notices]
        leave_out_top(part.head, left_out, number * _ROWS_OF_A_PART)
    return (*notices, *left_out.notices())
