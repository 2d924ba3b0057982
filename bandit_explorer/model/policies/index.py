"""An index that the user types: the arm with the highest value of a formula is pulled."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from bandit_explorer.base import expression
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.expression_latex import latex_of, symbol_of
from bandit_explorer.base.latex_text import text_of
from bandit_explorer.base.parameters import Flag, Number, Parameter, Text
from bandit_explorer.base.typed_numbers import as_typed, fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.constants import Constant, Constants, ConstantsTable
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    RoundExplainer,
    WorkedFormula,
    needs_a_pull,
)
from bandit_explorer.model.policy_base.families.action_values import FORCED, UNFORCED, Stepping
from bandit_explorer.model.policy_base.families.optimism import Formula, OptimisticPolicy
from bandit_explorer.model.policy_base.index_notation import (
    TOTAL,
    has_plain_n,
    likely_meanings,
    spelled_out,
)
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.model.policy_base.state import InitialState

# Each variable has a symbol, and a name for its placeholder in a worked formula.
VARIABLES = {
    "mean": (r"\hat{\mu}", "estimate"),
    "N": ("N", "pulls"),
    "sd": (r"\hat{\sigma}", "sd"),
    "t": ("t", "t"),
    "T": ("T", "T"),
    "K": ("K", "K"),
}
_VOCABULARY = expression.Vocabulary(tuple(VARIABLES), "mean + c*sqrt(log(t)/N)", True)
_FIELD_NAMES = ("kind", "name", "index", "constants", "step")
# The user may say that an unknown name stands for one of these, each offered in these words.
MEANINGS = {
    "mean": "its estimate",
    "N": "its pulls",
    "sd": "its deviation",
    TOTAL: "its total reward",
    "t": "the round",
    "T": "the horizon",
    "K": "the number of arms",
}
_LONGEST_LINE = 40  # characters of a formula that shares one line with its numbers


def _parsed(text: str, constants: Collection[str]) -> ast.expr:
    return expression.parse(spelled_out(text, constants), _VOCABULARY)


def constants_in(text: str, constants: Collection[str] = ()) -> list[str]:
    """The names in a formula that are no variables, given those that are known to be constants."""
    return list(_constants_in(text, frozenset(constants)))


@lru_cache(maxsize=256)  # Each copy of a policy checks its formula again.
def _constants_in(text: str, constants: frozenset[str]) -> tuple[str, ...]:
    names = expression.names_in(_parsed(text, constants))
    return tuple(name for name in names if name not in VARIABLES)


def name_to_ask(text: str, constants: Collection[str], answers: Mapping[str, str]) -> str:
    """The next name in a formula whose meaning the user must give; empty if there is none.

    Args:
        text: The formula.
        constants: The names that are known to be constants.
        answers: What the user has already said that some names stand for.
    """
    names = [name for name in constants_in(text, constants) if name not in constants]
    # If the pulls have another name, then N means something else, as in wi/ni + sqrt(ln(N)/ni).
    if "N" in answers.values() and has_plain_n(text):
        names.append("N")
    return next((name for name in names if name not in answers), "")


def _remedy_for(name: str) -> str:
    """What to do about an unknown name, in a file or in Python."""
    as_constant = f"give it a value, as in constants = {{ {name} = 1 }}"
    likely = [f"{meaning} ({MEANINGS[meaning]})" for meaning in likely_meanings(name)]
    if likely:
        return f"did you mean {' or '.join(likely)}? If not, {as_constant}"
    return f"{as_constant}, or use a variable: {', '.join(VARIABLES)}"


@dataclass(frozen=True)
class IndexText(Text):
    """A parameter that holds the text of an index."""

    def clean(self, value: object) -> str:
        text = super().clean(value).strip()
        if taken := [name for name in constants_in(text) if name in _FIELD_NAMES]:
            raise BanditError(f"cannot call a constant {quoted(taken[0])}, which is a field's name")
        return text

    def describe(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class _FirstPulls(Flag):
    """A parameter that says whether each arm is pulled once before any index counts."""

    def describe(self, value: bool) -> str:
        return FORCED if value else UNFORCED


@dataclass(frozen=True)
class Index(OptimisticPolicy, Stepping):
    """A typed index. If it uses `sd`, its state also has the sums for each arm's variance."""

    kind = "index"
    is_user_written = True
    title = "Typed index"
    summary = "Pulls the arm with the highest value of a formula that you type."
    has_lower_end = False
    relative_cost = 2

    index: str = IndexText(
        "Index",
        "A formula in mean, N and sd (an arm's estimate, pulls and sample deviation), "
        "the round t, the horizon T and the number of arms K. Any other name is a constant.",
    ).field()
    constants: Mapping[str, float] = ConstantsTable("Constants", "").field(Constants({}))
    _: KW_ONLY
    first_pulls: bool = _FirstPulls(
        "Force first pulls", "Pull each arm once first. Without this, an untried arm has N = 0."
    ).field(True)
    initial: float = Number(
        "Initial mean", "The mean of an arm that has had no pull.", step=1
    ).field(0.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.constants:
            if name in _FIELD_NAMES or not expression.is_free_name(name, _VOCABULARY):
                problem = "is no free name: a field, a variable or a function has it, or none can"
                raise BanditError(f"{quoted(name)} {problem}", "constants")
        if name := name_to_ask(self.index, self.constants, {}):
            raise BanditError(f"does not know {quoted(name)}; {_remedy_for(name)}", "index")

    @classmethod
    def usual(cls) -> Self:
        return cls(_VOCABULARY.example, {"c": 1})

    def retyped(self, text: str) -> Self:
        """A copy with another formula, and just its constants. A new one starts at 1."""
        names = constants_in(text, self.constants)
        constants = {name: self.constants.get(name, 1) for name in names}
        return replace(self, index=text, constants=constants)

    def settings(self) -> dict[str, tuple[Parameter, Any]]:
        declared = super().settings()
        constants = {name: (Constant(name), value) for name, value in self.constants.items()}
        # A constant may be called `initial`. Its name then stands for it, and not for that field.
        others = {
            key: setting
            for key, setting in declared.items()
            if key not in ("index", "constants", *constants)
        }
        return {"index": declared["index"], **constants, **others}

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        idle = super().idle_fields(environment)
        if self.first_pulls and "initial" not in self.constants:
            return (*idle, "initial")
        return idle

    @property
    def start(self) -> float | None:
        return None if self.first_pulls else self.initial

    def with_setting(self, key: str, value: Any) -> Self:
        if key in self.constants:
            return replace(self, constants={**self.constants, key: value})
        return super().with_setting(key, value)

    @property
    def main_setting(self) -> str:
        names = constants_in(self.index, self.constants)
        return names[0] if names else ""

    @cached_property
    def _tree(self) -> ast.expr:
        return _parsed(self.index, self.constants)

    @cached_property
    def _uses_sd(self) -> bool:
        return "sd" in expression.names_in(self._tree)

    def initial_state(self, problem: Problem) -> InitialState:
        state = dict(super().initial_state(problem))
        if self._uses_sd:
            # Rewards are measured from their arm's first one. The sums then do not cancel, and
            # coins that have paid alike still tie.
            for name in ("first_rewards", "offset_sums", "offset_squares"):
                state[name] = np.zeros(problem.arm_count)
        return state

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        if self._uses_sd:
            state = stats.state
            pulled = one_per_row(arms)
            first = np.where(stats.pulls[pulled] == 1, rewards, state["first_rewards"][pulled])
            offsets = rewards - first
            state["first_rewards"][pulled] = first
            state["offset_sums"][pulled] += offsets
            state["offset_squares"][pulled] += offsets**2
        super().update(stats, arms, rewards)

    def _deviations(self, stats: ArmStatistics) -> Floats:
        """Each arm's sample standard deviation, which is 0 until it has had two pulls."""
        sums = stats.state["offset_sums"]
        squares = stats.state["offset_squares"]
        pulls = stats.pulls if self.first_pulls else np.maximum(stats.pulls, 1)
        return np.asarray(np.sqrt(np.maximum(pulls * squares - sums * sums, 0)) / pulls)

    def indices(self, stats: ArmStatistics) -> Floats:
        variables: dict[str, Floats | float] = {
            "mean": self.estimates(stats),
            "N": stats.pulls,
            "t": stats.round,
            "T": float(stats.problem.horizon),
            "K": float(stats.problem.arm_count),
        }
        if self._uses_sd:
            variables["sd"] = self._deviations(stats)
        values = expression.value_of(self._tree, {**variables, **self.constants})
        if values.shape == stats.pulls.shape:
            return values
        return values + np.zeros_like(stats.pulls)  # A formula such as "t" is alike for all arms.

    def scores(self, stats: ArmStatistics) -> Floats:
        scores = self.indices(stats)
        if np.isnan(scores.max()):  # The maximum is NaN if any score is.
            row, arm = np.argwhere(np.isnan(scores))[0].tolist()
            raise self._undefined(stats, row, arm)
        return scores

    def _undefined(self, stats: ArmStatistics, row: int, arm: int) -> NoScore:
        round = np.broadcast_to(stats.round, stats.pulls.shape)[row, arm]
        pulls = stats.pulls[row, arm]
        mean = self.estimates(stats)[row, arm]
        sd = f", sd = {self._deviations(stats)[row, arm]:.4g}" if self._uses_sd else ""
        remedy = "; divide by N + 1, or force the first pulls" if pulls == 0 else ""
        error = NoScore(
            f"{quoted(self.index)} gives no number in round {round:.0f} "
            f"for arm {arm + 1}, where mean = {mean:.4g}, N = {pulls:.0f}{sd}{remedy}",
            "index",
        )
        error.row = row
        return error

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return np.full(stats.pulls.shape, np.nan), self.indices(stats)

    def formula(self, problem: Size) -> Formula:
        return self._formula({})

    def setting_label(self, key: str) -> str:
        if key == "index":
            symbols, *_ = self._formula({})
            return text_of(symbols)
        return super().setting_label(key)

    def _formula(self, numbers: Mapping[str, str]) -> Formula:
        """The formula in LaTeX. A placeholder gets brackets if its number is negative."""
        constants = {
            name: (symbol_of(name), f"c{position}") for position, name in enumerate(self.constants)
        }
        symbols = {}
        placeholders = {}
        for name, (symbol, key) in (VARIABLES | constants).items():
            is_negative = numbers.get(key, "").startswith("−")
            symbols[name] = symbol
            placeholders[name] = f"(<{key}>)" if is_negative else f"<{key}>"
        # A number that is the whole first term needs no brackets.
        worked = re.sub(r"^\((<\w+>)\)(?= [-+]|$)", r"\1", latex_of(self._tree, placeholders))
        needs_two_lines = len(self.index) > _LONGEST_LINE
        return Formula(latex_of(self._tree, symbols), worked, needs_two_lines)

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        numbers = explainer.numbers(arm)
        for position, value in enumerate(self.constants.values()):
            numbers[f"c{position}"] = re.sub("^-", "−", as_typed(value))
        if self._uses_sd:
            with np.errstate(invalid="ignore"):
                numbers["sd"] = fixed(
                    self._deviations(explainer.stats)[0, arm], explainer.decimals + 1
                )
        return numbers

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        if self.first_pulls and explainer.state.pulls[arm] == 0:
            return needs_a_pull("index of {arm}", self.formula(explainer.problem).symbolic)
        numbers = self.numbers(explainer, arm)
        return self._formula(numbers).with_numbers(numbers)

    def givens(self, explainer: RoundExplainer) -> str:
        sentences = []
        if not self.first_pulls:
            sentences.append("An arm that has had no pull has N = 0 and the initial mean.")
        if self._uses_sd:
            deviations = explainer.in_order(self._deviations(explainer.stats)[0])
            round = explainer.state.round
            sentences.append(f"In round {round} the arms' sample deviations are {deviations}.")
        return " ".join(sentences)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        favourite = explainer.outdone_by()
        has_bonus = explainer.state.optimism[explainer.chosen] > 0
        if favourite is None or has_bonus:
            return super().explain(explainer)
        top = explainer.number(explainer.state.indices[explainer.chosen])
        remark = (
            f"has a worse estimate than {explainer.name(favourite)}, but the highest index, {top}"
        )
        return explainer.contest(explainer.state.indices, "index", f"{explainer.name()} {remark}")
