"""Keys and values as TOML text. tomlkit is imported on first use, which keeps the launch short."""

import tomllib
from collections.abc import Mapping, Sequence
from textwrap import wrap

_LINE_WIDTH = 96
_LONGEST_COLUMN = 12  # A longer list of numbers has several on each line.
_KEYS_OF_NUMBER_LISTS = ("values", "counts")


def key_text(key: str) -> str:
    """A key, in quotes if TOML needs them."""
    import tomlkit

    return tomlkit.key(key).as_string()


def value_text(value: object, key: str = "") -> str:
    """The value of a key as a new file has it: a table on one line, and a list in a column."""
    import tomlkit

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
        one_line = "[" + ", ".join(map(value_text, value)) + "]"
        if len(key + one_line) < _LINE_WIDTH:
            return one_line
    return value_text(value, key)


def _list_text(entries: Sequence[object], key: str) -> str:
    if not entries:
        return "[]"
    if len(entries) > _LONGEST_COLUMN and key in _KEYS_OF_NUMBER_LISTS:
        lines = wrap(", ".join(map(repr, entries)), _LINE_WIDTH, break_on_hyphens=False)
    else:
        lines = [f"{value_text(entry)}," for entry in entries]
    return "[\n" + "".join(f"    {line}\n" for line in lines) + "]"


def _is_read_as(text: str, value: object) -> bool:
    try:
        return tomllib.loads(f"value = {text}") == {"value": value}
    except tomllib.TOMLDecodeError:
        return False
