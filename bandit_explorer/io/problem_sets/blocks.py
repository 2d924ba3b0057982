"""A printed document, in blocks that both LaTeX and the app's own PDF can set."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bandit_explorer.io.exports.round_cells import Cell

_MOST_ROOMY_ROWS = 16


class Heading(NamedTuple):
    """A line in bold, with a remark at the right margin."""

    text: str
    remark: str = ""


class Paragraph(NamedTuple):
    text: str


class Working(NamedTuple):
    """One line of a formula, after a label. Each `<name>` in it stands for one of the `numbers`."""

    label: str
    latex: str
    numbers: Mapping[str, str] = {}


class RuledTable(NamedTuple):
    """A ruled table, whose first row is its heading and whose first column holds names.

    Its last `worked_count` columns are wide enough to write in.
    """

    rows: Sequence[Sequence[Cell]]
    worked_count: int

    @property
    def is_long(self) -> bool:
        """Whether its rows must be set closer, to fit a page."""
        return len(self.rows) > _MOST_ROOMY_ROWS


class Blank(NamedTuple):
    """A question, and a line on which to write its answer."""

    question: str


Block = Heading | Paragraph | Working | RuledTable | Blank
Section = Sequence[Block]  # No page ends inside one.


class Document(NamedTuple):
    """A title, and parts that each start on a new page."""

    title: str
    parts: Sequence[Sequence[Section]]
