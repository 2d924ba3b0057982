"""TeX's spacing of a row. Each part is an atom of some kind, and the kinds decide the gaps."""

from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

from latex2mathml.symbols_parser import SYMBOLS_FILE

TOKENS = ("mi", "mo", "mn", "mtext")
SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")

_KINDS = ("ord", "op", "bin", "rel", "open", "close", "punct", "inner")
_OPERATORS = ("op", "limits", "displaylimits")
# The table of symbols gives these signs other kinds than LaTeX does.
_SIGN_KINDS = {
    **dict.fromkeys("./|‖⊤⊥△†⋮", "ord"),
    **dict.fromkeys(":∥∣⟂", "rel"),
    **dict.fromkeys("*∗-−⋅·∖", "bin"),
    **dict.fromkeys("…⋯", "inner"),
    **dict.fromkeys("!?", "close"),
}
# A binary operator after one of these is a sign, as in (-1).
_BEFORE_SIGN = ("", "op", "bin", "rel", "open", "punct")
_AFTER_SIGN = ("", "rel", "close", "punct")
_THIN = "0.125em"  # ziamath's em is a third too long, so this is TeX's sixth of an em.


@cache
def _symbol_kinds() -> dict[str, str]:
    kinds = {}
    for line in Path(SYMBOLS_FILE).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            code, _, _, _, _, category, *_ = line.split("^")
            if category.removeprefix("math") in _KINDS:
                kinds[chr(int(code, 16))] = category.removeprefix("math")
    return kinds | _SIGN_KINDS


def kind_of(element: Element) -> str:
    """The kind of atom that an element is, before its neighbours are considered."""
    named = element.get("class", "")
    if named in _OPERATORS:
        return "op"
    if named in _KINDS:
        return named
    if element.tag in ("mi", "mo"):
        text = element.text or ""
        if len(text) > 1 and text[0].isalpha():  # It is a function's name.
            return "op"
        return _symbol_kinds().get(text, "ord")
    if element.tag in SCRIPTED:
        base = element[0]
        # In \overset{a}{=}, the braces make no group.
        if element.tag in ("mover", "munder") and len(base) == 1 and not base.get("class"):
            base = base[0]
        return kind_of(base)
    if element.tag == "mrow" and len(element) > 1 and element[0].get("fence") == "true":
        return "inner" if element[-1].get("fence") == "true" else "ord"
    return "ord"


def space_out(row: Element, *, is_script: bool) -> None:
    """Put the spaces between the atoms of a row."""
    children = list(row)
    places = [place for place, child in enumerate(children) if not _is_space(child)]
    kinds = [_kind_in_row(children[place]) for place in places]
    for position, kind in enumerate(kinds):
        before = kinds[position - 1] if position > 0 else ""
        after = kinds[position + 1] if position + 1 < len(kinds) else ""
        if kind == "bin" and (before in _BEFORE_SIGN or after in _AFTER_SIGN):
            kinds[position] = "ord"
    for position in reversed(range(1, len(kinds))):
        width = _gap(kinds[position - 1], kinds[position], is_script)
        if not width and children[places[position]].tag == "mroot":
            width = "thickmathspace"  # ziamath would set its index against an exponent before it.
        if width:
            row.insert(places[position], Element("mspace", width=width))


def _is_space(element: Element) -> bool:
    return element.tag == "mspace" and element.get("linebreak") is None


def _kind_in_row(element: Element) -> str:
    """As `kind_of`, but a growing delimiter opens or closes, and a line break has no kind."""
    if element.tag == "mspace":
        return ""
    if element.get("fence") == "true" and element.get("form") in ("prefix", "postfix"):
        return "open" if element.get("form") == "prefix" else "close"
    return kind_of(element)


def _gap(left: str, right: str, is_script: bool) -> str:
    """The width of the space between two kinds of atom. It is empty if there is none."""
    pair = (left, right)
    if "" in pair or left == "open":
        return ""
    if pair in (("ord", "op"), ("op", "ord"), ("op", "op"), ("close", "op"), ("inner", "op")):
        return _THIN
    if is_script:
        return ""
    if left == "punct":
        return _THIN
    if right in ("close", "punct"):
        return _THIN if pair == ("inner", "punct") else ""
    if "rel" in pair:
        return "" if left == right else "thickmathspace"
    if "bin" in pair:
        return "mediummathspace"
    return _THIN if "inner" in pair else ""
