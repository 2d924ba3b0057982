"""LaTeX set in ordinary characters, such as 1 + t ln²(t), for a label or a list of titles.

This needs no typesetter, and the result takes the font, the weight and the colour of its line.
"""

import re
import unicodedata
from collections.abc import Iterator

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_OPERATORS = {"ln", "log", "exp", "min", "max", "lim", "sup", "inf"}
_SIGNS = {"cdot": "·", "times": "×", "le": "≤", "ge": "≥", "infty": "∞", "sum": "∑"}
_SPACES = {",", ";", " ", "quad", "qquad"}
_IGNORED = {"left", "right", "!", "displaystyle", "big", "Big"}
_FONTS = {"text", "mathrm", "mathit", "mathbf", "underbrace"}
_FONTS |= {"mathbb", "mathbbm", "mathds", "mathcal", "mathscr", "mathsf", "boldsymbol", "bm"}
_FRACTIONS = {"frac", "dfrac", "tfrac"}
_ACCENTS = {
    "hat": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "bar": "\N{COMBINING MACRON}",
    "tilde": "\N{COMBINING TILDE}",
}
_SCRIPTS = {
    "^": dict(zip("0123456789+−()./tTKNnk*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾·ᐟᵗᵀᴷᴺⁿᵏ*", strict=True)),
    "_": dict(zip("0123456789+−()tikn", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₜᵢₖₙ", strict=True)),
}
_BRACKETED = re.compile(r"\([^()]*\)")
_NEGATIVE_NUMERATOR = re.compile(r"^\((−[\d.]+)\)(?=/)")  # In t^((−1)/3) it needs no brackets.
_ONE_TERM = re.compile(r"[\d.]+|(ln|log|exp|\w?[\u0300-\u036f]?)[⁰¹²³⁴-ₜᵢ]*")
_FACTOR_FOLLOWS = re.compile(r"\s*[\w(√·×]")


def text_of(latex: str) -> str:
    """A formula on one line, with brackets wherever a fraction or a root needs them."""
    return " ".join(_group(iter(_TOKEN.findall(latex))).split())


def _group(tokens: Iterator[str]) -> str:
    """The text of the tokens up to the next closing brace, or else to the end."""
    pieces = []
    for token in tokens:
        if token == "}":
            break
        pieces.append((token.removeprefix("\\") in _FRACTIONS, _piece(token, tokens)))
    text = ""
    for is_fraction, piece in reversed(pieces):
        # Without brackets, a factor would seem to belong to the denominator.
        needs_brackets = is_fraction and _FACTOR_FOLLOWS.match(text)
        text = (f"({piece})" if needs_brackets else piece) + text
    return text


def _argument(tokens: Iterator[str]) -> str:
    token = next((token for token in tokens if not token.isspace()), "")
    return _piece(token, tokens)


def _piece(token: str, tokens: Iterator[str]) -> str:
    """The text of one token, which takes any arguments that it has from `tokens`."""
    if token == "{":
        return _group(tokens)
    if token in _SCRIPTS:
        script = _argument(tokens).replace(" ", "")
        return _script(token, _NEGATIVE_NUMERATOR.sub(r"\1", script))
    if token.startswith("\\"):
        return _command(token.removeprefix("\\"), tokens)
    return token.replace("-", "−")


def _script(sign: str, text: str) -> str:
    """An exponent or a subscript. It is written after its sign if it has no small characters."""
    small = _SCRIPTS[sign]
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return sign + (text if len(text) == 1 else f"({text})")


def _command(name: str, tokens: Iterator[str]) -> str:
    if name in _FRACTIONS:
        above, below = _argument(tokens), _argument(tokens)
        if re.search("[+−/]", _outside_brackets(above)[1:]):
            above = f"({above})"
        return f"{above}/{_as_one_term(below)}"
    if name == "sqrt":
        return f"√{_as_one_term(_argument(tokens))}"
    if name in _ACCENTS:
        return _argument(tokens) + _ACCENTS[name]
    if name == "operatorname":  # A star after it asks for limits.
        operator = _argument(tokens)
        return _argument(tokens) if operator == "*" else operator
    if name in _FONTS:
        return _argument(tokens)
    if name in _SPACES:
        return " "
    if name in _IGNORED:
        return ""
    if name in _OPERATORS or not name.isalpha():
        return name
    return _symbol(name)


def _as_one_term(text: str) -> str:
    """The text, in brackets unless it is one number, symbol, call or root."""
    text = text.strip()
    outside = _outside_brackets(text).removeprefix("√")
    is_one = _ONE_TERM.fullmatch(outside)
    is_product = "(" in text and len(outside) == 1  # Such is 2(t + 1).
    return text if is_one and not is_product else f"({text})"


def _outside_brackets(text: str) -> str:
    while _BRACKETED.search(text):
        text = _BRACKETED.sub("", text)
    return text


def _symbol(name: str) -> str:
    """The character that a command stands for; or its name, if there is none."""
    if name in _SIGNS:
        return _SIGNS[name]
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except KeyError:
        # No typed formula needs this table, so the first paint never waits for it.
        from latex2mathml.symbols_parser import convert_symbol

        code = convert_symbol(f"\\{name}")
        return chr(int(code, 16)) if code else name
