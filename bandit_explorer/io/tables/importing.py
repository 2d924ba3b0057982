"""A whole import, for those who can ask no questions: the command and the API."""

from collections.abc import Sequence
from itertools import islice

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.parameters import Choice
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.io.tables.cells import MARKS
from bandit_explorer.io.tables.contexts.labelled import labelled_contexts
from bandit_explorer.io.tables.contexts.replay import replayed_contexts
from bandit_explorer.io.tables.imported import ImportedScenario
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.opening import Reading, open_tables
from bandit_explorer.io.tables.rewards.arms import ImportedArms, arms_of
from bandit_explorer.io.tables.rewards.guess import ambiguous, guess_layout
from bandit_explorer.io.tables.rewards.shapes import refuse_rows_of_measures, refuse_unreadable
from bandit_explorer.io.tables.rewards.starter import starting_scenario
from bandit_explorer.io.tables.rewards.tally import tally
from bandit_explorer.io.tables.structure.body import body_rows
from bandit_explorer.io.tables.structure.head import Head

DECIMAL = Choice("Decimal mark", "", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"})
_CHECKED_CHUNKS = 5
_READING_SHARE = 0.9  # Reading the rows takes about this share of the time.


def import_scenario(
    tables: Sequence[object],
    reading: Reading,
    layout: TableLayout,
    *,
    decimal: str | None = None,
    top: int | None = None,
    flags: bool = False,
    progress: Progress = ignore_progress,
) -> ImportedScenario:
    """The scenario that some tables give, in any layout. The arguments are `import_arms`'s."""
    if not layout.gives_contexts:
        found = import_arms(
            tables, reading, layout, decimal=decimal, top=top, flags=flags, progress=progress
        )
        scenario = starting_scenario(found.arms, found.file)
        means = [arm.mean for arm in found.arms]
        return ImportedScenario(scenario, found.observations, means, found.notices)

    mark = _mark_named(decimal)
    layout.check()
    if top is not None:
        other = "replay" if layout.replay else "label"
        raise BanditError(f"cannot go with {other}; give one", "top")
    head = open_tables(tables, reading, layout, lambda share: progress(0)).head
    with inside(file=head.source.name):
        return contexts_of(head, layout, mark, progress)


def import_arms(
    tables: Sequence[object],
    reading: Reading,
    layout: TableLayout,
    *,
    decimal: str | None = None,
    top: int | None = None,
    flags: bool = False,
    progress: Progress = ignore_progress,
) -> ImportedArms:
    """The arms that some tables give, or a `BanditError` if several readings fit.

    Args:
        tables: Paths, DataFrames or `Pasted` text, which are read as one table.
        reading: How to get the cells.
        layout: What the user has said of the columns. The rest is guessed.
        decimal: The decimal mark, by its name or as its sign, if the user has chosen one.
        top: Only so many arms are kept, the most observed ones.
        flags: Whether a refusal names a command's flags, and not a function's keywords.
        progress: It is told the share done.
    """
    mark = _mark_named(decimal)
    layout.check()
    head = open_tables(tables, reading, layout, lambda share: progress(0)).head
    with inside(file=head.source.name):
        layout, is_sure = guess_layout(head, layout)
        if not is_sure:
            refuse_malformed_table(head, layout)
            raise ambiguous(head, layout, flags=flags)
        counted = tally(head, layout, mark, lambda share: progress(_READING_SHARE * share))
        rest = 1 - _READING_SHARE
        return arms_of(counted, top, lambda share: progress(_READING_SHARE + rest * share))


def contexts_of(head: Head, layout: TableLayout, mark: str, progress: Progress) -> ImportedScenario:
    """Read every row as a context. `mark` is the decimal mark, if the user has chosen one."""
    read = replayed_contexts if layout.replay else labelled_contexts
    return read(head, layout, mark, progress)


def _mark_named(decimal: str | None) -> str:
    if decimal is None:
        return ""
    with inside("decimal"):
        return decimal if decimal in MARKS.values() else MARKS[DECIMAL.clean(decimal)]


def refuse_malformed_table(head: Head, likely: TableLayout) -> None:
    """Where no reading is sure, say what is wrong with the table, if something is."""
    # Reading the first rows refuses any that are longer than the header.
    list(islice(body_rows(head, ignore_progress), _CHECKED_CHUNKS))
    refuse_rows_of_measures(head)
    if likely.reward is None or likely.win is not None:
        refuse_unreadable(head)
