r"""LaTeX as people write it, rewritten in the part of it that latex2mathml reads correctly.

What the later steps need to know of a group travels as \class{name}{...}.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from latex2mathml.symbols_parser import convert_symbol

from bandit_explorer.lessons.latex_tokens import (
    LatexError,
    Reader,
    is_command_word,
    joined,
    tokens_of,
)
from bandit_explorer.lessons.macros import expanded
from bandit_explorer.render.maths import environments

_SYNONYMS = r"""
\def\label#1{} \def\nonumber{} \def\notag{} \def\qedhere{} \def\allowbreak{} \def\nobreak{}
\def\displaybreak{} \def\xspace{} \def\protect{} \def\relax{} \def\hfill{\quad} \def\vspace#1{}
\def\ensuremath#1{#1} \def\lefteqn#1{#1} \def\mathclap#1{{#1}} \def\shoveleft#1{#1}
\def\shoveright#1{#1} \def\mathnormal#1{{#1}}
\def\mathbbm{\mathbb} \def\mathds{\mathbb} \def\Bbb{\mathbb} \def\mathbbold{\mathbb}
\def\bm{\boldsymbol} \def\pmb{\boldsymbol} \def\bold{\mathbf} \def\vcentcolon{:}
\def\coloneqq{:=} \def\coloneq{:=} \def\eqqcolon{=:} \def\colon{\mathpunct{:}}
\def\iff{\;\Longleftrightarrow\;} \def\implies{\;\Longrightarrow\;}
\def\impliedby{\;\Longleftarrow\;} \def\dotsb{\cdots} \def\dotsm{\cdots} \def\dotsc{\ldots}
\def\argmax{\operatorname*{arg\,max}} \def\argmin{\operatorname*{arg\,min}}
\def\nicefrac#1#2{{}^{#1}\!/_{#2}} \def\sfrac{\nicefrac}
\def\binom#1#2{\left({{#1} \atop {#2}}\right)}
\def\dbinom#1#2{{\displaystyle\binom{#1}{#2}}} \def\tbinom#1#2{{\textstyle\binom{#1}{#2}}}
\def\cfrac{\dfrac} \def\fbox#1{\boxed{\text{#1}}} \def\colorbox#1{\fbox}
\def\cancelto#1#2{\cancel{#2}^{#1}} \def\alert{\textcolor{red}} \def\bmod{\mathbin{\mathrm{mod}}}
\def\substack#1{\begin{subarray}{c}#1\end{subarray}}
"""
_TEXT_FONTS = {
    **dict.fromkeys(
        (r"\text", r"\textrm", r"\textnormal", r"\textup", r"\textsc", r"\mbox", r"\hbox"), r"\text"
    ),
    **dict.fromkeys((r"\textit", r"\emph", r"\textsl"), r"\textit"),
    **{font: font for font in (r"\textbf", r"\textsf", r"\texttt")},
}
_FONT_SWITCHES = {
    r"\rm": r"\mathrm",
    r"\bf": r"\mathbf",
    r"\it": r"\mathit",
    r"\sf": r"\mathsf",
    r"\tt": r"\mathtt",
    r"\cal": r"\mathcal",
}
_MATHS_FONTS = {*_FONT_SWITCHES.values(), r"\mathbb", r"\mathscr", r"\mathfrak", r"\boldsymbol"}
_ATOM_KINDS = {rf"\math{kind}": kind for kind in ("ord", "bin", "rel", "open", "close", "punct")}
# In a displayed formula, the scripts of these stand above and below them.
_WITH_LIMITS = re.compile(
    r"\\(sum|prod|coprod|big(cup|cap|sqcup|vee|wedge|oplus|otimes|odot|uplus)"
    r"|max|min|sup|inf|lim|limsup|liminf|det|gcd|Pr)"
)
_SIZED_DELIMITER = re.compile(r"(?P<size>\\[bB]igg?)(?P<side>[lrm]?)")
_SIDES = {"l": "open", "r": "close", "m": "rel"}
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_BEFORE_CENTRED_DOTS = {*"+-=<>", r"\le", r"\leq", r"\ge", r"\geq", r"\times", r"\cup", r"\cap"}
_LENGTH = re.compile(r"\s*(?P<number>[-+]?(\d+\.?\d*|\.\d+))\s*(?P<unit>[a-z]+)\s*")
_EMS_IN_UNIT = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "mm": 0.285, "cm": 2.85, "in": 7.23}
_MATHS_IN_TEXT = {"$": "$", r"\(": r"\)"}
_SPACES_IN_TEXT = {"~", r"\ ", r"\,", r"\;", r"\:", "\\\\"}
_LIGATURES = {"---": "—", "--": "–", "-": "‐", "``": "“", "''": "”", "`": "‘", "'": "’"}
_LIGATURE = re.compile("|".join(_LIGATURES))


def rewritten(latex: str) -> str:
    """A formula for latex2mathml.

    Raises:
        LatexError: If it cannot be read.
    """
    tokens = tokens_of(expanded(latex, _SYNONYMS))
    tokens = without_comments(tokens)
    tokens += "}" * (tokens.count("{") - tokens.count("}"))  # The editor warns of these.
    return environments.whole_formula(tokens, _maths)


def without_comments(tokens: Sequence[str]) -> list[str]:
    r"""The tokens less each % and the rest of its line. In a \text, a % is taken as meant."""
    reader = Reader(tokens)
    kept = []
    while reader:
        token = reader.take()
        if token in _TEXT_FONTS:
            kept += [token, "{", *reader.argument(), "}"]
        elif token == "%" and reader:
            while reader and reader.take() != "\n":
                pass
        else:
            kept.append(token)
    return kept


def _maths(tokens: Sequence[str]) -> str:
    reader = Reader(tokens)
    pieces = []
    while reader:
        pieces.append(_piece(reader.take(), reader))
    return joined(pieces)


def _piece(token: str, reader: Reader) -> str:
    """One token rewritten, with any arguments that it takes from the reader."""
    if token in _REWRITERS:
        return _REWRITERS[token](token, reader)
    if _WITH_LIMITS.fullmatch(token):
        return _operator(token, reader, "displaylimits")
    if size := _SIZED_DELIMITER.fullmatch(token):
        return _sized_delimiter(size, reader)
    if token.isspace():
        return " "
    if token.removeprefix("\\").isspace():
        return r"\ "
    return token


def _group(token: str, reader: Reader) -> str:
    return f"{{{_maths(reader.until('}'))}}}"


def _script(token: str, reader: Reader) -> str:
    """A script in braces, if it is one character. So x^23 is x² and then 3."""
    if reader.peek().isalnum():
        return f"{token}{{{_maths(reader.argument())}}}"
    return token


def _font(token: str, reader: Reader) -> str:
    # Without the space, latex2mathml takes the command and a single letter for one symbol.
    return f"{token} {{{_maths(reader.argument())}}}"


def _font_switch(token: str, reader: Reader) -> str:
    return f"{_FONT_SWITCHES[token]} {{{_maths(reader.rest_of_part())}}}"


def _atom(token: str, reader: Reader) -> str:
    return rf"\class{{{_ATOM_KINDS[token]}}}{{{_maths(reader.argument())}}}"


def _operator(latex: str, reader: Reader, kind: str) -> str:
    r"""An operator of some kind, unless \limits or \nolimits follows and says otherwise."""
    if reader.accept(r"\limits"):
        kind = "limits"
    elif reader.accept(r"\nolimits"):
        kind = "op"
    return rf"\class{{{kind}}}{{{latex}}}"


def _operator_name(token: str, reader: Reader) -> str:
    kind = "displaylimits" if reader.accept("*") else "op"
    name = _maths(reader.argument()).replace("-", r"\text{‐}")
    return _operator(rf"\mathrm {{{name}}}", reader, kind)


def _maths_operator(token: str, reader: Reader) -> str:
    return _operator(_maths(reader.argument()), reader, "displaylimits")


def _growing_delimiter(token: str, reader: Reader) -> str:
    delimiter = joined(reader.argument())
    return f"{token}{_ANGLES.get(delimiter, delimiter)} "


def _character_of(token: str) -> str:
    """The character that a token stands for. It is empty if there is none."""
    code = convert_symbol(token)
    if code:
        return chr(int(code, 16))
    return token if len(token) == 1 else ""


def _sized_delimiter(size: re.Match[str], reader: Reader) -> str:
    delimiter = joined(reader.argument())
    if delimiter == ".":
        return "{}"
    character = _character_of(_ANGLES.get(delimiter, delimiter))
    if not character:
        raise LatexError(f"has no delimiter after {size[0]}")
    sized = f"{size['size']} {character}"
    return rf"\class{{{_SIDES[size['side']]}}}{{{sized}}}" if size["side"] else sized


def _bar(token: str, reader: Reader) -> str:
    return rf"\class{{{_SIDES[token[1]]}}}{{{token}}}"


def _negation(token: str, reader: Reader) -> str:
    """A relation with a stroke through it, as one character if Unicode has that."""
    struck = _character_of(reader.peek()) + "\N{COMBINING LONG SOLIDUS OVERLAY}"
    negated = unicodedata.normalize("NFC", struck)
    if len(negated) == len(struck):
        return token
    reader.argument()
    return negated


def _dots(token: str, reader: Reader) -> str:
    return r"\cdots" if reader.peek() in _BEFORE_CENTRED_DOTS else r"\ldots"


def _colour(token: str, reader: Reader) -> str:
    """A colour by its name. A mixture such as red!60 counts as its first colour."""
    has_model = reader.option() is not None
    name = joined(reader.argument()).partition("!")[0].strip()
    if has_model or not name:
        name = "black"
    content = reader.argument() if token == r"\textcolor" else reader.rest_of_part()
    return rf"\textcolor{{{name}}}{{{_maths(content)}}}"


def _horizontal_space(token: str, reader: Reader) -> str:
    reader.accept("*")
    length = _LENGTH.fullmatch(joined(reader.argument()))
    if not length or length["unit"] not in _EMS_IN_UNIT:
        raise LatexError(r"has an \hspace whose length cannot be read")
    # ziamath would take a unit such as cm for so many pixels, whatever the size of the type.
    return rf"\hspace{{{float(length['number']) * _EMS_IN_UNIT[length['unit']]:.3f}em}}"


def _line_break(token: str, reader: Reader) -> str:
    environments.skip_row_options(reader)
    return token


def _environment(token: str, reader: Reader) -> str:
    return environments.environment(reader, _maths)


def _text(token: str, reader: Reader) -> str:
    return f"{{{_words(reader.argument(), _TEXT_FONTS[token])}}}"


def _words(tokens: Sequence[str], font: str) -> str:
    r"""The content of a \text, which may hold other fonts and formulas."""
    reader = Reader(tokens)
    pieces = []
    letters = ""
    while reader:
        token = reader.take()
        if token in _MATHS_IN_TEXT:
            inner = f"{{{_maths(reader.until(_MATHS_IN_TEXT[token]))}}}"
        elif token in _TEXT_FONTS:
            inner = _words(reader.argument(), _TEXT_FONTS[token])
        elif token in _FONT_SWITCHES:
            reader.skip_spaces()
            inner = _words(reader.rest(), _TEXT_FONTS.get(rf"\text{token[1:]}", font))
        elif token == "{":
            inner = _words(reader.until("}"), font)
        elif is_command_word(token):
            inner = _piece(token, reader) + " "
        else:
            letters += " " if token.isspace() or token in _SPACES_IN_TEXT else token[-1]
            continue
        pieces += [_letters(letters, font), inner]
        letters = ""
    return "".join(pieces) + _letters(letters, font)


def _letters(letters: str, font: str) -> str:
    if not letters:
        return ""
    letters = _LIGATURE.sub(lambda match: _LIGATURES[match[0]], re.sub(" +", " ", letters))
    escaped = re.sub(r"[{}&]", lambda match: f"&#{ord(match[0])};", letters)
    return f"{font}{{{escaped}}}"


_REWRITERS: dict[str, Callable[[str, Reader], str]] = {
    "{": _group,
    "^": _script,
    "_": _script,
    "\\\\": _line_break,
    r"\begin": _environment,
    r"\operatorname": _operator_name,
    r"\mathop": _maths_operator,
    r"\not": _negation,
    r"\dots": _dots,
    r"\hspace": _horizontal_space,
    **dict.fromkeys((r"\color", r"\textcolor"), _colour),
    **dict.fromkeys((r"\left", r"\middle", r"\right"), _growing_delimiter),
    **dict.fromkeys((r"\lvert", r"\rvert", r"\lVert", r"\rVert"), _bar),
    **dict.fromkeys(_TEXT_FONTS, _text),
    **dict.fromkeys(_MATHS_FONTS, _font),
    **dict.fromkeys(_FONT_SWITCHES, _font_switch),
    **dict.fromkeys(_ATOM_KINDS, _atom),
}
