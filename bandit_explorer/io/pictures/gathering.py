"""Copying the files that a lesson needs into its own folder."""

import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import explaining, in_real_folder, write_atomically
from bandit_explorer.io.documents import document_file, document_scenarios
from bandit_explorer.io.pictures import store
from bandit_explorer.io.pictures.lesson_pictures import relocated
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.class_code.user_code import SUFFIXES, CodeFiles
from bandit_explorer.model.scenario import Scenario


def gather(lesson: Lesson, wanted: Path, like: str | None = None) -> Path:
    """Make a new folder with the lesson, its slides, its pictures and its Python classes.

    The folder is `wanted`, with a number added if that is taken. The lesson's file in it, which is
    returned, is named after `wanted`. It keeps the comments and the layout of the text `like`.
    If anything is missing, no folder is left.
    """
    wanted = in_real_folder(wanted)
    folder = next(path for path in _numbered(wanted, suffix="") if not os.path.lexists(path))
    with explaining(folder):
        folder.mkdir()
    try:
        lesson = _with_classes_copied(with_copies_in(folder, lesson, lesson.files), folder)
        file = folder / f"{wanted.name}.toml"
        document_file.write(lesson, file, like)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return file


def with_copies_in(folder: Path, lesson: Lesson, files: Iterable[str]) -> Lesson:
    """Copy some of a lesson's files to a folder, and give the lesson that shows the copies.

    The copies are of the versions on show. No other file is replaced.
    """
    copies = {}
    for file in files:
        with inside(file=file):
            data = store.source_at(file).data
        wanted = in_real_folder(folder / Path(file).name)
        with explaining(wanted):
            copy = next(path for path in _numbered(wanted, wanted.suffix) if _may_hold(path, data))
        write_atomically(copy, data)
        copies[file] = os.fspath(copy)
        store.refresh(copies[file])
    return relocated(lesson, copies)


def _may_hold(path: Path, data: bytes) -> bool:
    """Whether there is nothing at a path, or a file with these very bytes."""
    if not os.path.lexists(path):
        return True
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _numbered(path: Path, suffix: str) -> Iterator[Path]:
    """The path, and then the same with -2, -3 and so on before its `suffix`."""
    yield path
    for number in itertools.count(2):
        yield path.with_name(f"{path.name.removesuffix(suffix)}-{number}{suffix}")


def _with_classes_copied(lesson: Lesson, folder: Path) -> Lesson:
    """Copy each class's file to a folder of its own, with the user's modules that it imports."""
    files = dict.fromkeys(policy.file for policy in document_scenarios.classes_in(lesson))
    copies = {}
    for file, target in zip(filter(None, files), _numbered(folder / "code", ""), strict=False):
        texts = CodeFiles.read(file).texts
        root = os.path.commonpath([Path(path).parent for path in texts])
        for path, text in texts.items():
            # Otherwise a lesson could name any private file as its class, to have it handed on.
            if Path(path).suffix.lower() not in SUFFIXES:
                raise BanditError("is named as Python code, but does not end in .py", file=path)
            copy = target / Path(path).relative_to(root)
            with explaining(copy):
                copy.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(copy, text)
        copies[file] = os.fspath(target / Path(file).relative_to(root))

    def with_copies(scenario: Scenario) -> Scenario:
        saved = scenario.as_saved
        return saved.with_classes(lambda policy: replace(policy, file=copies.get(policy.file, "")))

    return document_scenarios.with_scenarios(lesson, with_copies) if copies else lesson
