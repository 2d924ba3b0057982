"""Saving a scenario or a lesson, with the comments and the layout of the file that it had."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FILE_BYTES
from bandit_explorer.base.storage import PathLike, read_text, write_atomically
from bandit_explorer.io import lesson_file, scenario_file, slips
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario

_LONGEST_TYPED = 100_000  # characters
_PAGES = re.compile(
    r"""^[ \t]*(\[\[\s*["']?pages["']?\s*\]\]|pages\s*=)""", re.IGNORECASE | re.MULTILINE
)


def from_text(text: str, folder: Path) -> Scenario | Lesson:
    table = scenario_file.parse(text)
    slips.restore_commands(table, text)
    kind = lesson_file if {"pages", "scenarios"} & set(table) else scenario_file
    document: Scenario | Lesson = kind.from_table(table, folder)
    return document


def text_of(document: Scenario | Lesson, folder: Path | None = None) -> str:
    if isinstance(document, Scenario):
        return scenario_file.to_toml(document, folder)
    return lesson_file.to_toml(document, folder)


def text_at(path: PathLike) -> str:
    """What a file holds; empty if there is no such ordinary file, or it is no text."""
    with suppress(BanditError, OSError):
        return read_text(path) if Path(path).is_file() else ""
    return ""


def holds_a_lesson(path: PathLike) -> bool:
    """Whether a file has a lesson's pages, even if a mistake in it keeps it from opening."""
    return _PAGES.search(text_at(path)) is not None


def write(document: Scenario | Lesson, path: PathLike, like: str | None = None) -> str:
    """Save a document, and give its text. If that fails, a file already there stays as it was.

    It keeps the comments and the layout of the text `like`, or else of the file that is there.
    """
    folder = Path(path).parent
    text = text_of(document, folder).encode(errors="replace").decode()
    if (like := text_at(path) if like is None else like) not in ("", text):
        ending = "\r\n" if "\r\n" in like else "\n"
        text = _laid_out(text, like.replace("\r\n", "\n"), type(document), folder)
        text = text.replace("\n", ending)
    if len(data := text.encode()) > MAX_FILE_BYTES:  # it could not be opened again
        problem = f"would be larger than the limit of {MAX_FILE_BYTES >> 20} MB; remove some pages"
        raise BanditError(problem, file=os.fspath(path))
    write_atomically(path, data)
    return text


def _laid_out(plain: str, text: str, kind: type, folder: Path) -> str:
    """What the text `plain` means, in the layout of another. The result is read back to be sure."""
    from tomlkit.exceptions import TOMLKitError

    is_named = kind is Lesson and "\n[scenarios.s1]\n" not in text
    if len(text) > _LONGEST_TYPED and "#" not in text and not is_named:
        return plain  # a program wrote it, and reading it would take longer than the saving
    try:
        earlier = from_text(text, folder)
    except BanditError:
        return plain
    if type(earlier) is not kind or (meant := text_of(earlier, folder)) == text:
        return plain
    if meant == plain:
        return text
    with suppress(BanditError, TOMLKitError, tomllib.TOMLDecodeError):
        result = text
        for _ in range(2):  # one key's change may alter what another means by being left out
            result = _rewritten(result, meant, plain)
            if (meant := text_of(from_text(result, folder), folder)) == plain:
                return result
    # A layout that cannot take the change, such as one table in both dotted keys and sections.
    return "".join(re.findall(r"(?m)(?<!\S)#.*\n", f"{text}\n")) + plain


def _rewritten(text: str, meant: str, plain: str) -> str:
    from bandit_explorer.io.toml_sections import rewritten

    written, old, new = map(scenario_file.lowercase_keys, map(tomllib.loads, (text, meant, plain)))
    old["version"] = written["version"]
    if "pages" in new:
        lesson_file.name_as_written(written, old, new)
    return rewritten(text, old, new)
