"""Keeping a file's comments in their places while its tomlkit document is edited.

tomlkit alone keeps the comments of whatever stays where it is. But it takes the comments above a
heading for the end of the section before, it drops a comment with the value beside it, and it
gathers the tables of a list such as [[pages]] even if other sections stood between them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from tomlkit.container import Container
from tomlkit.items import AoT, Null, Table

# Strings are matched as well, so that a # inside one is not taken for a comment.
_STRING_OR_COMMENT = re.compile(
    r"""
      '{3} .*? '{3,5}
    | "{3} (?: \\. | [^\\] )*? "{3,5}
    | ' [^'\n]* '
    | " (?: \\. | [^"\\\n] )* "
    | (?P<comment> \# [^\n]* )
    """,
    re.VERBOSE | re.DOTALL,
)
_MARKER = "\0"  # No TOML text holds this character.

_Path = tuple[str, ...]  # The names in a heading, such as ("scenarios", "coins").


class _Section(NamedTuple):
    """The keys at the top of a file, or a heading with its keys."""

    path: _Path
    container: Container
    text: str

    @property
    def identity(self) -> int:
        return id(self.container)

    @property
    def top_key(self) -> _Path:
        return self.path[:1]


@dataclass
class _Original:
    """A section as it was before the edit."""

    section: _Section
    position: int  # Where it starts in the file, in characters.
    above: str = ""  # The comments right above its heading, which move or go with it.
    banner: str = ""  # Comments further up, past a blank line, which stay where they are.


class CommentKeeper:
    """Make one before a document is edited, and then ask it for the document's text."""

    def __init__(self, document: Container, text: str) -> None:
        """Take the comments between sections out of `document`, which was parsed from `text`."""
        self._document = document
        self._end = len(text)
        self._originals = _located(_sections(document), text)
        between = ""
        for original in sorted(self._originals.values(), key=lambda each: each.position):
            original.banner, original.above = _split_at_last_blank_line(between)
            between = _take_closing_comments(original.section.container)
        self._foot = between
        self._texts = {section.identity: section.text for section in _sections(document)}

    def edited_text(self) -> str:
        """The text of the document as it is now, with the comments put back."""
        sections = _sections(self._document)
        pieces = [(original.position, original.banner) for original in self._originals.values()]
        for position, section in zip(self._positions(sections), sections, strict=True):
            original = self._originals.get(section.identity)
            if original is None:
                pieces.append((position, "\n" + section.text.strip("\n") + "\n"))
            else:
                lost = _lines_of_lost_comments(self._texts[section.identity], section.text)
                pieces.append((position, original.above + section.text + lost))
        # The sort is stable, so a banner stays ahead of the sections that share its position.
        pieces.sort(key=lambda piece: piece[0])
        return "".join(text for _, text in pieces) + self._foot

    def _positions(self, sections: list[_Section]) -> Iterator[int]:
        """Where in the file each section goes. One that is new or has moved follows its neighbour.

        The positions under one top key never fall, since the order there has a meaning.
        """
        moved = _moved([original.section for original in self._originals.values()], sections)
        # For each top key, this has the position last given, starting from its first section's.
        latest: dict[_Path, int] = {}
        for original in self._originals.values():
            latest.setdefault(original.section.top_key, original.position)
        for section in sections:
            position = latest.get(section.top_key, self._end)
            if section.identity not in moved:
                position = max(position, self._originals[section.identity].position)
            latest[section.top_key] = position
            yield position


def comments_in(text: str) -> list[re.Match[str]]:
    """The comments of a TOML text, each from its # to the end of its line."""
    return [match for match in _STRING_OR_COMMENT.finditer(text) if match["comment"]]


def _sections(document: Container) -> list[_Section]:
    """The document's sections, in the order in which tomlkit writes them."""
    tables = list(_tables_in(document))
    indents = [table.trivia.indent for _, table in tables]
    # tomlkit writes a table's indent just before its heading, so the text can be cut there.
    for number, (_, table) in enumerate(tables):
        table.trivia.indent = f"{_MARKER}{number}{_MARKER}"
    top_text, *rest = document.as_string().split(_MARKER)
    for (_, table), indent in zip(tables, indents, strict=True):
        table.trivia.indent = indent

    sections = [_Section((), document, top_text)]
    for number, text in zip(map(int, rest[::2]), rest[1::2], strict=True):
        path, table = tables[number]
        sections.append(_Section(path, table.value, indents[number] + text))
    return sections


def _tables_in(container: Container, path: _Path = ()) -> Iterator[tuple[_Path, Table]]:
    """Every table at any depth that is not inline, with its path."""
    for key, item in container.body:
        if key is None or not isinstance(item, Table | AoT):
            continue
        tables = item.body if isinstance(item, AoT) else [item]
        for table in tables:
            yield (*path, key.key), table
            yield from _tables_in(table.value, (*path, key.key))


def _moved(before: list[_Section], after: list[_Section]) -> set[int]:
    """The identities of the sections that are new or have moved, and of all within those."""
    unmoved = set()
    for path in {section.path for section in after}:
        old = [section.identity for section in before if section.path == path]
        new = [section.identity for section in after if section.path == path]
        for run in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
            unmoved.update(old[run.a : run.a + run.size])
    moved = set()
    for section in after:
        if section.identity not in unmoved:
            moved.add(section.identity)
            moved.update(id(table.value) for _, table in _tables_in(section.container))
    return moved


def _located(sections: list[_Section], text: str) -> dict[int, _Original]:
    """Each section with its position in the text, by its identity."""
    originals = {}
    searched: dict[_Path, int] = {}  # Two sections may read alike, so the search moves on.
    for section in sections:
        start = searched.get(section.top_key, 0)
        position = max(text.find(section.text, start), start)
        searched[section.top_key] = position + 1
        originals[section.identity] = _Original(section, position)
    return originals


def _take_closing_comments(container: Container) -> str:
    """Remove the blank lines and comments that end a section, and give their text.

    Comments that touch the section's last key and have a blank line after them are left with it.
    """
    body = container.body
    closing: list[int] = []
    for index, (key, item) in enumerate(body):
        if key is None:
            closing.append(index)
        elif isinstance(item, Table | AoT) and not key.is_dotted():
            break  # The sections within this one start here.
        else:
            closing = []
    blank_lines = [index for index in closing if body[index][1].as_string().isspace()]
    if blank_lines:
        closing = [index for index in closing if index >= blank_lines[0]]

    text = "".join(body[index][1].as_string() for index in closing)
    for index in closing:
        body[index] = (None, Null())  # tomlkit removes an item so, and its indices stay right.
    return text


def _split_at_last_blank_line(between: str) -> tuple[str, str]:
    """The lines between two sections as a banner, and the rest from the last gap downwards."""
    match = re.match(r"(?s)(.*\S[ \t]*\n)[ \t]*\n", between)
    banner = match[1] if match else ""
    return banner, between.removeprefix(banner)


def _lines_of_lost_comments(before: str, after: str) -> str:
    """Each line of a section whose comment has gone with its value, made into a comment."""
    if before == after:
        return ""
    remaining = Counter(comment[0] for comment in comments_in(after))
    lines = []
    for comment in comments_in(before):
        if remaining[comment[0]]:
            remaining[comment[0]] -= 1
            continue
        line_start = before.rfind("\n", 0, comment.start()) + 1
        line = before[line_start : comment.end()].strip()
        lines.append(f"# {line.removeprefix('# ')}\n")
    return "".join(lines)
