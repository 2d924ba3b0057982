"""Spelling out a typed formula: from a book's, LaTeX's or numpy's notation to plain tokens."""

import itertools
import math
import re
import unicodedata
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.errors import BanditError, quoted

FUNCTIONS: dict[str, np.ufunc] = {
    "log": np.log,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
}
CONSTANTS = {"e": math.e, "pi": math.pi}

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
_LETTERS = r"[^\W\d]+"
_INFINITY = "1e999"  # Python has no literal for infinity, but reads this as one.


class Vocabulary(NamedTuple):
    """The names that one kind of formula may use."""

    variables: tuple[str, ...]
    example: str
    takes_constants: bool = False  # Any other name stands for a number that is given with it.


def explicit_tokens(text: str, vocabulary: Vocabulary) -> list[str]:
    """A formula's tokens, with every product, quotient and call written out."""
    words = _words(_in_plain_spelling(text), vocabulary)
    tokens = []
    for word, next_word in itertools.pairwise([*words, ""]):
        tokens.extend(_tokens_of_word(word, next_word, vocabulary))
    if not tokens:
        raise BanditError(f"is empty; type a formula, such as {vocabulary.example}")
    if tokens.count("(") != tokens.count(")"):
        raise BanditError("has a bracket without its partner")
    return _with_products(_with_calls(_with_quotients(tokens)))


def _in_plain_spelling(text: str) -> str:
    """The text without superscripts, special signs, LaTeX's commands or a leading `f(t) =`."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0> ", text)
    text = unicodedata.normalize("NFKC", text)
    for spelling, plain in _DIALECTS.items():
        text = re.sub(spelling, plain, text)
    text = text.translate(_SIGNS).replace("**", "^")
    return re.sub(r"^\s*f\s*\(\s*t\s*\)\s*=", "", text)


def _words(text: str, vocabulary: Vocabulary) -> list[str]:
    """The numbers, names and single signs of the text. Only a constant's name may have digits."""
    if re.search(r"[0-9],[0-9]", text) and not re.search("min|max", text, re.IGNORECASE):
        raise BanditError("has a comma in a number; write decimals with a point, as in 1.5")
    name = _NAME if vocabulary.takes_constants else _LETTERS
    return re.findall(rf"{_NUMBER}|log10\b|log2\b|{name}|\S", text)


def _tokens_of_word(word: str, next_word: str, vocabulary: Vocabulary) -> list[str]:
    """The tokens that one word stands for, or an error if the vocabulary does not have it."""
    if re.fullmatch(_NUMBER, word):
        return [repr(float(word)).replace("inf", _INFINITY)]
    if word in (*vocabulary.variables, *CONSTANTS, "frac") or word in "+-*/^(),":
        return [word]
    if word.lower() in FUNCTIONS:
        return [word.lower()]
    parts = "|".join([*(name for name in vocabulary.variables if len(name) == 1), "log", "ln"])
    if re.fullmatch(f"({parts})+", word):  # These were run together, as in 2KT or tlog(t).
        return re.findall(parts, word)
    if vocabulary.takes_constants and re.fullmatch(_NAME, word):
        if next_word != "(":
            return [word]
        raise BanditError(
            f"has no function {quoted(word)}; use {', '.join(FUNCTIONS)}, "
            f"or write {word}*(...) to multiply"
        )
    if word in ("alpha", "α"):
        raise BanditError(f"needs a number in place of {word}, as in t*log(t)^1.5")
    raise BanditError(
        f"does not know {quoted(word)}; use {', '.join(vocabulary.variables)}, numbers, "
        f"+ - * / ^ and {', '.join(FUNCTIONS)}"
    )


def is_name(token: str) -> bool:
    """Whether a token is a variable or a constant."""
    return token not in FUNCTIONS and re.fullmatch(_NAME, token) is not None


def _is_value(token: str) -> bool:
    return is_name(token) or token[0].isdigit()


def _operand_end(tokens: list[str], start: int) -> int:
    """Where the number, name or bracketed group at `start` ends; `start` if there is none."""
    if start < len(tokens) and _is_value(tokens[start]):
        return start + 1
    if tokens[start : start + 1] == ["("]:
        depth = 0
        for at, token in enumerate(tokens[start:], start):
            if token == "(":
                depth += 1
            elif token == ")":
                depth -= 1
            if depth == 0:
                return at + 1
    return start


def _with_quotients(tokens: list[str]) -> list[str]:
    """Spell LaTeX's `frac(a)(b)` as `((a)/(b))`."""
    for at in reversed([at for at, token in enumerate(tokens) if token == "frac"]):
        middle = _operand_end(tokens, at + 1)
        end = _operand_end(tokens, middle)
        if end == middle:
            raise BanditError(r"needs two parts after \frac, as in \frac{1}{t}")
        above, below = tokens[at + 1 : middle], tokens[middle:end]
        tokens = [*tokens[:at], "(", *above, "/", *below, ")", *tokens[end:]]
    return tokens


def _with_calls(tokens: list[str]) -> list[str]:
    """Spell `log t` as `(log(t))` and `log^2(t)` as `(log(t))^2`, innermost call first."""
    for at in reversed([at for at, token in enumerate(tokens) if token in FUNCTIONS]):
        name = tokens[at]
        has_power = tokens[at + 1 : at + 2] == ["^"]
        start = _operand_end(tokens, at + 2) if has_power else at + 1
        end = _operand_end(tokens, start)
        if end == start:
            raise BanditError(f"needs an argument after {name}, as in {name}(t)")
        power = tokens[at + 1 : start]
        argument = tokens[start:end]
        rest = tokens[end:]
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
        ends_a_term = left == ")" or _is_value(left)
        starts_a_term = right == "(" or _is_value(right)
        if ends_a_term and starts_a_term:
            left_is_divisor = tokens[max(at - 1, 0)] == "/"
            if right[0].isdigit() or left_is_divisor:  # Examples are "t 2" and "t/2K".
                raise BanditError("is ambiguous where two terms meet; put a * or brackets there")
            spelled.append("*")
        spelled.append(right)
    return spelled
