"""What a figure shows, as a table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.io.exports import latex_text, round_tables
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.charts.registry import chart_of, notice_for
from bandit_explorer.presentation.figure_spec import FigureSpec, format_of, is_of_rounds
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.headings import in_words
from bandit_explorer.presentation.view.snapshot import Snapshot

_LINES_BETWEEN_REPORTS = 200


def lines(
    snapshot: Snapshot, spec: FigureSpec, rounds: Sequence[int] | None, format: str
) -> Iterator[str]:
    """The lines of a table, each with its line end.

    Args:
        snapshot: The moment whose numbers are wanted.
        spec: Its view says which numbers. An exercise is always a table of the arms.
        rounds: If they are given, the table is of the arms in each of these rounds.
        format: "csv" or "tex".
    """
    for pane in snapshot.pair:
        if pane.trace.notice:
            raise BanditError(f"There are no numbers. {pane.trace.notice}")
    if is_of_rounds(format, spec, has_rounds=rounds is not None):
        if not rounds:
            rounds = [snapshot.cursor.round]
        sheet = _lines_of_rounds(snapshot, spec, rounds, format)
        if format == "csv":
            return sheet
        broken_assumptions = assumptions.broken(snapshot.scenario, [snapshot.policy])
        return chain(sheet, _warning_lines(broken_assumptions))
    rows = numbers(snapshot, spec.view)
    if format == "csv":
        return (tables.as_csv([row]) for row in rows)
    table = (f"{line}\n" for line in latex_text.table(in_words(rows, snapshot.scenario)))
    alone = snapshot.laid_out(spec.view)
    return chain(table, _warning_lines(chart_of(alone).broken_assumptions(alone)))


def _warning_lines(broken_assumptions: list[str]) -> list[str]:
    """The LaTeX that prints broken assumptions under a table; no lines if there are none."""
    if not broken_assumptions:
        return []
    words = latex_text.escaped(" ".join(["Warning:", *broken_assumptions]))
    return [rf"\par\smallskip\noindent {words}" + "\n"]


def _lines_of_rounds(
    snapshot: Snapshot, spec: FigureSpec, rounds: Sequence[int], format: str
) -> Iterator[str]:
    """The lines of the arms' table. A choice that the class has yet to make is left blank."""
    is_exercise = spec.exercise or spec.answers
    if snapshot.has_activity and snapshot.cursor.is_before_choice and not spec.answers:
        asked = snapshot.cursor.round
        if max(rounds) > asked or asked in rounds[:-1]:
            problem = f"would give away round {asked:,}, which the class is asked; end them there"
            raise BanditError(problem, "rounds")
        if rounds[-1] == asked:
            is_exercise = True
    if format == "tex":
        sheet = round_tables.tabular(snapshot, rounds, exercise=is_exercise, answers=spec.answers)
        return (f"{line}\n" for line in sheet)
    rows = round_tables.rows(snapshot, rounds, exercise=is_exercise and not spec.answers)
    return (tables.as_csv([row]) for row in rows)


def write(
    snapshot: Snapshot,
    spec: FigureSpec,
    rounds: Sequence[int] | None,
    path: PathLike,
    progress: Callable[[float], None] | None = None,
) -> None:
    """Write the table of `lines` in the format of the path. `progress` hears the share done."""
    table_lines = lines(snapshot, spec, rounds, format_of(path))
    arm_count = len(snapshot.scenario.arms)
    with (
        drafting(path) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        for done, line in enumerate(table_lines):
            file.write(line)
            if progress and rounds and done % _LINES_BETWEEN_REPORTS == 0:
                progress(min(done / (arm_count * len(rounds)), 1))


def numbers(snapshot: Snapshot, view: str) -> Iterator[tables.Row]:
    """What a view shows, as a table. The dashboard's is that of its chart."""
    if view == "arms":
        return tables.arms_table(snapshot)
    if view != "dashboard":
        snapshot = snapshot.viewed(chart=view)
    if notice := notice_for(snapshot):
        raise BanditError(f"The chart has no numbers: {notice}")
    # Programs read a table by its columns, so these do not depend on which bound is the tightest.
    chart = chart_of(snapshot.viewed(tightest=False))
    if chart.notice and not chart.bounds:
        raise BanditError(f"The chart has no numbers: {chart.notice}")
    return chart.table()
