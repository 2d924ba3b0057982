"""The words for a round's context."""

import numpy as np

from bandit_explorer.base.typed_numbers import as_typed, to_digits
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.presentation.view.snapshot import Snapshot

_MOST_NAMED = 3  # Of a longer context, only so many coordinates are written out.
_MOST_NAMED_IF_STANDARDISED = 2  # Each of these takes more words.


def coordinate_text(value: float) -> str:
    """A coordinate's value, to two decimals; or to two digits, if it is small."""
    rounded = round(value, 2) if abs(value) >= 0.1 else to_digits(value, 2)
    return as_typed(rounded).replace("-", "−")


def varying_coordinates(context: Context) -> list[int]:
    """The coordinates that differ between rounds; or all of them, if none does."""
    lows, highs = context.coordinate_limits()
    varying: list[int] = np.flatnonzero(lows < highs).tolist()
    return varying if varying else list(range(context.dimension))


def context_phrase(snapshot: Snapshot) -> str:
    """The round's context in a few words: the label of its row, or else its coordinates."""
    context = snapshot.scenario.required_context
    row = snapshot.context_row
    if row is not None and (context.labels or not context.has_features):
        return context.label_of(row)
    varying = varying_coordinates(context)
    values = snapshot.context_vector.tolist()
    parts = [_coordinate_phrase(context, each, values[each]) for each in varying]
    parts = [part.replace(" = ", "\xa0=\xa0") for part in parts if part]
    most = _MOST_NAMED_IF_STANDARDISED if context.standardised else _MOST_NAMED
    phrase = ", ".join(parts[:most]) if parts else "all 0"
    if len(parts) > most:
        phrase += f" and {len(parts) - most} more"
    return phrase if row is None else f"{context.label_of(row)} ({phrase})"


def is_indicator(name: str) -> bool:
    """Whether a coordinate's name, such as "island = Dream", says what holds when it is 1."""
    return " = " in name


def is_standardised(context: Context, coordinate: int) -> bool:
    """Whether a coordinate (from 0) counts standard deviations from its column's mean."""
    if not context.standardised or is_indicator(context.name_of(coordinate)):
        return False
    return coordinate != context.constant_coordinate


def coordinate_title(context: Context, coordinate: int) -> str:
    """The title of a coordinate's axis."""
    name = context.name_of(coordinate)
    return f"{name} (standardised)" if is_standardised(context, coordinate) else name


def coordinate_at(name: str, value: float, *, in_sd: bool) -> str:
    """A place on a coordinate's axis, such as "age = 0.4" or "island = Dream: 1".

    If the value is `in_sd` from the mean, it reads "age = mean + 0.4 sd".
    """
    if in_sd:
        sign = "−" if value < 0 else "+"
        return f"{name} = mean {sign} {coordinate_text(abs(value))} sd"
    link = ": " if is_indicator(name) else " = "
    return name + link + coordinate_text(value)


def _coordinate_phrase(context: Context, coordinate: int, value: float) -> str:
    """A coordinate in words. An indicator such as "island = Dream" is named only if it is 1."""
    name = context.name_of(coordinate)
    if is_indicator(name) and value in (0, 1):
        return name if value else ""
    return coordinate_at(name, value, in_sd=is_standardised(context, coordinate))


def ignores_context(snapshot: Snapshot) -> bool:
    """Whether there is a context that the policy takes no notice of. The class in a game may."""
    if snapshot.scenario.context is None or snapshot.game:
        return False
    return not snapshot.trace.policy.uses_context


def arrival_sentence(snapshot: Snapshot) -> str:
    """The sentence of the phase in which the context arrives."""
    arrival = f"A context arrives: {context_phrase(snapshot)}."
    if ignores_context(snapshot):
        return f"{arrival} This policy ignores it, so its estimates stay as they were."
    return f"{arrival} Each arm now stands as it does for that context."
