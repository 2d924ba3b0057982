"""Where the arms and the policies stand, once an edit has added or removed some."""

import itertools
from collections.abc import Sequence
from typing import Any


def position_after(position: int | None, old: Sequence[object], new: Sequence[object]) -> Any:
    """Where an arm or a policy of the old list stands in the new one; None if it has gone."""
    if position is None or len(old) == len(new):
        return position
    is_addition = len(new) > len(old)
    extra = _extra_position(new, old) if is_addition else _extra_position(old, new)
    if extra is None:  # Several came or went, so positions stay as far as they can.
        return position if position < len(new) else None
    if position < extra:
        return position
    if is_addition:
        return position + 1
    return None if position == extra else position - 1


def slots_after(
    slots: tuple[int, ...], old: Sequence[object], new: Sequence[object]
) -> tuple[int, ...]:
    """The policies' slots after an edit. Each keeps its own, and a new one takes the first free."""
    if len(old) == len(new):
        return slots
    old_slots = slots or range(len(old))
    kept = {position_after(position, old, new): slot for position, slot in enumerate(old_slots)}
    kept.pop(None, None)
    free = (slot for slot in itertools.count() if slot not in kept.values())
    new_slots = tuple(kept[each] if each in kept else next(free) for each in range(len(new)))
    return () if new_slots == tuple(range(len(new))) else new_slots


def _extra_position(longer: Sequence[object], shorter: Sequence[object]) -> int | None:
    """The position of the one item that `longer` has over `shorter`; None if there is no such."""
    candidates = [
        position
        for position in range(len(longer))
        if (*longer[:position], *longer[position + 1 :]) == tuple(shorter)
    ]
    if not candidates:
        return None
    # Of equal neighbours, the extra one is the very object that the shorter list lacks.
    for position in candidates:
        if not any(longer[position] is item for item in shorter):
            return position
    return candidates[-1]
