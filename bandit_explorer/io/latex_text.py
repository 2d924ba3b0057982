"""A user's words in LaTeX, where they stay words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_TEX_ROWS

# All but Latin, plain Greek, punctuation, scripts and a few signs, which need no package.
_OTHER_SCRIPTS = re.compile("([^ -\u017fΑ-Ωα-ω\u2010-\u209c−≤≥≈∞√→]+)")


def escaped(text: str) -> str:
    """Text as LaTeX, in braces: a leading [ or * would be read as an option of a \\\\ before it."""
    parts = _OTHER_SCRIPTS.split("".join(filter(str.isprintable, text)))
    return "{" + "".join((_plain, _foreign)[n % 2](part) for n, part in enumerate(parts)) + "}"


def _plain(text: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex  # on use, which keeps the launch short

    latex: str = unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False)
    return latex.replace("|", r"\textbar{}")  # else a dash, in the default font encoding


def _foreign(word: str) -> str:
    """A word as typed if the engine or preamble can set it; else its code points, not an error."""
    able = rf"\ifdefined\Umathchar1\fi\ifcsname u8:\detokenize{{{word[0]}}}\endcsname1\fi"
    codes = " ".join(f"U+{ord(character):04X}" for character in word)
    return rf"\ifnum0{able}>0 {word}\else[{codes}]\fi{{}}"


def table(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The lines of a `tabular` whose first row is its heading. Numbers keep four digits."""
    heading, *body = islice(rows, MAX_TEX_ROWS + 2)
    if len(body) > MAX_TEX_ROWS:
        raise BanditError(
            f"The chart has more than the limit of {MAX_TEX_ROWS:,} rows for LaTeX; save it as CSV"
        )
    yield rf"\begin{{tabular}}{{{'r' * len(heading)}}}"
    for number, row in enumerate([heading, *body]):
        yield " & ".join(map(_cell, row)) + r" \\" + r" \hline" * (number == 0)
    yield r"\end{tabular}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
        return (
            "$"
            + re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text).replace("inf", r"\infty")
            + "$"
        )
    # A table guards a name against spreadsheets with an apostrophe, which print has no use for.
    return "--" if value is None else escaped(re.sub(r"^'(?=\s*[-=+@])", "", str(value)))
