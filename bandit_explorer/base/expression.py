"""Typed formulas: read as a lecturer writes them, and evaluated without running code."""

import ast
import itertools
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted


class Vocabulary(NamedTuple):
    """The names that one kind of formula may use."""

    variables: tuple[str, ...]
    example: str
    takes_constants: bool = False  # any other name stands for a number that is given with it


OF_TIME = Vocabulary(("t", "T", "K"), "1 + t*log(t)^2")

_FUNCTIONS: dict[str, tuple[int, Callable[..., Floats]]] = {
    "log": (1, np.log),
    "ln": (1, np.log),
    "log2": (1, np.log2),
    "log10": (1, np.log10),
    "exp": (1, np.exp),
    "sqrt": (1, np.sqrt),
    "abs": (1, np.abs),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
}
_CONSTANTS = {"e": math.e, "pi": math.pi}
_OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,  # overflows to inf at once, where 9**9**9 in integers never ends
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_SIGNS = str.maketrans(
    {"−": "-", "·": "*", "⋅": "*", "×": "*", "√": " sqrt ", "π": " pi ", "{": "(", "}": ")"}
)
# What books, LaTeX and Python add to plain maths, and what stands for it here.
_DIALECTS = {
    r"\\(?:cdot|times)(?![a-z])": "*",
    r"\\(?:left|right)(?![a-z])|\\[,;! ]|^\s*\$|\$\s*$": " ",
    r"\\[dt]?frac": " frac ",
    r"\b(?:np|numpy|math)\.(?:(m(?:in|ax))imum)?": r"\1",
    r"\\(?=[A-Za-z])": " ",
}
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NAME = r"[^\W\d]\w*"

Names = Mapping[str, Floats | float]


def evaluate(text: str, rounds: Floats, arm_count: int, horizon: int) -> Floats:
    """A formula in t, T and K at each round; inf or NaN where it overflows or is undefined."""
    names: dict[str, Floats | float] = {"t": rounds, "T": float(horizon), "K": float(arm_count)}
    return np.broadcast_to(value_of(parse(text), names), rounds.shape)


def value_of(tree: ast.expr, names: Names) -> Floats:
    with np.errstate(all="ignore"):
        return np.asarray(_as_function(tree)(names), np.float64)


@lru_cache(maxsize=1024)
def _as_function(node: ast.expr) -> Callable[[Names], Any]:
    """A parsed formula as nested calls of numpy, which a run can afford to make in every round."""
    if isinstance(node, ast.Name) and node.id not in _CONSTANTS:
        return itemgetter(node.id)
    if isinstance(node, ast.Name | ast.Constant):
        number = _CONSTANTS[node.id] if isinstance(node, ast.Name) else node.value
        return lambda names: number
    operation: Callable[..., Any]
    if isinstance(node, ast.Call):
        operation, operands = _FUNCTIONS[ast.unparse(node.func)][1], node.args
    elif isinstance(node, ast.UnaryOp):
        operation, operands = _OPERATORS[type(node.op)], [node.operand]
    else:
        assert isinstance(node, ast.BinOp)
        operation, operands = _OPERATORS[type(node.op)], [node.left, node.right]
    first, last = _as_function(operands[0]), _as_function(operands[-1])
    if len(operands) == 1:
        return lambda names: operation(first(names))
    return lambda names: operation(first(names), last(names))


@lru_cache(maxsize=256)
def parse(text: str, vocabulary: Vocabulary = OF_TIME) -> ast.expr:
    """A formula's syntax tree, of numbers, names, arithmetic and known calls only."""
    tokens, example = _tokens(text, vocabulary), vocabulary.example
    if not tokens:
        raise BanditError(f"is empty; type a formula, such as {example}")
    if tokens.count("(") != tokens.count(")"):
        raise BanditError("has a bracket without its partner")
    tokens = _with_products(_with_calls(_with_quotients(tokens)))
    # Python reads numbered stand-ins, since a constant may be called `lambda`.
    names = {f"_{at}": token for at, token in enumerate(tokens) if _is_name(token)}
    words = (f"_{at}" if f"_{at}" in names else token for at, token in enumerate(tokens))
    unreadable = BanditError(f"{quoted(text)} is not a complete formula; write it like {example}")
    try:
        tree = ast.parse(" ".join(words).replace("^", "**"), mode="eval").body
    except SyntaxError:
        raise unreadable from None
    allowed = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Load, ast.Constant, *_OPERATORS)
    for node in ast.walk(tree):
        if not isinstance(node, allowed):
            raise unreadable
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func)
            count = _FUNCTIONS[name][0]
            if len(node.args) != count:  # a ufunc would write its result into a spare argument
                raise BanditError(f"{name} takes {count} argument{'s' * (count > 1)}")
    return tree


def names_in(tree: ast.expr) -> list[str]:
    """The variables and given constants of a formula, in the order in which they first appear."""
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    names = dict.fromkeys(node.id for node in sorted(nodes, key=lambda node: node.col_offset))
    return [name for name in names if name not in _FUNCTIONS and name not in _CONSTANTS]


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


def _tokens(text: str, vocabulary: Vocabulary) -> list[str]:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0> ", text)
    text = unicodedata.normalize("NFKC", text)
    for spelling, plain in _DIALECTS.items():
        text = re.sub(spelling, plain, text)
    text = re.sub(r"^\s*f\s*\(\s*t\s*\)\s*=", "", text.translate(_SIGNS).replace("**", "^"))
    if re.search(r"[0-9],[0-9]", text) and not re.search("min|max", text, re.IGNORECASE):
        raise BanditError("has a comma in a number; write decimals with a point, as in 1.5")
    name = _NAME if vocabulary.takes_constants else r"[^\W\d]+"
    words = re.findall(rf"{_NUMBER}|log10\b|log2\b|{name}|\S", text)
    pairs = itertools.pairwise([*words, ""])
    return [token for word, after in pairs for token in _known(word, after, vocabulary)]


def _known(word: str, after: str, vocabulary: Vocabulary) -> list[str]:
    if re.fullmatch(_NUMBER, word):
        return [repr(float(word)).replace("inf", "1e999")]
    if word in (*vocabulary.variables, *_CONSTANTS, "frac") or word in "+-*/^(),":
        return [word]
    if word.lower() in _FUNCTIONS:
        return [word.lower()]
    parts = "|".join([*(name for name in vocabulary.variables if len(name) == 1), "log", "ln"])
    if re.fullmatch(f"({parts})+", word):  # written without spaces, as in 2KT or tlog(t)
        return re.findall(parts, word)
    if vocabulary.takes_constants and re.fullmatch(_NAME, word):
        if after != "(":
            return [word]
        raise BanditError(
            f"has no function {quoted(word)}; use {', '.join(_FUNCTIONS)}, "
            f"or write {word}*(...) to multiply"
        )
    if word in ("alpha", "α"):
        raise BanditError(f"needs a number in place of {word}, as in t*log(t)^1.5")
    raise BanditError(
        f"does not know {quoted(word)}; use {', '.join(vocabulary.variables)}, numbers, "
        f"+ - * / ^ and {', '.join(_FUNCTIONS)}"
    )


def _is_name(token: str) -> bool:
    return token not in _FUNCTIONS and re.fullmatch(_NAME, token) is not None


def _is_value(token: str) -> bool:
    return _is_name(token) or token[0].isdigit()


def _operand_end(tokens: list[str], start: int) -> int:
    """Where the number, name or bracketed group at `start` ends; `start` if there is none."""
    if start < len(tokens) and _is_value(tokens[start]):
        return start + 1
    if tokens[start : start + 1] == ["("]:
        steps = ((token == "(") - (token == ")") for token in tokens[start:])
        for length, depth in enumerate(itertools.accumulate(steps), 1):
            if depth == 0:
                return start + length
    return start


def _with_quotients(tokens: list[str]) -> list[str]:
    """Spell LaTeX's `frac(a)(b)` as `((a)/(b))`."""
    for at in reversed([at for at, token in enumerate(tokens) if token == "frac"]):
        middle = _operand_end(tokens, at + 1)
        if (end := _operand_end(tokens, middle)) == middle:
            raise BanditError(r"needs two parts after \frac, as in \frac{1}{t}")
        above, below = tokens[at + 1 : middle], tokens[middle:end]
        tokens = [*tokens[:at], "(", *above, "/", *below, ")", *tokens[end:]]
    return tokens


def _with_calls(tokens: list[str]) -> list[str]:
    """Spell `log t` as `(log(t))` and `log^2(t)` as `(log(t))^2`, innermost call first."""
    for at in reversed([at for at, token in enumerate(tokens) if token in _FUNCTIONS]):
        name = tokens[at]
        start = _operand_end(tokens, at + 2) if tokens[at + 1 : at + 2] == ["^"] else at + 1
        end = _operand_end(tokens, start)
        if end == start:
            raise BanditError(f"needs an argument after {name}, as in {name}(t)")
        argument, power, rest = tokens[start:end], tokens[at + 1 : start], tokens[end:]
        bracketed = argument[0] == "("
        if not bracketed and rest and (rest[0] in "^/" or _is_value(rest[0])):
            raise BanditError(
                f"is ambiguous after {name}; bracket its argument, as in {name}(t)^2 or {name}(2*t)"
            )
        call = [name, *argument] if bracketed else [name, "(", *argument, ")"]
        tokens = [*tokens[:at], "(", *call, ")", *power, *rest]
    return tokens


def _with_products(tokens: list[str]) -> list[str]:
    """Spell `2 t (t + 1)` as `2*t*(t + 1)`."""
    spelled = tokens[:1]
    for at, (left, right) in enumerate(itertools.pairwise(tokens)):
        if (left == ")" or _is_value(left)) and (right == "(" or _is_value(right)):
            if right[0].isdigit() or tokens[max(at - 1, 0)] == "/":  # "t 2", or "t/2K"
                raise BanditError("is ambiguous where two terms meet; put a * or brackets there")
            spelled.append("*")
        spelled.append(right)
    return spelled
