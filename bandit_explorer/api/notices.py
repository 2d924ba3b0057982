"""Warnings to a script, placed at the script's own line."""

import inspect
import warnings
from collections.abc import Callable, Iterable

Warn = Callable[[str], None]


class AssumptionWarning(UserWarning):
    """The warning that a result comes from a policy whose assumption the arms break."""


def warn(notice: str, category: type[Warning] = UserWarning) -> None:
    """Give a warning, as if from the nearest caller outside this package."""
    frame = inspect.currentframe()
    level = 1
    while frame and str(frame.f_globals.get("__name__")).startswith("bandit_explorer."):
        frame = frame.f_back
        level += 1
    warnings.warn(notice, category, stacklevel=level)


def warn_of_assumptions(sentences: Iterable[str]) -> None:
    """Give an `AssumptionWarning` for each different sentence."""
    for sentence in dict.fromkeys(sentences):
        warn(sentence, AssumptionWarning)
