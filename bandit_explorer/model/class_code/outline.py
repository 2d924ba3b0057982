"""Which classes of a file are policies, as far as reading it can tell."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from bandit_explorer.base.errors import BanditError

# These match what people call the two methods. They help to find a policy, and to suggest a name.
CHOOSING = re.compile(
    r"(?i)(choose|choice|select|pick|pull|play|act|decide|give_?pull|get_?a[rc])\w*"
)
LEARNING = re.compile(r"(?i)(update|learn|observe|feed|tell|record|\w*reward)\w*")
# This matches what people call the parameter that takes a round's context.
CONTEXT = re.compile(r"(?i)context(_?(vec|vector|t))?|ctx|x|x_?t")
_KEPT_FILES = 32


def parse_quietly(text: bytes) -> ast.Module:
    """A file's tree. Python warns of its slips when it is run, and need not do so twice."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def policy_names(text: bytes, helpers: Iterable[bytes], choose: str) -> list[str]:
    """The classes at the top level of a file that are most likely to be policies.

    Args:
        text: The file.
        helpers: The files that it imports, which may hold base classes.
        choose: The name that the method which chooses an arm should have.
    """
    try:
        classes = _classes(text)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise BanditError(f"is not valid Python: {error}".replace("<unknown>, ", "")) from None
    if not classes:
        raise BanditError("defines no class")
    inherited: dict[str, ast.ClassDef] = {}
    for helper in helpers:
        with suppress(SyntaxError, ValueError, RecursionError):
            inherited |= _classes(helper)
    known = inherited | classes

    def having(is_wanted: Callable[[str], object]) -> list[str]:
        """The classes that have a method with a wanted name."""
        return [
            name
            for name in classes
            if any(is_wanted(method.name) for method in _methods(name, known, set()))
        ]

    exact = having(lambda method: method == choose)
    choosing = having(CHOOSING.fullmatch)
    learning = having(LEARNING.fullmatch)
    both = [name for name in choosing if name in learning]
    for candidates in (exact, both, choosing):  # The surest sign comes first.
        if candidates:
            return candidates
    return list(classes)


@lru_cache(maxsize=_KEPT_FILES)
def takes_context(texts: tuple[bytes, ...], class_name: str, choose: str) -> bool:
    """Whether a class's method `choose` has a parameter for the context. Later texts win."""
    known: dict[str, ast.ClassDef] = {}
    for text in texts:
        with suppress(SyntaxError, ValueError, RecursionError):
            known |= _classes(text)
    for method in _methods(class_name, known, set()):
        if method.name == choose:
            parameters = [each for each in ast.walk(method.args) if isinstance(each, ast.arg)]
            return any(CONTEXT.fullmatch(each.arg) for each in parameters)
    return False


def _classes(text: bytes) -> dict[str, ast.ClassDef]:
    return {node.name: node for node in parse_quietly(text).body if isinstance(node, ast.ClassDef)}


def _methods(
    name: str, known: dict[str, ast.ClassDef], seen: set[str]
) -> Iterator[ast.FunctionDef]:
    """The methods of a class and of its bases, less those that are left for a subclass to write."""
    if name in seen or name not in known:
        return
    seen.add(name)
    for node in known[name].body:
        if isinstance(node, ast.FunctionDef) and not all(map(_does_nothing, node.body)):
            yield node
    for base in known[name].bases:
        base_name = ast.unparse(base).split(".")[-1]
        yield from _methods(base_name, known, seen)


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise() | ast.Return():
            return "NotImplemented" in ast.unparse(statement)
    return False
