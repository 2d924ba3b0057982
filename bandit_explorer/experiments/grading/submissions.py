"""Finding the submissions in a folder, as a learning platform's download leaves it. None is run."""

import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_SUBMISSIONS
from bandit_explorer.base.names import first_few, unused_name
from bandit_explorer.base.storage import PathLike
from bandit_explorer.experiments.grading.archives import BadArchive, archive_suffix, unpack
from bandit_explorer.model.class_code.installed import is_installed
from bandit_explorer.model.class_code.submission import is_litter, students_files
from bandit_explorer.model.class_code.user_code import SUFFIXES, CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy


class Submission(NamedTuple):
    """A file, an archive or a subfolder, with a name that no other in its folder has."""

    name: str
    path: Path


class Contents(NamedTuple):
    """What a folder holds, in the order of the names."""

    submissions: list[Submission]
    skipped: list[str]  # the names of the files that are no code, no archive and no litter


def find_submissions(folder: PathLike) -> Contents:
    """A folder's .py files, notebooks, archives and subfolders. It is an error if it has none."""
    entries = sorted(_entries(folder), key=lambda entry: _alphabetical(entry.name))
    paths = [entry for entry in entries if _is_submission(entry)]
    if not paths:
        raise BanditError("has no .py file, notebook, zip or subfolder", file=os.fspath(folder))
    if len(paths) > MAX_SUBMISSIONS:
        problem = f"has {len(paths):,} submissions, and at most {MAX_SUBMISSIONS:,} can be graded"
        raise BanditError(problem, file=os.fspath(folder))
    submissions = sorted(map(Submission, _names(paths), paths), key=lambda s: _alphabetical(s.name))
    skipped = [_readable(entry.name) for entry in entries if not _is_submission(entry)]
    return Contents(submissions, skipped)


def policy_of(submission: Submission, names: Mapping[str, Any]) -> PythonPolicy:
    """The policy that plays a submission's class. It raises `BanditError` if there is none."""
    try:
        archive = _archive_of(submission.path)
        path = unpack(archive) if archive else submission.path
        policy = PythonPolicy.in_submission(path, lab=submission.path.parent, **names)
    except BanditError:
        raise
    except Exception as error:  # However odd a file is, the others must still be graded.
        problem = f"cannot be read ({type(error).__name__})"
        raise BanditError(problem, file=submission.path.name) from None
    code = policy.code
    assert isinstance(code, CodeFiles)
    if path.is_dir() or not all(map(_is_library, code.layout.names)):
        return policy
    # It imports no file that lies beside it, so another student's `copy.py` must hide no library.
    helpers = code.layout.helpers if code.layout.above else {}
    on_its_own = code.layout._replace(module="", folders=(), helpers=helpers, names=frozenset())
    return policy.with_code(replace(code, layout=on_its_own))


def _archive_of(path: Path) -> Path | None:
    """The archive that a submission is, or that its folder holds in place of any code."""
    if not path.is_dir():
        return path if archive_suffix(path.name) else None
    archives = []
    for file in students_files(path):
        if _is_code(file):
            return None
        if archive_suffix(file.name):
            archives.append(file)
    if len(archives) > 1:
        listed = first_few([archive.name for archive in archives])
        raise BadArchive(f"has several archives ({listed}); keep only one", file=path.name)
    return archives[0] if archives else None


def _entries(folder: PathLike) -> list[Path]:
    if os.path.isfile(folder):  # noqa: PTH113
        is_archive = archive_suffix(os.fspath(folder))
        problem = "is an archive; unpack it first" if is_archive else "is a file, not a folder"
        raise BanditError(problem, file=os.fspath(folder))
    try:
        entries = list(Path(folder).absolute().iterdir())
    except OSError as error:
        raise BanditError(f"cannot be read: {error.strerror}", file=os.fspath(folder)) from None
    return [each for each in entries if not is_litter(each.name) and each.name != "__init__.py"]


def _is_code(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES


def _is_submission(entry: Path) -> bool:
    return _is_code(entry) or bool(archive_suffix(entry.name)) or os.path.isdir(entry)  # noqa: PTH112


def _names(paths: list[Path]) -> list[str]:
    """A name for each path. A file's has no suffix, unless it needs that to be told apart."""
    stems = [_readable(_stem(path)) for path in paths]
    counts = Counter(stems)
    names: list[str] = []
    for path, stem in zip(paths, stems, strict=True):
        plain = stem if counts[stem] == 1 else _readable(path.name)
        names.append(unused_name(plain, lambda name: name in names))
    return names


def _stem(path: Path) -> str:
    if os.path.isdir(path):  # noqa: PTH112
        return path.name
    suffix = archive_suffix(path.name) or path.suffix
    return path.name[: -len(suffix)]


def _readable(name: str) -> str:
    """A file's name as text. macOS stores an accent apart from its letter, which this joins."""
    try:
        name.encode()
    except UnicodeEncodeError:  # An old archive's names are not in UTF-8.
        name = os.fsencode(name).decode("cp1252", errors="replace")
    return re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", name))


def _alphabetical(name: str) -> tuple[str, str]:
    """A key that sorts names without regard to capitals and accents."""
    parts = unicodedata.normalize("NFKD", name.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part)), name


def _is_library(name: str) -> bool:
    if name in sys.stdlib_module_names:
        return True
    installed = [folder for folder in sys.path if folder and is_installed(folder)]
    return PathFinder.find_spec(name, installed) is not None
