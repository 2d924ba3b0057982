"""A gradebook as rows, and as a CSV file that a spreadsheet opens with a double click."""

import math
import re
from collections.abc import Callable, Iterator

from bandit_explorer.base.storage import PathLike, write_atomically
from bandit_explorer.experiments.grading.gradebook import Gradebook
from bandit_explorer.presentation.view.tables import Row, as_csv, inert

_HEADINGS = (
    "submission",
    "status",
    "rank",
    "regret_mean",
    "regret_se",
    "departs_run",
    "departs_round",
    "message",
)
# A spreadsheet would turn a name such as 007, 3-4 or 12e5 into another number, or into a date.
_LIKE_A_NUMBER = re.compile(r"[\d\s.,:/%-]*\d(e\d+)?%?", re.IGNORECASE)
_SHOWN_AS_IT_IS = re.compile(r"[1-9]\d{0,10}")


def gradebook_table(book: Gradebook, name_cell: Callable[[str], str] = inert) -> Iterator[Row]:
    """A row for each submission, under the headings. `name_cell` gives a name's cell."""
    yield _HEADINGS
    for grade in book:
        has_error_bar = grade.regret_se is not None and not math.isnan(grade.regret_se)
        yield [
            name_cell(grade.submission),
            grade.status.value,
            grade.rank,
            grade.regret_mean,
            grade.regret_se if has_error_bar else None,
            grade.departs_run,
            grade.departs_round,
            inert(grade.message),
        ]


def write_gradebook(book: Gradebook, path: PathLike) -> None:
    """Save the table. It starts with a byte order mark, without which Excel garbles accents."""
    write_atomically(path, as_csv(gradebook_table(book, _as_text)).encode("utf-8-sig"))


def _as_text(name: str) -> str:
    if _LIKE_A_NUMBER.fullmatch(name) and not _SHOWN_AS_IT_IS.fullmatch(name):
        return f"'{name}"
    return inert(name)
