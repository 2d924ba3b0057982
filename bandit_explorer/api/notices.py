"""Warnings to a script, placed at the script's own line."""

import inspect
import warnings


def warn(notice: str) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and str(frame.f_globals.get("__name__")).startswith("bandit_explorer."):
        frame, level = frame.f_back, level + 1
    warnings.warn(notice, stacklevel=level)
