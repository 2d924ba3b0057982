"""Keeping the names that a lesson's author gave its scenarios, when the lesson is saved again."""

import itertools
from typing import NamedTuple

from bandit_explorer.io.documents.lesson_file import Table, naming_keys_in
from bandit_explorer.io.documents.scenario_file import lowercase_keys
from bandit_explorer.io.toml.counterparts import counterparts


def name_as_written(written: Table, old: Table, new: Table) -> None:
    """Rename the scenarios in two tables from `lesson_file.to_toml`, in place, as a file has them.

    A scenario that is edited keeps its name, unless another page still needs the former version.
    One that the file has inside its page stays there.

    Args:
        written: The table of the file, with the names that its author chose.
        old: The table of the lesson that the file means.
        new: The table of the lesson that is to be saved in its place.
    """
    _inline_scenarios(old)
    _inline_scenarios(new)
    origins = counterparts(old["pages"], new["pages"])
    inlined_old_pages = [dict(page) for page in old["pages"]]
    _name_old_scenarios(old, written)
    changed: list[_Reference] = []
    for page, origin in zip(new["pages"], origins, strict=True):
        if origin is None:
            changed += [_Reference(page, key, None) for key in naming_keys_in(page)]
        else:
            changed += _keep_names(page, inlined_old_pages[origin], old["pages"][origin], new)
    _name_changed_scenarios(changed, written, old, new)


class _Reference(NamedTuple):
    """The key of a page that holds a scenario's table, and the name that stood there before."""

    page: Table
    key: str
    former_name: str | None


def _inline_scenarios(lesson: Table) -> None:
    """Put each scenario's table in the place of its name, and leave none named."""
    scenarios = lesson.get("scenarios", {})
    lesson["scenarios"] = {}
    for page in lesson["pages"]:
        for key in naming_keys_in(page):
            page[key] = scenarios[page[key]]


def _name_old_scenarios(old: Table, written: Table) -> None:
    """Make each page refer to its scenarios as the file does: by name, inline, or not at all."""
    for page, written_page in zip(old["pages"], written["pages"], strict=True):
        written_keys = lowercase_keys(written_page)
        for key in naming_keys_in(page):
            if key not in written_keys:
                del page[key]
            elif isinstance(written_keys[key], str):
                name = written_keys[key].lower()
                old["scenarios"][name] = page[key]
                page[key] = name


def _keep_names(page: Table, inlined_old: Table, named_old: Table, new: Table) -> list[_Reference]:
    """Let a page of `new` refer to its unchanged scenarios as it did, and return the others.

    `inlined_old` and `named_old` are the page as it was, with tables and with the file's names.
    """
    changed = []
    for key in naming_keys_in(page):
        former = named_old.get(key)
        if isinstance(former, dict):  # The file has it inline, so it needs no name.
            continue
        is_unchanged = page[key] == inlined_old.get(key)
        if is_unchanged and former is not None:
            new["scenarios"][former] = page[key]
            page[key] = former
        elif is_unchanged and page.get("layout") == named_old.get("layout"):
            # The file named none, as this is a page of words. `Page.read` gave it a stand-in
            # scenario to hold keys such as `round`, and will do so again.
            del page[key]
        else:
            changed.append(_Reference(page, key, former))
    return changed


def _name_changed_scenarios(
    references: list[_Reference], written: Table, old: Table, new: Table
) -> None:
    """Give each the name of an equal scenario, or else its former name, or else a spare one."""
    named = new["scenarios"]
    taken = lowercase_keys(written.get("scenarios", {}))
    numbered_names = (f"s{number}" for number in itertools.count(1))
    spare_names = (name for name in numbered_names if name not in taken)
    for page, key, former_name in references:
        known = old["scenarios"] | named
        equal_names = [name for name, table in known.items() if table == page[key]]
        if equal_names:
            name = equal_names[0]
        elif former_name and former_name not in named:
            name = former_name
        else:
            name = next(spare_names)
        named[name] = page[key]
        page[key] = name
