"""Editing a file's tomlkit document, so that whatever has not changed stays as it was typed.

Throughout, `old` is what a part of the file means and `new` is what it should mean. Both are plain
data, as the app writes it in a new file. The file may spell a key otherwise, or leave it out.
"""

from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, InlineTable, Item, Table

from bandit_explorer.io.toml.counterparts import counterparts
from bandit_explorer.io.toml.toml_comments import CommentKeeper
from bandit_explorer.io.toml.toml_values import as_typed, value_text

PlainTable = dict[str, Any]

# The app reads these lists in the order of the file. It may sort any other, or add up its entries.
_LISTS_READ_IN_ORDER = ("arms", "policies", "pages")
_KEYS_OF_SECTIONS = (*_LISTS_READ_IN_ORDER, "sweep", "scenarios")


def edited(text: str, old: PlainTable, new: PlainTable) -> str:
    """A TOML text that meant `old`, changed only as far as it must be to mean `new`."""
    if not text.endswith("\n"):
        text += "\n"
    document = tomlkit.parse(text)
    keeper = CommentKeeper(document, text)
    _edit_table(document, "", old, new)
    return keeper.edited_text()


def _edit_table(table: Any, name: str, old: PlainTable, new: PlainTable) -> None:
    """Edit any of tomlkit's kinds of table. `name` is the key that it stands under."""
    spellings = {}
    for typed_key in table:
        # A key may be in any letter case, except for one that the user named, such as an argument.
        is_exact = typed_key in old or typed_key in new
        spellings[typed_key if is_exact else typed_key.lower()] = typed_key

    changed = [key for key in new | old if old.get(key) != new.get(key)]
    if "kind" in changed:
        # The file may give a key the old kind's default, and the new kind may have no such key.
        changed += [key for key in spellings if key not in old and key not in new]

    for key in changed:
        if key in spellings and key in new:
            _edit_value(table, spellings[key], old.get(key), new[key])
        elif key in spellings:
            del table[spellings[key]]
        elif key in new and isinstance(table, InlineTable):
            table[key] = tomlkit.value(as_typed(new[key], key))
        elif key in new:
            table[key] = _new_item(name, key, new[key])


def _edit_value(holder: Any, key_or_index: str | int, old: Any, new: Any) -> None:
    """Edit one value of a table or of an array, in place if it holds further values."""
    item = holder[key_or_index]
    key = str(key_or_index).lower()
    if isinstance(item, dict) and isinstance(new, dict):
        _edit_table(item, key, old if isinstance(old, dict) else {}, new)
    elif isinstance(item, AoT):
        _edit_sections(item, old if key in _LISTS_READ_IN_ORDER else item.unwrap(), new)
    elif isinstance(item, Array) and key in _LISTS_READ_IN_ORDER:
        _edit_array(item, old, new)
    elif isinstance(item, Array) and isinstance(new, list) and "#" in item.as_string():
        _edit_array(item, item.unwrap(), new)
    else:
        holder[key_or_index] = tomlkit.value(as_typed(new, key))


def _edit_sections(sections: AoT, old: list[PlainTable], new: list[PlainTable]) -> None:
    """Edit a list such as [[arms]]. A table that is moved or changed stays the same object."""
    tables = []
    for origin, values in zip(counterparts(old, new), new, strict=True):
        if origin is None:
            tables.append(_new_section("", values))
        else:
            _edit_table(sections[origin], "", old[origin], values)
            tables.append(sections[origin])
    sections[:] = tables


def _edit_array(array: Array, old: list[Any], new: list[Any]) -> None:
    """Edit a list in square brackets, with few insertions and removals."""
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    # The edits are made from the end, so that the indices of those still to come stay right.
    for operation, old_start, old_end, new_start, new_end in reversed(matcher.get_opcodes()):
        if operation == "equal":
            continue
        values = new[new_start:new_end]
        for index in reversed(range(old_start + len(values), old_end)):
            del array[index]
        for index, value in enumerate(values, old_start):
            if index < old_end:
                _edit_value(array, index, old[index], value)
            else:
                array.insert(index, tomlkit.value(value_text(value)))


def _new_item(table_name: str, key: str, value: Any) -> Item:
    """The value of a key that the file lacks, as a section if a new file would have one."""
    is_section = key in _KEYS_OF_SECTIONS or table_name == "scenarios"
    if is_section and isinstance(value, dict):
        return _new_section(key, value)
    if is_section and isinstance(value, list):
        return AoT([_new_section("", values) for values in value])
    return tomlkit.value(as_typed(value, key))


def _new_section(name: str, values: PlainTable) -> Table:
    section = tomlkit.table()
    _edit_table(section, name, {}, values)
    return section
