"""Changes of an arm's mean during a run, as a declared field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.limits import MAX_CHANGES, MAX_HORIZON
from bandit_explorer.base.parameters import ANY_NUMBER, Number, Parameter, listed
from bandit_explorer.base.typed_numbers import as_typed

ROUND = Number("Round", "The first round with the new mean.", 1, MAX_HORIZON, whole=True, step=1)
_FIELDS = {"round": ROUND, "mean": ANY_NUMBER}
_EXAMPLE = "{ round = 1001, mean = 0.1 }"


class Change(NamedTuple):
    """An arm has this mean from this round on."""

    round: int
    mean: float

    def __str__(self) -> str:
        return f"{as_typed(self.mean)} from round\N{NO-BREAK SPACE}{self.round:,}"


@dataclass(frozen=True)
class Changes(Parameter):
    """A parameter that lists changes, as tables or pairs of `round` and `mean`; stored by round."""

    def clean(self, value: object) -> tuple[Change, ...]:
        items = list(islice(listed(value, f"a list such as [{_EXAMPLE}]"), MAX_CHANGES + 1))
        if len(items) > MAX_CHANGES:
            raise BanditError(f"are more than the limit of {MAX_CHANGES:,} for one arm")
        changes = []
        for number, item in enumerate(items, 1):
            with inside(str(number)):
                changes.append(_change(item))
        changes.sort()
        for earlier, later in pairwise(changes):
            if earlier.round == later.round:
                raise BanditError(f"have round {later.round:,} twice; keep one")
        return tuple(changes)

    def describe(self, value: Sequence[Change]) -> str:
        if len(value) == 1:
            return str(value[0])
        return f"{len(value):,} changes" if value else "no change"


def _change(item: object) -> Change:
    """The change that is written as a table, or as a pair of a round and a mean."""
    if isinstance(item, Sequence) and not isinstance(item, str) and len(item) == 2:
        item = dict(zip(_FIELDS, item, strict=True))
    if not isinstance(item, Mapping):
        raise BanditError(f"must be like {_EXAMPLE}, not {quoted(item)}")
    values: dict[str, Any] = {}
    for written, value in item.items():
        key = str(written).lower()
        if key not in _FIELDS:
            raise BanditError(f"unknown key {quoted(written)}; {suggestion(key, _FIELDS)}")
        if key in values:
            raise BanditError(f"has {quoted(written)} twice, in different letter case; keep one")
        with inside(key):
            values[key] = _FIELDS[key].clean(value)
    if missing := [key for key in _FIELDS if key not in values]:
        raise BanditError(f"is missing; write a change like {_EXAMPLE}", missing[0])
    return Change(**values)
