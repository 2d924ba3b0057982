"""Checking the arguments of the public functions, which mean the same wherever they occur.

Numbers and choices are left to the fields that declare them, which name them in the same way.
"""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from types import UnionType
from typing import Any, ParamSpec, TypeVar

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Flag, Text
from bandit_explorer.model.scenario import Scenario

P = ParamSpec("P")
T = TypeVar("T")
Check = Callable[[Any], object]  # It gives the value to use, or raises a `BanditError`.

check_flag = Flag("", "").clean
check_text = Text("", "").clean


def check_path(value: object) -> object:
    """Accept a text or a path that the system could take for a file's name."""
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not (isinstance(name, str) and _could_name_a_file(name)):
        raise BanditError(f"must be a file's name, not {quoted(value)}")
    return value


def _could_name_a_file(name: str) -> bool:
    try:
        return name != "" and b"\0" not in os.fsencode(name)
    except UnicodeError:
        return False


def path_or(kinds: type | UnionType, wanted: str) -> Check:
    """A check that accepts a path or an instance of `kinds`. `wanted` says so in its error."""

    def check(value: object) -> object:
        if isinstance(value, str | os.PathLike):
            return check_path(value)
        if not isinstance(value, kinds):
            raise BanditError(f"must be {wanted}, not {quoted(value)}")
        return value

    return check


SCENARIO_OR_FILE = path_or(Scenario, "a Scenario, a file or a built-in name")


def _check_scenario(value: object) -> object:
    if not isinstance(value, Scenario):
        is_name = isinstance(value, str | os.PathLike)
        remedy = "; load reads one from a file or a built-in name" if is_name else ""
        raise BanditError(f"must be a Scenario, not {quoted(value)}{remedy}")
    return value


def scenario_before_path(value: object) -> object:
    """Check a scenario that is followed by a path, so that the two may have been swapped."""
    if isinstance(value, str | os.PathLike):
        raise BanditError(f"must be a Scenario, not {quoted(value)}; the file's name comes second")
    return _check_scenario(value)


def _check_progress(value: Any) -> object:
    if value is False:
        return None
    if not (callable(value) and _takes_one_argument(value)):
        raise BanditError(f"must be a function of the share done, like print, not {quoted(value)}")
    return value


def _takes_one_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind(0.0)
    except ValueError:  # A built-in function may have no signature, and is then trusted.
        return True
    except TypeError:
        return False
    return True


def _check_executor(value: object) -> object:
    if isinstance(value, type) or not callable(getattr(value, "submit", None)):
        raise BanditError(f"must be an executor such as ProcessPoolExecutor(), not {quoted(value)}")
    return value


_USUAL_CHECKS: dict[str, Check] = {
    "scenario": _check_scenario,
    "path": check_path,
    "progress": _check_progress,
    "executor": _check_executor,
    "allow_code": check_flag,
    "vary": check_text,
    "class_name": check_text,
    "setup": check_text,
    "choose": check_text,
    "update": check_text,
}


def checked(**own_checks: Check) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A decorator that checks each argument by its name, unless it has its default value.

    Args:
        **own_checks: By an argument's name, a check to use in place of the usual one, if any.
    """
    checks = _USUAL_CHECKS | own_checks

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
