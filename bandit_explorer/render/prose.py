"""Wrapped text with maths, bold, italics and code.

Throughout, `symbols` names the notation in which formulas are written, such as "short".
"""

import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF

from bandit_explorer.base.latex_text import text_of
from bandit_explorer.lessons.latex_tokens import Reader, joined, tokens_of
from bandit_explorer.lessons.markup import LIVE, Maths, Spans, TextSpan, parsed
from bandit_explorer.presentation.live_numbers import UNKNOWN
from bandit_explorer.presentation.view import notation
from bandit_explorer.render import typeset
from bandit_explorer.render.painter import BASELINE_DROP, Painter
from bandit_explorer.render.text_metrics import TextMetrics, sized_font

LiveNumbers = tuple[tuple[str, str], ...]  # Each pair is a live number's name and its text.

# These are multiples of a paragraph's text size.
MATHS_SIZE = 1.13  # The maths font looks smaller than the text's at the same size.
LINE_HEIGHT = 1.32
_CODE_SIZE = 0.92  # A typewriter's font looks larger.
_DISPLAY_GAP = 0.2  # This parts a displayed formula's line from the lines next to it.
_DISPLAY_MARGIN = 0.1  # A displayed formula keeps this much clear within its own line.
# A formula's axis lies a little below the middle of the text. It is drawn with the first of these
# drops, and its room is measured with the second.
_AXIS_DROP = 0.066
_MEASURED_AXIS_DROP = 0.06

PUNCTUATION = (".", ",", ";")  # These stay with a formula that they follow.
_CODE_FAMILIES = ["Menlo", "Consolas", "DejaVu Sans Mono", "Liberation Mono", "monospace"]
_BREAKING_SPACE = re.compile(r"([^\S\xa0]+)")  # A no-break space does not count.


class _Piece(NamedTuple):
    """A span with no space in it, and its formula if it has one that can be typeset."""

    span: TextSpan
    formula: typeset.TypesetFormula | None = None
    is_tag: bool = False  # It is an equation's number, which stands at the right margin.

    @property
    def displayed(self) -> bool:
        """Whether it is a formula that has a line to itself."""
        return bool(self.formula and self.span.maths and self.span.maths.displayed)


class _Placed(NamedTuple):
    """A piece in its line."""

    piece: _Piece
    x: float
    scale: float  # This is below 1 if the piece's word was shrunk to fit the line.


_Word = list[_Piece]
_Line = list[_Placed]


@lru_cache(maxsize=512)
def _words_of(spans: Spans, symbols: str, numbers: LiveNumbers) -> list[_Word]:
    """Split spans into words, typesetting their formulas with the live `numbers`.

    A word is a list of pieces that stay together. An empty word forces a line break.
    """
    blank = _Piece(TextSpan(""))
    # The last word is the one being built. It starts with a blank piece, so that it is no break.
    words: list[_Word] = [[blank]]
    for span in with_punctuation_displayed(spans):
        piece = _Piece(span, formula_of(span.maths, symbols, numbers) if span.maths else None)
        if span.maths and piece.displayed:
            pieces = [piece]
            if tagged := tagged_formula(span.maths, symbols, numbers):
                pieces = [_Piece(span, tagged.equation), _Piece(span, tagged.tag, is_tag=True)]
            words.extend([[], pieces, [], [blank]])
        elif piece.formula:
            words[-1].append(piece)
        else:
            for part in _BREAKING_SPACE.split(span.text):
                if part.isspace():
                    words.append([blank])
                else:
                    words[-1].append(_Piece(span._replace(text=part)))
    return [word for word in words if not word or any(piece.span.text for piece in word)]


def with_punctuation_displayed(spans: Spans) -> list[TextSpan]:
    """The spans, with any punctuation that follows a displayed formula moved into it."""
    moved: list[TextSpan] = []
    for span in spans:
        maths = moved[-1].maths if moved else None
        if maths and maths.displayed and not span.code and span.text.startswith(PUNCTUATION):
            mark = span.text[0]
            maths = maths._replace(latex=maths.latex + mark)
            moved[-1] = moved[-1]._replace(text=moved[-1].text + mark, maths=maths)
            span = span._replace(text=span.text[1:])
        moved.append(span)
    return moved


def formula_of(
    maths: Maths, symbols: str, numbers: LiveNumbers = ()
) -> typeset.TypesetFormula | None:
    """Typeset a formula with its live numbers filled in, or return None if that fails."""
    if maths.problem:
        return None
    slot_texts: dict[str, str] = {}

    def slot_for(live: re.Match[str]) -> str:
        slot_name = f"live{len(slot_texts)}"
        slot_texts[slot_name] = dict(numbers).get(live[1], UNKNOWN)
        return rf"{{\displaystyle{{<{slot_name}>}}}}"

    template = notation.written(LIVE.sub(slot_for, maths.latex), symbols)
    return typeset.written(template, slot_texts, inline=not maths.displayed)


class TaggedFormula(NamedTuple):
    """An equation and its number, typeset apart. The number starts with the least gap to it."""

    equation: typeset.TypesetFormula
    tag: typeset.TypesetFormula


def tagged_formula(maths: Maths, symbols: str, numbers: LiveNumbers) -> TaggedFormula | None:
    r"""The parts of a displayed formula that has one row and a \tag, or else None.

    The whole formula must be one that can be typeset.
    """
    tokens = tokens_of(maths.latex)
    has_rows = "\\\\" in tokens or r"\cr" in tokens
    if not maths.displayed or has_rows or tokens.count(r"\tag") != 1 or "%" in tokens:
        return None
    start = tokens.index(r"\tag")
    reader = Reader(tokens[start + 1 :])
    reader.accept("*")
    reader.argument()
    stop = len(tokens) - len(reader.rest())
    equation, tag = (
        formula_of(maths._replace(latex=joined(part)), symbols, numbers)
        for part in (tokens[:start] + tokens[stop:], tokens[start:stop])
    )
    return TaggedFormula(equation, tag) if equation and tag else None


def has_live_numbers(spans: Spans) -> bool:
    """Whether the spans' look depends on the moment that is on show."""
    return any(LIVE.search(span.maths.latex) for span in spans if span.maths)


def typeset_ahead(text: str, symbols: str, macros: str) -> None:
    """Typeset a text's formulas now. They are remembered, so that showing them is instant."""
    for line in parsed(text, macros):
        for cell in line.cells:
            _words_of(cell, symbols, ())


def as_plain(text: str, symbols: str, macros: str = "") -> str:
    """The text on one line and with no typesetting, for a list of titles."""
    lines = (line.spans_with_markers for line in parsed(text, macros))
    plain = " ".join("".join(_plain(span, symbols) for span in spans) for spans in lines)
    return " ".join(plain.split())


def _plain(span: TextSpan, symbols: str) -> str:
    """A span in ordinary characters, without the live numbers under a formula's underbraces."""
    if span.maths is None or span.maths.problem:
        return span.text
    without_live = re.sub(rf"_\{{{LIVE.pattern}\}}", "", span.maths.latex)
    try:
        return text_of(notation.written(without_live, symbols))
    except RecursionError:  # Macros can nest a formula thousands of levels deep.
        return span.text


@lru_cache(maxsize=128)
def _font(pixels: int, bold: bool, italic: bool, code: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont(sized_font(pixels, bold))
    font.setItalic(italic)
    if code:
        font.setFamilies(_CODE_FAMILIES)
        font.setStyleHint(QFont.StyleHint.Monospace)
        font.setPixelSize(max(round(_CODE_SIZE * pixels), 1))
    return font, QFontMetricsF(font)


def span_width(span: TextSpan, metrics: TextMetrics, size: float) -> float:
    """The width in pixels of a span's text, at a size in ems."""
    if not span.italic and not span.code:
        return metrics.width(span.text, size, span.bold)
    _, font_metrics = _font(metrics.pixels(size), span.bold, span.italic, span.code)
    return font_metrics.horizontalAdvance(span.text)


def draw_span(
    painter: Painter, span: TextSpan, x: float, y: float, colour: str, size: float
) -> None:
    """Draw a span's text from its left end, with its middle at `y`."""
    pixels = painter.pixels(size)
    font, _ = _font(pixels, span.bold, span.italic, span.code)
    painter.glyphs(QPointF(x, y + BASELINE_DROP * pixels), span.text, font, colour)


class TextStyle(NamedTuple):
    """All that the paragraphs of one text share."""

    metrics: TextMetrics
    size: float  # This is in the ems of the metrics.
    symbols: str
    numbers: LiveNumbers = ()
    bold: bool = False
    alignment: str = "left"  # This may also be "center" or "right".

    @property
    def em(self) -> float:
        """The size of the text, in pixels."""
        return self.size * self.metrics.em


class WrappedParagraph:
    """Spans, wrapped to a `width` in pixels. A word or a formula that is wider is shrunk to fit.

    Attributes:
        height: The height of all the lines, in pixels.
        first_middle: How far below its top the middle of its first line lies.
        least_scale: The scale of the word that was shrunk the most, or 1 if none was.
        widest_word: The least width in which no word is shrunk.
        unwrapped_width: The width in which no line has to be broken.
    """

    def __init__(self, spans: Spans, style: TextStyle, width: float) -> None:
        self._style = style
        self._width = width
        self._display_gap = _DISPLAY_GAP * style.em
        self._space = style.metrics.width(" ", style.size, style.bold)

        if style.bold:
            spans = tuple(span._replace(bold=True) for span in spans)
        # Without live numbers, the cached words serve however the numbers change.
        words = _words_of(spans, style.symbols, style.numbers if has_live_numbers(spans) else ())
        word_widths = [sum(map(self._width_of, word)) for word in words]
        self.widest_word = max(word_widths, default=0.0)
        self.unwrapped_width = sum(word_widths) + self._space * max(len(words) - 1, 0)
        self._lines, self._rows_before_gaps = self._wrap(words, word_widths)
        if style.alignment != "left":
            self._lines = [self._aligned(line) for line in self._lines]

        self.least_scale = min((placed.scale for line in self._lines for placed in line), default=1)
        last_row = len(self._lines) - 1
        self.height = sum(sum(self._extent(line)) for line in self._lines)
        self.height += self._display_gap * len(self._rows_before_gaps - {last_row})
        self.first_middle, _ = self._extent(self._lines[0] if self._lines else [])

    def _wrap(self, words: list[_Word], word_widths: list[float]) -> tuple[list[_Line], set[int]]:
        """Fill lines with the words. Return them, and the rows that end in a forced break."""
        width = self._width
        lines: list[_Line] = [[]]
        rows_before_gaps: set[int] = set()
        used = 0.0
        for word, word_width in zip(words, word_widths, strict=True):
            is_break = not word
            if is_break and lines[-1]:
                rows_before_gaps.add(len(lines) - 1)
            if used and (is_break or used + word_width > width):
                lines.append([])
                used = 0.0
            if is_break:
                continue
            scale = min(1, max(width, 1) / max(word_width, 1))
            for piece in word:
                if piece.is_tag:
                    x = width - self._width_of(piece) * scale
                elif piece.displayed:  # It is centred, unless its tag needs the room.
                    centred = (width - self._width_of(piece) * scale) / 2
                    x = min(centred, width - word_width * scale)
                else:
                    x = used
                lines[-1].append(_Placed(piece, x, scale))
                used += self._width_of(piece) * scale
            used += self._space
        return [line for line in lines if line], rows_before_gaps

    def _aligned(self, line: _Line) -> _Line:
        first, last = line[0], line[-1]
        if last.piece.is_tag:
            return line
        shift = self._width - last.x - self._width_of(last.piece) * last.scale
        if self._style.alignment == "center":
            shift = (shift - first.x) / 2
        return [placed._replace(x=placed.x + shift) for placed in line]

    def _formula_pixels(self, scale: float = 1) -> float:
        """The font size of a formula, in pixels."""
        return MATHS_SIZE * self._style.em * scale

    def _width_of(self, piece: _Piece) -> float:
        if piece.formula:
            return piece.formula.shape.width(self._formula_pixels())
        return span_width(piece.span, self._style.metrics, self._style.size)

    def _extent(self, line: _Line) -> tuple[float, float]:
        """How far a line reaches above and below its middle."""
        em = self._style.em
        drop = _MEASURED_AXIS_DROP * em
        above = below = LINE_HEIGHT * em / 2
        for piece, _, scale in line:
            if piece.formula:
                shape = piece.formula.shape
                pixels = self._formula_pixels(scale)
                margin = _DISPLAY_MARGIN * em if piece.displayed else 0.0
                depth = shape.axis_depth(pixels)
                above = max(above, depth + margin - drop)
                below = max(below, shape.height(pixels) - depth + margin + drop)
        return above, below

    def draw(self, painter: Painter, left: float, top: float, colour: str) -> None:
        """Draw the paragraph from its top left corner. Live numbers take the accent colour."""
        size = self._style.size
        for row, line in enumerate(self._lines):
            above, below = self._extent(line)
            middle = top + above
            for piece, x, scale in line:
                if piece.formula:
                    axis = middle + _AXIS_DROP * size * painter.em
                    pixels = self._formula_pixels(scale)
                    piece.formula.draw(
                        painter, left + x, axis, pixels, colour, painter.theme.accent
                    )
                elif piece.span.text:
                    draw_span(painter, piece.span, left + x, middle, colour, size * scale)
            gap = self._display_gap if row in self._rows_before_gaps else 0.0
            top += above + below + gap
