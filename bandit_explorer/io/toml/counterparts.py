"""Telling which of a list's old tables each new one is, after edits, moves and removals."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

_NAMING_KEYS = ("name", "title")
_VOTES_OF_A_NAME = 3  # Any other value that two tables share has one vote.

_Entry = tuple[str, str]  # A key, and the `repr` of its value, since a value may be unhashable.
_Table = frozenset[_Entry]
_Pair = tuple[int, int]  # The index of a new table, and that of an old one.


def counterparts(
    old: Sequence[Mapping[str, object]], new: Sequence[Mapping[str, object]]
) -> list[int | None]:
    """For each new table, the index of the old table that it was, or None if it was added.

    That is an equal table; or else the one with which it shares the most values that no other old
    table had; or else the one that stood in its place. No old table is given twice.
    """
    old_tables = [_entries(table) for table in old]
    new_tables = [_entries(table) for table in new]
    origins: list[int | None] = [None] * len(new)
    unpaired = set(range(len(old)))

    def pair_if_both_free(new_index: int, old_index: int) -> None:
        if origins[new_index] is None and old_index in unpaired:
            origins[new_index] = old_index
            unpaired.remove(old_index)

    for pair in _equal_pairs(old_tables, new_tables) + _similar_pairs(old_tables, new_tables):
        pair_if_both_free(*pair)

    # A table that is still alone takes the old one that followed its predecessor's.
    next_old_index = 0
    for new_index in range(len(new)):
        pair_if_both_free(new_index, next_old_index)
        origin = origins[new_index]
        if origin is not None:
            next_old_index = origin + 1
    return origins


def _entries(table: Mapping[str, object]) -> _Table:
    return frozenset((key, repr(value)) for key, value in table.items())


def _equal_pairs(old: list[_Table], new: list[_Table]) -> list[_Pair]:
    """The pairs of equal tables, in order of preference."""
    pairs = []
    if len(old) == len(new):
        # Those in one place come first, so that an edit which makes two tables alike moves neither.
        pairs += [(index, index) for index in range(len(new)) if old[index] == new[index]]
    old_indices = defaultdict(list)
    for old_index, table in enumerate(old):
        old_indices[table].append(old_index)
    for new_index, table in enumerate(new):
        pairs += [(new_index, old_index) for old_index in old_indices[table]]
    return pairs


def _similar_pairs(old: list[_Table], new: list[_Table]) -> list[_Pair]:
    """The pairs that share an entry of just one old table, by likeness and then by nearness."""
    holders = defaultdict(list)
    for old_index, table in enumerate(old):
        for entry in table:
            holders[entry].append(old_index)
    votes = Counter[_Pair]()
    for new_index, table in enumerate(new):
        for key, value in table:
            old_indices = holders[key, value]
            if len(old_indices) == 1:
                votes[new_index, old_indices[0]] += _VOTES_OF_A_NAME if key in _NAMING_KEYS else 1

    def rank(pair: _Pair) -> tuple[int, int, _Pair]:
        new_index, old_index = pair
        return -votes[pair], abs(new_index - old_index), pair

    return sorted(votes, key=rank)
