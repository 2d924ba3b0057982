"""A user's words in LaTeX, where they stay words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_TEX_ROWS

# This matches all but Latin, plain Greek, punctuation, superscripts, subscripts and a few signs,
# which LaTeX can set without a package.
_OTHER_SCRIPTS = re.compile("([^ -\u017fǪǫΑ-Ωα-ω\u2009-\u209c−≤≥≈∞√→]+)")
# A bare article's font encoding lacks these characters. T1 has them, and needs no package.
_T1_ONLY = "«»‹›„‚ÐðÞþĐđŊŋĄąĘęĮįŲų"
# pylatexenc gives these a command of some package, or none.
_OWN_COMMANDS = {
    "|": r"\textbar{}",  # The default font encoding would print a dash.
    "\N{NON-BREAKING HYPHEN}": r"\mbox{-}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
    "\N{THIN SPACE}": r"\,",
    "\N{REVERSED PRIME}": "`",
    "ŉ": "'n",
    "Ǫ": r"{\fontencoding{T1}\selectfont\k{O}}",
    "ǫ": r"{\fontencoding{T1}\selectfont\k{o}}",
}
_EXPONENT = re.compile(r"e\+?(?P<sign>-?)0*(?P<digits>\d+)")
# Numbers of these sizes are written in full, where four digits would need a power of ten.
_LEAST_IN_FULL = 1e4
_TOO_LARGE_FOR_FULL = 1e12


def escaped(text: str) -> str:
    """Text as LaTeX, in braces: a leading [ or * would be read as an option of a \\\\ before it."""
    printable = "".join(sign for sign in text if sign.isprintable() or sign in _OWN_COMMANDS)
    pieces = []
    for part in _OTHER_SCRIPTS.split(printable):
        pieces.append(_foreign(part) if _OTHER_SCRIPTS.match(part) else "".join(map(_plain, part)))
    return "{" + "".join(pieces) + "}"


@cache  # pylatexenc takes long over each call, and there are few such characters.
def _plain(character: str) -> str:
    # It is imported on first use, which keeps the launch short.
    from pylatexenc.latexencode import unicode_to_latex

    if character in _OWN_COMMANDS:
        return _OWN_COMMANDS[character]
    latex: str = unicode_to_latex(
        character, unknown_char_policy="unihex", unknown_char_warning=False
    )
    if character in _T1_ONLY:
        return rf"{{\fontencoding{{T1}}\selectfont{latex}}}"
    return latex


def _foreign(word: str) -> str:
    """A word as typed if the engine or preamble can set it; else its code points, not an error."""
    # This expands to a 1 under a Unicode engine, and to a 1 if all the characters are declared.
    tests = [rf"\ifcsname u8:\detokenize{{{sign}}}\endcsname" for sign in dict.fromkeys(word)]
    can_set = r"\ifdefined\Umathchar1\fi" + "".join(tests) + "1" + r"\fi" * len(tests)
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
