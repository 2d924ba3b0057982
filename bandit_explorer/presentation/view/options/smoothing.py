"""The choice of over how many rounds a curve of single rounds is averaged."""

from dataclasses import dataclass
from typing import Literal

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.base.parameters import Number, Parameter

# With "auto", a picture is smoothed if it would be noisy, and a table is not. With 1, neither is.
Smoothing = int | Literal["auto"]

_ROUNDS = Number("", "", 1, MAX_HORIZON, whole=True)


@dataclass(frozen=True)
class SmoothingParameter(Parameter):
    """A parameter that holds a number of rounds, or "auto"."""

    def clean(self, value: object) -> Smoothing:
        if not isinstance(value, str):
            rounds = _ROUNDS.clean(value)
            assert rounds is not None
            return int(rounds)
        if value != "auto":
            raise BanditError(f'must be a number of rounds or "auto", not {quoted(value)}')
        return "auto"
