"""The two files of a problem set: their names, and writing both or neither."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import PathLike, check_writable, drafting
from bandit_explorer.io.problem_sets import latex
from bandit_explorer.io.problem_sets.blocks import Document

FORMATS = ("pdf", "tex")


def format_of(path: PathLike) -> str:
    """The one of the `FORMATS` that a file's suffix names, or a `BanditError`."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise BanditError("must end in .pdf or .tex", file=os.fspath(path))
    return suffix


def check(paths: Sequence[PathLike]) -> None:
    """Refuse, before any work, the names of a sheet and a key that could not both be written."""
    for path in paths:
        format_of(path)
        check_writable(path)
    # Many file systems take no notice of case.
    if len({os.path.realpath(path).casefold() for path in paths}) < len(paths):
        problem = "is the sheet's own name; the key needs another"
        raise BanditError(problem, file=os.fspath(paths[-1]))


def write(documents: Mapping[PathLike, Document], as_pdf: Callable[[Document], bytes]) -> None:
    """Write documents in the formats of their paths. No file is replaced until all are drafted.

    `as_pdf` gives the bytes of a PDF, which takes Qt.
    """
    encoders = {"pdf": as_pdf, "tex": latex.encode}
    contents = {path: encoders[format_of(path)](each) for path, each in documents.items()}
    with ExitStack() as drafts:
        for path, data in contents.items():
            drafts.enter_context(drafting(path)).write_bytes(data)
