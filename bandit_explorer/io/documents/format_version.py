"""The versions of the file format. Any of them is read, and the newest is written."""

from collections.abc import Iterable, Mapping

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.toml.toml_values import value_text

NEWEST = 3

# A heading such as "[[arms]]", which is empty at the top of a file, and the keys under it.
Section = tuple[str, Mapping[str, object]]


def dumps(sections: Iterable[Section]) -> str:
    """The text of a new file that has these sections."""
    lines = [f"version = {NEWEST}\n"]
    for heading, table in sections:
        if heading:
            lines.append(f"\n{heading}\n")
        lines += (f"{key} = {value_text(value, key)}\n" for key, value in table.items())
    return "".join(lines)


def check_version(version: object) -> None:
    """Refuse a file whose version is missing, unknown, or newer than this release."""
    remedy = f"start the file with the line: version = {NEWEST}"
    if version is None:
        raise BanditError(f"is missing; {remedy}", "version")
    if type(version) is int and version > NEWEST:
        raise BanditError("this file was made by a newer release; update the app", "version")
    if isinstance(version, bool) or version not in range(1, NEWEST + 1):
        raise BanditError(f"cannot be {quoted(version)}; {remedy}", "version")
