"""The public functions that load and save a scenario, and the reading that the commands share."""

import os
from pathlib import Path

from bandit_explorer.api import notices
from bandit_explorer.api.arguments import checked, scenario_before_path
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import PathLike
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file, lost_backslashes, permission
from bandit_explorer.io.documents.document_scenarios import Document
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene


@checked()
def load(path: PathLike, *, page: int | None = None, allow_code: bool = False) -> Scenario:
    """Read a scenario. A fault raises `BanditError`, which names the file and the field.

    Args:
        path: A scenario's or a lesson's file, a figure saved with metadata, or a built-in name.
        page: The page of a lesson whose scenario is wanted, from 1. By default it is the first.
        allow_code: Whether the Python policies that the file names may run. If not, they are
            held back.
    """
    return scenario_of(read(path, allow_code=allow_code), path, page)


@checked(scenario=scenario_before_path)
def save(scenario: Scenario, path: PathLike) -> None:
    """Write a scenario file. If that fails, a file already there stays as it was.

    Args:
        scenario: What to save.
        path: The file to write. A scenario already there keeps its comments and its layout; a
            lesson or a picture is not replaced.
    """
    if _is_a_picture_file(Path(path)):
        problem = "is a picture, which a scenario would replace; did you mean save_figure?"
        raise BanditError(problem, file=os.fspath(path))
    if document_file.holds_a_lesson(path):
        problem = "is a lesson, whose pages a scenario would replace; choose another name"
        raise BanditError(problem, file=os.fspath(path))
    document_file.write(scenario, path)


def read(path: PathLike, *, allow_code: bool, warn: notices.Warn = notices.warn) -> Document:
    """The document in a file, or a built-in. `warn` is told of anything doubtful in it."""
    if is_a_table_file(path):
        problem = "is a table; make a scenario of it first, with the import command or import_table"
        raise BanditError(problem, file=os.fspath(path))
    document = library.read(path)
    for notice in lost_backslashes.notices(document):
        warn(f"{os.fspath(path)}: {notice}")
    return permission.allowed(document) if allow_code is True else document


def scenario_of(document: Document, path: PathLike, page: int | None) -> Scenario:
    """The scenario of a document, or of a lesson's `page`. An error names the file `path`."""
    with inside(file=os.fspath(path)):
        if isinstance(document, Lesson):
            return _scenario_on(document.page(1 if page is None else page))
        if page is not None:
            raise BanditError("is a scenario, which has no pages")
    return document.scenario if isinstance(document, Scene) else document


def _scenario_on(page: Page) -> Scenario:
    if page.file and page.figure is None:
        raise BanditError("holds no scenario on this page, which is a slide or a picture")
    return page.scenario


def is_a_table_file(path: PathLike) -> bool:
    """Whether there is such a file, and it is a table of rewards by its name."""
    try:
        return Path(path).is_file() and is_table(path)
    except OSError as error:  # The name may be too long, or a folder may be closed to this user.
        raise BanditError(f"cannot be read: {error.strerror}", file=os.fspath(path)) from None


def _is_a_picture_file(path: Path) -> bool:
    if path.suffix.lower() not in library.PICTURES or not path.is_file():
        return False
    # A scenario may have been saved under a picture's name.
    return not document_file.text_at(path).startswith("version")
