"""The paths that name a scenario's numbers, such as `horizon` and `policies.1.delta`."""

import re
from collections.abc import Collection

from bandit_explorer.base.errors import BanditError, quoted, suggestion

_OF_A_POLICY = re.compile(r"(?i)(policies\.\d+\.)(.*)")


def tidied(path: str) -> str:
    """A path in lower case, but for a last part that may be a constant, which keeps its own."""
    match = _OF_A_POLICY.fullmatch(path := path.strip())
    return match[1].lower() + match[2] if match else path.lower()


def among(path: str, known: Collection[str]) -> str | None:
    """The known path that is meant: in any letter case, unless two differ by that alone."""
    alike = [path] if path in known else [other for other in known if other.lower() == path.lower()]
    return alike[0] if len(alike) == 1 else None


def find(path: str, known: Collection[str]) -> str:
    if (found := among(path, known)) is None:
        near = [other for other in known if other.startswith(path.rpartition(".")[0] + ".")]
        remedy = suggestion(path, near or known, most=8)
        raise BanditError(f"{quoted(path)} is no number of this scenario; {remedy}")
    return found


def owner(path: str, group: str) -> int | None:
    """The position of the arm or policy whose number this is, if it is of that group."""
    match = re.match(rf"{group}\.(\d{{1,3}})\.", path)
    return int(match[1]) - 1 if match else None


def without(path: str, group: str, position: int) -> str:
    """The path once an arm or a policy has been removed; empty if it was that one's."""
    if (own := owner(path, group)) is None or own < position:
        return path
    return "" if own == position else f"{group}.{own}.{path.split('.', 2)[2]}"
