"""The table reader's limits, and the names of its files."""

import re
from contextlib import suppress
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import PathLike, read_bytes

MAX_TABLE_BYTES = 256 * 2**20  # This holds for a file, and for a workbook once it is unpacked.
MAX_COLUMNS = 1000
MAX_LABELS = 200_000  # The arm column may have so many different values.
MAX_COUNT = 10**12  # This holds for one row's weight or trials.
MAX_TOTAL_VALUES = 50_000  # All the arms share these, so that the scenario's file opens quickly.
MAX_LABELLED_CELLS = 5_000_000  # A labelled table's cells are all in memory at once.
MAX_HEADER_ROW = 100
MAX_PASTED_MEANS = 50_000  # This counts characters.

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS)
_VERSION_LINE = re.compile(rb"(?im)^(\xef\xbb\xbf)?[ \t]*version *= *\d")  # It may follow a BOM.


def is_table(path: PathLike) -> bool:
    """Whether a file has a table's name, and is not a scenario that an editor saved as .txt."""
    suffix = Path(path).suffix.lower()
    with suppress(BanditError):
        if suffix == ".txt" and _VERSION_LINE.search(read_bytes(path)):
            return False
    return suffix in SUFFIXES
