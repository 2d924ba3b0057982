"""Typed formulas: read as a lecturer writes them, and evaluated without running code."""

import ast
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.expression_tokens import CONSTANTS, FUNCTIONS, explicit_tokens, is_name
from bandit_explorer.base.expression_tokens import Vocabulary as Vocabulary

OF_TIME = Vocabulary(("t", "T", "K"), "1 + t*log(t)^2")

_OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,  # It overflows to inf at once, while integers never finish 9**9**9.
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_ALLOWED_NODES = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Load, ast.Constant, *_OPERATORS)

Names = Mapping[str, Floats | float]


def evaluate(text: str, rounds: Floats, arm_count: int, horizon: int) -> Floats:
    """A formula in t, T and K at each round; inf or NaN where it overflows or is undefined."""
    names: dict[str, Floats | float] = {"t": rounds, "T": float(horizon), "K": float(arm_count)}
    return np.broadcast_to(value_of(parse(text), names), rounds.shape)


def value_of(tree: ast.expr, names: Names) -> Floats:
    """The value of a parsed formula, given the value of each name in it."""
    with np.errstate(all="ignore"):
        return np.asarray(_as_function(tree)(names), np.float64)


@lru_cache(maxsize=1024)
def _as_function(node: ast.expr) -> Callable[[Names], Any]:
    """A parsed formula as nested calls of numpy, which a run can afford to make in every round."""
    if isinstance(node, ast.Name) and node.id not in CONSTANTS:
        return itemgetter(node.id)
    if isinstance(node, ast.Name | ast.Constant):
        number = CONSTANTS[node.id] if isinstance(node, ast.Name) else node.value
        return lambda names: number
    if isinstance(node, ast.Call):
        return _applied(FUNCTIONS[ast.unparse(node.func)], node.args)
    if isinstance(node, ast.UnaryOp):
        return _applied(_OPERATORS[type(node.op)], [node.operand])
    assert isinstance(node, ast.BinOp)
    return _applied(_OPERATORS[type(node.op)], [node.left, node.right])


def _applied(operation: np.ufunc, operands: list[ast.expr]) -> Callable[[Names], Any]:
    """The function that applies an operation to the values of its one or two operands."""
    first = _as_function(operands[0])
    if len(operands) == 1:
        return lambda names: operation(first(names))
    second = _as_function(operands[1])
    return lambda names: operation(first(names), second(names))


@lru_cache(maxsize=256)
def parse(text: str, vocabulary: Vocabulary = OF_TIME) -> ast.expr:
    """A formula's syntax tree, of numbers, names, arithmetic and known calls only."""
    tokens = explicit_tokens(text, vocabulary)
    # Python reads numbered stand-ins for the names, since a constant may be called `lambda`.
    words = [f"_{at}" if is_name(token) else token for at, token in enumerate(tokens)]
    token_of = dict(zip(words, tokens, strict=True))
    unreadable = BanditError(
        f"{quoted(text)} is not a complete formula; write it like {vocabulary.example}"
    )
    try:
        tree = ast.parse(" ".join(words).replace("^", "**"), mode="eval").body
    except SyntaxError:
        raise unreadable from None
    for node in ast.walk(tree):
        if not isinstance(node, _ALLOWED_NODES):
            raise unreadable
        if isinstance(node, ast.Name):
            node.id = token_of.get(node.id, node.id)
        if isinstance(node, ast.Call):
            _check_argument_count(node)
    return tree


def _check_argument_count(call: ast.Call) -> None:
    """Refuse a wrong count. A ufunc would write its result into a spare argument."""
    name = ast.unparse(call.func)
    wanted = FUNCTIONS[name].nin
    if len(call.args) != wanted:
        noun = "argument" if wanted == 1 else "arguments"
        raise BanditError(f"{name} takes {wanted} {noun}")


def names_in(tree: ast.expr) -> list[str]:
    """The variables and given constants of a formula, in the order in which they first appear."""
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    names = dict.fromkeys(node.id for node in sorted(nodes, key=lambda node: node.col_offset))
    return [name for name in names if name not in FUNCTIONS and name not in CONSTANTS]


def plain_text(text: str) -> str:
    """A formula in t, T and K in a spelling that can stand inside another formula."""
    source = ast.unparse(parse(text)).replace(" ** ", "^").replace(" * ", "*").replace(" / ", "/")
    return re.sub(r"\.0(?!\d)", "", source)


def is_free_name(name: str, vocabulary: Vocabulary) -> bool:
    """Whether a formula would read this as a constant of its own."""
    try:
        return names_in(parse(name, vocabulary)) == [name] and name not in vocabulary.variables
    except BanditError:
        return False
