"""The app's own painting as small pieces of SVG, which the frames of a web page can share.

Qt writes the SVG, and each of its elements is then cut down to a piece that stands alone. Text is
outlined, so that it fits as it was measured, whatever fonts the reader has. A glyph's outline is
stored once, among the definitions.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from html import escape
from xml.etree import ElementTree

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPainter, QPainterPath, QRawFont, QTextLayout
from PySide6.QtSvg import QSvgGenerator

from bandit_explorer.render.buffers import bytes_in, open_buffer
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

_GLYPH_EM = 400  # A glyph is stored with an em of so many whole units.
_SHAPES = ("rect", "path", "polyline", "polygon", "circle", "ellipse", "image")
_LENGTHS = ("d", "points", "x", "y", "width", "height", "cx", "cy", "r", "rx", "ry")
_SPARE_DECIMALS = re.compile(r"(?<=\.\d)\d+")
# An attribute with one of these values is left out, as SVG or the style sheet gives it anyway.
_USUAL = {
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "opacity": "1",
    "stroke": "none",
    "stroke-dashoffset": "0",
    "stroke-linecap": "butt",
    "stroke-linejoin": "round",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "transform": "matrix(1,0,0,1,0,0)",
    "vector-effect": "none",
}


class _TextRecorder(Painter):
    """A painter that keeps each text in `texts`, and draws only its position in that list."""

    def __init__(self, qpainter: QPainter, metrics: TextMetrics) -> None:
        super().__init__(qpainter, metrics)
        self.texts: list[tuple[str, QFont]] = []

    def glyphs(self, baseline: QPointF, text: str, font: QFont, colour: str) -> None:
        super().glyphs(baseline, str(len(self.texts)), font, colour)
        self.texts.append((text, font))


class Vectors:
    """Turns paintings into pieces of SVG, and gathers the definitions to which they refer."""

    def __init__(self) -> None:
        self._definitions: list[str] = []
        self._ids: dict[object, str] = {}
        self._outlined_texts: dict[tuple[str, str], str] = {}

    @property
    def definitions(self) -> str:
        """The glyphs and the clips of all the pieces so far, for a `<defs>` element."""
        return "".join(self._definitions)

    def pieces(
        self, size: QSizeF, metrics: TextMetrics, paint: Callable[[Painter], object]
    ) -> list[str]:
        """What `paint` draws on a sheet of this size, as the contents of an `<svg>` element."""
        buffer = open_buffer()
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setSize(size.toSize())
        generator.setViewBox(QRectF(QPointF(), size))
        with QPainter(generator) as qpainter:
            recorder = _TextRecorder(qpainter, metrics)
            paint(recorder)
        root = ElementTree.fromstring(bytes_in(buffer))
        clips = {
            f"url(#{clip.get('id')})": self._clip_id(clip)
            for clip in root.iterfind(".//{*}clipPath")
        }
        return list(self._pieces_in(root, {}, clips, recorder.texts))

    def _pieces_in(
        self,
        group: ElementTree.Element,
        inherited: Mapping[str, str],
        clips: Mapping[str, str],
        texts: list[tuple[str, QFont]],
    ) -> Iterator[str]:
        for element in group:
            tag = _local_name(element.tag)
            attributes = {**inherited, **element.attrib}
            if tag == "g" and len(element):
                clip = attributes.pop("clip-path", None)
                pieces = list(self._pieces_in(element, attributes, clips, texts))
                if clip and pieces:
                    pieces = [f'<g clip-path="url(#{clips[clip]})">', *pieces, "</g>"]
                yield from pieces
            elif tag == "text":
                yield self._text(attributes, *texts[int(element.text or "")])
            elif tag in _SHAPES:
                yield _shape(tag, tuple(attributes.items()))

    def _clip_id(self, clip: ElementTree.Element) -> str:
        shapes = "".join(_shape(_local_name(each.tag), tuple(each.items())) for each in clip)
        return self._defined(shapes, lambda id: f'<clipPath id="{id}">{shapes}</clipPath>')

    def _defined(self, key: object, markup: Callable[[str], str]) -> str:
        """The id of a definition. The first time, its `markup` is made from its id."""
        if key not in self._ids:
            self._ids[key] = f"d{len(self._ids)}"
            self._definitions.append(markup(self._ids[key]))
        return self._ids[key]

    def _text(self, attributes: Mapping[str, str], text: str, font: QFont) -> str:
        key = (text, font.key())
        if key not in self._outlined_texts:
            self._outlined_texts[key] = "".join(self._glyph_uses(text, font))
        place = _SPARE_DECIMALS.sub("", f"translate({attributes['x']} {attributes['y']})")
        transform = f"{place}scale({font.pixelSize() / _GLYPH_EM:g})"
        if attributes["transform"] != _USUAL["transform"]:
            transform = attributes["transform"] + transform
        glyphs = self._outlined_texts[key]
        return f'<g fill="{attributes["fill"]}" transform="{transform}">{glyphs}</g>'

    def _glyph_uses(self, text: str, font: QFont) -> Iterator[str]:
        """A `<use>` for each glyph of a text, in units of `_GLYPH_EM` from its baseline's start."""
        layout = QTextLayout(text, font)
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        scale = _GLYPH_EM / font.pixelSize()
        for run in layout.glyphRuns():
            raw_font = run.rawFont()
            for glyph, position in zip(run.glyphIndexes(), run.positions(), strict=True):
                x = round(scale * position.x())
                y = round(scale * (position.y() - line.ascent()))
                drop = f' y="{y}"' if y else ""
                yield f'<use href="#{self._glyph_id(raw_font, glyph)}" x="{x}"{drop}/>'

    def _glyph_id(self, font: QRawFont, glyph: int) -> str:
        def markup(id: str) -> str:
            large = QRawFont(font)
            large.setPixelSize(_GLYPH_EM)
            return f'<path id="{id}" d="{_path_data(large.pathForGlyph(glyph))}"/>'

        return self._defined((font.familyName(), font.styleName(), font.weight(), glyph), markup)


def _local_name(name: str) -> str:
    """The name of an element or an attribute, without its namespace."""
    return name.rpartition("}")[2]


@lru_cache(maxsize=2048)
def _shape(tag: str, attributes: tuple[tuple[str, str], ...]) -> str:
    """A shape's element, with only the attributes that matter, and its lengths to one decimal."""
    is_stroked = dict(attributes).get("stroke", "none") != "none"
    kept = []
    for name, value in attributes:
        is_idle = name.startswith("font-") or (name.startswith("stroke") and not is_stroked)
        if is_idle or _USUAL.get(name) == value:
            continue
        if name in _LENGTHS:
            value = _SPARE_DECIMALS.sub("", value)
        kept.append(f'{_local_name(name)}="{escape(value)}"')
    return f"<{tag} {' '.join(kept)}/>"


def _path_data(path: QPainterPath) -> str:
    """A path in SVG's notation, in whole units."""
    letters = {
        QPainterPath.ElementType.MoveToElement: "M",
        QPainterPath.ElementType.LineToElement: "L",
        QPainterPath.ElementType.CurveToElement: "C",
        QPainterPath.ElementType.CurveToDataElement: " ",
    }
    elements = (path.elementAt(position) for position in range(path.elementCount()))
    return "".join(f"{letters[each.type]}{round(each.x)} {round(each.y)}" for each in elements)
