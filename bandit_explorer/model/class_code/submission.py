"""Finding the one policy in what a student has handed in: a file, a notebook or a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code.class_errors import NoPolicy, SeveralPolicies
from bandit_explorer.model.class_code.fence import Fence
from bandit_explorer.model.class_code.outline import Likeness
from bandit_explorer.model.class_code.user_code import SUFFIXES, CodeFiles

_MOST_FILES = 100
_MOST_LISTED = 8
_LITTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}


def policy_in(
    path: Path, choose: str, class_name: str = "", lab: Path | None = None
) -> tuple[CodeFiles, str]:
    """The code of the file that holds a submission's policy, and the name of the class.

    Args:
        path: A Python file, a notebook, or a folder of those at any depth.
        choose: The name that the method which chooses an arm should have.
        class_name: The class to take if the submission has several policies.
        lab: The folder of everybody's submissions, if this one was unpacked elsewhere.
    """
    files = _code_files(path) if path.is_dir() else [path]
    fence = Fence.around(path, lab) if path.is_dir() else None
    found: dict[Likeness, list[tuple[CodeFiles, str]]] = {}
    errors = []
    for file in files:
        try:
            code = CodeFiles.read(os.path.realpath(file), fence)
            classes = code.likenesses(choose)
        except BanditError as error:
            errors.append(type(error)(error.problem, file=file.name))
            continue
        for name, likeness in classes.items():
            found.setdefault(Likeness.NAMED if name == class_name else likeness, []).append(
                (code, name)
            )
    best = max(found, default=Likeness.NONE)
    if errors and best < Likeness.CHOOSES_AND_LEARNS:  # The policy may be in the faulty file.
        raise errors[0]
    if not found:
        raise NoPolicy("defines no class", file=path.name)
    if len(found[best]) > 1:
        names = [f"{name} in {Path(code.path).name}" for code, name in found[best]]
        listed = ", ".join(names[:_MOST_LISTED])
        problem = f"has several classes ({listed}); keep only one policy"
        raise SeveralPolicies(problem, file=path.name)
    return found[best][0]


def students_files(folder: Path) -> Iterator[Path]:
    """The files in a folder at any depth, less hidden ones and installed libraries."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_the_students(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(names) if not is_litter(name))


def is_litter(name: str) -> bool:
    """Whether a system or a tool has left a file or a folder of this name, and not the student."""
    return name.startswith(".") or name.lower() in _LITTER


def _code_files(folder: Path) -> list[Path]:
    """The student's Python files and notebooks in a folder."""
    files = []
    for file in students_files(folder):
        if file.name.lower().endswith(SUFFIXES):
            files.append(file)
        if len(files) > _MOST_FILES:
            raise BanditError(f"has more than {_MOST_FILES} files of code", file=folder.name)
    if not files:
        raise NoPolicy("has no Python file and no notebook", file=folder.name)
    return files


def _is_the_students(folder: Path) -> bool:
    if is_litter(folder.name):
        return False
    return not os.path.exists(folder / "pyvenv.cfg")  # noqa: PTH110
