"""LaTeX as outlines, with slots for numbers that change every frame.

Typesetting takes tens of milliseconds. So a formula is typeset with zeros in the places of its
numbers, and is cached. Those zeros are not drawn: their boxes are the slots in which the real
digits go. To find a slot in the typesetter's output, its zeros are given its number as a colour.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPainterStateGuard,
    QTransform,
)

from bandit_explorer.lessons.latex_tokens import LatexError
from bandit_explorer.render.painter import Painter

_SIZE = 100  # Outlines are made with an em of this many units, and are scaled when drawn.
_AXIS = 0.26 * _SIZE  # A formula is centred on its axis, which is the height of a minus sign.
_WIDEST = 400 * _SIZE
_TALLEST = 20 * _SIZE

NUMBER_PLACE = re.compile(r"<(\w+)>")
# latex2mathml would expand these without a bound. A lesson's macros are expanded before this.
_MACRO_DEFINITION = re.compile(r"\\(def|let|(re)?newcommand|Declare\w+|newenvironment)(?![a-z])")
# LaTeX's colours become the theme's, which can be read on its paper. Any other is the text's.
_THEME_COLOURS = {
    **dict.fromkeys(("red", "magenta", "purple"), "alert"),
    **dict.fromkeys(("blue", "cyan", "violet"), "accent"),
    **dict.fromkeys(("green", "teal", "olive"), "success"),
    **dict.fromkeys(("orange", "brown", "yellow"), "caution"),
    **dict.fromkeys(("gray", "grey"), "muted"),
}


@dataclass(frozen=True, eq=False)
class FormulaShape:
    """A formula without its numbers. Its methods give lengths for an em of so many `pixels`."""

    outline: QPainterPath
    box: QRectF  # This is in the outline's units, where the baseline is at y = 0.
    slots: Mapping[int, QRectF]  # The slots are numbered from 1.
    coloured: Mapping[str, QPainterPath]  # These parts have colours of the theme, by name.

    def width(self, pixels: float) -> float:
        return self.box.width() * pixels / _SIZE

    def height(self, pixels: float) -> float:
        return self.box.height() * pixels / _SIZE

    def axis_depth(self, pixels: float) -> float:
        """How far below its top the formula's axis lies."""
        return (-_AXIS - self.box.top()) * pixels / _SIZE


class _SlotText(NamedTuple):
    text: str
    centred: bool


class TypesetFormula:
    """A formula with numbers in it, ready to draw.

    Args:
        template: LaTeX in which each `<name>` is the place of a number.
        numbers: The text of each number, by name. One such as "2e-5" is shown with a power of ten.
        widths: How many digits to reserve, by name, so that the layout holds still as a number
            changes.
        inline: Whether to use the compact style of a formula within a line of text.
    """

    def __init__(
        self,
        template: str,
        numbers: Mapping[str, str] | None = None,
        widths: Mapping[str, int] | None = None,
        *,
        inline: bool = False,
    ) -> None:
        self._numbers = {} if numbers is None else numbers
        self._widths = {} if widths is None else widths
        self._slot_texts: list[_SlotText] = []
        self.shape = _typeset(NUMBER_PLACE.sub(self._latex_for_number, template), inline)

    def _latex_for_number(self, place: re.Match[str]) -> str:
        """The LaTeX that replaces a `<name>`: a slot, or two if the number has an exponent."""
        name = place[1]
        if name not in self._numbers:
            return place[0]
        mantissa, _, exponent = self._numbers[name].partition("e")
        if not exponent:
            # A number that is alone in its braces, such as a denominator, is centred.
            template = place.string
            follows_brace = template.endswith("{", 0, place.start())
            precedes_brace = template.startswith("}", place.end())
            return self._add_slot(name, mantissa, centred=follows_brace and precedes_brace)
        exponent = exponent.replace("-", "−")
        if mantissa == "1":
            return f"10^{{{self._add_slot(name, exponent)}}}"
        return rf"({self._add_slot(name, mantissa)} \times 10^{{{self._add_slot(name, exponent)}}})"

    def _add_slot(self, name: str, text: str, centred: bool = False) -> str:
        """Note a text to draw, and return the LaTeX of the coloured zeros that keep its room."""
        self._slot_texts.append(_SlotText(text, centred))
        slot_number = len(self._slot_texts)
        zeros = re.sub(r"[^.]", "0", text).rjust(self._widths.get(name, 0), "0")
        return rf"\textcolor{{#{slot_number:06x}}}{{{zeros}}}"

    @property
    def has_own_slots(self) -> bool:
        """Whether the slots found are just those added. A colour such as #ff0000 makes another."""
        return set(self.shape.slots) == set(range(1, len(self._slot_texts) + 1))

    def draw(
        self,
        painter: Painter,
        left: float,
        axis: float,
        pixels: float,
        colour: str,
        number_colour: str = "",
    ) -> None:
        """Draw the formula from x = `left`, with its axis at y = `axis` and an em of `pixels`.

        The numbers take `number_colour`, if that is given.
        """
        if not number_colour:
            number_colour = colour
        qpainter = painter.qpainter
        with QPainterStateGuard(qpainter):
            qpainter.translate(left, axis)
            qpainter.scale(pixels / _SIZE, pixels / _SIZE)
            qpainter.translate(-self.shape.box.left(), _AXIS)
            if painter.live:
                _copy_outline(qpainter, self.shape, colour)
            else:
                painter.fill(self.shape.outline, colour)
            for name, part in self.shape.coloured.items():
                painter.fill(part, getattr(painter.theme, name))
            for slot_number, slot_text in enumerate(self._slot_texts, 1):
                _fill_slot(painter, self.shape.slots[slot_number], slot_text, number_colour)


def _copy_outline(qpainter: QPainter, shape: FormulaShape, colour: str) -> None:
    """Paint a formula's outline from a kept image, which is far quicker than filling it."""
    to_pixels = qpainter.deviceTransform()
    corner, image = _outline_image(shape, colour, to_pixels.m11(), to_pixels.dx(), to_pixels.dy())
    with QPainterStateGuard(qpainter):
        qpainter.resetTransform()
        qpainter.setWorldTransform(qpainter.deviceTransform().inverted()[0])
        qpainter.drawImage(corner, image)


@lru_cache(maxsize=16)
def _outline_image(
    shape: FormulaShape, colour: str, scale: float, x: float, y: float
) -> tuple[QPoint, QImage]:
    """An outline whose origin is at (x, y) in a device's pixels: its corner, and its image."""
    to_pixels = QTransform(scale, 0, 0, scale, x, y)
    box = to_pixels.mapRect(shape.outline.controlPointRect()).toAlignedRect().adjusted(-1, -1, 1, 1)
    image = QImage(box.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as qpainter:
        qpainter.setRenderHint(QPainter.RenderHint.Antialiasing)
        qpainter.translate(-box.topLeft())
        qpainter.setWorldTransform(to_pixels, combine=True)
        qpainter.fillPath(shape.outline, QColor(colour))
    return box.topLeft(), image


def _fill_slot(painter: Painter, slot: QRectF, slot_text: _SlotText, colour: str) -> None:
    """Draw a number at the size, and on the baseline, of the zeros that kept its room."""
    text, centred = slot_text
    zero = _zero_box()
    scale = slot.height() / zero.height()  # This is below 1 in an exponent.
    font, font_metrics = _digit_font(round(scale * _SIZE))
    if centred:
        x = slot.center().x() - font_metrics.horizontalAdvance(text) / 2
    else:
        x = slot.left() - scale * zero.left()
    baseline = QPointF(x, slot.bottom() - scale * zero.bottom())
    # A minus sign is wider than the zero that stands for it; an en dash is as wide.
    painter.glyphs(baseline, text.replace("−", "–"), font, colour)


def written(
    latex: str, numbers: Mapping[str, str] | None = None, *, inline: bool
) -> TypesetFormula | None:
    """Typeset a formula that a lecturer wrote, or return None if that cannot be done.

    The arguments are those of `TypesetFormula`.
    """
    if _MACRO_DEFINITION.search(latex):  # A macro could expand for ever.
        return None
    try:
        formula = TypesetFormula(latex, numbers, inline=inline)
    except Exception:  # The typesetter raises errors of many kinds for bad input.
        return None
    box = formula.shape.box
    has_sane_size = 0 < box.width() < _WIDEST and 0 < box.height() < _TALLEST
    return formula if formula.has_own_slots and has_sane_size else None


def unknown_parts(latex: str) -> list[str]:
    """The commands that a `written` formula does not obey, and the characters that it lacks."""
    from bandit_explorer.render.maths import typesetter

    return typesetter.unknown_parts(latex)


def reason_for_failure(latex: str) -> str:
    """A clause that says why a formula could not be `written`."""
    from bandit_explorer.render.maths import typesetter

    try:
        typesetter.checked_mathml(latex, inline=True)
    except LatexError as error:
        return str(error)
    except Exception:  # The other errors have no message for a user.
        pass
    return "cannot be typeset"


def is_loaded() -> bool:
    """Whether the typesetter is loaded, which the first formula pays for."""
    return _typeset.cache_info().currsize > 0


def load() -> None:
    """Load the typesetter now, so that no later frame waits for it."""
    _zero_box()


@cache
def _zero_box() -> QRectF:
    return _typeset("0").outline.boundingRect()


@cache
def _maths_font_family() -> str:
    path = files("ziamath") / "fonts" / "STIXTwoMath-Regular.ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(path)))[0]


@cache
def _digit_font(pixels: int) -> tuple[QFont, QFontMetricsF]:
    font = QFont(_maths_font_family())
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=512)
def _typeset(latex: str, inline: bool = False) -> FormulaShape:
    # This import takes a quarter of a second, which the first paint should not wait for.
    from bandit_explorer.render.maths.typesetter import svg_of

    svg = svg_of(latex, inline, _SIZE)
    parts: defaultdict[str, QPainterPath] = defaultdict(_new_outline)
    slots: dict[int, QRectF] = {}
    for element in svg:
        path = _outline_of(element)
        colour = element.get("stroke", element.get("fill", "")).lower()
        if colour.startswith("#"):
            slot_number = int(colour[1:], 16)
            slots[slot_number] = slots.get(slot_number, QRectF()).united(path.boundingRect())
        else:
            parts[_THEME_COLOURS.get(colour, "")].addPath(path)
    outline = parts.pop("", _new_outline())
    box = QRectF(*map(float, svg.attrib["viewBox"].split()))
    return FormulaShape(outline, box, slots, dict(parts))


def _new_outline() -> QPainterPath:
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    return outline


def _outline_of(element: ElementTree.Element) -> QPainterPath:
    """The area that an SVG element and its children cover. A box or a strike is a stroked line."""
    path = QPainterPath()
    for part in element.iter():
        path.addPath(_path_of(part))
    if "stroke-width" not in element.attrib:
        return path
    stroker = QPainterPathStroker()
    stroker.setWidth(float(element.attrib["stroke-width"]))
    stroker.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    return stroker.createStroke(path)


def _path_of(element: ElementTree.Element) -> QPainterPath:
    """An SVG element as a path, which a caller must not change."""
    if element.tag != "rect":
        return _path_from(element.get("d", ""))
    path = QPainterPath()
    path.addRect(QRectF(*(float(element.attrib[key]) for key in ("x", "y", "width", "height"))))
    return path


@lru_cache(maxsize=1024)  # Formulas that start alike have the same glyphs in the same places.
def _path_from(commands: str) -> QPainterPath:
    """The path that some SVG commands draw. ziamath writes only absolute M, L, Q and Z."""
    path = QPainterPath()
    for command, arguments in re.findall(r"([MLQZ])([^MLQZ]*)", commands):
        numbers = map(float, arguments.split())
        if command == "M":
            path.moveTo(*numbers)
        elif command == "L":
            path.lineTo(*numbers)
        elif command == "Q":
            path.quadTo(*numbers)
        else:
            path.closeSubpath()
    return path
