"""Lessons as TOML. Scenarios are named, so that pages can share one."""

import dataclasses
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.limits import MAX_PAGES
from bandit_explorer.base.parameters import Record
from bandit_explorer.base.storage import written_from
from bandit_explorer.io.documents import scenario_file
from bandit_explorer.io.documents.format_version import Section, dumps
from bandit_explorer.io.documents.scenario_file import check_keys, check_known, lowercase_keys
from bandit_explorer.lessons.decks import Deck, SlideMark
from bandit_explorer.lessons.lesson import FILE_KEYS, PLOT_LAYOUTS, Lesson, Page, check_page_count
from bandit_explorer.lessons.page_keys import SCENE_KEYS, scene_table
from bandit_explorer.model.scenario import Scenario

_NAMING_KEYS = ("scenario", "ghost")  # These keys of a page name a scenario, or hold its table.
_LONGEST_NAME_IN_ERROR = 60

Table = dict[str, Any]


def from_table(document: Table, folder: Path = Path()) -> Lesson:
    """The lesson in a file's table. Paths in it are relative to `folder`.

    The caller has taken out the table's "version". It is named here so that a misspelling of it
    gets a suggestion.
    """
    check_keys(document, Lesson, also=["version", "scenarios"])
    scenario_tables = document.pop("scenarios", {})
    page_tables = document.pop("pages")
    if not isinstance(scenario_tables, dict) or not _are_tables(scenario_tables.values()):
        raise BanditError("must be sections that each start like [scenarios.coins]", "scenarios")
    if not isinstance(page_tables, list) or not _are_tables(page_tables):
        raise BanditError("must be sections that each start with the line [[pages]]", "pages")
    check_page_count(len(page_tables))
    scenarios = {}
    for name, table in lowercase_keys(scenario_tables).items():
        with inside(f"scenarios.{name[:_LONGEST_NAME_IN_ERROR]}"):
            scenarios[name] = scenario_file.from_table(table, folder)
    pages = []
    for number, table in enumerate(page_tables, 1):
        with inside(f"pages.{number}"):
            pages.append(_read_page(lowercase_keys(table), scenarios, folder))
    with inside("decks"):
        decks = _read_decks(document.pop("decks", []), folder)
    return Lesson(pages=pages, decks=decks, **document)


def _read_decks(tables: object, folder: Path) -> list[Deck]:
    if not isinstance(tables, list) or not all(map(_is_deck, tables)):
        raise BanditError("must stay as the app wrote them; delete the [[decks]] sections")
    decks = {}
    for table in tables:
        pdf = _read_path("pdf", table["pdf"], folder)
        decks[pdf] = Deck(pdf, table["digest"], tuple(map(SlideMark.read, table["slides"])))
    return sorted(decks.values())


def _is_deck(table: object) -> bool:
    if not isinstance(table, dict) or set(table) != set(Deck._fields):
        return False
    slides = table["slides"]
    if not isinstance(slides, list) or len(slides) > MAX_PAGES:
        return False
    return all(isinstance(text, str) for text in (table["digest"], *slides))


def _read_path(key: str, value: object, folder: Path) -> str:
    """The absolute path of the file that a page's key names. It is empty if the value is."""
    with inside(key):
        path = str(Page.parameters()[key].clean(value)).replace("\\", "/")
    return os.path.normpath(Path(os.path.realpath(folder), path)) if path else ""


def _usual_layout(page: Table) -> str:
    """The layout of a page that states none. A slide has no plot, nor has a lone picture."""
    if page.get("pdf") or (page.get("image") and "scenario" not in page):
        return "text"
    return "plot"


def _are_tables(values: Iterable[object]) -> bool:
    return all(isinstance(value, dict) for value in values)


def _read_page(table: Table, scenarios: dict[str, Scenario], folder: Path) -> Page:
    table.setdefault("layout", _usual_layout(table))
    if "scenario" not in table and _has_plot(table):
        raise BanditError('is missing; name one, as in: scenario = "coins"', "scenario")
    check_known(table, ["scenario", *Page.parameters(), *SCENE_KEYS])
    for key in naming_keys_in(table):
        with inside(key):
            table[key] = _read_scenario(table[key], scenarios, folder)
    for key in FILE_KEYS:
        table[key] = _read_path(key, table.get(key, ""), folder)
    scenario = table.pop("scenario", None)
    return Page.read(scenario, **table)


def _has_plot(page: Table) -> bool:
    with inside("layout"):
        return Page.parameters()["layout"].clean(page["layout"]) in PLOT_LAYOUTS


def naming_keys_in(page: Table) -> list[str]:
    """Those keys of a page's table that name a scenario, or hold one."""
    return [key for key in _NAMING_KEYS if key in page]


def _read_scenario(value: object, named: dict[str, Scenario], folder: Path) -> Scenario:
    """The scenario that a page gives by its name, or as a table of its own."""
    if isinstance(value, dict):
        return scenario_file.from_table(value, folder)
    name = value.lower() if isinstance(value, str) else ""
    if name not in named:
        remedy = suggestion(name, named) if named else "add a section such as [scenarios.coins]"
        raise BanditError(f"{quoted(value)} is not among the file's scenarios; {remedy}")
    return named[name]


def to_toml(lesson: Lesson, folder: Path | None = None) -> str:
    """A lesson's text, in which the scenarios are named s1, s2 and so on.

    Paths in it are relative to `folder`, if one is given.
    """
    names: dict[Scenario, str] = {}

    def name_of(scenario: Scenario) -> str:
        return names.setdefault(scenario, f"s{len(names) + 1}")

    sections: list[Section] = [("", _changed_fields(lesson))]
    for page in lesson.pages:
        sections.append(("[[pages]]", _page_table(page, name_of, folder)))
    for scenario, name in names.items():
        sections += scenario_file.sections(scenario, f"scenarios.{name}", folder)
    for deck in lesson.decks:
        pdf = written_from(folder, deck.pdf)
        slides = [str(mark) for mark in deck.slides]
        sections.append(("[[decks]]", {"pdf": pdf, "digest": deck.digest, "slides": slides}))
    return dumps(sections)


def _page_table(page: Page, name_of: Callable[[Scenario], str], folder: Path | None) -> Table:
    table = _changed_fields(page)
    if page.beats:
        table["beats"] = [str(beat) for beat in page.beats]
    for key in FILE_KEYS:
        if key in table:
            table[key] = written_from(folder, table[key])
    if page.figure is not None:
        table = {"scenario": name_of(page.figure.scenario), **table, **scene_table(page.figure)}
        if page.figure.view.ghost:
            table["ghost"] = name_of(page.figure.view.ghost)
    if page.layout == _usual_layout(table):
        table.pop("layout", None)
    else:
        table["layout"] = page.layout
    return table


def _changed_fields(record: Record) -> Table:
    """The declared fields that differ from their defaults."""
    return {
        field.name: getattr(record, field.name)
        for field in dataclasses.fields(record)
        if field.metadata and getattr(record, field.name) != field.default
    }
