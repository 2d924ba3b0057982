"""The kinds of error that a user's class can have. Grading tells them apart by their types.

Each keeps its facts on the way back from a host process.
"""

import builtins
from typing import Any

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code.arguments import ARMS, HORIZON


class NotPython(BanditError):
    """A file cannot be parsed."""


class NoPolicy(BanditError):
    """A file or a folder has no class."""


class SeveralPolicies(BanditError):
    """A submission has more than one class that could be its policy."""


class NoValidArm(BanditError):
    """A class has chosen something that is no arm."""


class Raised(BanditError):
    """A class has raised an exception.

    Attributes:
        kind: The built-in class of that exception, or else its nearest built-in base.
    """

    def __init__(self, problem: str, kind: type[BaseException]) -> None:
        super().__init__(problem)
        self.kind: type[BaseException] = next(
            base for base in kind.__mro__ if getattr(builtins, base.__name__, None) is base
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Raised, (self.problem, self.kind)


class MissingArgument(BanditError):
    """A class has parameters for which neither the run nor the user has a value."""

    def __init__(self, title: str, names: tuple[str, ...], last_resort: str) -> None:
        """Say what is missing, and how the user can give it.

        Args:
            title: The class's name.
            names: The parameters' names.
            last_resort: Words on what to do if no value could be typed for them.
        """
        self.title = title
        self.names = names
        self.last_resort = last_resort
        advice = (
            f"Give it under Arguments in the window, with --argument {names[0]}=VALUE, "
            f"or as arguments = {{ {names[0]} = VALUE }}. "
            f'"{ARMS}" stands for the number of arms, and "{HORIZON}" for the horizon'
        )
        super().__init__(self.with_advice(advice))

    def with_advice(self, advice: str) -> str:
        """The error's words, with this advice on how to give a value."""
        names = " and ".join(self.names)
        return f"{self.title} needs a value for {names}. {advice}. {self.last_resort}"

    def __reduce__(self) -> tuple[Any, ...]:
        return MissingArgument, (self.title, self.names, self.last_resort)
