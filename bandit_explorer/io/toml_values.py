"""Values as TOML text, and changing the keys of a table in the text that holds them.

tomlkit is imported on first use, which keeps the launch short.
"""

import tomllib
from collections.abc import Collection, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from textwrap import wrap
from typing import Any

from bandit_explorer.io.counterparts import counterparts

Table = dict[str, Any]
PARTS = ("arms", "policies", "pages")  # lists whose tables are read in the order written
_LONGEST_COLUMN = 12  # of numbers
_WIDTH = 96


def key_text(key: str) -> str:
    import tomlkit

    return tomlkit.key(key).as_string()


def value_text(value: object, key: str = "") -> str:
    """A value as a new file has it: a table on one line, and a list in a column."""
    import tomlkit

    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key_text(k)} = {value_text(v)}' for k, v in value.items())} }}"
    if not isinstance(value, list | tuple):
        return tomlkit.item(value).as_string()
    if len(value) > _LONGEST_COLUMN and key in ("values", "counts"):
        lines = wrap(", ".join(map(repr, value)), _WIDTH, break_on_hyphens=False)
    else:
        lines = [f"{value_text(each)}," for each in value]
    return "[\n" + "".join(f"    {line}\n" for line in lines) + "]" if lines else "[]"


def as_typed(value: object, key: str = "") -> str:
    """A value as a person would type it: LaTeX in single quotes, and a short list on one line."""
    if isinstance(value, str) and set(value) & set("\\\n"):
        text = f"'''\n{value}'''" if set(value) & set("'\n") else f"'{value}'"
        if _read(text) == value:
            return text
    if isinstance(value, list) and len(value) < _WIDTH:
        text = f"[{', '.join(map(value_text, value))}]"
        if len(key + text) < _WIDTH:
            return text
    return value_text(value, key)


def changed_keys(old: Table, new: Table) -> list[str]:
    return [key for key in new | old if old.get(key) != new.get(key)]


def edited(text: str, old: Table, new: Table, skipped: Collection[str]) -> str:
    """Lines of keys that meant `old`, changed only as far as they must be to mean `new`."""
    import tomlkit

    document = tomlkit.parse(text)
    notes = _edit_table(document, old, new, skipped)
    return document.as_string() + "".join(f"{note}\n" for note in notes)


def _edit_table(table: Any, old: Table, new: Table, skipped: Collection[str] = ()) -> list[str]:
    """Edit a tomlkit table, and give the comments that stood beside the keys which went."""
    import tomlkit

    spellings = {key if key in old or key in new else key.lower(): key for key in table}
    keys, notes = changed_keys(old, new), []
    if "kind" in keys:  # what was the old kind's default may be unknown to the new
        keys += [key for key in spellings if key not in old and key not in new]
    for key in (key for key in keys if key not in skipped):
        if key not in spellings:
            if key in new:
                table[key] = tomlkit.value(as_typed(new[key], key))
        elif key in new:
            _edit_value(table, spellings[key], old.get(key), new[key])
        else:
            line = table.item(spellings[key]) if hasattr(table, "item") else None
            if comment := getattr(getattr(line, "trivia", None), "comment", ""):
                notes.append(f"# {key}: {comment.lstrip('# ')}")
            del table[spellings[key]]
    return notes


def _edit_value(holder: Any, at: str | int, old: object, new: object) -> None:
    import tomlkit

    item, key = holder[at], str(at).lower()
    if isinstance(item, dict) and isinstance(old, dict) and isinstance(new, dict):
        _edit_table(item, old, new)
    elif isinstance(item, list) and isinstance(new, list) and (key in PARTS or "#" in _text(item)):
        # Any other list may have been sorted or added up in the reading.
        was = old if key in PARTS and isinstance(old, list) else _read(_text(item))
        if text := _edited_column(_text(item), was, new):
            holder[at] = tomlkit.value(text)
        else:
            _edit_list(item, was, new)
    else:
        holder[at] = tomlkit.value(as_typed(new, key))


def _edited_column(text: str, old: list[Any], new: list[Any]) -> str | None:
    """A list that has a line for each entry, whose comments then go with it. None for any other."""
    import tomlkit

    lines = text.splitlines(keepends=True)
    rows = [""]
    for line in lines[1:-1]:
        rows[-1] += line
        rows += [""] * (line.lstrip()[:1] not in ("", "#"))
    *rows, rest = rows
    if len(rows) != len(old) or any(len(_read(f"[{row}]") or ()) != 1 for row in rows):
        return None
    tables = ([v if isinstance(v, dict) else {"": v} for v in values] for values in (old, new))
    column = []
    for origin, value in zip(counterparts(*tables), new, strict=True):
        if origin is None:
            column.append(f"    {value_text(value)},\n")
            continue
        cell = tomlkit.array(f"[\n{rows[origin]}]")
        if old[origin] != value:
            _edit_value(cell, 0, old[origin], value)
        row = _text(cell)[2:-1]
        if _read(f"[{row}0]") is None:  # the last one needed no comma
            above, _, line = row[:-1].rpartition("\n")
            end = line.index(entry := _text(cell[0])) + len(entry)
            row = f"{above}\n" * bool(above) + f"{line[:end]},{line[end:]}\n"
        column.append(row)
    return "".join([lines[0], *column, rest, lines[-1]])


def _edit_list(item: Any, old: list[Any], new: list[Any]) -> None:
    import tomlkit

    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    for verb, start, end, first, last in reversed(matcher.get_opcodes()):
        shared = min(end - start, last - first)
        for step in range(shared * (verb != "equal")):
            _edit_value(item, start + step, old[start + step], new[first + step])
        for place in reversed(range(start + shared, end)):
            del item[place]
        for step in range(shared, last - first):
            item.insert(start + step, tomlkit.value(value_text(new[first + step])))


def _text(item: Any) -> str:
    return str(item.as_string())


def _read(text: str) -> Any:
    """The value that some text is, or None."""
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(f"value = {text}")["value"]
    return None
