"""A user's words in LaTeX, where they stay words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_TEX_ROWS

# This matches all but Latin, plain Greek, punctuation, superscripts, subscripts and a few signs,
# which LaTeX can set without a package.
_OTHER_SCRIPTS = re.compile("([^ -\u017fΑ-Ωα-ω\u2010-\u209c−≤≥≈∞√→]+)")
_EXPONENT = re.compile(r"e\+?(?P<sign>-?)0*(?P<digits>\d+)")
# Numbers of these sizes are written in full, where four digits would need a power of ten.
_LEAST_IN_FULL = 1e4
_TOO_LARGE_FOR_FULL = 1e12


def escaped(text: str) -> str:
    """Text as LaTeX, in braces: a leading [ or * would be read as an option of a \\\\ before it."""
    printable = "".join(filter(str.isprintable, text))
    pieces = []
    for part in _OTHER_SCRIPTS.split(printable):
        pieces.append(_foreign(part) if _OTHER_SCRIPTS.match(part) else _plain(part))
    return "{" + "".join(pieces) + "}"


def _plain(text: str) -> str:
    # It is imported on first use, which keeps the launch short.
    from pylatexenc.latexencode import unicode_to_latex

    latex: str = unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False)
    return latex.replace("|", r"\textbar{}")  # The default font encoding would print a dash.


def _foreign(word: str) -> str:
    """A word as typed if the engine or preamble can set it; else its code points, not an error."""
    # This expands to a 1 under a Unicode engine, and to a 1 if the first character is declared.
    can_set = rf"\ifdefined\Umathchar1\fi\ifcsname u8:\detokenize{{{word[0]}}}\endcsname1\fi"
    codes = " ".join(f"U+{ord(character):04X}" for character in word)
    return rf"\ifnum0{can_set}>0 {word}\else[{codes}]\fi{{}}"


def table(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The lines of a `tabular` whose first row is its heading. Numbers keep four digits."""
    heading, *body = islice(rows, MAX_TEX_ROWS + 2)  # One row too many is enough to refuse.
    if len(body) > MAX_TEX_ROWS:
        raise BanditError(
            f"The chart has more than the limit of {MAX_TEX_ROWS:,} rows for LaTeX; save it as CSV"
        )
    yield rf"\begin{{tabular}}{{{'r' * len(heading)}}}"
    yield _row(heading) + r" \hline"
    yield from map(_row, body)
    yield r"\end{tabular}"


def _row(cells: Sequence[object]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(value: object) -> str:
    if value is None:
        return "--"
    if isinstance(value, float):
        return f"${_number(value)}$"
    # A table guards a name against spreadsheets with an apostrophe, which print has no use for.
    return escaped(re.sub(r"^'(?=\s*[-=+@])", "", str(value)))


def _number(value: float) -> str:
    if _LEAST_IN_FULL <= abs(value) < _TOO_LARGE_FOR_FULL:
        return f"{value:.0f}"
    text = _EXPONENT.sub(r" \\times 10^{\g<sign>\g<digits>}", f"{value:.4g}")
    return text.replace("inf", r"\infty")
