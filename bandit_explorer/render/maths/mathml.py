"""A formula as MathML that leaves ziamath nothing to guess: fonts, styles, limits and spaces."""

import html
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from ziamath.styles import MathVariant, styledstr
from ziamath.zmath import apply_mstyle

from bandit_explorer.lessons.latex_tokens import LatexError
from bandit_explorer.render.maths import atoms, dialect

ACCENTED_LETTER = "accented-letter"  # This is the class of a single letter under an accent.

_EM = 1 / 1.333  # This is a true em, in ziamath's ems.
_POINTS_IN_EM = 10
_GREATEST_TOTAL_LENGTH = 150  # In ems, or in any larger unit.
_LABEL_CHARACTER_WIDTH = 0.5  # In ems.
_LENGTHS = ("width", "lspace", "height", "depth", "voffset", "linethickness")
_ALPHABETS = {
    "double-struck": "double",
    "script": "script",
    "fraktur": "fraktur",
    "sans-serif": "sans",
    "monospace": "mono",
}
# latex2mathml gives these signs where LaTeX sets others.
_SIGNS = {"-": "−", "*": "∗", "·": "⋅", "~": "∼", "★": "⋆"}
_ITALIC_SIGNS = set("ϵϑϰϕϱϖ∂")  # ziamath would leave these upright.
_NARROW_ACCENTS = {"^": "ˆ"}
_WIDE_ACCENTS = {"^": "\N{COMBINING CIRCUMFLEX ACCENT}", "~": "\N{COMBINING TILDE}"}
_WITH_LIMITS = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}


class _TableStyle(NamedTuple):
    is_displayed: bool
    column_gap: float  # These lengths are in ems.
    row_gap: float
    least_row_height: float


TABLE_STYLES = {
    "aligned": _TableStyle(True, column_gap=0.0, row_gap=0.5, least_row_height=1.15),
    "gathered": _TableStyle(True, column_gap=1.0, row_gap=0.5, least_row_height=1.15),
    "matrix": _TableStyle(False, column_gap=1.0, row_gap=0.2, least_row_height=1.1),
    "stack": _TableStyle(False, column_gap=0.3, row_gap=0.15, least_row_height=0.0),
}


def mathml_of(latex: str, inline: bool) -> Element:
    """A formula's MathML. An `inline` one has the compact style of a line of text."""
    # Read as inline, no sum has limits yet. They depend on the style at its own place.
    root = convert_to_element(dialect.rewritten(latex), display="inline")
    del root.attrib["xmlns"]
    root.set("display", "inline" if inline else "block")
    _check_lengths(root)
    for element in root.iter():
        if element.text:
            element.text = html.unescape(element.text)
    root = apply_mstyle(root)
    _mend(root, is_displayed=not inline, is_script=False)
    return root


def _check_lengths(root: Element) -> None:
    """Refuse lengths so great that a bracket or a brace takes minutes to build."""
    total = 0.0
    for element in root.iter():
        for key in _LENGTHS:
            length = element.get(key, "")
            if number := re.search(r"[\d.]+(e\d+)?|inf|nan", length):
                total += float(number[0]) / (_POINTS_IN_EM if length.endswith("pt") else 1)
    if not total <= _GREATEST_TOTAL_LENGTH:
        raise LatexError("has a length that is too great")


def _mend(element: Element, *, is_displayed: bool, is_script: bool) -> None:
    """Mend an element and all in it, given the style of its place."""
    if "displaystyle" in element.attrib:
        is_displayed = element.get("displaystyle") == "true"
        is_script = element.get("scriptlevel", "0") != "0"
    if element.tag in atoms.TOKENS:
        _mend_token(element)
        if is_script and element.text == "⋆":  # The font's star is large for an exponent.
            element.set("scriptlevel", "2")
        return
    if element.get("class") in TABLE_STYLES:
        is_displayed = _style_table(element[0], TABLE_STYLES[element.attrib["class"]])
    if element.tag in _WITH_LIMITS:
        kind = element[0].get("class")
        if kind == "limits" or (kind == "displaylimits" and is_displayed):
            element.tag = _WITH_LIMITS[element.tag]

    for position, child in enumerate(element):
        is_small = element.tag in (*atoms.SCRIPTED, "mroot") and position > 0
        if is_small and element.tag in ("mover", "munder") and child.tag == "mo":
            _mend_accent(element)
        elif is_small or element.tag == "mfrac":
            # The parts of a displayed fraction have the style of a line of text.
            is_child_script = is_small or is_script or not is_displayed
            _mend(child, is_displayed=False, is_script=is_child_script)
            child.attrib.setdefault("displaystyle", "false")
        else:
            _mend(child, is_displayed=is_displayed, is_script=is_script)
    if element.tag in ("mover", "munderover") and element[1].tag == "mpadded":
        _lengthen_arrow(element)
    if element.tag in ("mrow", "mtd", "mphantom", "mpadded"):
        atoms.space_out(element, is_script=is_script)


def _mend_token(token: Element) -> None:
    text = token.text or ""
    if token.tag != "mtext":
        text = _SIGNS.get(text, text)
        token.text = text
        kind = atoms.kind_of(token)
        token.set("class", kind)
        if kind != "ord" and not text.startswith("\\"):
            token.tag = "mo"
        if kind == "op" and len(text) == 1:
            token.set("largeop", "true")
    token.attrib.update(lspace="0", rspace="0", movablelimits="false")
    if token.get("fence") != "true" and token.get("stretchy") != "true":
        token.set("stretchy", "false")
    for key in ("minsize", "maxsize"):
        if key in token.attrib:
            token.set(key, _length(float(token.attrib[key].removesuffix("em"))))
    _apply_font(token)


def _apply_font(token: Element) -> None:
    """Write a token in the characters of its alphabet, such as 𝟙 for a double-struck 1."""
    is_italic_sign = token.tag != "mtext" and token.text in _ITALIC_SIGNS
    font = token.get("mathvariant", "italic" if is_italic_sign else "normal")
    if font == "normal" or (token.text or "").startswith("\\"):
        return
    alphabet = next((short for name, short in _ALPHABETS.items() if name in font), "serif")
    is_italic = "italic" in font and token.tag != "mn"
    variant = MathVariant(alphabet, italic=is_italic, bold="bold" in font)
    token.text = styledstr(token.text or "", variant)
    token.set("mathvariant", "normal")


def _mend_accent(accented: Element) -> None:
    """Choose the sign of an accent. A wide one grows only over several characters."""
    base, accent = accented
    character_count = len("".join(base.itertext()))
    if character_count == 1 and accented.tag == "mover" and atoms.kind_of(accented) == "ord":
        accented.set("class", ACCENTED_LETTER)
    is_wide = accent.get("stretchy") != "false" and character_count > 1
    text = accent.text or ""
    accent.text = (_WIDE_ACCENTS if is_wide else _NARROW_ACCENTS).get(text, text)


def _lengthen_arrow(labelled: Element) -> None:
    r"""Make the arrow of an \xrightarrow about as long as its labels."""
    arrow, *labels = labelled
    character_count = max(len("".join(label.itertext())) for label in labels)
    arrow.set("width", _length(1 + _LABEL_CHARACTER_WIDTH * character_count))
    for label in labels:
        label.tag = "mrow"  # Its padding would push it off the centre.


def _style_table(table: Element, style: _TableStyle) -> bool:
    """Give a table its gaps, and return whether its cells are in the displayed style."""
    table.set("displaystyle", "true" if style.is_displayed else "false")
    table.set("columnspacing", _length(style.column_gap))
    table.set("rowspacing", _length(style.row_gap))
    if not style.least_row_height:
        table.set("scriptlevel", "1")
    height = _length(0.7 * style.least_row_height)
    depth = _length(0.3 * style.least_row_height)
    for row in table:
        for cell in row:
            cell.insert(0, Element("mspace", height=height, depth=depth))
    return style.is_displayed


def _length(ems: float) -> str:
    return f"{ems * _EM:.3f}em"
