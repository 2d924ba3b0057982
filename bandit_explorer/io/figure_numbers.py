"""What a figure shows, as a table."""

from collections.abc import Callable, Iterator, Sequence

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.io import round_tables
from bandit_explorer.presentation.charts.coverage import Coverage
from bandit_explorer.presentation.charts.one_run import OVER_ONE_RUN, Chart
from bandit_explorer.presentation.charts.registry import diagram_of, notice_for
from bandit_explorer.presentation.charts.reward_tape import TapeSheet
from bandit_explorer.presentation.figure_spec import FigureSpec, format_of
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.snapshot import Picture


def lines(
    picture: Picture, spec: FigureSpec, rounds: Sequence[int] | None, format: str
) -> Iterator[str]:
    """Of a "csv" or "tex" file. For LaTeX, or for `rounds`, they are the arms' in any view."""
    if format == "csv" and rounds is None and not spec.exercise:
        return (tables.as_csv([row]) for row in numbers(picture, spec.view))
    rounds = rounds or [picture.cursor.round]
    if format == "tex":
        return (f"{row}\n" for row in round_tables.tabular(picture, rounds, exercise=spec.exercise))
    return (tables.as_csv([r]) for r in round_tables.rows(picture, rounds, exercise=spec.exercise))


def write(
    picture: Picture,
    spec: FigureSpec,
    rounds: Sequence[int] | None,
    path: PathLike,
    progress: Callable[[float], None] | None = None,
) -> None:
    texts, arms = lines(picture, spec, rounds, format_of(path)), len(picture.scenario.arms)
    with (
        drafting(path) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        for done, line in enumerate(texts):
            file.write(line)
            if progress and rounds and done % 200 == 0:
                progress(min(done / (arms * len(rounds)), 1))


def numbers(picture: Picture, view: str) -> Iterator[tables.Row]:
    """What a view shows, as a table. The dashboard's is that of its chart."""
    if view == "arms":
        return tables.arms_table(picture)
    picture = picture if view == "dashboard" else picture.charting(view)
    if notice := notice_for(picture):
        raise BanditError(f"the chart has no numbers: {notice}")
    if picture.options.chart == "tape":
        return TapeSheet(picture).table()
    if picture.study and picture.options.chart == "coverage":
        return Coverage(picture.study, picture.cursor.played).table()
    return (
        Chart(picture) if picture.options.chart in OVER_ONE_RUN else diagram_of(picture)
    ).table()
