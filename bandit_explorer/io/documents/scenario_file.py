"""Scenarios as TOML."""

import dataclasses
import math
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.limits import MAX_PATH
from bandit_explorer.base.parameters import Choice, Part, Record, Text
from bandit_explorer.base.storage import written_from
from bandit_explorer.io.documents.format_version import Section, check_version, dumps
from bandit_explorer.io.toml import long_lists
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import ARM_KINDS
from bandit_explorer.model.bandit.contexts.context import RANDOM, Context
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.model.scenario import EACH_ROUND, Scenario, check_count
from bandit_explorer.model.sweep import Sweep

AnyPart = TypeVar("AnyPart", bound=Part)
AnyRecord = TypeVar("AnyRecord", bound=Record)
_ARM_KINDS = {**ARM_KINDS, Empirical.kind: Empirical}
_CLASS_KEYS = ["name", "file", "class", "arguments", "setup", "choose", "update"]
_SAME_MEAN = 1e-9
_PLACE_IN_ERROR = re.compile(r"at line (\d+), column (\d+)\)$")
# A new file leaves out these keys of a scenario or of its parts when they have these values.
_UNWRITTEN_DEFAULTS = {"runs": 1, "regret": EACH_ROUND, "drift": 0, "order": RANDOM}
_UNWRITTEN_DEFAULTS |= {"gamma": 0, "implicit": 0, "first_pulls": True, "per_context": False}
_UNWRITTEN_DEFAULTS |= {"standardised": False}
_EMPTY_VALUES: tuple[object, ...] = (None, "", (), {})


def parse(text: str) -> dict[str, Any]:
    """The top table of a file's text, with its keys in lower case and without its version."""
    return parse_with_version(text)[0]


def parse_with_version(text: str) -> tuple[dict[str, Any], int]:
    """What `parse` gives, and the version of the file's format."""
    try:
        document = lowercase_keys(long_lists.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise BanditError(f"is not valid TOML: {error}; {_remedy_for(error, text)}") from None
    except RecursionError:
        raise BanditError("is nested too deeply to be a scenario") from None
    except BanditError:  # It is a ValueError too, and already has its message.
        raise
    except ValueError:  # Python limits the digits of an integer that it reads.
        raise BanditError("holds a number with thousands of digits") from None
    version = document.pop("version", None)
    check_version(version)
    return document, version


def _remedy_for(error: tomllib.TOMLDecodeError, text: str) -> str:
    """What most likely mends a text that is no TOML, going by where the reading stopped."""
    if any(sign in str(error) for sign in ("Unescaped", "Invalid hex")):
        return "put text that holds a backslash in 'single quotes'"
    rest_of_line = ""
    if place := _PLACE_IN_ERROR.search(str(error)):
        line, column = map(int, place.groups())
        rest_of_line = text.split("\n")[line - 1][column - 1 :]
    if rest_of_line.startswith("```"):
        return "delete the lines of backticks that were copied with the text"
    if rest_of_line.startswith("\N{NO-BREAK SPACE}"):
        return "that is a no-break space, as web pages have; type an ordinary one in its place"
    return "text needs straight quotes, and decimals a point"


def from_table(table: dict[str, Any], folder: Path = Path()) -> Scenario:
    """A scenario whose Python policies are held back. Their paths start from `folder`."""
    values = lowercase_keys(table)
    check_keys(values, Scenario, also=["version"])
    if "version" in values:
        raise BanditError("belongs at the top of the file", "version")
    values["arms"] = _read_parts("arms", values["arms"], _ARM_KINDS, folder)
    values["policies"] = _read_parts("policies", values["policies"], POLICY_KINDS, folder)
    if "sweep" in values:
        values["sweep"] = _read_section("sweep", values["sweep"], Sweep)
    if "context" in values:
        values["context"] = _read_section("context", values["context"], Context)
    scenario = Scenario(**values)
    _check_given_means(values["arms"], scenario)
    return scenario


def _check_given_means(given_arms: list[Arm], scenario: Scenario) -> None:
    """Refuse a `mean` in a file that the scenario has replaced, so that none is silently lost."""
    for number, (given, arm) in enumerate(zip(given_arms, scenario.arms, strict=True), 1):
        if given.mean is None or math.isclose(given.mean, arm.mean, abs_tol=_SAME_MEAN):
            continue
        source = "features · theta" if scenario.theta else "its average over the contexts"
        problem = f"is {given.mean:g}, but {source} is {arm.mean:g}; leave the mean out"
        raise BanditError(problem, f"arms.{number}.mean")


def to_toml(scenario: Scenario, folder: Path | None = None) -> str:
    """The scenario's text in a new file. Its paths start from `folder`, if that is given."""
    return dumps(sections(scenario, folder=folder))


def sections(scenario: Scenario, name: str = "", folder: Path | None = None) -> Iterator[Section]:
    """A scenario's sections, at the top of its file or under a name such as "scenarios.coins".

    Paths are written from `folder`, if it is known where the file will be.
    """
    heading = f"[{name}]" if name else ""
    prefix = f"{name}." if name else ""
    yield heading, _written_values(scenario)
    if scenario.context:
        yield f"[{prefix}context]", _written_values(scenario.context)
    for arm in scenario.arms:
        values = _part_values(arm, folder)
        if scenario.theta or arm.follows_context:  # The mean follows from the rest.
            del values["mean"]
        yield f"[[{prefix}arms]]", values
    for policy in scenario.policies:
        yield f"[[{prefix}policies]]", _part_values(policy, folder)
    if scenario.sweep:
        yield f"[{prefix}sweep]", _sweep_values(scenario.sweep)


def lowercase_keys(table: dict[str, Any]) -> dict[str, Any]:
    """A copy of the table with its own keys in lower case, or an error if two become one."""
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise BanditError(f"has {quoted(key)} twice, in different letter case; keep one")
        lowered[key.lower()] = value
    return lowered


def check_known(keys: Iterable[str], known: list[str], misplaced: Collection[str] = ()) -> None:
    """Refuse the first key that is not known.

    Args:
        keys: The keys of a table.
        known: The keys that it may have.
        misplaced: Keys that belong at the top of the file, for which the error says so.
    """
    unknown = [key for key in keys if key not in known]
    if not unknown:
        return
    key = unknown[0]
    remedy = "move it above the first [[...]] line" if key in misplaced else suggestion(key, known)
    raise BanditError(f"unknown key {quoted(key)}; {remedy}")


def check_keys(table: Mapping[str, Any], record: type[Record], also: Collection[str]) -> None:
    """Refuse a table that has an unknown key, or lacks one that has no default.

    Args:
        table: The table, with its keys in lower case.
        record: The class that is to be made from it, whose fields are the known keys.
        also: Further keys that it may have.
    """
    fields = dataclasses.fields(record)
    misplaced = Scenario.parameters() if issubclass(record, Part | Context) else ()
    check_known(table, [*also, *(field.name for field in fields)], misplaced)
    for field in fields:
        if field.name not in table and field.default is dataclasses.MISSING:
            # A declared parameter has metadata. Any other such field is a list of sections.
            wanted = f"the line: {field.name} = ..." if field.metadata else f"[[{field.name}]]"
            raise BanditError(f"is missing; add {wanted}", field.name)


def _written_values(record: Record) -> dict[str, Any]:
    """The record's parameters, but for those that a new file leaves out."""
    values = {key: getattr(record, key) for key in record.parameters()}
    changes = values.pop("changes", ())
    if changes:
        values["changes"] = [change._asdict() for change in changes]
    defaults = {} if isinstance(record, Sweep) else _UNWRITTEN_DEFAULTS
    if isinstance(record, Index):  # In other policies, an `initial` of 0 differs from none.
        defaults = defaults | {"initial": 0}
    return {
        key: value
        for key, value in values.items()
        if value not in _EMPTY_VALUES and value != defaults.get(key)
    }


def _part_values(part: Part, folder: Path | None) -> dict[str, Any]:
    if isinstance(part, PythonPolicy):
        return {"kind": part.kind, **_class_values(part, folder)}
    return {"kind": part.kind, **_written_values(part)}


def _sweep_values(sweep: Sweep) -> dict[str, Any]:
    # Reading needs `vary` even if it is empty.
    values = {"vary": sweep.vary, **_written_values(sweep)}
    if sweep.values:  # Only a range has points and a spacing.
        values.pop("points", None)
        values.pop("spacing", None)
    return values


def _class_values(policy: PythonPolicy, folder: Path | None) -> dict[str, Any]:
    if not policy.file:
        raise BanditError(
            f"The class {policy.class_name} has no file of its own, so it cannot be saved; "
            "put it in a module, and import it from there"
        )
    values = {
        "name": policy.name,
        "file": written_from(folder, policy.file),
        "class": policy.class_name,
        "arguments": dict(policy.arguments),
        "setup": policy.setup,
    }
    written = {key: value for key, value in values.items() if value}
    if policy.choose != "choose":
        written["choose"] = policy.choose
    if policy.update != "update":
        written["update"] = policy.update
    return written


def _read_section(key: str, table: object, record: type[AnyRecord]) -> AnyRecord:
    """The sweep or the context, as `key` says."""
    with inside(key):
        if not isinstance(table, dict):
            raise BanditError(f"must be one section that starts with the line [{key}]")
        values = lowercase_keys(table)
        check_keys(values, record, also=[])
        return record(**values)


def _read_parts(
    key: str, tables: object, kinds: Mapping[str, type[AnyPart]], folder: Path
) -> list[AnyPart]:
    """The arms or the policies, as `key` says. `kinds` has the class for each value of "kind"."""
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BanditError(f"must be sections that each start with the line [[{key}]]", key)
    check_count(key, len(tables))
    kind_choice = Choice("Kind", "", {kind: part.title for kind, part in kinds.items()})
    parts: list[Any] = []
    for number, table in enumerate(tables, 1):
        with inside(f"{key}.{number}"):
            values = lowercase_keys(table)
            with inside("kind"):
                if "kind" not in values:
                    raise BanditError(f"is missing; use one of {', '.join(kinds)}")
                part_class = kinds[kind_choice.clean(values.pop("kind"))]
            if part_class is PythonPolicy:
                parts.append(_read_class_policy(values, folder))
            else:
                check_keys(values, part_class, also=["kind"])
                parts.append(part_class(**values))
    return parts


def _read_class_policy(values: dict[str, Any], folder: Path) -> PythonPolicy:
    check_known(values, _CLASS_KEYS, Scenario.parameters())
    with inside("file"):
        if not Text("", "", MAX_PATH).clean(values.get("file", "")):
            raise BanditError('is missing; add the line: file = "..."')
    file = folder / values.pop("file").replace("\\", "/")
    class_name = values.pop("class", "")
    try:
        return PythonPolicy(file=str(file), class_name=class_name, **values)
    except BanditError as error:
        # The message names the key as the file spells it.
        field = "class" if error.field == "class_name" else error.field
        raise BanditError(error.problem, field) from None
