"""The paths that name a scenario's numbers, such as `horizon` and `policies.1.delta`."""

import re
from collections.abc import Collection

from bandit_explorer.base.errors import BanditError, quoted, suggestion

_OF_A_POLICY = re.compile(r"(?i)(policies\.\d+\.)(.*)")
_MOST_SUGGESTED = 8


def tidied(path: str) -> str:
    """A path in lower case. A policy's last part keeps its case, since it may be a constant."""
    path = path.strip()
    match = _OF_A_POLICY.fullmatch(path)
    return match[1].lower() + match[2] if match else path.lower()


def among(path: str, known: Collection[str]) -> str | None:
    """The known path that is meant: in any letter case, unless two differ by that alone."""
    if path in known:
        return path
    alike = [other for other in known if other.lower() == path.lower()]
    return alike[0] if len(alike) == 1 else None


def find(path: str, known: Collection[str]) -> str:
    """As `among`, but an unknown path is an error, which suggests the same owner's other paths."""
    found = among(path, known)
    if found is None:
        prefix, _, _ = path.rpartition(".")
        siblings = [other for other in known if other.startswith(f"{prefix}.")]
        remedy = suggestion(path, siblings or known, most=_MOST_SUGGESTED)
        raise BanditError(f"{quoted(path)} is no number of this scenario; {remedy}")
    return found


def owner(path: str, group: str) -> int | None:
    """The position, from 0, of the path's arm or policy, if it is in `group`: arms or policies."""
    match = re.match(rf"{group}\.(\d{{1,3}})\.", path)
    return int(match[1]) - 1 if match else None


def without(path: str, group: str, position: int) -> str:
    """The path once the arm or policy at `position` is removed; empty if it was that one's."""
    own_position = owner(path, group)
    if own_position is None or own_position < position:
        return path
    if own_position == position:
        return ""
    new_position = own_position - 1
    _, _, key = path.split(".", 2)
    return f"{group}.{new_position + 1}.{key}"
