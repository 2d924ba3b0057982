"""f(t), the function that sets how much anytime UCB explores, and what is known about it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandit_explorer.base import expression
from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.expression_latex import time_formula_latex
from bandit_explorer.base.latex_text import text_of
from bandit_explorer.base.parameters import Text
from bandit_explorer.model.policy_base.explanation import steady
from bandit_explorer.model.policy_base.problem import Size

DEFAULT_F = "1 + t*log(t)^2"
_CHUNK = 2**15  # rounds evaluated at once
_ROUNDING = 1e-12
# The asymptotic bound speaks of rounds beyond the horizon, so some of those are compared too.
_FARTHEST_ROUND = 1e9
_FAR_ROUND_COUNT = 32


@dataclass(frozen=True)
class Expression(Text):
    """A parameter that holds the text of an f(t)."""

    def clean(self, value: object) -> str:
        text = super().clean(value).strip()
        expression.parse(text)
        return text

    def in_label(self, value: str) -> str:
        return self.describe(text_of(time_formula_latex(value)))


@dataclass(frozen=True)
class Shape:
    """What the bounds need to know of an f(t), over the rounds in which it decides."""

    is_default: bool  # true if it has the values of the default, however it is written
    never_falls: bool
    is_floored: bool = False  # true if it is below 1 in any of those rounds

    @property
    def warning(self) -> str:
        if self.is_floored:
            return "has an f(t) below 1, which counts as 1: it gives no bonus"
        return ""


@dataclass(frozen=True)
class Exploration:
    """An f(t) in a problem of a given size."""

    text: str
    arm_count: int
    horizon: int

    @classmethod
    def of(cls, text: str, problem: Size) -> "Exploration":
        return cls(text, problem.arm_count, problem.horizon)

    def __call__(self, rounds: Floats) -> Floats:
        return expression.evaluate(self.text, rounds, self.arm_count, self.horizon)

    def floored(self, rounds: Floats) -> Floats:
        """f, raised to 1 so that ln f is never negative.

        In the first K rounds, where it decides nothing, f may be undefined; it counts as 1 there.
        """
        values = self(rounds)
        return np.where((values > 1) & (values < np.inf), values, 1.0)

    def log(self, rounds: Floats) -> Floats:
        return np.log(self.floored(rounds))

    def shown(self, round: int) -> str:
        """The value that counts in one round, as a worked formula shows it."""
        return steady(self.floored(np.array([float(round)]))[0])

    def shape(self) -> Shape:
        """Look at f in every round K < t <= T; refuse it unless it is finite and positive there."""
        return _shape(self)

    def deciding_rounds(self) -> Iterator[Floats]:
        """The rounds K < t <= T, a stretch at a time."""
        return stretches(self.arm_count + 1, self.horizon)


def stretches(first: int, last: int) -> Iterator[Floats]:
    """The rounds from `first` to `last`, in arrays of a bounded size."""
    for start in range(first, last + 1, _CHUNK):
        yield np.arange(start, min(start + _CHUNK, last + 1), dtype=np.float64)


@lru_cache(maxsize=256)
def _shape(f: Exploration) -> Shape:
    if f.text == DEFAULT_F:
        return Shape(is_default=True, never_falls=True)
    default = Exploration(DEFAULT_F, f.arm_count, f.horizon)

    def equals_default(values: Floats, rounds: Floats) -> bool:
        return np.allclose(values, default(rounds), rtol=_ROUNDING, atol=0)

    far_rounds = np.geomspace(f.arm_count + 1, _FARTHEST_ROUND, _FAR_ROUND_COUNT)
    is_default = equals_default(f(far_rounds), far_rounds)
    never_falls = True
    is_floored = False
    previous_value = 0.0
    for rounds in f.deciding_rounds():
        values = f(rounds)
        _refuse_bad_values(values, rounds, f.arm_count)
        if is_default:
            is_default = equals_default(values, rounds)
        if (np.diff(values, prepend=previous_value) < -_ROUNDING * values).any():
            never_falls = False
        if values.min() < 1:
            is_floored = True
        previous_value = values[-1]
    return Shape(is_default, never_falls, is_floored)


def _refuse_bad_values(values: Floats, rounds: Floats, arm_count: int) -> None:
    good = np.isfinite(values) & (values > 0)
    if good.all():
        return
    first_bad = good.argmin()
    value = values[first_bad]
    if math.isfinite(value):
        cause = f"is {value:g}"
    elif math.isnan(value):
        cause = "is undefined"
    else:
        cause = "overflows or divides by zero"
    raise BanditError(
        f"{cause} at round {rounds[first_bad]:.0f}; f(t) must be finite and positive "
        f"from round {arm_count + 1} to the horizon"
    )
