"""Scenarios as TOML."""

import dataclasses
import tomllib
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

import tomli_w

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import Choice, Part, Record
from bandit_explorer.model.bandit.arms import ARM_KINDS
from bandit_explorer.model.policies import POLICY_KINDS
from bandit_explorer.model.scenario import Scenario, check_count
from bandit_explorer.model.sweep import Sweep

FORMAT_VERSION = 1

AnyPart = TypeVar("AnyPart", bound=Part)


def parse(text: str) -> dict[str, Any]:
    """A file's top table, less its version."""
    try:
        document = lowercase_keys(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        remedy = "text needs straight quotes, and decimals a point"
        if any(sign in str(error) for sign in ("Unescaped", "Invalid hex")):
            remedy = "put text that holds a backslash in 'single quotes'"
        raise BanditError(f"is not valid TOML: {error}; {remedy}") from None
    except RecursionError:
        raise BanditError("is nested too deeply to be a scenario") from None
    except BanditError:
        raise
    except ValueError:  # Python's own limit on the digits of an integer
        raise BanditError("holds a number with thousands of digits") from None
    _check_version(document.pop("version", None))
    return document


def from_table(table: dict[str, Any]) -> Scenario:
    values = lowercase_keys(table)
    check_keys(values, Scenario, also=["version"])
    if "version" in values:
        raise BanditError("belongs at the top of the file", "version")
    values["arms"] = _parts("arms", values["arms"], ARM_KINDS)
    values["policies"] = _parts("policies", values["policies"], POLICY_KINDS)
    if "sweep" in values:
        with inside("sweep"):
            values["sweep"] = _sweep(values["sweep"])
    return Scenario(**values)


def to_toml(scenario: Scenario) -> str:
    return tomli_w.dumps({"version": FORMAT_VERSION}) + sections(scenario)


def sections(scenario: Scenario, prefix: str = "") -> str:
    """Its keys and sections, the latter named after a prefix such as "scenarios.coins."."""
    # Tables are dumped one by one: given a list of short ones, tomli-w writes them inline.
    top = {key: value for key, value in _values(scenario).items() if (key, value) != ("runs", 1)}
    texts = [tomli_w.dumps(top)]
    for key, parts in (("arms", scenario.arms), ("policies", scenario.policies)):
        texts += [
            f"[[{prefix}{key}]]\n" + tomli_w.dumps({"kind": p.kind, **_values(p)}) for p in parts
        ]
    if sweep := scenario.sweep:
        unused = ("points", "spacing") if sweep.values else ()
        values = {key: value for key, value in _values(sweep).items() if key not in unused}
        texts.append(f"[{prefix}sweep]\n" + tomli_w.dumps(values))
    return "\n".join(texts)


def _values(record: Record) -> dict[str, Any]:
    values = {key: getattr(record, key) for key in record.parameters()}
    return {key: value for key, value in values.items() if value not in (None, "", ())}


def _check_version(version: object) -> None:
    remedy = f"start the file with the line: version = {FORMAT_VERSION}"
    if version is None:
        raise BanditError(f"is missing; {remedy}", "version")
    if type(version) is int and version > FORMAT_VERSION:
        raise BanditError("this file was made by a newer release; update the app", "version")
    if isinstance(version, bool) or version != FORMAT_VERSION:
        raise BanditError(f"cannot be {quoted(version)}; {remedy}", "version")


def lowercase_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise BanditError(f"has {quoted(key)} twice, in different letter case; keep one")
        lowered[key.lower()] = value
    return lowered


def check_known(keys: Iterable[str], known: list[str], misplaced: Collection[str] = ()) -> None:
    for key in (key for key in keys if key not in known):
        remedy = (
            "move it above the first [[...]] line" if key in misplaced else suggestion(key, known)
        )
        raise BanditError(f"unknown key {quoted(key)}; {remedy}")


def check_keys(table: Mapping[str, Any], record: type[Record], also: Collection[str]) -> None:
    fields = dataclasses.fields(record)
    misplaced = Scenario.parameters() if issubclass(record, Part) else ()
    check_known(table, [*also, *(field.name for field in fields)], misplaced)
    for field in fields:
        if field.name not in table and field.default is dataclasses.MISSING:
            wanted = f"the line: {field.name} = ..." if field.metadata else f"[[{field.name}]]"
            raise BanditError(f"is missing; add {wanted}", field.name)


def _sweep(table: object) -> Sweep:
    if not isinstance(table, dict):
        raise BanditError("must be one section that starts with the line [sweep]")
    values = lowercase_keys(table)
    check_keys(values, Sweep, also=[])
    return Sweep(**values)


def _parts(key: str, tables: object, kinds: Mapping[str, type[AnyPart]]) -> list[AnyPart]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BanditError(f"must be sections that each start with the line [[{key}]]", key)
    check_count(key, len(tables))
    choice = Choice("Kind", "", {kind: part.title for kind, part in kinds.items()})
    parts = []
    for number, table in enumerate(tables, 1):
        with inside(f"{key}.{number}"):
            values = lowercase_keys(table)
            with inside("kind"):
                if "kind" not in values:
                    raise BanditError(f"is missing; use one of {', '.join(kinds)}")
                part = kinds[choice.clean(values.pop("kind"))]
            check_keys(values, part, also=["kind"])
            parts.append(part(**values))
    return parts
