"""Turning LaTeX into SVG with ziamath.

Importing this module takes a quarter of a second, which the first paint should not wait for.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from ziafont.fonttypes import BBox
from ziamath import drawable
from ziamath.config import config
from ziamath.nodes.menclose import Menclose
from ziamath.nodes.mnode import Mnode
from ziamath.nodes.moperator import Moperator
from ziamath.nodes.mrow import Mrow
from ziamath.nodes.msubsup import Msub, Msubsup, Msup
from ziamath.nodes.munderover import Mover
from ziamath.zmath import Math, loadedfonts

from bandit_explorer.lessons.latex_tokens import LatexError
from bandit_explorer.render.maths.mathml import ACCENTED_LETTER, mathml_of

_MOST_LAYOUTS = 3000  # A formula may lay out so many elements, which takes about a second.
_DELIMITER_FACTOR = 0.901  # As in TeX, a bracket need cover only this share of its content.
# These are in ems.
_BOX_MARGIN = 0.3
_STRIKE_MARGIN = 0.08
_LINE_WIDTH = 0.05


def svg_of(latex: str, inline: bool, em: float) -> Element:
    """A formula as an SVG element. An `inline` one has the compact style of a line of text."""
    config.svg2 = False  # The output then has plain paths, with no references to symbols.
    config.math.color = ""  # Otherwise a space paints the glyph before it black, even in a slot.
    return Math(checked_mathml(latex, inline), size=em).svgxml()


def checked_mathml(latex: str, inline: bool) -> Element:
    """A formula's MathML, if it is small enough to lay out. Otherwise this raises a LatexError."""
    mathml = mathml_of(latex, inline)
    if _layouts_in(mathml) > _MOST_LAYOUTS:
        raise LatexError("is too large, or has too many brackets inside one another")
    return mathml


def unknown_parts(latex: str) -> list[str]:
    """The commands of a formula that are not obeyed, and the characters that the font lacks."""
    font = loadedfonts["default"]
    unknown = []
    for element in mathml_of(latex, inline=True).iter():
        text = element.text or ""
        if element.tag != "mtext" and text.startswith("\\") and len(text) > 1:
            unknown.append(text)
        else:
            unknown += [character for character in text if font.glyphindex(character) == 0]
    return unknown


def _layouts_in(element: Element, times: int = 1) -> int:
    """How many elements are laid out. Each pair of growing brackets lays its content out again."""
    if any(map(_stretches, element)):
        times += 1
    return times + sum(_layouts_in(child, times) for child in element)


def _stretches(element: Element) -> bool:
    """Whether a MathML element is a sign that grows to the height of the row around it."""
    return element.get("stretchy") == "true" and "minsize" not in element.attrib


class _Row(Mrow, tag="mrow"):
    """A row of a formula. Declaring the tag makes ziamath use this class in place of its own.

    ziamath lays each row out twice, first to find how far its brackets must stretch. So the time
    doubles with each level of nesting. This row skips the first layout if nothing in it
    stretches, and within the first layout of an outer row, where brackets do not count.
    """

    def _get_height_nostretch(self, line: list[Element], **kwargs: Any) -> tuple[float, float]:
        if kwargs.get("nostretch") or not any(map(_stretches, line)):
            return 0, 0
        bottom, top = super()._get_height_nostretch(line, **kwargs)
        axis = self.units_to_points(self.font.math.consts.axisHeight)
        reach = _DELIMITER_FACTOR * max(top - axis, axis - bottom, 0)
        return axis - reach, axis + reach


class _Operator(Moperator, tag="mo"):
    """A sign. An arrow may have a width, and a large operator is centred on the axis."""

    def _setup(self, **kwargs: Any) -> None:
        if "width" in self.element.attrib:
            self.width = self.size_px(self.element.attrib["width"])
        super()._setup(**kwargs)  # type: ignore[no-untyped-call]
        if self.params.get("largeop") == "true":
            left, right, bottom, top = self.bbox
            drop = (top + bottom) / 2 - self.units_to_points(self.font.math.consts.axisHeight)
            self.nodexy = [(x, y + drop) for x, y in self.nodexy]
            self.bbox = BBox(left, right, bottom - drop, top - drop)


def _set_scripts(node: Msub | Msup | Msubsup, lay_out: Callable[[], None]) -> None:
    """Lay out a node's scripts. As in TeX, an accent on a single letter does not move them."""
    whole_base = node.base
    offset = 0.0
    if isinstance(whole_base, Mover) and whole_base.element.get("class") == ACCENTED_LETTER:
        offset = whole_base.nodexy[0][0]
        node.base = whole_base.base
        while isinstance(node.base, Mrow) and isinstance(node.base.nodes[0], Mnode):
            node.base = node.base.nodes[0]
    lay_out()
    node.nodes[0] = node.base = whole_base
    node.nodexy[1:] = [(x + offset, y) for x, y in node.nodexy[1:]]
    box, base_box = node.bbox, whole_base.bbox
    node.bbox = BBox(
        box.xmin,
        max(box.xmax + offset, base_box.xmax),
        min(box.ymin, base_box.ymin),
        max(box.ymax, base_box.ymax),
    )


class _Subscript(Msub, tag="msub"):
    def _setup(self, **kwargs: Any) -> None:
        _set_scripts(self, partial(super()._setup, **kwargs))


class _Superscript(Msup, tag="msup"):
    def _setup(self, **kwargs: Any) -> None:
        _set_scripts(self, partial(super()._setup, **kwargs))


class _BothScripts(Msubsup, tag="msubsup"):
    def _setup(self, **kwargs: Any) -> None:
        _set_scripts(self, partial(super()._setup, **kwargs))


class _Enclosure(Menclose, tag="menclose"):
    """A box round a formula, or strokes through it. ziamath's own is tight, and claims too much."""

    def _setup(self, **kwargs: Any) -> None:
        is_box = "box" in self.notation
        margin = (_BOX_MARGIN if is_box else _STRIKE_MARGIN) * self.glyphsize
        line_width = _LINE_WIDTH * self.glyphsize
        inner = self.base.bbox
        width = inner.xmax + 2 * margin
        top = inner.ymax + margin
        bottom = inner.ymin - margin
        height = top - bottom
        self.nodes.append(self.base)
        self.nodexy.append((line_width + margin, 0))
        if is_box:
            self.nodes.append(drawable.Box(width, height, line_width, style=self.style))
            self.nodexy.append((line_width, -bottom))
        if "updiagonalstrike" in self.notation:
            self.nodes.append(drawable.Diagonal(width, -height, line_width, style=self.style))
            self.nodexy.append((line_width, -top))
        if "downdiagonalstrike" in self.notation:
            self.nodes.append(drawable.Diagonal(width, height, line_width, style=self.style))
            self.nodexy.append((line_width, -bottom))
        self.bbox = BBox(0, width + 2 * line_width, bottom - line_width, top + line_width)
