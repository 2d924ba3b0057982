"""What a figure shows, as a table."""

from collections.abc import Callable, Iterator, Sequence

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.io import round_tables
from bandit_explorer.presentation.charts.registry import chart_of, notice_for
from bandit_explorer.presentation.figure_spec import FigureSpec, format_of
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.snapshot import Snapshot


def lines(
    snapshot: Snapshot, spec: FigureSpec, rounds: Sequence[int] | None, format: str
) -> Iterator[str]:
    """The lines of a "csv" or "tex" file. LaTeX, `rounds` or an exercise give the arms' table."""
    if format == "csv" and rounds is None and not spec.exercise:
        return (tables.as_csv([row]) for row in numbers(snapshot, spec.view))
    rounds = rounds or [snapshot.cursor.round]
    if format == "tex":
        return (
            f"{row}\n" for row in round_tables.tabular(snapshot, rounds, exercise=spec.exercise)
        )
    return (tables.as_csv([r]) for r in round_tables.rows(snapshot, rounds, exercise=spec.exercise))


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
