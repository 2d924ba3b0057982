"""Finding the formulas in a page's words, between any of the delimiters that people write."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENVIRONMENTS = (
    "equation|displaymath|math|align|alignat|flalign|gather|multline|eqnarray"
    "|aligned|gathered|split|cases|array|[pbBvV]?matrix"
)
_MATHS = (
    r"\$\$(?P<dollars>.+?)\$\$"
    r"|\\\[(?P<brackets>(?:\\.|[^\\])+?)\\\]"
    r"|\\\((?P<parentheses>(?:\\.|[^\\])+?)\\\)"
    rf"|(?P<environment>\\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}.*?\\end\{{(?P=name)\}})"
    r"|(?P<dollar>\$)"
    r"|\\."  # An escaped character is skipped.
)
_FENCED_CODE = r"^[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t]*(?P=fence)|\Z)"
_INLINE_CODE = r"(?<!`)(?P<ticks>`+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)"
_FLAGS = re.DOTALL | re.MULTILINE
_MATHS_ALONE = re.compile(_MATHS, _FLAGS)
_MATHS_OR_CODE = re.compile(f"{_FENCED_CODE}|{_INLINE_CODE}|{_MATHS}", _FLAGS)

# A \text may hold dollar signs of its own.
_SINGLE_DOLLARS = re.compile(
    r"\$((?:\\(?:text[a-z]*|mbox)\{[^{}]*\}|\\.|[^$\\])++)\$(?!\d)", re.DOTALL
)
_SIGN_OF_MATHS = re.compile(r"[\\^_=]")
_PROSE_WORD = re.compile(r"[^\W\d]{2}(?![\w(])")
_LETTER = re.compile(r"[^\W\d]")

# These are what is left of commands such as \theta once TOML has read their \t as a tab. The
# shortest might also start an indented line.
_TAB_FOR_COMMAND = re.compile(
    r"\t(heta|imes|ext[a-z]*|ilde|frac|binom|riangle[a-z]*|herefore|hinspace|anh)(?![A-Za-z])"
    r"|(?<![\n\t])\t(o|op|au|an|ag|r|t)(?![A-Za-z])"
)


class FoundFormula(NamedTuple):
    """A formula, and the part of the text that it takes with its delimiters."""

    start: int
    end: int
    latex: str
    displayed: bool  # It has a line to itself.


def formulas_in(text: str, *, has_code: bool = True) -> Iterator[FoundFormula]:
    """A text's formulas, in order. If it `has_code`, nothing between backticks is a formula."""
    pattern = _MATHS_OR_CODE if has_code else _MATHS_ALONE
    position = 0
    while match := pattern.search(text, position):
        formula = _formula_of(match)
        if formula:
            yield formula
        position = formula.end if formula else match.end()


def _formula_of(match: re.Match[str]) -> FoundFormula | None:
    for group in ("dollars", "brackets", "environment"):
        if match[group]:
            return FoundFormula(*match.span(), match[group], displayed=match["name"] != "math")
    if match["parentheses"]:
        return FoundFormula(*match.span(), match["parentheses"], displayed=False)
    if match["dollar"]:
        pair = _SINGLE_DOLLARS.match(match.string, match.start())
        if pair and _holds_maths(pair):
            return FoundFormula(*pair.span(), pair[1], displayed=False)
    return None


def _holds_maths(pair: re.Match[str]) -> bool:
    """Whether two dollar signs enclose a formula, and are not those of two prices.

    As in Pandoc, they do if they hug their content. With a space inside, it must look like maths.
    """
    inside = pair[1]
    if inside == inside.strip():
        return True
    before = pair.string[: pair.start()].rstrip(" \xa0")
    after = pair.string[pair.end() : pair.end() + 1]
    if after.isalnum() or after == "\\":  # The second sign opens a formula.
        return False
    if _SIGN_OF_MATHS.search(inside):
        return True
    if "\n" in inside or _PROSE_WORD.search(inside) or before[-1:].isdigit():
        return False
    is_padded = inside.startswith(" ") and inside.endswith(" ") and not inside.isspace()
    return is_padded or _LETTER.search(inside) is not None


def has_lost_backslash(text: str) -> bool:
    r"""Whether TOML's double quotes have made a control character of a command such as \beta."""
    if any(control in text for control in "\b\f\r"):
        return True
    inside_dollars = re.split(r"\$\$?", text)[1:-1:2]
    return any(_TAB_FOR_COMMAND.search(latex) for latex in inside_dollars)
