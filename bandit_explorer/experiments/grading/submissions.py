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
from bandit_explorer.base.names import unused_name
from bandit_explorer.base.storage import PathLike
from bandit_explorer.model.class_code.installed import is_installed
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy

_CODE_SUFFIXES = (".py", ".ipynb")
# Systems and tools leave these behind, as they do any name that starts with a dot.
_LITTER = {"__macosx", "__pycache__", "__init__.py", "thumbs.db", "desktop.ini"}


class Submission(NamedTuple):
    """A file or a subfolder, with a name that no other in its folder has."""

    name: str
    path: Path


class Contents(NamedTuple):
    """What a folder holds, in the order of the names."""

    submissions: list[Submission]
    skipped: list[str]  # the names of the files that are neither code nor litter


def find_submissions(folder: PathLike) -> Contents:
    """Each .py file, notebook and subfolder of a folder. It is an error if there is none."""
    entries = sorted(_entries(folder), key=lambda entry: _alphabetical(entry.name))
    paths = [entry for entry in entries if _is_submission(entry)]
    if not paths:
        raise BanditError("has no .py file, notebook or subfolder", file=os.fspath(folder))
    if len(paths) > MAX_SUBMISSIONS:
        problem = f"has {len(paths):,} submissions, and at most {MAX_SUBMISSIONS:,} can be graded"
        raise BanditError(problem, file=os.fspath(folder))
    submissions = sorted(map(Submission, _names(paths), paths), key=lambda s: _alphabetical(s.name))
    skipped = [_readable(entry.name) for entry in entries if not _is_submission(entry)]
    return Contents(submissions, skipped)


def policy_of(submission: Submission, names: Mapping[str, Any]) -> PythonPolicy:
    """The policy that plays a submission's class. It raises `BanditError` if there is none."""
    try:
        policy = PythonPolicy.in_submission(submission.path, **names)
    except BanditError:
        raise
    except Exception as error:  # However odd a file is, the others must still be graded.
        problem = f"cannot be read ({type(error).__name__})"
        raise BanditError(problem, file=submission.path.name) from None
    code = policy.code
    assert isinstance(code, CodeFiles)
    if submission.path.is_dir() or not all(map(_is_library, code.layout.names)):
        return policy
    # It imports no file that lies beside it, so another student's `copy.py` must hide no library.
    helpers = code.layout.helpers if code.layout.above else {}
    on_its_own = code.layout._replace(module="", folders=(), helpers=helpers, names=frozenset())
    return policy.with_code(replace(code, layout=on_its_own))


def _entries(folder: PathLike) -> list[Path]:
    if os.path.isfile(folder):  # noqa: PTH113
        is_archive = os.fspath(folder).lower().endswith(".zip")
        problem = "is an archive; unpack it first" if is_archive else "is a file, not a folder"
        raise BanditError(problem, file=os.fspath(folder))
    try:
        entries = list(Path(folder).absolute().iterdir())
    except OSError as error:
        raise BanditError(f"cannot be read: {error.strerror}", file=os.fspath(folder)) from None
    return [
        entry
        for entry in entries
        if not entry.name.startswith(".") and entry.name.lower() not in _LITTER
    ]


def _is_submission(entry: Path) -> bool:
    return entry.suffix.lower() in _CODE_SUFFIXES or os.path.isdir(entry)  # noqa: PTH112


def _names(paths: list[Path]) -> list[str]:
    """A name for each path. A file's has no suffix, unless it needs that to be told apart."""
    stems = [_readable(path.name if os.path.isdir(path) else path.stem) for path in paths]  # noqa: PTH112
    counts = Counter(stems)
    names: list[str] = []
    for path, stem in zip(paths, stems, strict=True):
        plain = stem if counts[stem] == 1 else _readable(path.name)
        names.append(unused_name(plain, lambda name: name in names))
    return names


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
