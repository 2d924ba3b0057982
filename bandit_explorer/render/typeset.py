"""LaTeX as outlines, with slots for numbers that change every frame.

Typesetting takes tens of milliseconds, so a formula is set once for each shape of its numbers,
with marked zeros in their places, and the digits are drawn over those places.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from xml.etree import ElementTree

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainterPath, QPainterStateGuard

from bandit_explorer.render.painter import Painter

_SIZE = 100  # of the outlines' em
_AXIS = 0.26 * _SIZE  # the height of a minus sign, on which a formula is centred


@dataclass(frozen=True)
class Typeset:
    outline: QPainterPath
    box: QRectF  # in outline units, about the baseline
    slots: Mapping[int, QRectF]

    def width(self, pixels: float) -> float:
        return self.box.width() * pixels / _SIZE

    def height(self, pixels: float) -> float:
        return self.box.height() * pixels / _SIZE

    def axis_depth(self, pixels: float) -> float:
        """How far below its top the formula's axis lies."""
        return (-_AXIS - self.box.top()) * pixels / _SIZE


class Worked:
    """A formula whose `<name>` places hold numbers, given as text.

    `widths` reserves digits for a number, so that the layout holds still as that number changes.
    """

    def __init__(
        self,
        template: str,
        numbers: Mapping[str, str] | None = None,
        widths: Mapping[str, int] | None = None,
        *,
        inline: bool = False,
    ) -> None:
        self._numbers: list[tuple[str, bool]] = []  # each text, and whether it is centred

        def slot(name: str, text: str, centred: bool = False) -> str:
            self._numbers.append((text, centred))
            zeros = re.sub(r"[^.]", "0", text).rjust((widths or {}).get(name, 0), "0")
            return rf"\textcolor{{#{len(self._numbers):06x}}}{{{zeros}}}"

        def place(match: re.Match[str]) -> str:
            if (name := match[1]) not in (numbers or {}):
                return match[0]
            mantissa, _, exponent = (numbers or {})[name].partition("e")
            if not exponent:
                alone = template[match.start() - 1] + template[match.end() :][:1] == "{}"
                return slot(name, mantissa, alone)
            factor = "" if mantissa == "1" else slot(name, mantissa) + r" \times "
            power = f"10^{{{slot(name, exponent.replace('-', '−'))}}}"
            return f"({factor}{power})" if factor else power

        self.set = _typeset(re.sub(r"<(\w+)>", place, template) if numbers else template, inline)

    @property
    def has_own_slots(self) -> bool:
        return set(self.set.slots) == set(range(1, len(self._numbers) + 1))

    def draw(
        self,
        painter: Painter,
        left: float,
        axis: float,
        pixels: float,
        colour: str,
        number_colour: str = "",
    ) -> None:
        qpainter = painter.qpainter
        with QPainterStateGuard(qpainter):
            qpainter.translate(left, axis)
            qpainter.scale(pixels / _SIZE, pixels / _SIZE)
            qpainter.translate(-self.set.box.left(), _AXIS)
            painter.fill(self.set.outline, colour)
            for number, (text, centred) in enumerate(self._numbers, 1):
                slot, zero = self.set.slots[number], _zero()
                scale = slot.height() / zero.height()  # below 1 in an exponent
                font, metrics = _digits(round(scale * _SIZE))
                x = slot.left() - scale * zero.left()
                if centred:
                    x = slot.center().x() - metrics.horizontalAdvance(text) / 2
                baseline = QPointF(x, slot.bottom() - scale * zero.bottom())
                # A minus sign is wider than the zero that stands for it; an en dash is as wide.
                painter.glyphs(baseline, text.replace("−", "–"), font, number_colour or colour)


def written(latex: str, numbers: Mapping[str, str] | None = None, *, inline: bool) -> Worked | None:
    """A lecturer's own formula, or None if it cannot be typeset."""
    if re.search(
        r"\\(def|let|(re)?newcommand|Declare|newenv)", latex
    ):  # a macro can recur for ever
        return None
    try:
        formula = Worked(latex, numbers, inline=inline)
    except Exception:  # the typesetter has no one error for bad input
        return None
    if not formula.has_own_slots:  # a colour such as #ff0000 is taken for a number's place
        return None
    box = formula.set.box
    return formula if 0 < box.width() < 400 * _SIZE and 0 < box.height() < 20 * _SIZE else None


def unknown_commands(latex: str) -> list[str]:
    """The commands of a formula that the typesetter does not know, and so prints as they are."""
    from ziamath.tex import tex2mml

    return re.findall(r"<mi[^>]*>(\\[A-Za-z]+)</mi>", tex2mml(latex))


def is_loaded() -> bool:
    """Whether the typesetter is loaded, which the first formula pays for."""
    return _typeset.cache_info().currsize > 0


def load() -> None:
    _zero()


@cache
def _zero() -> QRectF:
    return _typeset("0").outline.boundingRect()


@cache
def _family() -> str:
    path = files("ziamath") / "fonts" / "STIXTwoMath-Regular.ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(path)))[0]


@cache
def _digits(pixels: int) -> tuple[QFont, QFontMetricsF]:
    font = QFont(_family())
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=512)
def _typeset(latex: str, inline: bool = False) -> Typeset:
    # A quarter of a second, which the first paint does not wait for.
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    config.svg2 = False  # plain paths, with no symbol references
    config.math.color = ""  # else a space paints the glyph before it black, even in a slot
    mathml = tex2mml(latex, inline).replace(
        "&#x00302;", "&#x02C6;"
    )  # the combining hat is too wide
    svg = Math(mathml, size=_SIZE).svgxml()
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    slots: dict[int, QRectF] = {}
    for element in svg.iter():
        shape, fill = _shape(element), element.get("fill", "")
        if fill.startswith("#"):
            number = int(fill[1:], 16)
            slots[number] = slots.get(number, QRectF()).united(shape.boundingRect())
        else:
            outline.addPath(shape)
    return Typeset(outline, QRectF(*map(float, svg.attrib["viewBox"].split())), slots)


def _shape(element: ElementTree.Element) -> QPainterPath:
    """An SVG element as a path. ziamath draws rectangles, and paths of absolute M, L, Q and Z."""
    path = QPainterPath()
    if element.tag == "rect":
        path.addRect(QRectF(*(float(element.attrib[key]) for key in ("x", "y", "width", "height"))))
    for command, arguments in re.findall(r"([MLQZ])([^MLQZ]*)", element.get("d", "")):
        numbers = [float(word) for word in arguments.split()]
        if command == "M":
            path.moveTo(*numbers)
        elif command == "L":
            path.lineTo(*numbers)
        elif command == "Q":
            path.quadTo(*numbers)
        else:
            path.closeSubpath()
    return path
