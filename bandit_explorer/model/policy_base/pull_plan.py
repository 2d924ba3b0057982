"""How often explore-then-commit tries each arm, as a formula in T, K and the gap."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandit_explorer.base import expression
from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.expression_latex import latex_of
from bandit_explorer.base.latex_text import text_of
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.instance import first_means, gaps_of
from bandit_explorer.model.policy_base.problem import Size
from bandit_explorer.model.policy_base.schedule import Schedule

_VOCABULARY = expression.Vocabulary(("T", "K", "gap"), "4/gap^2 * log(T*gap^2/4)")
_SYMBOLS = {"T": "T", "K": "K", "gap": r"\Delta "}
_PLACEHOLDERS = {name: f"<{name}>" for name in _VOCABULARY.variables}
# A gap of 0.6 − 0.5 is a hair below 0.1, yet 1/gap^2 must not be rounded up to 101.
_ROUNDING = 1e-10


@dataclass(frozen=True)
class PullsSchedule(Schedule):
    """A parameter that holds a number of pulls, or the text of a `PullsFormula`."""

    vocabulary = _VOCABULARY

    def in_label(self, value: Any) -> str:
        if isinstance(value, str):
            value = text_of(PullsFormula(value).symbolic)
        return self.describe(value)


@dataclass(frozen=True)
class PullsFormula:
    """A typed formula for the pulls of each arm. Its `gap` is the smallest gap above 0."""

    text: str

    @property
    def _tree(self) -> ast.expr:
        return expression.parse(self.text, _VOCABULARY)

    @property
    def uses_gap(self) -> bool:
        return "gap" in expression.names_in(self._tree)

    @property
    def symbolic(self) -> str:
        """The formula in LaTeX."""
        return latex_of(self._tree, _SYMBOLS)

    @property
    def worked(self) -> str:
        """The formula in LaTeX, with the placeholders `<T>`, `<K>` and `<gap>`."""
        return latex_of(self._tree, _PLACEHOLDERS)

    def values(self, size: Size, gaps: Floats) -> Floats:
        """The formula's own value at each gap; inf or NaN where it overflows or is undefined."""
        names: expression.Names = {
            "T": float(size.horizon),
            "K": float(size.arm_count),
            "gap": gaps,
        }
        return np.broadcast_to(expression.value_of(self._tree, names), gaps.shape)

    def pulls(self, size: Size, gaps: Floats) -> Floats:
        """The value at each gap, rounded up and kept from 1 to T/K. It is 1 where there is none."""
        rounded_up = np.ceil(self.values(size, gaps) * (1 - _ROUNDING))
        at_most_a_share = np.minimum(rounded_up, size.horizon // size.arm_count)
        return np.asarray(np.fmax(at_most_a_share, 1))


def smallest_gaps(gaps: Floats) -> Floats:
    """The smallest gap above 0 in each row of arms, or 0 for a row whose means are all equal."""
    smallest = gaps.min(axis=1, where=gaps > 0, initial=np.inf)
    return np.where(np.isfinite(smallest), smallest, 0.0)


def gaps_of_runs(environments: Sequence[Environment], seed: int, runs: range) -> Floats:
    """The smallest gap of each run in the first environment, then in the second, and so on."""
    by_environment = []
    for environment in environments:
        means = np.column_stack(first_means(environment.arms, seed, runs))
        by_environment.append(smallest_gaps(gaps_of(means, environment.scale)))
    return np.concatenate(by_environment)
