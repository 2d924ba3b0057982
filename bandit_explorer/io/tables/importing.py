"""A whole import, for those who can ask no questions: the command and the API."""

from collections.abc import Sequence
from itertools import islice

from bandit_explorer.base.errors import inside
from bandit_explorer.base.parameters import Choice
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables.arms import ImportedArms, arms_of
from bandit_explorer.io.tables.body import body_rows
from bandit_explorer.io.tables.cells import MARKS
from bandit_explorer.io.tables.guess import ambiguous, complete
from bandit_explorer.io.tables.head import Head
from bandit_explorer.io.tables.layout import Layout
from bandit_explorer.io.tables.opening import Reading, open_tables
from bandit_explorer.io.tables.shapes import refuse_rows_of_measures, refuse_unreadable
from bandit_explorer.io.tables.tally import tally

DECIMAL = Choice("Decimal mark", "", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"})
_CHECKED_CHUNKS = 5
_READING = 0.9  # of the time


def import_arms(
    tables: Sequence[object],
    reading: Reading,
    layout: Layout,
    *,
    decimal: str | None = None,
    top: int | None = None,
    flags: bool = False,
    progress: Progress = lambda share: None,
) -> ImportedArms:
    """The tables' arms. If several readings fit, the refusal names `flags` or keywords."""
    mark = _mark_named(decimal)
    layout.check()
    head = open_tables(tables, reading, layout, lambda share: progress(0)).head
    with inside(file=head.source.name):
        layout, is_sure = complete(head, layout)
        if not is_sure:
            refuse_for_a_known_cause(head, layout)
            raise ambiguous(head, layout, flags=flags)
        counted = tally(head, layout, mark, lambda share: progress(_READING * share))
        return arms_of(counted, top, lambda share: progress(_READING + (1 - _READING) * share))


def _mark_named(decimal: str | None) -> str:
    if decimal is None:
        return ""
    with inside("decimal"):
        return decimal if decimal in MARKS.values() else MARKS[DECIMAL.clean(decimal)]


def refuse_for_a_known_cause(head: Head, likely: Layout) -> None:
    """Where no reading is sure, say what is wrong with the table, if something is."""
    # Reading the first rows refuses any that are longer than the header.
    list(islice(body_rows(head, lambda share: None), _CHECKED_CHUNKS))
    refuse_rows_of_measures(head)
    if likely.reward is None or likely.win is not None:
        refuse_unreadable(head)
