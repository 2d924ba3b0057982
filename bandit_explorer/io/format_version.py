"""The versions of the file format. Any of them is read, and the newest is written."""

from collections.abc import Iterable, Mapping

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.toml_values import value_text

NEWEST = 3

Section = tuple[str, Mapping[str, object]]  # a heading such as "[[arms]]", or none; and its keys


def dumps(sections: Iterable[Section]) -> str:
    """A new file's text."""
    lines = [f"version = {NEWEST}\n"]
    for heading, table in sections:
        if heading:
            lines.append(f"\n{heading}\n")
        lines += (f"{key} = {value_text(value, key)}\n" for key, value in table.items())
    return "".join(lines)


def check_version(version: object) -> None:
    remedy = f"start the file with the line: version = {NEWEST}"
    if version is None:
        raise BanditError(f"is missing; {remedy}", "version")
    if type(version) is int and version > NEWEST:
        raise BanditError("this file was made by a newer release; update the app", "version")
    if isinstance(version, bool) or version not in range(1, NEWEST + 1):
        raise BanditError(f"cannot be {quoted(version)}; {remedy}", "version")
