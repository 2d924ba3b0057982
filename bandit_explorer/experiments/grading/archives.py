"""Unpacking the archives that students hand in. Nothing in one is run here."""

import atexit
import os
import shutil
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES
from bandit_explorer.model.class_code.submission import is_litter

_ZIP = ".zip"
# Only a zip is unpacked. The others are known so that their students get a row.
_SUFFIXES = (_ZIP, ".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
# With these two methods, zipfile never inflates a file past the size that the archive declares.
_USUAL_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 0x1  # This is one of a member's flag bits.
_REMEDY = "Put its files into a folder in its place, or ask for a new zip"


class BadArchive(BanditError):
    """An archive cannot be unpacked."""


def archive_suffix(name: str) -> str:
    """The suffix by which a file's name is an archive's, such as ".tar.gz"; or else nothing."""
    return next(filter(name.lower().endswith, _SUFFIXES), "")


def unpack(archive: Path) -> Path:
    """A new folder with an archive's files, which lasts until the program ends.

    It must last, because a grade's policy may be played at any later time.
    """
    try:
        return _unpack(archive)
    except BadArchive as error:
        problem = error.problem
    except OSError as error:
        problem = f"cannot be unpacked ({error.strerror or 'it is damaged'})"
    except Exception:  # A damaged archive can make zipfile raise almost anything.
        problem = "is damaged, or is no zip"
    raise BadArchive(f"{problem}. {_REMEDY}", file=archive.name)


def _unpack(archive: Path) -> Path:
    if archive_suffix(archive.name) != _ZIP:
        raise BadArchive("is an archive, but no zip")
    if not archive.is_file():
        raise BadArchive("is not an ordinary file")
    _check_size(archive.stat().st_size)
    with zipfile.ZipFile(archive) as opened:
        members = _students_files(opened)
        _check(members)
        folder = Path(tempfile.mkdtemp(dir=_temporary_folder()), archive.stem)
        folder.mkdir()
        # This keeps every path inside the folder, and makes an ordinary file of a link.
        opened.extractall(folder, members)
    return folder


def _students_files(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """An archive's files, less the hidden ones and any installed libraries."""
    files = []
    for member in archive.infolist():
        member.filename = member.filename.replace("\\", "/")  # PowerShell writes backslashes.
        names = member.filename.split("/")
        if ".." in names:
            raise BadArchive("has a path that leads out of it")
        is_left_out = any(is_litter(name) for name in names if name != ".")
        if not (is_left_out or member.is_dir()):
            files.append(member)
    return files


def _check(members: list[zipfile.ZipInfo]) -> None:
    if len(members) > MAX_ARCHIVE_FILES:
        raise BadArchive(f"holds more than {MAX_ARCHIVE_FILES:,} files")
    _check_size(sum(member.file_size for member in members))
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise BadArchive("needs a password")
    if any(member.compress_type not in _USUAL_METHODS for member in members):
        raise BadArchive("is compressed in an unusual way")


def _check_size(size: int) -> None:
    if size > MAX_ARCHIVE_BYTES:
        raise BadArchive(f"holds more than {MAX_ARCHIVE_BYTES // 2**20} MB")


@cache
def _temporary_folder() -> str:
    """The folder for all that this process unpacks."""
    folder = tempfile.mkdtemp(prefix="bandit-unpacked-")
    owner = os.getpid()

    def remove() -> None:
        if os.getpid() == owner:  # A script's fork must leave it to the script.
            shutil.rmtree(folder, ignore_errors=True)

    atexit.register(remove)
    return folder
