"""A policy that a user's Python class plays. `simulation.class_run` runs it."""

import os
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.parameters import Parameter, Text
from bandit_explorer.model.policy_base.action_values import average_formula
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, leaders
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    IndexStyle,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.user_code import Code, Halted, LiveClass, Source


@dataclass(frozen=True)
class _Identifier(Text):
    def clean(self, value: object) -> str:
        if not (text := super().clean(value).strip()).isidentifier():
            raise BanditError(f"must be a name in Python, not {quoted(value)}")
        return text


@dataclass(frozen=True)
class _File(Text):
    def clean(self, value: object) -> str:
        text = super().clean(os.fspath(value) if isinstance(value, os.PathLike) else value)
        if not text.isprintable():
            raise BanditError("has lost a backslash; write the path with / between its folders")
        return text and os.path.realpath(text)


@dataclass(frozen=True)
class _Version(Parameter):
    def describe(self, value: Any) -> str:
        return f"saved {value.saved}" if isinstance(value, Source) else "another version"


@dataclass(frozen=True)
class PythonPolicy(Policy):
    """A policy that a class plays: `PythonPolicy(Mine)`, or `PythonPolicy("mine.py:Mine")`.

    One that is read from a scenario has no `code`, and so is held back, until the user allows it.
    What its `indices` method gave in a run is that run's state.
    """

    kind = "python"
    title = "Python class"
    summary = "A class of your own, with the methods choose and update."
    index_style = IndexStyle.BONUS
    row_heading = "+ bonus"
    has_lower_end = False

    code: Any = None
    _: KW_ONLY
    file: str = _File("File", "The file that holds the class.", 4096).field("")
    class_name: str = _Identifier("Class", "The class's name in that file.").field("")
    choose: str = _Identifier("Choose", "The method that gives an arm, from 0.").field("choose")
    # No engine asks this policy to update a state, so the field may take that method's name.
    update: str = _Identifier("Update", "The method that is told the reward.").field("update")  # type: ignore[assignment]

    def __post_init__(self) -> None:
        given = self.code
        if isinstance(given, type):
            self._set(
                code=LiveClass(given), file=LiveClass(given).own_file, class_name=given.__name__
            )
        elif isinstance(given, str):
            file, _, class_name = given.rpartition(":")
            if not (file and class_name.strip().isidentifier()):
                raise BanditError(f"{quoted(given)} names no class; write it like mine.py:Mine")
            self._set(file=file, class_name=class_name)
        elif not isinstance(given, Code | None):
            problem = f"must be a class itself, as in PythonPolicy(Mine), not {quoted(given)}"
            raise BanditError(problem, "code")
        if self.code is None and not self.file:
            raise BanditError("is missing; name the file that holds the class", "file")
        super().__post_init__()
        if isinstance(given, str):
            self._set(code=Source.read(self.file))

    def _set(self, **values: object) -> None:
        for key, value in values.items():
            object.__setattr__(self, key, value)

    @property
    def own_title(self) -> str:
        return self.class_name

    def settings(self) -> dict[str, tuple[Parameter, Any]]:
        return super().settings() | {"code": (_Version("Code", ""), self.code)}

    @property
    def held_back(self) -> str:
        if self.code is not None:
            return self.code.reason if isinstance(self.code, Halted) else ""
        return f"{self.class_name} is Python code in {self.file}, and has not been allowed to run"

    def with_code(self, code: Source | None) -> Self:
        """A copy with its file's code, or held back. A live class keeps its own."""
        return replace(self, code=self.live_class or code)

    def halted(self, reason: str) -> Self:
        return replace(self, code=Halted(reason, self.live_class))

    @property
    def live_class(self) -> LiveClass | None:
        code = self.code.live if isinstance(self.code, Halted) else self.code
        return code if isinstance(code, LiveClass) else None

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def is_deterministic(self, problem: Problem) -> bool:
        return False

    def indices(self, stats: ArmStatistics) -> Floats:
        return stats.state if stats.state.size else np.full(stats.pulls.shape, np.nan)

    def scores(self, stats: ArmStatistics) -> Floats:
        return self.indices(stats)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return np.full(stats.pulls.shape, np.nan), self.indices(stats)

    def explain(self, context: ExplainContext) -> Explanation:
        indices, method = context.state.indices, f"{self.class_name}.{self.choose}()"
        picks = f"{method} gives {context.chosen}: {context.name()}"
        if np.isnan(indices).any():
            return Explanation(f"{method} will pick an arm", picks, ends_on_arm=True)
        top = np.flatnonzero(leaders(indices[None])[0]).tolist()
        verb = "has" if len(top) == 1 else "tie for"
        stand = f"{context.names(top)} {verb} the highest index, {context.number(indices.max())}"
        link = "and" if context.chosen in top else "but"
        return Explanation(stand, f"{stand}, {link} {picks}", ends_on_arm=True)

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        if np.isnan(index := context.state.indices[arm]):
            return average_formula(context, arm)
        latex = r"\mathrm{indices}()[<arm>] = " + (r"\infty" if index == np.inf else "<index>")
        return WorkedFormula("index of {arm}", latex, context.numbers(arm) | {"arm": str(arm)})

    def row(self, context: ExplainContext) -> Row:
        return context.state.indices - context.state.estimates
