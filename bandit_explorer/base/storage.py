"""Reading and writing files so that a failure is explained and harms nothing."""

import contextlib
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES

PathLike = str | os.PathLike[str]
# Windows gives one of these codes when a file that is to be replaced is open in another program.
_IN_USE = (5, 32, 33)

_Stamp = tuple[int, int] | None  # This is a file's time and size, or None if there is no file.


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's contents. It is refused if it has more than `limit` bytes."""
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe reports a size of 0, so it must be read to be judged.
            expected = size if size > 0 else limit
            data = file.read(expected + 1) if size <= limit else b""
    except OSError as error:
        raise BanditError(f"cannot be read: {error.strerror}", file=name) from None
    if max(size, len(data)) > limit:
        raise BanditError(f"is larger than the limit of {limit // 2**20} MB", file=name)
    return data


def read_text(path: PathLike) -> str:
    """A UTF-8 file's text, without any byte order mark, and with LF for an old Mac's CR."""
    try:
        text = read_bytes(path, MAX_DOCUMENT_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        problem = "is not UTF-8 text; save it again as UTF-8"
        raise BanditError(problem, file=os.fspath(path)) from None
    return re.sub(r"\r(?!\n)", "\n", text)  # A CR LF stays, so that saving can keep it.


def in_real_folder(path: PathLike) -> Path:
    """The absolute path with the links of its folders followed. A link at its end stays a link."""
    return Path(os.path.realpath(Path(path).parent), Path(path).name)


def written_from(folder: Path | None, path: str) -> str:
    """A path as a file in `folder` names it: relative if it can be, and with / on every system."""
    if folder is not None:
        with contextlib.suppress(ValueError):  # On Windows, none leads to another drive.
            path = os.path.relpath(path, os.path.realpath(folder))
    return Path(path).as_posix()


def write_atomically(path: PathLike, data: bytes) -> None:
    """Write the whole of `data` to `path`, or else leave the old file untouched."""
    with _drafting(path) as draft:
        draft.write_bytes(data)


@contextlib.contextmanager
def drafting(path: PathLike) -> Iterator[Path]:
    """Yield an empty draft file, which replaces `path` only if the block ends well.

    So there is either the whole new file or the old one untouched. A link keeps pointing at it.
    The block may take minutes; what another program writes there meanwhile is not replaced.
    """
    before = {_stamp(Path(path))}
    with _drafting(path) as draft:
        yield draft
        _check_untouched(Path(path), before)


@contextlib.contextmanager
def _drafting(path: PathLike) -> Iterator[Path]:
    """As `drafting`, but it replaces the file even if another program has written it meanwhile."""
    draft = _hidden_beside(Path(os.path.realpath(path)))
    try:
        with explaining(path):
            check_replaceable(path)
            draft.touch(exist_ok=False)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            _put_in_place(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def drafting_several(path: PathLike) -> Iterator[Path]:
    """Yield an empty folder for several drafts, which all have the suffix of `path`.

    They move out beside `path` only if the block ends well, and only if none would replace a file
    that another program has written meanwhile.
    """
    folder = _hidden_beside(Path(path))
    suffix = Path(path).suffix.lower()
    try:
        with explaining(path):
            folder.mkdir()
            alike = (file for file in folder.parent.glob("*") if file.suffix.lower() == suffix)
            before = set(map(_stamp, alike))
            yield folder
            targets = {draft: folder.with_name(draft.name) for draft in sorted(folder.iterdir())}
            for target in targets.values():
                _check_untouched(target, before)
            for draft, target in targets.items():
                _put_in_place(draft, target)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _hidden_beside(path: Path) -> Path:
    """A name for a draft, in the same folder as `path`.

    `tempfile` does not serve. Only the owner may read its files, and on Windows it tries for ever
    in a folder that cannot be written (CPython issue 66305).
    """
    return path.parent / f".{secrets.token_hex(8)}.part"


def _stamp(path: Path) -> _Stamp:
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _check_untouched(path: Path, before: set[_Stamp]) -> None:
    """Refuse a file whose stamp is not among those that were taken `before`."""
    stamp = _stamp(path)
    if stamp is not None and stamp not in before:
        problem = "was written by another program meanwhile, and is left so; choose another name"
        raise BanditError(problem, file=os.fspath(path))


def _put_in_place(draft: Path, path: PathLike) -> None:
    """Rename a draft to `path`, with the permissions of the file that it replaces."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except PermissionError as error:
        if getattr(error, "winerror", None) not in _IN_USE:
            raise
        problem = "seems to be open in another program; close it there, or choose another name"
        raise BanditError(problem, file=os.fspath(path)) from None


def check_writable(path: PathLike) -> None:
    """Refuse now a place that writing would refuse after long work."""
    with explaining(path):
        check_replaceable(path)
        trial = _hidden_beside(Path(os.path.realpath(path)))
        trial.touch(exist_ok=False)
        trial.unlink()


def check_replaceable(path: PathLike) -> None:
    """Refuse a read-only or special file, which a rename would replace without complaint."""
    target, name = Path(path), os.fspath(path)
    with explaining(path):
        if target.exists() and not target.is_file():
            raise BanditError("is not an ordinary file; choose another name", file=name)
        if target.exists() and not os.access(target, os.W_OK):
            raise BanditError("is read-only; choose another name", file=name)


@contextlib.contextmanager
def explaining(path: PathLike) -> Iterator[None]:
    """Turn a failure to write into an error that names the file."""
    try:
        yield
    except OSError as error:
        cause = (
            "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        )
        problem = f"cannot be written: {cause}; choose another place"
        raise BanditError(problem, file=os.fspath(path)) from None
