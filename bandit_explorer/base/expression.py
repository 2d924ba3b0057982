"""Typed formulas in t, T and K: read as a lecturer writes them, evaluated without running code."""

import ast
import itertools
import math
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from simpleeval import SimpleEval

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted

_FUNCTIONS: dict[str, tuple[int, Callable[..., Floats]]] = {
    "log": (1, np.log),
    "ln": (1, np.log),
    "log2": (1, np.log2),
    "log10": (1, np.log10),
    "exp": (1, np.exp),
    "sqrt": (1, np.sqrt),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
}
_CONSTANTS = {"e": math.e, "pi": math.pi}
_NAMES = ("t", "T", "K", *_CONSTANTS)
_OPERATORS = {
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
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|log10\b|log2\b|[^\W\d]+|\S")
_EXAMPLE = "1 + t*log(t)^2"


def evaluate(text: str, rounds: Floats, arm_count: int, horizon: int) -> Floats:
    """The formula at each round; inf or NaN where it overflows or is undefined."""
    evaluator = SimpleEval(
        operators=_OPERATORS,
        functions={name: function for name, (_, function) in _FUNCTIONS.items()},
        names={"t": rounds, "T": float(horizon), "K": float(arm_count), **_CONSTANTS},
    )
    with np.errstate(all="ignore"):
        values = evaluator.eval(text, previously_parsed=parse(text))
    return np.broadcast_to(np.asarray(values, np.float64), rounds.shape)


@lru_cache(maxsize=256)
def parse(text: str) -> ast.expr:
    """A formula's syntax tree, of numbers, known names, arithmetic and known calls only."""
    tokens = _tokens(text)
    if not tokens:
        raise BanditError(f"is empty; type a formula in t, such as {_EXAMPLE}")
    if tokens.count("(") != tokens.count(")"):
        raise BanditError("has a bracket without its partner")
    source = " ".join(_with_products(_with_calls(tokens))).replace("^", "**")
    unreadable = BanditError(f"{quoted(text)} is not a complete formula; write it like {_EXAMPLE}")
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError:
        raise unreadable from None
    allowed = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Load, ast.Constant, *_OPERATORS)
    for node in ast.walk(tree):
        if not isinstance(node, allowed):
            raise unreadable
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func)
            count = _FUNCTIONS[name][0]
            if len(node.args) != count:  # a ufunc would write its result into a spare argument
                raise BanditError(f"{name} takes {count} argument{'s' * (count > 1)}")
    return tree


def _tokens(text: str) -> list[str]:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0> ", text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).replace("**", "^")
    text = re.sub(r"^\s*f\s*\(\s*t\s*\)\s*=", "", text)
    if re.search(r"[0-9],[0-9]", text) and not re.search("min|max", text, re.IGNORECASE):
        raise BanditError("has a comma in a number; write decimals with a point, as in 1.5")
    return [part for token in _TOKEN.findall(text) for part in _known(token)]


def _known(token: str) -> list[str]:
    if re.fullmatch(_NUMBER, token):
        return [repr(float(token)).replace("inf", "1e999")]
    if token in _NAMES or token in "+-*/^(),":
        return [token]
    if token.lower() in _FUNCTIONS:
        return [token.lower()]
    if token in ("alpha", "α"):
        raise BanditError(f"needs a number in place of {token}, as in t*log(t)^1.5")
    if re.fullmatch("(t|T|K|log|ln)+", token):  # written without spaces, as in 2KT or tlog(t)
        return re.findall("t|T|K|log|ln", token)
    raise BanditError(
        f"does not know {quoted(token)}; use t, T, K, numbers, + - * / ^ and "
        + ", ".join(_FUNCTIONS)
    )


def _is_value(token: str) -> bool:
    return token in _NAMES or token[0].isdigit()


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
