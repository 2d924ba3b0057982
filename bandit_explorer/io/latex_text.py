"""A user's words in LaTeX, where they stay words."""

import re

from pylatexenc.latexencode import unicode_to_latex

# All but Latin, plain Greek, punctuation, scripts and a few signs, which need no package.
_OTHER_SCRIPTS = re.compile("([^ -\u017fΑ-Ωα-ω\u2010-\u209c−≤≥≈∞√→]+)")


def escaped(text: str) -> str:
    """Text as LaTeX, in braces: a leading [ or * would be read as an option of a \\\\ before it."""
    parts = _OTHER_SCRIPTS.split("".join(filter(str.isprintable, text)))
    return "{" + "".join((_plain, _foreign)[n % 2](part) for n, part in enumerate(parts)) + "}"


def _plain(text: str) -> str:
    latex: str = unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False)
    return latex.replace("|", r"\textbar{}")  # else a dash, in the default font encoding


def _foreign(word: str) -> str:
    """A word as typed if the engine or preamble can set it; else its code points, not an error."""
    able = rf"\ifdefined\Umathchar1\fi\ifcsname u8:\detokenize{{{word[0]}}}\endcsname1\fi"
    codes = " ".join(f"U+{ord(character):04X}" for character in word)
    return rf"\ifnum0{able}>0 {word}\else[{codes}]\fi{{}}"
