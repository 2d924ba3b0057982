"""Saving a scenario or a lesson, with the comments and the layout of the file that it had."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.base.storage import PathLike, read_text, write_atomically
from bandit_explorer.io.documents import lesson_file, lost_backslashes, old_markup, scenario_file
from bandit_explorer.io.documents.document_scenarios import scenarios_in
from bandit_explorer.io.documents.scenario_names import name_as_written
from bandit_explorer.io.toml import long_lists
from bandit_explorer.io.toml.toml_values import value_text
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario

_LONGEST_TYPED_TEXT = 100_000  # In characters. A longer text is likely to come from a program.
_EDITING_PASSES = 2  # One key's change may alter what another means by being left out.
_START_OF_PAGES = re.compile(
    r"""^[ \t]*(\[\[\s*["']?pages["']?\s*\]\]|pages\s*=)""", re.IGNORECASE | re.MULTILINE
)


def from_text(text: str, folder: Path) -> Scenario | Lesson:
    """The document that a file's text means. The paths in it start from `folder`."""
    table = _table_of(text)
    if "pages" in table or "scenarios" in table:
        return lesson_file.from_table(table, folder)
    return scenario_file.from_table(table, folder)


def _table_of(text: str) -> dict[str, Any]:
    """The top table of a file's text, in which the words of any pages are Markdown."""
    table, version = scenario_file.parse_with_version(text)
    lost_backslashes.restore_commands(table, text)
    if version < old_markup.FIRST_VERSION_WITH_MARKDOWN:
        old_markup.migrate(table)
    return table


def text_of(document: Scenario | Lesson, folder: Path | None = None) -> str:
    """The document's text in a new file. Its paths start from `folder`, if that is given."""
    if isinstance(document, Scenario):
        return scenario_file.to_toml(document, folder)
    return lesson_file.to_toml(document, folder)


def prepare_tables(document: Scenario | Lesson) -> int:
    """Put the document's tables of numbers into text ahead of a save, and give their length."""
    tables: set[object] = set()
    for scenario in scenarios_in(document):
        if scenario.context:
            tables |= {scenario.context.rows, *(arm.means for arm in scenario.arms)}
    return sum(len(value_text(table)) for table in tables if isinstance(table, NumberTable))


def text_at(path: PathLike) -> str:
    """What a file holds; empty if there is no such ordinary file, or it is no text."""
    try:
        return read_text(path) if Path(path).is_file() else ""
    except (BanditError, OSError):
        return ""


def holds_a_lesson(path: PathLike) -> bool:
    """Whether a file has a lesson's pages, even if a mistake in it keeps it from opening."""
    return _START_OF_PAGES.search(text_at(path)) is not None


def write(document: Scenario | Lesson, path: PathLike, like: str | None = None) -> str:
    """Save a document, and give its text. If that fails, a file already there stays as it was.

    Args:
        document: What to save.
        path: Where to save it.
        like: The text whose comments and layout are kept; by default, that of the file at `path`.
    """
    folder = Path(path).parent
    # A name may hold a lone surrogate, which UTF-8 cannot encode.
    text = text_of(document, folder).encode(errors="replace").decode()
    if like is None:
        like = text_at(path)
    if like and like != text:
        line_end = "\r\n" if "\r\n" in like else "\n"
        text = _in_layout_of(like.replace("\r\n", "\n"), text, type(document), folder)
        text = text.replace("\n", line_end)
    with inside(file=os.fspath(path)):
        _check_it_would_open(text)
    write_atomically(path, text.encode())
    return text


def _check_it_would_open(text: str) -> None:
    """Refuse a text that is past a limit on the size of files."""
    if len(text.encode()) > MAX_DOCUMENT_BYTES:
        problem = f"would be larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MB"
        raise BanditError(f"{problem}; use fewer rows of contexts, or fewer pages that have them")
    lists = long_lists.LongLists()
    if long_lists.is_too_long(lists.set_aside(text, keep_lines=True)):
        problem = f"would be larger than the limit of {MAX_FILE_BYTES >> 20} MB"
        raise BanditError(f"{problem}; remove some pages")
    lists.check_count()


def _in_layout_of(typed: str, wanted: str, kind: type, folder: Path) -> str:
    """A text that means the same as `wanted`, with the comments and the layout of `typed`.

    Two texts mean the same if their documents would be saved alike in a new file.

    Args:
        typed: An earlier text of the file, which a person may have written.
        wanted: The document's text in a new file.
        kind: The document's class. A text of another kind has no layout to offer.
        folder: The folder of the file.
    """
    if _is_long_and_generated(typed, kind):
        return wanted  # Reading it would take longer than the saving.
    try:
        earlier = from_text(typed, folder)
    except BanditError:
        return wanted
    if type(earlier) is not kind:
        return wanted
    meaning = text_of(earlier, folder)
    if meaning == typed:
        return wanted  # The app wrote it, so it has no layout of its own.
    if meaning == wanted:
        return typed
    return _edited(typed, meaning, wanted, folder)


def _is_long_and_generated(text: str, kind: type) -> bool:
    """Whether a text is too long to have been typed, and has no comment or name of a person's."""
    names_its_scenarios = kind is Lesson and "\n[scenarios.s1]\n" not in text
    return len(text) > _LONGEST_TYPED_TEXT and "#" not in text and not names_its_scenarios


def _edited(typed: str, meaning: str, wanted: str, folder: Path) -> str:
    """The text `typed`, which means `meaning`, edited until reading it back gives `wanted`."""
    # These are imported on first use, which keeps the launch short.
    from tomlkit.exceptions import TOMLKitError

    from bandit_explorer.io.toml import toml_comments, toml_edit

    text = typed
    for _ in range(_EDITING_PASSES):
        try:
            lists = long_lists.LongLists()
            short_texts = [lists.set_aside(each) for each in (text, meaning, wanted)]
            edited = toml_edit.edited(short_texts[0], *_old_and_new_tables(*short_texts))
            text = lists.put_back(edited)
            meaning = text_of(from_text(text, folder), folder)
        except (TOMLKitError, ValueError):
            break
        if meaning == wanted:
            return text
    # The layout cannot take the change. The comments are still kept, at the top of a new text.
    return "".join(f"{comment[0]}\n" for comment in toml_comments.comments_in(typed)) + wanted


def _old_and_new_tables(
    typed: str, meaning: str, wanted: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The tables of `meaning` and `wanted`, with the version and the names that `typed` has."""
    written = scenario_file.lowercase_keys(tomllib.loads(typed))
    old = tomllib.loads(meaning)
    new = tomllib.loads(wanted)
    old["version"] = written["version"]
    if "pages" in new:
        name_as_written(written, old, new)
    return old, new
