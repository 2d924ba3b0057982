"""The PDFs and pictures that have been read, each in the version that is on show.

Painting never looks at the disk again. A file is read anew only when `refresh` is called, so the
slides always suit the page numbers that the lesson has.
"""

import stat
from collections import OrderedDict
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_PDF_BYTES, MAX_PICTURE_BYTES
from bandit_explorer.base.storage import read_bytes

if TYPE_CHECKING:
    from bandit_explorer.io.pictures.pdf import Pdf
    from bandit_explorer.io.pictures.raster import Raster
    from bandit_explorer.io.pictures.svg import Svg

Source: TypeAlias = "Pdf | Raster | Svg"

_MOST_BYTES = 300 * 2**20  # Past this, the files that were used longest ago are forgotten.


class _Entry(NamedTuple):
    stamp: tuple[int, ...]  # It changes whenever the file does.
    source: "Source | None"  # This is the last version that could be read.
    problem: str  # This is what is wrong with the file as it is now, if anything.


_entries: OrderedDict[str, _Entry] = OrderedDict()


def source_at(path: str) -> Source:
    """The file's version on show. If it has none, the error names the file without its folder."""
    if path not in _entries:
        refresh(path)
    _entries.move_to_end(path)
    entry = _entries[path]
    if entry.source is None:
        raise BanditError(entry.problem, file=Path(path).name)
    return entry.source


def refresh(path: str, *, keep_last: bool = False) -> bool:
    """Read a file again if it has changed, and return whether something else is now on show.

    With `keep_last`, a file that has gone or is half written stays on show as it was.
    """
    old = _entries.get(path)
    last = old.source if old else None
    stamp = _stamp(path)
    if old and old.stamp == stamp and (keep_last or not old.problem):
        return False
    try:
        entry = _Entry(stamp, _read(path), "")
    except BanditError as error:
        entry = _Entry(stamp, last if keep_last else None, error.problem)
    _entries[path] = entry
    _entries.move_to_end(path)
    _forget_oldest()
    return entry.source is None or entry.source is not last


def problem_of(path: str) -> str:
    """What was wrong with a file when it was last read, even if an earlier version is on show."""
    return _entries[path].problem if path in _entries else ""


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = Path(path).stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _read(path: str) -> Source:
    """Read and check a file. Each library is imported on first use, which keeps launches short."""
    try:
        is_ordinary = stat.S_ISREG(Path(path).stat().st_mode)
    except FileNotFoundError:
        raise BanditError("is missing") from None
    except OSError as error:
        raise BanditError(f"cannot be read: {error.strerror}") from None
    if not is_ordinary:
        raise BanditError("is not an ordinary file")
    suffix = Path(path).suffix.lower()
    if suffix == ".pdf":
        from bandit_explorer.io.pictures.pdf import Pdf

        return Pdf(read_bytes(path, MAX_PDF_BYTES))
    data = read_bytes(path, MAX_PICTURE_BYTES)
    if suffix == ".svg":
        from bandit_explorer.io.pictures.svg import Svg

        return Svg(data)
    from bandit_explorer.io.pictures.raster import Raster

    return Raster(data)


def pdf_at(path: str) -> "Pdf":
    """As `source_at`, for a file whose name ends in .pdf."""
    from bandit_explorer.io.pictures.pdf import Pdf

    source = source_at(path)
    assert isinstance(source, Pdf)
    return source


def _forget_oldest() -> None:
    sizes = {path: len(entry.source.data) for path, entry in _entries.items() if entry.source}
    total = sum(sizes.values())
    for path, size in list(sizes.items())[:-1]:
        if total <= _MOST_BYTES:
            return
        del _entries[path]
        total -= size
