"""What a figure shows, as a table."""

from collections.abc import Callable, Iterator, Sequence

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.io import latex_text, round_tables
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of, notice_for
from bandit_explorer.presentation.figure_spec import FigureSpec, format_of
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.snapshot import Snapshot


def lines(
    snapshot: Snapshot, spec: FigureSpec, rounds: Sequence[int] | None, format: str
) -> Iterator[str]:
    """The lines of a "csv" or "tex" file. `rounds` or an exercise give the arms' table."""
    for each in (each for each in snapshot.pair if each.trace.notice):
        raise BanditError(f"There are no numbers. {each.trace.notice}")
    if not is_of_rounds(format, spec, has_rounds=rounds is not None):
        rows = numbers(snapshot, spec.view)
        if format == "csv":
            return (tables.as_csv([row]) for row in rows)
        return (f"{line}\n" for line in latex_text.table(rows))
    rounds, exercise, answers = rounds or [snapshot.cursor.round], spec.exercise, spec.answers
    if format == "tex":
        sheet = round_tables.tabular(
            snapshot, rounds, exercise=exercise or answers, answers=answers
        )
        return (f"{line}\n" for line in sheet)
    rows = round_tables.rows(snapshot, rounds, exercise=exercise and not answers)
    return (tables.as_csv([row]) for row in rows)


def is_of_rounds(format: str, spec: FigureSpec, *, has_rounds: bool) -> bool:
    """Whether a table is of the arms, round by round, and not of what its view shows."""
    return (
        has_rounds or spec.exercise or spec.answers or (format == "tex" and spec.view not in CHARTS)
    )


def write(
    snapshot: Snapshot,
    spec: FigureSpec,
    rounds: Sequence[int] | None,
    path: PathLike,
    progress: Callable[[float], None] | None = None,
) -> None:
    texts, arms = lines(snapshot, spec, rounds, format_of(path)), len(snapshot.scenario.arms)
    with (
        drafting(path) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        for done, line in enumerate(texts):
            file.write(line)
            if progress and rounds and done % 200 == 0:
                progress(min(done / (arms * len(rounds)), 1))


def numbers(snapshot: Snapshot, view: str) -> Iterator[tables.Row]:
    """What a view shows, as a table. The dashboard's is that of its chart."""
    if view == "arms":
        return tables.arms_table(snapshot)
    snapshot = snapshot if view == "dashboard" else snapshot.viewed(chart=view)
    if notice := notice_for(snapshot):
        raise BanditError(f"the chart has no numbers: {notice}")
    return chart_of(snapshot).table()
