"""Changing a TOML text section by section, so that its comments and order stay.

tomlkit edits the sections that change, and is not given the whole text: it takes a comment above
a heading for the end of the section before, and it reads seven times slower than tomllib.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from operator import itemgetter
from typing import Any

from bandit_explorer.io.counterparts import counterparts
from bandit_explorer.io.toml_values import PARTS, Table, as_typed, changed_keys, edited, key_text

_NAME = r"""(?:[\w. \t-]|"[^"\n]*"|'[^'\n]*')+"""
_HEADING = re.compile(rf"(?m)^[ \t]*\[\[?{_NAME}\]\]?[ \t]*(?:#.*)?\n")
_BLANK = re.compile(r"(?m)^[ \t]*\n")
_LONG_QUOTES = re.compile("'{3}|\"{3}")

_Piece = tuple[float, str]  # where in the file some text goes; of two at one place, the first first


@dataclass
class _Section:
    """A table. It has no heading if it is the file's own, or only holds other sections."""

    path: tuple[str, ...]
    place: float
    banner: str = ""  # comments above it, past a blank line; they stay when it moves or goes
    heading: str = ""  # with the blank lines and the comments that are right above it
    body: str = ""
    tables: dict[str, "_Section"] = field(default_factory=dict)
    lists: dict[str, list["_Section"]] = field(default_factory=dict)


def rewritten(text: str, old: Table, new: Table) -> str:
    """A text that meant `old`, changed only as far as it must be to mean `new`.

    A key that is the same in both stays as it is written, or left out.
    """
    return _joined(_pieces(_tree(text if text.endswith("\n") else f"{text}\n"), old, new))


def _tree(text: str) -> _Section:
    root = last = _Section((), 0)
    start = 0
    for heading in _HEADING.finditer(text):
        if _ends_in_string(above := text[start : heading.start()]):
            continue
        last.body, between = _parted(above)
        last = _added(root, tomllib.loads(heading[0]), heading.end())
        apart = between[: max((gap.start() for gap in _BLANK.finditer(between)), default=0)]
        last.banner = apart.rstrip() and f"{apart.rstrip()}\n"
        last.heading, start = between[len(last.banner) :] + heading[0], heading.end()
    last.body, root.banner = _parted(text[start:])  # the root's is the one at the foot of the file
    return root


def _ends_in_string(text: str) -> bool:
    try:
        tomllib.loads(text if _LONG_QUOTES.search(text) else "")
    except tomllib.TOMLDecodeError:
        return True
    return False


def _parted(text: str) -> tuple[str, str]:
    """A section's keys, with comments that a blank line parts from the next; and what follows."""
    lines = re.findall(r".*\n", text)
    end = len(lines)
    while end and (line := lines[end - 1].lstrip())[:1] in ("", "#"):
        if _LONG_QUOTES.search(line) and _ends_in_string("".join(lines[: end - 1])):
            break
        end -= 1
    end = next((n for n in range(end, len(lines)) if lines[n].isspace()), end)
    return "".join(lines[:end]), "".join(lines[end:])


def _added(section: _Section, heading: Any, place: int) -> _Section:
    """The section that a heading opens. The heading is as tomllib reads it alone."""
    while heading:
        ((name, heading),) = heading.items()
        key, fresh = name.lower(), _Section((*section.path, name), place)
        if isinstance(heading, list):
            section.lists.setdefault(key, []).append(fresh)
            return fresh
        listed = section.lists.get(key)
        section = listed[-1] if listed else section.tables.setdefault(key, fresh)
    section.place = place
    return section


def _pieces(section: _Section, old: Table, new: Table) -> list[_Piece]:
    """All of a section's text, and that of those within it, but for its own banner."""
    inner = {*section.tables, *section.lists}
    keys = [key for key in changed_keys(old, new) if key not in inner]
    written = {key.lower() for key in tomllib.loads(section.body)} if keys else set()
    added = [key for key in keys if key not in written and _is_section(section.path, key, new)]
    body = section.body
    if len(keys) > len(added):
        body = edited(body, old, new, {*inner, *added})
    pieces = [(section.place, section.heading + body)]
    for key, table in section.tables.items():
        pieces.append((table.place, table.banner))
        if key in new or key not in old:
            pieces += _pieces(table, old.get(key, {}), new.get(key, {}))
    for key, listed in section.lists.items():
        pieces += _list_pieces(listed, old.get(key, []), new.get(key, []))
    end = max(place for place, _ in pieces)
    pieces += [(end, "".join(_fresh((*section.path, key), new[key]))) for key in added]
    return pieces if section.path else [*pieces, (end, section.banner)]


def _list_pieces(listed: list[_Section], old: list[Table], new: list[Table]) -> Iterator[_Piece]:
    path = listed[0].path
    if old == new:
        old = new = [{}] * len(listed)
    elif path[-1].lower() not in PARTS:  # it may have been sorted in the reading
        old = [tomllib.loads(section.body) for section in listed]
    origins = counterparts(old, new) if old is not new else list(range(len(listed)))
    runs = SequenceMatcher(None, range(len(old)), origins, autojunk=False).get_matching_blocks()
    unmoved = {origin for run in runs for origin in range(run.a, run.a + run.size)}
    yield from ((section.place, section.banner) for section in listed)
    place = listed[0].place
    for origin, table in zip(origins, new, strict=True):
        if origin is None:
            yield place, "".join(_fresh(path, [table]))
        else:
            place = listed[origin].place if origin in unmoved else place
            yield place, _joined(_pieces(listed[origin], old[origin], table))


def _is_section(path: tuple[str, ...], key: str, table: Table) -> bool:
    is_named = len(path) == 1 and path[0].lower() == "scenarios"
    return isinstance(table.get(key), dict | list) and (
        is_named or key in (*PARTS, "sweep", "scenarios")
    )


def _fresh(path: tuple[str, ...], value: Table | list[Table]) -> Iterator[str]:
    name = ".".join(map(key_text, path))
    for table in value if isinstance(value, list) else [value]:
        inner = [key for key in table if _is_section(path, key, table)]
        if len(inner) < len(table):
            yield f"\n[[{name}]]\n" if isinstance(value, list) else f"\n[{name}]\n"
        yield from (f"{key} = {as_typed(table[key], key)}\n" for key in table if key not in inner)
        for key in inner:
            yield from _fresh((*path, key), table[key])


def _joined(pieces: list[_Piece]) -> str:
    return "".join(text for _, text in sorted(pieces, key=itemgetter(0)))
