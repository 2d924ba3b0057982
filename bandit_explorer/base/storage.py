"""Reading and writing files so that a failure is explained and harms nothing."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]
_IN_USE = (5, 32, 33)  # Windows's codes when a file that is to be replaced is open


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe, which must be read to be judged
            data = b"" if size > limit else file.read((size or limit) + 1)
    except OSError as error:
        raise BanditError(f"cannot be read: {error.strerror}", file=name) from None
    if max(size, len(data)) > limit:
        raise BanditError(f"is larger than the limit of {limit >> 20} MB", file=name)
    return data


def read_text(path: PathLike) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        problem = "is not UTF-8 text; save it again as UTF-8"
        raise BanditError(problem, file=os.fspath(path)) from None


def write_atomically(path: PathLike, data: bytes) -> None:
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
    target = Path(os.path.realpath(path))
    draft = _hidden_beside(target)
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
    """Yield an empty folder for drafts with the suffix of `path`, as `drafting` does one draft.

    They move out beside `path` only if the block ends well.
    """
    folder, suffix = _hidden_beside(Path(path)), Path(path).suffix.lower()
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
    """A draft's name. It is not `tempfile`'s, whose files only their owner may read, and which
    on Windows tries for ever in a folder that cannot be written (CPython issue 66305).
    """
    return path.parent / f".{secrets.token_hex(8)}.part"


def _stamp(path: Path) -> object:
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _check_untouched(path: Path, before: set[object]) -> None:
    if (stamp := _stamp(path)) and stamp not in before:
        problem = "was written by another program meanwhile, and is left so; choose another name"
        raise BanditError(problem, file=os.fspath(path))


def _put_in_place(draft: Path, path: PathLike) -> None:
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
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else None
        problem = f"cannot be written: {cause or error.strerror}; choose another place"
        raise BanditError(problem, file=os.fspath(path)) from None
