"""A number that may instead be a formula in t, T and K, such as ε or a temperature."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from bandit_explorer.base import expression
from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.expression_latex import latex_of, time_formula_latex
from bandit_explorer.base.latex_text import text_of
from bandit_explorer.base.parameters import Number, Text
from bandit_explorer.base.typed_numbers import parse_number
from bandit_explorer.model.policy_base.exploration import stretches
from bandit_explorer.model.policy_base.problem import Size

_VOCABULARY = expression.OF_TIME._replace(example="1/sqrt(t)")
_ANY_TEXT = Text("", "")  # It only refuses text that is too long, so it needs no label or help.


@dataclass(frozen=True)
class Schedule(Number):
    """A parameter that holds a number, or the text of a formula."""

    vocabulary: ClassVar[expression.Vocabulary] = _VOCABULARY

    def clean(self, value: object) -> Any:
        if not isinstance(value, str):
            return super().clean(value)
        text = _ANY_TEXT.clean(value).strip()
        # An e may be the exponent of a number, as in 1e-3.
        has_a_name = any(character.isalpha() and character not in "eE" for character in text)
        if not has_a_name:
            return super().clean(_number(text, whole=self.whole))
        expression.parse(text, self.vocabulary)
        return text

    def read(self, text: str) -> object:
        if self.automatic and text.strip() in ("", self.automatic):
            return None
        return self.clean(text)

    def describe(self, value: Any) -> str:
        return f"{self.label} = {value}" if isinstance(value, str) else super().describe(value)

    def in_label(self, value: Any) -> str:
        if isinstance(value, str):
            value = text_of(time_formula_latex(value))
        return self.describe(value)


def _number(text: str, *, whole: bool) -> float:
    """A number as typed in any field, or else as arithmetic such as `(1/2)^3`."""
    try:
        return parse_number(text, whole=whole)
    except BanditError:
        return float(expression.value_of(expression.parse(text, _VOCABULARY), {}))


def values_of(schedule: float | str, rounds: Floats, problem: Size) -> Floats:
    """The value of a number or a formula in each of some rounds."""
    if isinstance(schedule, str):
        return expression.evaluate(schedule, rounds, problem.arm_count, problem.horizon)
    return np.full_like(rounds, schedule)


@lru_cache(maxsize=256)
def check_formula(text: str, first: int, arm_count: int, horizon: int, *, positive: bool) -> None:
    """Refuse a formula that gives no number in some round from `first` to the horizon.

    If it must be `positive`, a number that is not above 0 is refused too.
    """
    for rounds in stretches(first, horizon):
        values = expression.evaluate(text, rounds, arm_count, horizon)
        is_bad = ~(values > 0) if positive else np.isnan(values)
        if is_bad.any():
            first_bad = is_bad.argmax()
            value = values[first_bad]
            cause = "gives no number" if np.isnan(value) else f"must be above 0, but is {value:g}"
            raise BanditError(f"{cause} at round {rounds[first_bad]:.0f}")


def latex_pair(text: str) -> tuple[str, str]:
    """A formula in LaTeX: in symbols, and with a placeholder for each variable's number."""
    tree = expression.parse(text)
    symbols = {name: name for name in _VOCABULARY.variables}
    placeholders = {name: f"<{name}>" for name in _VOCABULARY.variables}
    return latex_of(tree, symbols), latex_of(tree, placeholders)
