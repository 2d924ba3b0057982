"""The libraries that a class's file imports for its own experiments, and that a run can do without.

Those that draw are never loaded: a stand-in takes every call and does nothing. Any other import
that is not found is passed over. It becomes the error only once the class misses one of its names.
"""

import ast
import builtins
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, NamedTuple, Self

import numpy as np

from bandit_explorer.model.class_code.installed import is_installed
from bandit_explorer.model.class_code.name_use import DEFINITIONS, NameUse

_DRAWING = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "IPython", "ipywidgets"}
# numpy has dropped these names, which the code of older courses still uses.
_OLD_NUMPY_NAMES = {"float": float, "int": int, "Inf": np.inf, "infty": np.inf, "NaN": np.nan}
_NEARLY_EQUAL = 0.85
_PASS_OVER = "__pass_over_import__"  # Under this name, a user's module finds `_pass_over`.
_TRIED_IMPORT = """
try:
    pass
except {error} as __error__:
    {function}(__error__, {names})
"""


class _FailedImport(NamedTuple):
    error: ModuleNotFoundError
    names: list[str]  # It would have set these.


_failed_imports: list[_FailedImport] = []  # These are of the present run.


def missing() -> list[str]:
    """The modules that the present run has not found."""
    return list(dict.fromkeys(str(each.error.name) for each in _failed_imports))


def cause_of(error: BaseException) -> ModuleNotFoundError | None:
    """The error of the import that would have given the name which `error` misses, if any."""
    if not (isinstance(error, NameError) and error.name):
        return None
    for each in _failed_imports:
        # After `import maths`, it is `math` that is missed.
        if "*" in each.names or get_close_matches(error.name, each.names, cutoff=_NEARLY_EQUAL):
            return each.error
    return None


def _pass_over(error: ImportError | NameError, names: list[str]) -> None:
    """Go on without some names, if what they lack is a module that is not found."""
    cause = error if isinstance(error, ModuleNotFoundError) else cause_of(error)
    if isinstance(error, ImportError) and not cause:  # A helper may have passed over the name.
        wanted = (
            each for each in _failed_imports for name in each.names if repr(name) in error.msg
        )
        cause = next((each.error for each in wanted), None)
    if not cause:
        raise error
    _failed_imports.append(_FailedImport(cause, names))


class _Nothing:
    """A stand-in for a library that draws, and for anything that comes of it."""

    __all__ = ()

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):  # numpy and `copy` ask for these, to learn what an object is.
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> Self:
        return self

    def __getitem__(self, key: object) -> Self:
        return self

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> Iterator[Self]:
        return iter((self, self))  # This serves `figure, axes = plt.subplots()`.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __or__(self, other: object) -> Self:
        return self  # This serves an annotation such as `plt.Axes | None`.


def _stand_in(library: str) -> _Nothing:
    nothing = _Nothing()
    if library == "pylab":  # It also hands on numpy's names.
        for module in (np, np.linalg, np.random):
            names = [name for name in module.__all__ if not hasattr(builtins, name)]
            vars(nothing).update({name: getattr(module, name) for name in names})
        vars(nothing).update(np=np, plt=nothing)
        vars(nothing)["__all__"] = [name for name in vars(nothing) if not name.startswith("_")]
    return nothing


@contextmanager
def doing_without(helpers: frozenset[str]) -> Iterator[None]:
    """A block in which a user's own code gets stand-ins, unless it means one of its `helpers`.

    The names that it adds to `builtins` and to numpy are left for the caller to take back.
    """
    usual_import = builtins.__import__
    replaced = _DRAWING - helpers

    def import_or_stand_in(
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        library = name.partition(".")[0]
        if library in replaced and level == 0:
            importer = (globals or {}).get("__file__")
            if importer and not is_installed(importer):
                return _stand_in(library)
        return usual_import(name, globals, locals, fromlist, level)

    _failed_imports.clear()
    vars(np).update(_OLD_NUMPY_NAMES)
    vars(builtins).update(
        {"__import__": import_or_stand_in, _PASS_OVER: _pass_over, "xrange": range}
    )
    try:
        yield
    finally:
        vars(builtins)["__import__"] = usual_import


def with_optional_imports(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A file's top level, in which an import that is not found is passed over."""
    rewritten: list[ast.stmt] = []
    for statement in statements:
        match statement:
            case ast.Import(names):  # In `import gym, math`, the second must not need the first.
                for name in names:
                    single = ast.copy_location(ast.Import([name]), statement)
                    rewritten.append(_tried(single))
            case ast.ImportFrom(module, names, level) if module != "__future__":
                for name in names:
                    part = ast.copy_location(ast.ImportFrom(module, [name], level), statement)
                    rewritten.append(_tried(part))
            case _:
                rewritten.append(statement)
    return rewritten


def with_optional_definitions(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A helper's top level, in which `class Coins(gym.Env)` is passed over if `gym` was."""
    times_defined = Counter(each.name for each in statements if isinstance(each, DEFINITIONS))
    return [
        # An earlier definition must not take the place of one that is passed over.
        _tried(each, NameError)
        if isinstance(each, DEFINITIONS) and times_defined[each.name] == 1
        else each
        for each in statements
    ]


def _tried(statement: ast.stmt, error: type[Exception] = ImportError) -> ast.Try:
    names = sorted(NameUse.of(statement).sets)
    text = _TRIED_IMPORT.format(error=error.__name__, function=_PASS_OVER, names=names)
    (attempt,) = ast.parse(text).body
    assert isinstance(attempt, ast.Try)
    for node in ast.walk(attempt):
        ast.copy_location(node, statement)
    attempt.body = [statement]
    return attempt
