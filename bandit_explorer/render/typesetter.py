"""Turning LaTeX into SVG with ziamath.

Importing this module takes a quarter of a second, which the first paint should not wait for.
"""

from typing import Any
from xml.etree.ElementTree import Element

from ziamath import operators
from ziamath.config import config
from ziamath.nodes.mrow import Mrow
from ziamath.tex import tex2mml
from ziamath.zmath import Math

_COMBINING_HAT = "&#x00302;"
_NARROW_HAT = "&#x02C6;"
_STRETCHY_SIGNS = {
    sign for (sign, _), traits in operators.operators.items() if "stretchy" in traits
}


def svg_of(latex: str, inline: bool, em: float) -> Element:
    """A formula as an SVG element. An `inline` one has the compact style of a line of text."""
    config.svg2 = False  # The output then has plain paths, with no references to symbols.
    config.math.color = ""  # Otherwise a space paints the glyph before it black, even in a slot.
    mathml = tex2mml(latex, inline).replace(_COMBINING_HAT, _NARROW_HAT)
    return Math(mathml, size=em).svgxml()


class _Row(Mrow, tag="mrow"):
    """A row of a formula. Declaring the tag makes ziamath use this class in place of its own.

    ziamath lays each row out twice, first to find how far its brackets must stretch. So the time
    doubles with each level of nesting. This row skips the first layout if nothing in it stretches.
    """

    def _get_height_nostretch(self, line: list[Element], **kwargs: Any) -> tuple[float, float]:
        if any(map(_may_stretch, line)):
            return super()._get_height_nostretch(line, **kwargs)
        return 0, 0


def _may_stretch(element: Element) -> bool:
    """Whether a MathML element has a sign that may grow to the height of the row around it."""
    if element.tag == "mrow":  # Its signs grow to its own height.
        return False
    if "stretchy" in element.attrib:
        is_stretchy = element.get("stretchy") != "false"
    else:
        is_stretchy = (element.text or "").strip() in _STRETCHY_SIGNS
    return is_stretchy or any(map(_may_stretch, element))
