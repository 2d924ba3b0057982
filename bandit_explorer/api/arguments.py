"""Checking the arguments of the public functions, which mean the same wherever they occur.

Numbers and choices are left to the fields that declare them, which name them in the same way.
"""

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from numbers import Real
from types import UnionType
from typing import Any, ParamSpec, TypeVar

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Flag, Number, Text, listed
from bandit_explorer.io.tables.limits import MAX_COLUMNS
from bandit_explorer.model.scenario import Scenario

P = ParamSpec("P")
T = TypeVar("T")
Check = Callable[[Any], object]  # gives the value to use, or raises a `BanditError`


def path(value: object) -> object:
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    with suppress(UnicodeError):
        if isinstance(name, str) and name and b"\0" not in os.fsencode(name):
            return value
    raise BanditError(f"must be a file's name, not {quoted(value)}")


def path_or(kinds: type | UnionType, wanted: str) -> Check:
    def check(value: object) -> object:
        if isinstance(value, str | os.PathLike):
            return path(value)
        if not isinstance(value, kinds):
            raise BanditError(f"must be {wanted}, not {quoted(value)}")
        return value

    return check


def _scenario(value: object) -> object:
    if not isinstance(value, Scenario):
        is_name = isinstance(value, str | os.PathLike)
        remedy = "; load reads one from a file or a built-in name" if is_name else ""
        raise BanditError(f"must be a Scenario, not {quoted(value)}{remedy}")
    return value


def scenario_first(value: object) -> object:
    """The check of a scenario that is followed by a path."""
    if isinstance(value, str | os.PathLike):
        raise BanditError(f"must be a Scenario, not {quoted(value)}; the file's name comes second")
    return _scenario(value)


def _progress(value: Any) -> object:
    if value is False:
        return None
    if not (callable(value) and _takes_one(value)):
        raise BanditError(f"must be a function of the share done, like print, not {quoted(value)}")
    return value


def _takes_one(function: Callable[..., object]) -> bool:
    try:
        with suppress(ValueError):  # a built-in function may have no signature
            inspect.signature(function).bind(0.0)
    except TypeError:
        return False
    return True


def _column(value: object) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, Real):
        raise BanditError(f"must be a heading, or a number from 1, not {quoted(value)}")
    return Number("", "", 1, MAX_COLUMNS, whole=True).clean(value)


def _win(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        Number("", "").clean(value)
    elif not isinstance(value, str | bool):
        raise BanditError(f"must be the word that counts as 1, not {quoted(value)}")
    return str(value)


def _executor(value: object) -> object:
    if isinstance(value, type) or not callable(getattr(value, "submit", None)):
        raise BanditError(f"must be an executor such as ProcessPoolExecutor(), not {quoted(value)}")
    return value


_CHECKS: dict[str, Check] = {
    "scenario": _scenario,
    "path": path,
    "progress": _progress,
    "executor": _executor,
    "columns": lambda value: tuple(map(_column, listed(value, "a list of columns"))),
    "win": _win,
    **dict.fromkeys(("arm", "reward", "weight", "out_of"), _column),
    **dict.fromkeys(("allow_code", "beats", "notes", "wide"), Flag("", "").clean),
    **dict.fromkeys(("vary", "sheet", "decimal", "encoding"), Text("", "").clean),
}


def checked(**own: Check) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Check each argument by its name, before the call. `own` checks come before the usual ones."""
    checks = _CHECKS | own

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        signature = inspect.signature(function)

        @wraps(function)
        def call(*arguments: P.args, **keywords: P.kwargs) -> T:
            try:
                given = signature.bind(*arguments, **keywords)
            except TypeError as error:
                raise TypeError(f"{function.__name__}() {error}") from None
            for name, value in given.arguments.items():
                if name in checks and value is not signature.parameters[name].default:
                    with inside(name):
                        given.arguments[name] = checks[name](value)
            return function(*given.args, **given.kwargs)

        return call

    return decorate
