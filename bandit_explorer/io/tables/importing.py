"""A whole import, for those who can ask no questions: the command and the API."""

from bandit_explorer.base.errors import inside
from bandit_explorer.base.parameters import Choice
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables.arms import ImportedArms, arms_of
from bandit_explorer.io.tables.cells import MARKS
from bandit_explorer.io.tables.head import read_head
from bandit_explorer.io.tables.layout import Layout, ambiguous, complete
from bandit_explorer.io.tables.source import Source
from bandit_explorer.io.tables.tally import tally

DECIMAL = Choice("Decimal mark", "", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"})
_READING = 0.9  # of the time


def import_arms(
    source: Source,
    layout: Layout,
    *,
    header: int | None = None,
    decimal: str | None = None,
    top: int | None = None,
    flags: bool = False,
    progress: Progress = lambda share: None,
) -> ImportedArms:
    """A table's arms. If it can be read in several ways, the refusal names `flags` or keywords."""
    with inside("decimal"):
        mark = decimal if decimal in MARKS.values() else decimal and MARKS[DECIMAL.clean(decimal)]
    with inside(file=source.name):
        head = read_head(source, header, layout.headings)
        layout, is_sure = complete(head, layout)
        if not is_sure:
            raise ambiguous(head, layout, flags=flags)
        counted = tally(head, layout, mark or "", lambda share: progress(_READING * share))
        return arms_of(counted, top, lambda share: progress(_READING + (1 - _READING) * share))
