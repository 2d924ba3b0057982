"""Keeping Python's exceptions out of Qt, where one can be a segmentation fault."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from PySide6.QtCore import QRectF

Class = TypeVar("Class", bound=type)

# Qt leaves these methods abstract, so it has no version to fall back on, yet it needs a result.
_STAND_INS = {"rowCount": 0, "columnCount": 0, "boundingRect": QRectF()}


def overrides(cls: type) -> dict[str, Callable[..., Any]]:
    """Qt's own version of each method that the class replaces."""
    qt_bases = (base for base in cls.__mro__ if base.__module__.startswith("PySide6"))
    qt_base = next(qt_bases, None)
    return {
        name: getattr(qt_base, name)
        for name, method in vars(cls).items()
        if inspect.isfunction(method) and not name.startswith("_") and hasattr(qt_base, name)
    }


def guarded(cls: Class) -> Class:
    """Guard a class: if a method that Qt calls raises, that is reported and Qt's own stands in."""
    for name, inherited in overrides(cls).items():
        setattr(cls, name, _guard(vars(cls)[name], inherited, _STAND_INS.get(name)))
    return cls


def _guard(method: Callable[..., Any], inherited: Callable[..., Any], last_resort: Any) -> Any:
    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception:
            sys.excepthook(*sys.exc_info())
        try:
            return inherited(*arguments)
        except Exception:
            return last_resort

    return call
