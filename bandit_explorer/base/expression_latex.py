"""A typed formula in LaTeX, with brackets only where a reader needs them."""

import ast
import re
import unicodedata
from collections.abc import Mapping

from bandit_explorer.base.typed_numbers import as_typed

_SUM, _QUOTIENT, _PRODUCT, _FRACTION, _ATOM = range(5)  # how tightly a piece holds together
_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|rho|sigma|tau|phi|chi"
    "|psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_WRAPPERS = {"sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|"}
_OPERATOR_NAMES = {"log": r"\ln", "log2": r"\log_2", "log10": r"\log_{10}"}

_Piece = tuple[str, int]


def latex_of(tree: ast.expr, symbols: Mapping[str, str]) -> str:
    """A formula with `symbols` for its names: LaTeX, or the places `<name>` of numbers."""
    return _piece(tree, {"e": "e", "pi": r"\pi", **symbols})[0]


def symbol_of(name: str) -> str:
    """A constant's name as maths: `c`, `alpha` and `c_1` as they would be in print."""
    stem = re.sub(r"(?<=.)(_\w+|\d+)$", "", name)
    index = name.removeprefix(stem).replace("_", "")
    if _GREEK.fullmatch(stem):
        symbol = rf"\{stem} "
    elif len(stem) == 1 and unicodedata.name(stem, "").startswith("GREEK"):
        symbol = stem
    else:  # in a font command, where a notation leaves its letters alone
        symbol = rf"\math{'it' if len(stem) == 1 else 'rm'}{{{stem.replace('_', '') or '?'}}}"
    return symbol + rf"_{{\mathrm{{{index}}}}}" * bool(index)


def _piece(node: ast.expr, symbols: Mapping[str, str], is_small: bool = False) -> _Piece:
    """A node's LaTeX. In a fraction or an exponent it `is_small`, and divides with a slash."""
    if isinstance(node, ast.Name):
        return symbols[node.id], _ATOM
    if isinstance(node, ast.Constant):
        assert isinstance(node.value, float)
        mantissa, _, exponent = as_typed(node.value).replace("inf", "∞").partition("e")
        return (rf"{mantissa} \cdot 10^{{{exponent}}}", _PRODUCT) if exponent else (mantissa, _ATOM)
    if isinstance(node, ast.UnaryOp):
        sign = "-" if isinstance(node.op, ast.USub) else "+"
        return sign + _held(_piece(node.operand, symbols, is_small), _QUOTIENT), _SUM
    if isinstance(node, ast.Call):
        return _call(ast.unparse(node.func), [_piece(a, symbols, is_small) for a in node.args])
    assert isinstance(node, ast.BinOp)
    divides, raises = isinstance(node.op, ast.Div), isinstance(node.op, ast.Pow)
    left = _piece(node.left, symbols, is_small or divides)
    right = _piece(node.right, symbols, is_small or divides or raises)
    if divides and is_small:
        return f"{_held(left, _PRODUCT)}/{_held(right, _FRACTION)}", _QUOTIENT
    return _operation(node.op, left, right)


def _call(name: str, arguments: list[_Piece]) -> _Piece:
    inside = ", ".join(text for text, _ in arguments)
    if name in _WRAPPERS:
        return _WRAPPERS[name] % inside, _FRACTION
    operator = _OPERATOR_NAMES.get(name, f"\\{name}")
    return operator + _bracketed(inside), _FRACTION


def _operation(operator: ast.operator, left: _Piece, right: _Piece) -> _Piece:
    if isinstance(operator, ast.Div):
        return rf"\frac{{{left[0]}}}{{{right[0]}}}", _FRACTION
    if isinstance(operator, ast.Pow):
        return f"{{{_held(left, _ATOM)}}}^{{{right[0]}}}", _FRACTION
    if isinstance(operator, ast.Mult):
        first, second = _held(left, _PRODUCT), _held(right, _PRODUCT)
        needs_dot = re.match(r"\{*[\d<]|\\frac", second) or first.endswith(">")
        return first + (r" \cdot " if needs_dot else " ") + second, _PRODUCT
    is_plain_sum = isinstance(operator, ast.Add) and not right[0].startswith(("-", "+"))
    sign = "+" if isinstance(operator, ast.Add) else "-"
    return f"{left[0]} {sign} {right[0] if is_plain_sum else _held(right, _QUOTIENT)}", _SUM


def _held(piece: _Piece, tightness: int) -> str:
    return piece[0] if piece[1] >= tightness else _bracketed(piece[0])


def _bracketed(latex: str) -> str:
    is_tall = r"\frac" in latex or r"\sqrt" in latex
    return rf"\left({latex}\right)" if is_tall else f"({latex})"
