"""A typed formula in LaTeX, with brackets only where a reader needs them."""

import ast
import re
import unicodedata
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from bandit_explorer.base.expression import parse
from bandit_explorer.base.typed_numbers import as_typed

_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|rho|sigma|tau|phi|chi"
    "|psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_WRAPPERS = {"sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|"}
_LN = r"\ln"
_OPERATOR_NAMES = {"log": _LN, "log2": r"\log_2", "log10": r"\log_{10}"}


class _Binding(IntEnum):
    """How tightly a piece of a formula holds together, from the loosest."""

    SUM = 0
    QUOTIENT = 1  # It is written with a slash.
    PRODUCT = 2
    FRACTION = 3  # Powers and calls hold together as tightly as a stacked fraction.
    ATOM = 4


class _Piece(NamedTuple):
    latex: str
    binding: _Binding

    def as_operand(self, needed: _Binding) -> str:
        """The LaTeX, in brackets if it binds more loosely than its place needs."""
        return self.latex if self.binding >= needed else _bracketed(self.latex)


def latex_of(tree: ast.expr, symbols: Mapping[str, str]) -> str:
    """A parsed formula in LaTeX.

    `symbols` has the LaTeX for each name, or a placeholder `<name>` where a number will go.
    """
    return _piece(tree, {"e": "e", "pi": r"\pi", **symbols}).latex


def time_formula_latex(text: str) -> str:
    """A typed formula in t, T and K, such as an f(t), in LaTeX. This may raise `BanditError`."""
    return latex_of(parse(text), {name: name for name in "tTK"})


def symbol_of(name: str) -> str:
    """A constant's name as maths: `c`, `alpha` and `c_1` as they would be in print."""
    stem = re.sub(r"(?<=.)(_\w+|\d+)$", "", name)
    subscript = name.removeprefix(stem).replace("_", "")
    symbol = _symbol_of_stem(stem)
    return rf"{symbol}_{{\mathrm{{{subscript}}}}}" if subscript else symbol


def _symbol_of_stem(stem: str) -> str:
    if _GREEK.fullmatch(stem):
        return rf"\{stem} "
    if len(stem) == 1 and unicodedata.name(stem, "").startswith("GREEK"):
        return stem
    # A source's notation renames some letters, but leaves alone those inside a font command.
    font = r"\mathit" if len(stem) == 1 else r"\mathrm"
    letters = stem.replace("_", "") or "?"
    return f"{font}{{{letters}}}"


def _piece(node: ast.expr, symbols: Mapping[str, str], is_small: bool = False) -> _Piece:
    """A node's LaTeX. In a fraction or an exponent it `is_small`, and divides with a slash."""
    if isinstance(node, ast.Name):
        return _Piece(symbols[node.id], _Binding.ATOM)
    if isinstance(node, ast.Constant):
        assert isinstance(node.value, float)
        return _number(node.value)
    if isinstance(node, ast.UnaryOp):
        sign = "-" if isinstance(node.op, ast.USub) else "+"
        operand = _piece(node.operand, symbols, is_small)
        return _Piece(sign + operand.as_operand(_Binding.QUOTIENT), _Binding.SUM)
    if isinstance(node, ast.Call):
        arguments = [_piece(argument, symbols, is_small) for argument in node.args]
        return _call(ast.unparse(node.func), arguments)
    assert isinstance(node, ast.BinOp)
    is_division = isinstance(node.op, ast.Div)
    is_power = isinstance(node.op, ast.Pow)
    left = _piece(node.left, symbols, is_small or is_division)
    right = _piece(node.right, symbols, is_small or is_division or is_power)
    if is_division:
        return _quotient(left, right, is_small)
    if is_power:
        return _power(node, left, right)
    if isinstance(node.op, ast.Mult):
        return _product(left, right)
    return _sum(left, "+" if isinstance(node.op, ast.Add) else "-", right)


def _number(value: float) -> _Piece:
    mantissa, _, exponent = as_typed(value).replace("inf", "∞").partition("e")
    if exponent:
        return _Piece(rf"{mantissa} \cdot 10^{{{exponent}}}", _Binding.PRODUCT)
    return _Piece(mantissa, _Binding.ATOM)


def _call(name: str, arguments: list[_Piece]) -> _Piece:
    inside = ", ".join(argument.latex for argument in arguments)
    if name in _WRAPPERS:
        return _Piece(_WRAPPERS[name] % inside, _Binding.FRACTION)
    operator = _OPERATOR_NAMES.get(name, f"\\{name}")
    return _Piece(operator + _bracketed(inside), _Binding.FRACTION)


def _power(node: ast.BinOp, base: _Piece, exponent: _Piece) -> _Piece:
    """A power. A plain number as the power of a logarithm goes on its name, as in ln²(t)."""
    is_logarithm = isinstance(node.left, ast.Call) and base.latex.startswith(_LN)
    if is_logarithm and isinstance(node.right, ast.Constant):
        argument = base.latex.removeprefix(_LN)
        return _Piece(f"{_LN}^{{{exponent.latex}}}{argument}", _Binding.FRACTION)
    return _Piece(f"{{{base.as_operand(_Binding.ATOM)}}}^{{{exponent.latex}}}", _Binding.FRACTION)


def _quotient(above: _Piece, below: _Piece, is_small: bool) -> _Piece:
    if is_small:
        latex = f"{above.as_operand(_Binding.PRODUCT)}/{below.as_operand(_Binding.FRACTION)}"
        return _Piece(latex, _Binding.QUOTIENT)
    return _Piece(rf"\frac{{{above.latex}}}{{{below.latex}}}", _Binding.FRACTION)


def _product(left: _Piece, right: _Piece) -> _Piece:
    first = left.as_operand(_Binding.PRODUCT)
    second = right.as_operand(_Binding.PRODUCT)
    # Without a dot, a number, a placeholder or a fraction would seem to run into its neighbour.
    needs_dot = re.match(r"\{*[\d<]|\\frac", second) or first.endswith(">")
    between = r" \cdot " if needs_dot else " "
    return _Piece(first + between + second, _Binding.PRODUCT)


def _sum(left: _Piece, sign: str, right: _Piece) -> _Piece:
    may_need_brackets = sign == "-" or right.latex.startswith(("-", "+"))
    second = right.as_operand(_Binding.QUOTIENT) if may_need_brackets else right.latex
    return _Piece(f"{left.latex} {sign} {second}", _Binding.SUM)


def _bracketed(latex: str) -> str:
    is_tall = r"\frac" in latex or r"\sqrt" in latex
    return rf"\left({latex}\right)" if is_tall else f"({latex})"
