"""Reading a Jupyter notebook's code cells as one Python text. Nothing is run."""

import json
import re
from bisect import bisect_right
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code.outline import NOT_PYTHON, parse_quietly

SUFFIX = ".ipynb"
MOST_BYTES = 50 * 2**20  # Most of a notebook is the pictures that it has drawn.
_MOST_CODE_CHARACTERS = 1_000_000
# Under these cell magics, the rest of the cell is Python.
_PYTHON_MAGIC = re.compile(r"\s*%%(time|timeit|capture|prun|writefile|file)\b")
# This matches a line such as `%matplotlib inline`, `files = !ls` or `np.argmax?`.
_MAGIC_LINE = re.compile(
    r"(?m)^([ \t]*)(?:(?:\w+ *= *)?(?:%+[A-Za-z]|![^=\n]).*|\?.*|[\w.]+\?+ *)$"
)
_CLASS_LINE = re.compile(r"(?m)^class +(\w+)")


class Cells(NamedTuple):
    """A notebook's code."""

    source: bytes
    starts: tuple[int, ...]  # Each code cell starts at one of these lines of `source`, from 1.

    def place(self, line: int) -> str:
        """Words that find a line of `source` in the notebook."""
        number = max(bisect_right(self.starts, line), 1)
        return f"code cell {number}, line {line - self.starts[number - 1] + 1}"


def read_cells(data: bytes) -> Cells:
    """The code of a notebook, without its magics and its cells that are no Python.

    A faulty cell stays if it has a class's last version, so that no older one plays in its place.
    """
    cells = _code_cells(data)
    if not cells:
        raise BanditError("has no code cell")
    if sum(map(len, cells)) > _MOST_CODE_CHARACTERS:
        raise BanditError(f"has more code than the limit of {_MOST_CODE_CHARACTERS:,} characters")
    cells = [_without_magics(cell) for cell in cells]
    last_cell_of = {name: cell for cell in cells for name in _CLASS_LINE.findall(cell)}
    with_last_version = set(last_cell_of.values())
    lines: list[str] = []
    starts = []
    for cell in cells:
        starts.append(len(lines) + 1)
        is_kept = cell in with_last_version or _is_python(cell)
        lines += cell.split("\n") if is_kept else [""]
    return Cells(_encoded("\n".join(lines)), tuple(starts))


def _code_cells(data: bytes) -> list[str]:
    try:
        cells = json.loads(data)["cells"]
        return [_text_of(cell) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise BanditError("is not a notebook that can be read; save it again in Jupyter") from None


def _text_of(cell: dict[str, Any]) -> str:
    """A cell's text, which a notebook holds whole or as a list of lines."""
    return re.sub(r"\r\n?", "\n", "".join(cell["source"]))


def _without_magics(cell: str) -> str:
    """A cell with the same lines, of which those for IPython alone do nothing."""
    if _is_python(cell):  # A line of a long formula may well start with %.
        return cell
    if cell.lstrip().startswith("%%") and not _PYTHON_MAGIC.match(cell):
        return ""
    return _MAGIC_LINE.sub(r"\1pass", cell)


def _is_python(cell: str) -> bool:
    try:
        parse_quietly(_encoded(cell))
    except NOT_PYTHON:
        return False
    return True


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
