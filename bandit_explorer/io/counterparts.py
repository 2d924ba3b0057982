"""Telling which of a list's old tables each new one is, after edits, moves and removals."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

_NAMING = ("name", "title")  # such a key counts for several


def counterparts(
    old: Sequence[Mapping[str, object]], new: Sequence[Mapping[str, object]]
) -> list[int | None]:
    """For each new table the place of the old one that it was, or None if it was added.

    That is an equal one; or else the one with most values that no other had; or else the one
    that stood in its place.
    """
    olds, news = (
        [frozenset((key, repr(value)) for key, value in table.items()) for table in tables]
        for tables in (old, new)
    )
    found: list[int | None] = [None] * len(new)
    free = set(range(len(old)))

    def pair(place: int, origin: int) -> None:
        if found[place] is None and origin in free:
            found[place] = origin
            free.remove(origin)

    equals, holders = defaultdict(list), defaultdict(list)
    for origin, entries in enumerate(olds):
        equals[entries].append(origin)
        for entry in entries:
            holders[entry].append(origin)
    if len(old) == len(new):  # so that an edit which makes two alike moves neither
        for place in (place for place in range(len(new)) if olds[place] == news[place]):
            pair(place, place)
    votes = Counter[tuple[int, int]]()
    for place, entries in enumerate(news):
        for origin in equals[entries]:
            pair(place, origin)
        for entry in (entry for entry in entries if len(holders[entry]) == 1):
            votes[place, holders[entry][0]] += 3 if entry[0] in _NAMING else 1
    for place, origin in sorted(votes, key=lambda two: (-votes[two], abs(two[0] - two[1]), two)):
        pair(place, origin)
    following = 0
    for place in range(len(new)):
        pair(place, following)
        following = following if (taken := found[place]) is None else taken + 1
    return found
