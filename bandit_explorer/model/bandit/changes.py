"""Changes of an arm's mean during a run, as a declared field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.limits import MAX_CHANGES, MAX_HORIZON
from bandit_explorer.base.parameters import ANY_NUMBER, Number, Parameter, listed
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.bandit.mean_from import MEAN_FROM, distribution

ROUND = Number("Round", "The first round with the new mean.", 1, MAX_HORIZON, whole=True, step=1)
_FIELDS: dict[str, Parameter] = {"round": ROUND, "mean": ANY_NUMBER, "mean_from": MEAN_FROM}
_EXAMPLE = "{ round = 1001, mean = 0.1 }"


class Change(NamedTuple):
    """An arm has this mean from this round on."""

    round: int
    mean: float

    @property
    def mean_from(self) -> str:
        """Nothing, since it draws no mean."""
        return ""

    def __str__(self) -> str:
        return f"{as_typed(self.mean)} from round\N{NO-BREAK SPACE}{self.round:,}"


class DrawnChange(NamedTuple):
    """From this round on, an arm has a mean that each run draws from this distribution."""

    round: int
    mean_from: str

    @property
    def mean(self) -> float:
        """The average of the means that the runs draw."""
        return distribution(self.mean_from).mean

    def __str__(self) -> str:
        return f"a draw of {self.mean_from} from round\N{NO-BREAK SPACE}{self.round:,}"


AnyChange = Change | DrawnChange


@dataclass(frozen=True)
class Changes(Parameter):
    """A parameter that lists changes, as tables or as pairs. They are stored by round."""

    def clean(self, value: object) -> tuple[AnyChange, ...]:
        items = list(islice(listed(value, f"a list such as [{_EXAMPLE}]"), MAX_CHANGES + 1))
        if len(items) > MAX_CHANGES:
            raise BanditError(f"are more than the limit of {MAX_CHANGES:,} for one arm")
        changes = []
        for number, item in enumerate(items, 1):
            with inside(str(number)):
                changes.append(_change(item))
        changes.sort(key=lambda change: change.round)
        for earlier, later in pairwise(changes):
            if earlier.round == later.round:
                raise BanditError(f"have round {later.round:,} twice; keep one")
        return tuple(changes)

    def describe(self, value: Sequence[AnyChange]) -> str:
        if len(value) == 1:
            return str(value[0])
        return f"{len(value):,} changes" if value else "no change"


def _change(item: object) -> AnyChange:
    """The change that is written as a table, or as a round paired with a mean or a distribution."""
    if isinstance(item, Sequence) and not isinstance(item, str) and len(item) == 2:
        round, mean = item
        item = {"round": round, "mean_from" if isinstance(mean, str) else "mean": mean}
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
    mean_from = values.pop("mean_from", "")
    if mean_from and "mean" in values:
        raise BanditError("cannot go with a mean; keep one", "mean_from")
    needed = ["round"] if mean_from else ["round", "mean"]
    if missing := [key for key in needed if key not in values]:
        raise BanditError(f"is missing; write a change like {_EXAMPLE}", missing[0])
    return DrawnChange(values["round"], mean_from) if mean_from else Change(**values)
