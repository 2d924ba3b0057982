"""Opening scenarios, lessons and figures, and those that come with the app."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from bandit_explorer.base.errors import BanditError, inside, suggestion
from bandit_explorer.base.storage import PathLike, read_text
from bandit_explorer.io.documents import document_file, scenario_file
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene

_FOLDER = Path(__file__).parent.parent / "lessons"
_MOST_NEIGHBOURS = 50  # So many files beside a PDF are searched for its lesson.
_LARGEST_NEIGHBOUR_BYTES = 2_000_000
PICTURES = (".png", ".svg", ".pdf", ".gif", ".mp4", ".jpg", ".jpeg", ".webp")
LESSONS = (
    "tour",
    "ucb-lecture",
    "chapter-8",
    "thompson-sampling",
    "linear-bandits",
    "ten-armed-testbed",
    "changing-arms",
    "ab-test",
)
SCENARIOS = (
    "easy",
    "close-call",
    "many-arms",
    "rare-clicks",
    "unequal-noise",
    "unlucky-start",
    "testbed",
    "switch",
    "circle",
    "three-lines",
    "three-audiences",
)


def is_built_in(path: PathLike) -> bool:
    """Whether the path names a built-in. A file of the same name comes first."""
    return os.fspath(path) in (*LESSONS, *SCENARIOS) and not Path(path).is_file()


@cache  # It is frozen, and its file is part of the program.
def built_in(name: str) -> Scenario | Lesson:
    """The built-in of this name, which is one of `LESSONS` or `SCENARIOS`."""
    return _read_toml(_built_in_path(name))


def title_of(name: str) -> str:
    """The title of a built-in, without the cost of checking it."""
    return str(scenario_file.parse(read_text(_built_in_path(name)))["title"])


def read(path: PathLike) -> Scenario | Lesson | Scene:
    """Read a file, or a built-in by its name. An image gives the scene that it was drawn from.

    A PDF gives a lesson of its slides. A lesson is brought up to date with the PDFs that it shows.
    """
    name = os.fspath(path)
    if is_pdf(name):
        return lesson_pictures.from_pdf(path)
    if Path(name).suffix.lower() in PICTURES:
        # It is imported on first use, which keeps the launch short.
        from bandit_explorer.io.documents import figure_metadata

        return figure_metadata.read(path)
    if is_built_in(name):
        return built_in(name)
    looks_like_a_built_in = name.replace("-", "").isalnum()
    if looks_like_a_built_in and not Path(name).exists():
        remedy = suggestion(name, (*LESSONS, *SCENARIOS))
        raise BanditError(
            f"cannot be read: it is no file and no built-in name; {remedy}", file=name
        )
    document = _read_toml(path)
    if isinstance(document, Lesson):
        return lesson_pictures.with_files_read(document, Path(path).parent)
    return document


def lesson_beside(pdf: Path) -> Path | None:
    """The file of a lesson that shows a PDF and lies in its folder, or None if there is none.

    One that is named after the PDF comes first, and then the one that was saved last.
    """
    candidates = []
    for file in pdf.parent.glob("*.toml"):
        with suppress(OSError):
            status = file.stat()
            if file.is_file() and status.st_size <= _LARGEST_NEIGHBOUR_BYTES:
                candidates.append((file.stem == pdf.stem, status.st_mtime, file))
    for *_, file in sorted(candidates, reverse=True)[:_MOST_NEIGHBOURS]:
        with suppress(BanditError):
            if pdf.name not in read_text(file):
                continue
            document = _read_toml(file)
            if isinstance(document, Lesson) and lesson_pictures.shows(document, pdf):
                return file
    return None


def is_pdf(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".pdf"


def _built_in_path(name: str) -> Path:
    folder = _FOLDER if name in LESSONS else _FOLDER / "scenarios"
    return folder / f"{name}.toml"


def _read_toml(path: PathLike) -> Scenario | Lesson:
    with inside(file=os.fspath(path)):
        return document_file.from_text(read_text(path), Path(path).parent)
