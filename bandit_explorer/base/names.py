"""Keeping names apart, and listing them."""

from collections.abc import Callable, Sequence

MOST_LISTED = 8


def unused_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """The name itself if it is free; or else the first free one of "name (2)", "name (3)" ..."""
    candidate = name
    number = 1
    while is_taken(candidate):
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def first_few(names: Sequence[str]) -> str:
    """The names with commas between them. A long list ends in words such as "and 3 more"."""
    shown = ", ".join(names[:MOST_LISTED])
    if len(names) > MOST_LISTED:
        return f"{shown} and {len(names) - MOST_LISTED:,} more"
    return shown
