"""Which classes of a file are policies, as far as reading it can tell."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache

from bandit_explorer.model.class_code.conventions import (
    BANDIT,
    CHOOSING,
    LEARNING,
    PLAIN_REWARD,
    POLICY,
    is_a_pull,
)

# Parsing raises one of these for a text that is no Python, or is nested too deeply.
NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)
_KEPT_FILES = 32


class Likeness(IntEnum):
    """How surely a class is the policy that is wanted. The surest is the greatest."""

    NONE = 0
    CHOOSES_OR_LEARNS = 1
    HAS_BOTH_NAMES = 2
    PULLS_A_BANDIT = 3
    CHOOSES_AND_LEARNS = 4
    NAMED = 5  # The user has named the class, or its method that chooses.


def parse_quietly(text: bytes) -> ast.Module:
    """A file's tree. Python warns of its slips when it is run, and need not do so twice."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def likenesses(text: bytes, helpers: Iterable[bytes], choose: str) -> dict[str, Likeness]:
    """How much each class at the top level of a file is like a policy.

    Args:
        text: The file. If it is no Python, one of `NOT_PYTHON` is raised.
        helpers: The files that it imports, which may hold base classes.
        choose: The name that the method which chooses an arm should have.
    """
    own = _classes(text)
    known = _all_classes((*helpers, text))
    return {each.name: _likeness(list(_methods(each.name, known)), choose) for each in own}


def _likeness(methods: list[ast.FunctionDef], choose: str) -> Likeness:
    # A base class leaves the choosing to its subclasses, but a policy may well learn nothing.
    written = [each.name for each in methods if not all(map(_does_nothing, each.body))]
    if choose != "choose" and choose in written:
        return Likeness.NAMED
    chooses = any(map(CHOOSING.fullmatch, written))
    learns = any(PLAIN_REWARD.fullmatch(name) for each in methods for name in _parameters(each))
    if "choose" in written or (chooses and learns):
        return Likeness.CHOOSES_AND_LEARNS
    if _pulls_a_bandit(methods):
        return Likeness.PULLS_A_BANDIT
    if chooses and any(LEARNING.fullmatch(each.name) for each in methods):
        return Likeness.HAS_BOTH_NAMES
    return Likeness.CHOOSES_OR_LEARNS if chooses or learns else Likeness.NONE


def _pulls_a_bandit(methods: list[ast.FunctionDef]) -> bool:
    """Whether a class is handed a bandit and pulls it, and is no mere loop for other policies."""
    parameters = [name for each in methods for name in _parameters(each)]
    if not any(map(BANDIT.fullmatch, parameters)) or any(map(POLICY.fullmatch, parameters)):
        return False
    for node in (node for each in methods for node in ast.walk(each)):
        match node:
            case ast.Attribute(ast.Name(owner) | ast.Attribute(attr=owner), name):
                if BANDIT.fullmatch(owner) and is_a_pull(name):
                    return True
    return False


@lru_cache(maxsize=_KEPT_FILES)
def methods_of(texts: tuple[bytes, ...], class_name: str) -> dict[str, list[str]]:
    """The names of the parameters of each of a class's methods. Later texts win."""
    parameters: dict[str, list[str]] = {}
    for method in _methods(class_name, _all_classes(texts)):
        parameters.setdefault(method.name, _parameters(method))
    return parameters


def _parameters(method: ast.FunctionDef) -> list[str]:
    return [each.arg for each in ast.walk(method.args) if isinstance(each, ast.arg)]


def _all_classes(texts: Iterable[bytes]) -> list[ast.ClassDef]:
    classes = []
    for text in texts:
        with suppress(*NOT_PYTHON):
            classes += _classes(text)
    return classes


def _classes(text: bytes) -> list[ast.ClassDef]:
    return [node for node in parse_quietly(text).body if isinstance(node, ast.ClassDef)]


def _methods(name: str, known: list[ast.ClassDef]) -> Iterator[ast.FunctionDef]:
    """The methods of the last class of this name, and then those of its bases."""
    unvisited = list(known)
    waiting = [name]
    while waiting:
        wanted = waiting.pop(0)
        versions = [each for each in unvisited if each.name == wanted]
        if not versions:
            continue
        latest = versions[-1]
        unvisited.remove(latest)  # In a notebook, `class A(A)` extends the version before.
        yield from (node for node in latest.body if isinstance(node, ast.FunctionDef))
        waiting += [ast.unparse(base).split(".")[-1] for base in latest.bases]


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise() | ast.Return():
            return "NotImplemented" in ast.unparse(statement)
    return False
