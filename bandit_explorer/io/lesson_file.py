"""Lessons as TOML. Scenarios are named, so that pages can share one."""

import dataclasses
from itertools import count
from pathlib import Path
from typing import Any

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import Record
from bandit_explorer.io import scenario_file
from bandit_explorer.io.counterparts import counterparts
from bandit_explorer.io.format_version import Section, dumps
from bandit_explorer.io.scenario_file import check_keys, check_known, lowercase_keys
from bandit_explorer.lessons.lesson import Lesson, Page, check_page_count
from bandit_explorer.lessons.page_keys import SCENE_KEYS, scene_table
from bandit_explorer.model.scenario import Scenario, example

_NAMING = ("scenario", "ghost")  # the keys of a page that name a scenario


def from_table(document: dict[str, Any], folder: Path = Path()) -> Lesson:
    check_keys(document, Lesson, also=["version", "scenarios"])
    tables, pages = document.pop("scenarios", {}), document["pages"]
    if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
        raise BanditError("must be sections that each start like [scenarios.coins]", "scenarios")
    if not isinstance(pages, list) or not all(isinstance(page, dict) for page in pages):
        raise BanditError("must be sections that each start with the line [[pages]]", "pages")
    check_page_count(len(pages))
    scenarios = {}
    for name, table in lowercase_keys(tables).items():
        with inside(f"scenarios.{name[:60]}"):
            scenarios[name] = scenario_file.from_table(table, folder)
    for number, table in enumerate(pages, 1):
        with inside(f"pages.{number}"):
            values = lowercase_keys(table)
            if "scenario" not in values and not _is_words_alone(values):
                raise BanditError('is missing; name one, as in: scenario = "coins"', "scenario")
            check_known(values, ["scenario", *Page.parameters(), *SCENE_KEYS])
            for key in (key for key in _NAMING if key in values):
                with inside(key):
                    values[key] = _scenario(values[key], scenarios, folder)
            pages[number - 1] = Page.read(values.pop("scenario", None) or example(), **values)
    return Lesson(**document)


def _is_words_alone(values: dict[str, Any]) -> bool:
    with inside("layout"):
        return Page.parameters()["layout"].clean(values.get("layout", "plot")) in ("text", "title")


def _scenario(value: object, named: dict[str, Scenario], folder: Path) -> Scenario:
    if isinstance(value, dict):
        return scenario_file.from_table(value, folder)
    if (name := value.lower() if isinstance(value, str) else "") not in named:
        remedy = suggestion(name, named) if named else "add a section such as [scenarios.coins]"
        raise BanditError(f"{quoted(value)} is not among the file's scenarios; {remedy}")
    return named[name]


def to_toml(lesson: Lesson, folder: Path | None = None) -> str:
    used = (s for page in lesson.pages for s in (page.scenario, page.opening.view.ghost) if s)
    names = {scenario: f"s{number}" for number, scenario in enumerate(dict.fromkeys(used), 1)}
    sections: list[Section] = [("", _unusual(lesson))]
    for page in lesson.pages:
        values = {"scenario": names[page.scenario]} | _unusual(page) | scene_table(page.opening)
        values |= {"ghost": names[ghost]} if (ghost := page.opening.view.ghost) else {}
        beats = {"beats": [str(beat) for beat in page.beats]} if page.beats else {}
        sections.append(("[[pages]]", values | beats))
    for scenario, name in names.items():
        sections += scenario_file.sections(scenario, f"scenarios.{name}", folder)
    return dumps(sections)


def name_as_written(written: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    """Give the scenarios of two tables from `to_toml` the names or the places that a file has.

    The file means `old`. A scenario that is edited keeps its name, unless a page still needs that.
    """
    for table in (old, new):
        scenarios, table["scenarios"] = table["scenarios"], {}
        for page in table["pages"]:
            page |= {key: scenarios[page[key]] for key in _NAMING if key in page}
    origins, tables = counterparts(old["pages"], new["pages"]), [dict(p) for p in old["pages"]]
    for page, typed in zip(old["pages"], map(lowercase_keys, written["pages"]), strict=True):
        for key in (key for key in _NAMING if key in page):
            if isinstance(name := typed.get(key), str):
                old["scenarios"][name.lower()], page[key] = page[key], name.lower()
            elif name is None:
                del page[key]
    named, unnamed = new["scenarios"], []
    for page, origin in zip(new["pages"], origins, strict=True):
        was, meant = ({}, {}) if origin is None else (old["pages"][origin], tables[origin])
        for key in (key for key in _NAMING if key in page):
            is_same, name = page[key] == meant.get(key), was.get(key)
            if is_same and isinstance(name, str):
                named[name], page[key] = page[key], name
            elif is_same and name is None and page.get("layout") == was.get("layout"):
                del page[key]
            elif not isinstance(name, dict):
                unnamed.append((page, key, name))
    taken = lowercase_keys(written.get("scenarios", {}))
    spare = (name for number in count(1) if (name := f"s{number}") not in taken)
    for page, key, name in unnamed:
        equal = (n for n, table in (old["scenarios"] | named).items() if table == page[key])
        name = next(equal, None) or (name if name and name not in named else next(spare))
        named[name], page[key] = page[key], name


def _unusual(record: Record) -> dict[str, Any]:
    """The declared fields that differ from their defaults."""
    fields = (field for field in dataclasses.fields(record) if field.metadata)
    return {f.name: getattr(record, f.name) for f in fields if getattr(record, f.name) != f.default}
