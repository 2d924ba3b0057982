"""Warnings to a script, placed at the script's own line."""

import inspect
import warnings
from collections.abc import Iterable


class AssumptionWarning(UserWarning):
    """The warning that a result comes from a policy whose assumption the arms break."""


def warn(notice: str, category: type[Warning] = UserWarning) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and str(frame.f_globals.get("__name__")).startswith("bandit_explorer."):
        frame, level = frame.f_back, level + 1
    warnings.warn(notice, category, stacklevel=level)


def warn_of_assumptions(sentences: Iterable[str]) -> None:
    for sentence in dict.fromkeys(sentences):
        warn(sentence, AssumptionWarning)
