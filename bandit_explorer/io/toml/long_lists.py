"""The long lists of numbers in a file's text, which are set aside while TOML is read or edited.

A table of contexts may have millions of numbers. tomllib needs about ten seconds for those, and
tomlkit minutes. A list of plain numbers is also JSON, which is read in a fraction of a second.
"""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FILE_BYTES, MAX_ROWS, MAX_TABLE_NUMBERS

_SHORTEST = 10_000  # A list with fewer characters is left where it is.
_MOST_TABLES = 4  # A file's different lists may together be as large as so many full tables.
_START = re.compile(r"(?:rows|means)[ \t]*=[ \t]*(?=\[)")
_PLAIN_CHARACTERS = re.compile(r"[-+\d.eE,\[\] \t\r\n]*", re.ASCII)
_START_OF_ROWS = re.compile(r"\[\s*\[")
_END_OF_ROWS = re.compile(r"\][\s,]*\]")
_LAST_COMMA = re.compile(r",\s*\]")
_STAND_IN = re.compile(r'"(long list [0-9a-f]{64})"')


class LongLists:
    """The lists that were set aside from some texts. A text has a stand-in for each, in quotes."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}  # This has each list as it was written, by its stand-in.

    def set_aside(self, text: str, *, keep_lines: bool = False) -> str:
        """The text with a stand-in for each long list.

        With `keep_lines`, all else stays on its line, so that an error can give the line's number.
        """
        parts = []
        done = 0
        for start, end in _long_lists_in(text):
            written = text[start:end]
            stand_in = f"long list {hashlib.sha256(written.encode()).hexdigest()}"
            self._texts[stand_in] = written
            line_ends = "\n" * written.count("\n")
            quoted = f"'''{stand_in}{line_ends}'''" if keep_lines else f'"{stand_in}"'
            parts += [text[done:start], quoted]
            done = end
        return "".join([*parts, text[done:]])

    def put_back(self, text: str) -> str:
        """A text from `set_aside`, perhaps edited since, with its lists as they were written."""
        return _STAND_IN.sub(lambda match: self._texts.get(match[1], match[0]), text)

    def fill(self, table: dict[str, Any]) -> bool:
        """Give the table that TOML made of a text its lists of numbers, in place.

        Returns False if one was no list of plain numbers after all, or stood inside a string or a
        comment. Only TOML can then tell what the text means.
        """
        if not self._texts:
            return True
        places = [
            (holder, key, text) for holder, key, text in _strings_in(table) if text in self._texts
        ]
        if {stand_in for _, _, stand_in in places} != set(self._texts):
            return False
        self.check_count()
        try:
            lists = {stand_in: _numbers_in(text) for stand_in, text in self._texts.items()}
        except (ValueError, RecursionError):
            return False
        for holder, key, stand_in in places:
            holder[key] = lists[stand_in]
        return True

    def check_count(self) -> None:
        """Refuse lists that would fill the memory, before they are read."""
        rows = sum(text.count("[") - 1 for text in self._texts.values())
        numbers = sum(text.count(",") for text in self._texts.values())
        if numbers > _MOST_TABLES * MAX_TABLE_NUMBERS or rows > _MOST_TABLES * MAX_ROWS:
            limits = f"{MAX_ROWS:,} rows and {MAX_TABLE_NUMBERS:,} numbers"
            raise BanditError(f"has too many numbers; a table of contexts is limited to {limits}")


def loads(text: str) -> dict[str, Any]:
    """What `tomllib.loads` gives, but quickly, and with a `BanditError` for too long a text."""
    lists = LongLists()
    rest = lists.set_aside(text, keep_lines=True)
    _check_size(rest)
    try:
        table = tomllib.loads(rest)
    except tomllib.TOMLDecodeError:
        # What was taken for a list may be part of a string, so TOML judges the whole if it can.
        if rest == text or is_too_long(text):
            raise
    else:
        if lists.fill(table):
            return table
    _check_size(text)
    return tomllib.loads(text)


def is_too_long(rest: str) -> bool:
    """Whether a file is past its limit, given its text with the long lists set aside."""
    return len(rest.encode(errors="replace")) > MAX_FILE_BYTES


def _check_size(rest: str) -> None:
    if is_too_long(rest):
        raise BanditError(
            f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Only `rows` and `means` may "
            "be longer, as lists of plain numbers with commas between them and no comments"
        )


def _long_lists_in(text: str) -> Iterator[tuple[int, int]]:
    """Where each long list starts and ends that has no comment, and nothing but numbers."""
    position = 0
    while key := _START.search(text, position):
        start = key.end()
        plain = _PLAIN_CHARACTERS.match(text, start)
        assert plain is not None
        position = plain.end()
        # The plain characters may run on into the brackets of the next section's heading.
        if _START_OF_ROWS.match(text, start):
            closing = _END_OF_ROWS.search(text, start, position)
            end = closing.end() if closing else 0
        else:
            end = text.find("]", start, position) + 1
        if end - start >= _SHORTEST:
            yield start, end


def _numbers_in(text: str) -> Any:
    """The list that a text stands for. Unlike TOML, JSON allows no comma after the last entry."""
    return json.loads(_LAST_COMMA.sub("]", text))


def _strings_in(value: Any) -> Iterator[tuple[dict[str, Any], str, str]]:
    """Each key at any depth whose value is a string: its table, the key, and the bare string."""
    if isinstance(value, list):
        for entry in value:
            yield from _strings_in(entry)
    elif isinstance(value, dict):
        for key, entry in value.items():
            if isinstance(entry, str):
                yield value, key, entry.rstrip()
            else:
                yield from _strings_in(entry)
