"""A policy that a user's Python class plays. `simulation.class_run` runs it."""

import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Parameter, Text
from bandit_explorer.model.class_code.arguments import (
    Arguments,
    ArgumentsTable,
    NumberArgument,
    OtherArgument,
    has_slider,
)
from bandit_explorer.model.class_code.conventions import CALL, CHOOSING, CONTEXT
from bandit_explorer.model.class_code.submission import policy_in
from bandit_explorer.model.class_code.user_code import SUFFIXES, Code, CodeFiles, Halted, LiveClass
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, leaders
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    IndexStyle,
    RoundExplainer,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.families.action_values import average_formula
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem

_LONGEST_PATH = 4096
_UPDATE_HELP = "The method that is told the reward. Left as update, any usual name will do."


@dataclass(frozen=True)
class _Identifier(Text):
    """A parameter that holds a name in Python. An `optional` one may be empty."""

    optional: bool = False

    def clean(self, value: object) -> str:
        text = super().clean(value).strip()
        is_left_out = self.optional and not text
        if not (is_left_out or text.isidentifier()):
            raise BanditError(f"must be a name in Python, not {quoted(value)}")
        return text


@dataclass(frozen=True)
class _File(Text):
    """A parameter that holds a file's real path, or nothing."""

    def clean(self, value: object) -> str:
        text = super().clean(os.fspath(value) if isinstance(value, os.PathLike) else value)
        if not text.isprintable():  # In a path from Windows, a \n or a \t was read as an escape.
            raise BanditError("has lost a backslash; write the path with / between its folders")
        return os.path.realpath(text) if text else ""

    def describe(self, value: str) -> str:
        return Path(value).name


@dataclass(frozen=True)
class _Version(Parameter):
    """The setting by which two policies differ when they have two versions of one file."""

    def describe(self, value: Any) -> str:
        return f"saved {value.saved}" if isinstance(value, CodeFiles) else "another version"


@dataclass(frozen=True)
class PythonPolicy(Policy):
    """A policy that a class plays: `PythonPolicy(Mine)`, or `PythonPolicy("mine.py:Mine")`.

    The class need not be named if its file has only one policy. `arguments` go to its constructor
    by name. `choose` and `update` name its methods, and `setup` one to call before round 1.
    They are needed only if the methods have unusual names. The file may be a notebook.

    One that is read from a scenario has no `code`, and so is held back, until the user allows it.
    What its `indices` method gave in a run is that run's state.
    """

    kind = "python"
    title = "Python class"
    summary = "A class of your own, which chooses arms and is told their rewards."
    index_style = IndexStyle.BONUS
    row_heading = "+ bonus"
    has_lower_end = False
    is_user_written = True
    is_user_class = True
    follows_scores = False

    code: Any = None
    # A class is given the context, so it has no such field.
    per_context: ClassVar[bool] = False  # type: ignore[misc]

    _: KW_ONLY
    file: str = _File("File", "The file that holds the class.", _LONGEST_PATH).field("")
    class_name: str = _Identifier("Class", "The class's name in that file.", optional=True).field(
        ""
    )
    choose: str = _Identifier(
        "Choose", "The method that gives an arm, from 0. Left as choose, any usual name will do."
    ).field("choose")
    # No engine asks this policy to update a state, so the field may take that method's name.
    update: str = _Identifier("Update", _UPDATE_HELP).field("update")  # type: ignore[assignment]
    setup: str = _Identifier("Set up", "A method to call before round 1.", optional=True).field("")
    arguments: Mapping[str, Any] = ArgumentsTable(
        "Arguments",
        'Values for the constructor, such as epsilon = 0.1. "K" stands for the number of arms, '
        'and "T" for the horizon.',
    ).field(Arguments({}))

    def __post_init__(self) -> None:
        given = self.code
        is_path = isinstance(given, str | os.PathLike)
        if isinstance(given, type):
            live = LiveClass(given)
            self._set(code=live, file=live.own_file, class_name=given.__name__)
        elif is_path:
            file, class_name = _file_and_class(os.fspath(given))
            self._set(file=file)
            if class_name:
                self._set(class_name=class_name)
        elif not isinstance(given, Code | None):
            problem = f"must be a class itself, as in PythonPolicy(Mine), not {quoted(given)}"
            raise BanditError(problem, "code")
        if (is_path or given is None) and not self.file:
            raise BanditError("is missing; name the file that holds the class", "file")
        super().__post_init__()
        if is_path:
            self._set(code=CodeFiles.read(self.file))
        if not self.class_name:
            self._name_the_only_class(must_succeed=is_path)

    @classmethod
    def in_submission(
        cls,
        path: str | os.PathLike[str],
        *,
        class_name: str = "",
        lab: Path | None = None,
        **settings: Any,
    ) -> Self:
        """The one policy in a student's file, notebook or folder. It may run, but has not yet.

        Args:
            path: The submission.
            class_name: The class to take if the submission has several policies.
            lab: The folder of everybody's submissions, if this one was unpacked elsewhere.
            settings: Other fields of the policy, such as `arguments` and `choose`.
        """
        code, found = policy_in(Path(path), settings.get("choose", cls.choose), class_name, lab)
        return cls(code, file=code.path, class_name=found, **settings)

    def _name_the_only_class(self, *, must_succeed: bool) -> None:
        """Take the name of the only policy in the file.

        Unless it `must_succeed`, a failure is ignored: the scenario opens, and its run says why.
        """
        try:
            source = self.code if isinstance(self.code, CodeFiles) else CodeFiles.read(self.file)
            self._set(class_name=source.only_policy(self.choose))
        except BanditError:
            if must_succeed:
                raise

    def _set(self, **values: object) -> None:
        """Set some fields of this frozen object, while it is being made."""
        for key, value in values.items():
            object.__setattr__(self, key, value)

    @property
    def own_title(self) -> str:
        return self.class_name if self.class_name else Path(self.file).stem

    def settings(self) -> dict[str, tuple[Parameter, Any]]:
        settings = super().settings()
        del settings["arguments"]
        for key, name in self._argument_keys.items():
            value = self.arguments[name]
            if has_slider(value):
                settings[key] = NumberArgument(name), value
            else:
                settings[key] = OtherArgument(name), quoted(value)
        return settings | {"code": (_Version("Code", ""), self.code)}

    def with_setting(self, key: str, value: Any) -> Self:
        name = self._argument_keys.get(key)
        if name is None:
            return super().with_setting(key, value)
        with inside(key):
            cleaned = NumberArgument(name).clean(value)
        number = cleaned if cleaned else 0.0  # This also turns −0 into 0.
        # A count, such as the length of a window, is of no use to a class as 100.0.
        stays_whole = isinstance(self.arguments[name], int) and number.is_integer()
        return self.with_argument(name, int(number) if stays_whole else number)

    def with_argument(self, name: str, value: Any) -> Self:
        return replace(self, arguments={**self.arguments, name: value})

    @property
    def _argument_keys(self) -> dict[str, str]:
        """Each argument's name by its key among the settings, which is that name if it is free."""
        taken = {*self.parameters(), "code"}
        return {f"{name}_argument" if name in taken else name: name for name in self.arguments}

    @property
    def held_back(self) -> str:
        if isinstance(self.code, Halted):
            return self.code.reason
        if self.code is not None:
            return ""
        return f"{self.own_title} is Python code in {self.file}, and has not been allowed to run"

    def with_code(self, code: CodeFiles | None) -> Self:
        """A copy with its file's code; held back if that is None. A live class keeps its own."""
        if self.live_class is not None:
            return replace(self, code=self.live_class)
        return replace(self, code=code)

    def as_it_stands(self) -> Self:
        """A copy that no later change to a script's class or globals can reach."""
        if isinstance(self.code, LiveClass):
            return replace(self, code=self.code.copied())
        return self

    def halted(self, reason: str) -> Self:
        """A copy that is held back for a reason, such as that the user stopped it."""
        return replace(self, code=Halted(reason, self.live_class))

    @property
    def live_class(self) -> LiveClass | None:
        """The class object that a script gave, if the policy was made from one."""
        code = self.code.live if isinstance(self.code, Halted) else self.code
        return code if isinstance(code, LiveClass) else None

    @property
    def uses_context(self) -> bool:
        methods = self._methods
        usual = [name for name in methods if name == CALL or CHOOSING.fullmatch(name)]
        choosing = [self.choose] if self.choose in methods else usual
        return any(CONTEXT.fullmatch(name) for method in choosing for name in methods[method])

    @property
    def _methods(self) -> dict[str, list[str]]:
        """The names of the parameters of each of the class's methods, if it is not held back."""
        if isinstance(self.code, CodeFiles | LiveClass):
            return self.code.methods_of(self.class_name)
        return {}

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def is_deterministic(self, problem: Problem) -> bool:
        return False

    def indices(self, stats: ArmStatistics) -> Floats:
        if "indices" in stats.state:
            return stats.state["indices"]
        return np.full(stats.pulls.shape, np.nan)

    def scores(self, stats: ArmStatistics) -> Floats:
        return self.indices(stats)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return np.full(stats.pulls.shape, np.nan), self.indices(stats)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        indices = explainer.state.indices
        # A class may be named like a built-in policy that stands beside it.
        subject = opening = f"{self.one_line_name}'s class"
        if not self.one_line_name:
            subject, opening = f"the class {self.own_title}", f"The class {self.own_title}"
        picks = f"picks {explainer.name()}"
        if np.isnan(indices).any():
            will_pick = f"{opening} will pick an arm"
            return Explanation(will_pick, f"{opening} {picks}", ends_on_arm=True)
        top = np.flatnonzero(leaders(indices[None])[0]).tolist()
        verb = "has" if len(top) == 1 else "tie for"
        stand = (
            f"{explainer.names(top)} {verb} the highest index, {explainer.number(indices.max())}"
        )
        link = "and" if explainer.chosen in top else "but"
        return Explanation(stand, f"{stand}, {link} {subject} {picks}", ends_on_arm=True)

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        index = explainer.state.indices[arm]
        if np.isnan(index):
            return average_formula(explainer, arm)
        latex = r"\mathrm{indices}()[<arm>] = " + (r"\infty" if index == np.inf else "<index>")
        return WorkedFormula("index of {arm}", latex, explainer.numbers(arm) | {"arm": str(arm)})

    def row(self, explainer: RoundExplainer) -> Row:
        return explainer.state.indices - explainer.state.estimates


def _file_and_class(words: str) -> tuple[str, str]:
    """The two parts of `FILE[:CLASS]`. A path may have a colon of its own, as on Windows."""
    file, _, class_name = words.rpartition(":")
    if file and class_name.strip().isidentifier():
        return file, class_name
    if not words.lower().endswith(SUFFIXES):
        raise BanditError(f"{quoted(words)} names no class; write mine.py, or mine.py:Mine")
    return words, ""
