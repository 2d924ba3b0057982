"""Keys and values as TOML text. tomlkit is imported on first use, which keeps the launch short."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from textwrap import wrap
from weakref import WeakKeyDictionary

from bandit_explorer.base.number_table import NumberTable

_LINE_WIDTH = 96
_LONGEST_COLUMN = 12  # A longer list of numbers has several on each line.
_KEYS_OF_NUMBER_LISTS = ("values", "counts")
_KEYS_ON_ONE_LINE = ("features", "weights", "theta", "draw", "names", "labels")  # if they fit
_NUMBERS_ON_A_LINE = 20
# Every autosave writes the same tables, and a large one takes a second to put into text.
_TABLE_TEXTS: WeakKeyDictionary[NumberTable, str] = WeakKeyDictionary()


def key_text(key: str) -> str:
    """A key, in quotes if TOML needs them."""
    import tomlkit

    return tomlkit.key(key).as_string()


def value_text(value: object, key: str = "") -> str:
    """The value of a key as a new file has it: a table on one line, and a list in a column."""
    import tomlkit

    if isinstance(value, NumberTable):
        if value not in _TABLE_TEXTS:
            _TABLE_TEXTS[value] = _table_text(value)
        return _TABLE_TEXTS[value]
    if isinstance(value, Mapping):
        pairs = [f"{key_text(name)} = {value_text(entry)}" for name, entry in value.items()]
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list | tuple):
        return _list_text(value, key)
    return tomlkit.item(value).as_string()


def as_typed(value: object, key: str = "") -> str:
    """A value as a person would type it: LaTeX in single quotes, and a short list on one line."""
    if isinstance(value, str) and ("\\" in value or "\n" in value):
        needs_triple_quotes = "'" in value or "\n" in value
        literal = f"'''\n{value}'''" if needs_triple_quotes else f"'{value}'"
        if _is_read_as(literal, value):  # Single quotes cannot hold every character.
            return literal
    if isinstance(value, list) and len(value) < _LINE_WIDTH:
        one_line = _on_one_line(value)
        if len(key + one_line) < _LINE_WIDTH:
            return one_line
    return value_text(value, key)


def _list_text(entries: Sequence[object], key: str) -> str:
    if not entries:
        return "[]"
    if key in _KEYS_ON_ONE_LINE:
        one_line = _on_one_line(entries)
        if len(key + one_line) < _LINE_WIDTH:
            return one_line
    if len(entries) > _LONGEST_COLUMN and key in _KEYS_OF_NUMBER_LISTS:
        lines = wrap(", ".join(map(repr, entries)), _LINE_WIDTH, break_on_hyphens=False)
    else:
        lines = [f"{value_text(entry)}," for entry in entries]
    return _in_a_column(lines)


def _table_text(table: NumberTable) -> str:
    """A table with a line for each row, or a list with several numbers on each line."""
    numbers = table.array
    if not (numbers % 1).any():  # Labels and indicators are then written 0 and 1.
        numbers = numbers.astype(int)
    if numbers.ndim == 2:
        lines = [str(row.tolist()) for row in numbers]
    elif len(numbers) <= _NUMBERS_ON_A_LINE:
        return str(numbers.tolist())
    else:
        starts = range(0, len(numbers), _NUMBERS_ON_A_LINE)
        parts = (numbers[start : start + _NUMBERS_ON_A_LINE].tolist() for start in starts)
        lines = [", ".join(map(repr, part)) for part in parts]
    return _in_a_column(f"{line}," for line in lines)


def _on_one_line(entries: Sequence[object]) -> str:
    return "[" + ", ".join(map(value_text, entries)) + "]"


def _in_a_column(lines: Iterable[str]) -> str:
    return "[\n" + "".join(f"    {line}\n" for line in lines) + "]"


def _is_read_as(text: str, value: object) -> bool:
    try:
        return tomllib.loads(f"value = {text}") == {"value": value}
    except tomllib.TOMLDecodeError:
        return False
