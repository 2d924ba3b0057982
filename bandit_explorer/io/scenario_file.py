"""Scenarios as TOML."""

import dataclasses
import os
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import Choice, Part, Record, Text
from bandit_explorer.io.format_version import Section, check_version, dumps
from bandit_explorer.model.bandit.arms import ARM_KINDS
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.model.scenario import EACH_ROUND, Scenario, check_count
from bandit_explorer.model.sweep import Sweep

AnyPart = TypeVar("AnyPart", bound=Part)
_ARM_KINDS = {**ARM_KINDS, Empirical.kind: Empirical}
_CLASS_KEYS = ["name", "file", "class", "arguments", "setup", "choose", "update"]
_LEFT_OUT = {
    "runs": 1,
    "regret": EACH_ROUND,
    "drift": 0,
}  # of a scenario or an arm, at these values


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
    check_version(document.pop("version", None))
    return document


def from_table(table: dict[str, Any], folder: Path = Path()) -> Scenario:
    """A scenario whose Python policies are held back. Their paths start from `folder`."""
    values = lowercase_keys(table)
    check_keys(values, Scenario, also=["version"])
    if "version" in values:
        raise BanditError("belongs at the top of the file", "version")
    values["arms"] = _parts("arms", values["arms"], _ARM_KINDS, folder)
    values["policies"] = _parts("policies", values["policies"], POLICY_KINDS, folder)
    if "sweep" in values:
        with inside("sweep"):
            values["sweep"] = _sweep(values["sweep"])
    return Scenario(**values)


def to_toml(scenario: Scenario, folder: Path | None = None) -> str:
    return dumps(sections(scenario, folder=folder))


def sections(scenario: Scenario, name: str = "", folder: Path | None = None) -> Iterator[Section]:
    """A scenario's sections, at the top of its file or under a name such as "scenarios.coins".

    Paths are written from `folder`, if it is known where the file will be.
    """
    yield name and f"[{name}]", _values(scenario)
    prefix = name and f"{name}."
    for key, parts in (("arms", scenario.arms), ("policies", scenario.policies)):
        for part in parts:
            values = (
                _class_values(part, folder) if isinstance(part, PythonPolicy) else _values(part)
            )
            yield f"[[{prefix}{key}]]", {"kind": part.kind, **values}
    if sweep := scenario.sweep:
        unused = ("points", "spacing") if sweep.values else ()
        values = {k: value for k, value in _values(sweep).items() if k not in unused}
        yield f"[{prefix}sweep]", {"vary": sweep.vary, **values}  # it is needed even if empty


def _values(record: Record) -> dict[str, Any]:
    values = {key: getattr(record, key) for key in record.parameters()}
    if changes := values.pop("changes", ()):
        values["changes"] = [change._asdict() for change in changes]
    usual = {} if isinstance(record, Sweep) else _LEFT_OUT
    return {k: v for k, v in values.items() if v not in (None, "", (), {}, usual.get(k))}


def _class_values(policy: PythonPolicy, folder: Path | None) -> dict[str, Any]:
    if not policy.file:
        raise BanditError(
            f"The class {policy.class_name} has no file of its own, so it cannot be saved; "
            "put it in a module, and import it from there"
        )
    file = policy.file
    with suppress(ValueError):  # on Windows, no path leads to another drive
        file = os.path.relpath(file, os.path.realpath(folder)) if folder else file
    values = {
        "name": policy.name,
        "file": Path(file).as_posix(),
        "class": policy.class_name,
        "arguments": dict(policy.arguments),
        "setup": policy.setup,
    }
    methods = {"choose": policy.choose, "update": policy.update}
    return {k: v for k, v in values.items() if v} | {k: v for k, v in methods.items() if k != v}


def _class_policy(values: dict[str, Any], folder: Path) -> PythonPolicy:
    check_known(values, _CLASS_KEYS, Scenario.parameters())
    with inside("file"):
        if not Text("", "", 4096).clean(values.get("file", "")):
            raise BanditError('is missing; add the line: file = "..."')
    file = folder / values.pop("file").replace("\\", "/")
    class_name = values.pop("class", "")
    try:
        return PythonPolicy(file=str(file), class_name=class_name, **values)
    except BanditError as error:
        field = "class" if error.field == "class_name" else error.field
        raise BanditError(error.problem, field) from None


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


def _parts(
    key: str, tables: object, kinds: Mapping[str, type[AnyPart]], folder: Path
) -> list[AnyPart]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BanditError(f"must be sections that each start with the line [[{key}]]", key)
    check_count(key, len(tables))
    choice = Choice("Kind", "", {kind: part.title for kind, part in kinds.items()})
    parts: list[Any] = []
    for number, table in enumerate(tables, 1):
        with inside(f"{key}.{number}"):
            values = lowercase_keys(table)
            with inside("kind"):
                if "kind" not in values:
                    raise BanditError(f"is missing; use one of {', '.join(kinds)}")
                part = kinds[choice.clean(values.pop("kind"))]
            if part is PythonPolicy:
                parts.append(_class_policy(values, folder))
                continue
            check_keys(values, part, also=["kind"])
            parts.append(part(**values))
    return parts
