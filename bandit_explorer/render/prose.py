"""Wrapped text with maths, bold and list items. All else is plain text, never markup.

Throughout, `symbols` names the notation in which formulas are written, such as "short".
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bandit_explorer.base.errors import quoted
from bandit_explorer.base.latex_text import text_of
from bandit_explorer.lessons.markup import BOLD, LIST_ITEM, LIVE, MATHS, masked
from bandit_explorer.presentation.live_numbers import NAMES, UNKNOWN
from bandit_explorer.presentation.view import notation
from bandit_explorer.render import typeset
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

LiveNumbers = tuple[tuple[str, str], ...]  # Each pair is a live number's name and its text.

# These are multiples of a paragraph's text size.
_MATHS_SIZE = 1.13  # The maths font looks smaller than the text's at the same size.
_LINE_HEIGHT = 1.32
_LEAST_LIST_INDENT = 0.9
_DISPLAY_GAP = 0.2  # This parts a displayed formula's line from the lines next to it.
_DISPLAY_MARGIN = 0.1  # A displayed formula keeps this much clear within its own line.
# A formula's axis lies a little below the middle of the text. It is drawn with the first of these
# drops, and its room is measured with the second.
_AXIS_DROP = 0.066
_MEASURED_AXIS_DROP = 0.06

_BREAKING_SPACE = re.compile(r"([^\S\xa0]+)")  # A no-break space does not count.
_LONE_DOLLAR = re.compile(r"(?<!\\)\$(?!\d)")  # An escaped sign or a price does not count.


class _Piece(NamedTuple):
    """A stretch of text in one style, or a formula."""

    text: str
    formula: typeset.TypesetFormula | None = None
    displayed: bool = False  # The formula has a line to itself.
    bold: bool = False


class _Placed(NamedTuple):
    """A piece in its line."""

    piece: _Piece
    x: float
    scale: float  # This is below 1 if the piece's word was shrunk to fit the line.


_Word = list[_Piece]
_Line = list[_Placed]


@lru_cache(maxsize=512)
def words_of(line: str, symbols: str, numbers: LiveNumbers = ()) -> list[_Word]:
    """Split a line of markup into words, typesetting its formulas with the live `numbers`.

    A word is a list of pieces that stay together. An empty word forces a line break.
    """
    # The last word is the one being built. It starts with a blank piece, so that it is no break.
    words: list[_Word] = [[_Piece("")]]

    def add_plain(plain: str, bold: bool) -> None:
        for part in _BREAKING_SPACE.split(plain.replace(r"\$", "$")):
            if part.isspace():
                words.append([_Piece("")])
            else:
                words[-1].append(_Piece(part, bold=bold))

    for text, bold in _stretches(line):
        end = 0
        for match in MATHS.finditer(text):
            add_plain(text[end : match.start()], bold)
            end = match.end()
            latex = _latex_of(match)
            displayed = _is_displayed(match)
            if displayed and text.startswith((".", ",", ";"), end):
                # The punctuation stays on the formula's line.
                latex += text[end]
                end += 1
            formula = _formula(latex, symbols, numbers, inline=not displayed)
            if formula is None:
                add_plain(text[match.start() : end], bold)
            elif displayed:
                line_break: _Word = []
                words.extend([line_break, [_Piece("", formula, displayed=True)], line_break])
                words.append([_Piece("")])
            else:
                words[-1].append(_Piece("", formula))
        add_plain(text[end:], bold)
    return [word for word in words if not _is_blank(word)]


def _is_blank(word: _Word) -> bool:
    """Whether a word is no line break, and yet has nothing to draw."""
    return bool(word) and not any(piece.text or piece.formula for piece in word)


def _is_displayed(maths: re.Match[str]) -> bool:
    """Whether a match of `MATHS` is between double dollar signs, rather than single ones."""
    return maths[1] is not None


def _latex_of(maths: re.Match[str]) -> str:
    """The formula in a match of `MATHS`, without its dollar signs."""
    return maths[1] if _is_displayed(maths) else maths[2]


def _stretches(line: str) -> Iterator[tuple[str, bool]]:
    """Split a line where bold starts or ends. Yield each stretch, and whether it is bold."""
    end = 0
    for match in BOLD.finditer(masked(line)):
        yield line[end : match.start()], False
        yield line[match.start(1) : match.end(1)], True
        end = match.end()
    yield line[end:], False


def _formula(
    latex: str, symbols: str, numbers: LiveNumbers, *, inline: bool
) -> typeset.TypesetFormula | None:
    """Typeset a formula with its live numbers filled in, or return None if that fails."""
    slot_texts: dict[str, str] = {}

    def slot_for(live: re.Match[str]) -> str:
        slot_name = f"live{len(slot_texts)}"
        slot_texts[slot_name] = dict(numbers).get(live[1], UNKNOWN)
        return rf"{{\displaystyle{{<{slot_name}>}}}}"

    template = notation.written(LIVE.sub(slot_for, latex), symbols)
    return typeset.written(template, slot_texts, inline=inline)


def problems(text: str, symbols: str) -> Iterator[str]:
    """Yield a sentence for each formula of a text that will not come out as its author meant."""
    for match in MATHS.finditer(text):
        latex = _latex_of(match)
        with_zeros = notation.written(LIVE.sub("0", latex), symbols)
        unescaped = re.sub(r"\\.", "", latex)
        if _formula(latex, symbols, (), inline=not _is_displayed(match)) is None:
            yield f"{quoted(match[0])} cannot be typeset, and is shown as typed."
        elif unknown := typeset.unknown_commands(with_zeros):
            yield f"{unknown[0]} is no command that can be typeset."
        elif unescaped.count("{") != unescaped.count("}"):
            yield f"{quoted(match[0])} has a brace without its partner."
        for name in LIVE.findall(latex):
            if not NAMES.fullmatch(name):
                yield f"{quoted(name)} is no live number; try round, curve 1 or step 1."
    if _LONE_DOLLAR.search(masked(text)):
        yield "A dollar sign has no partner, or has a space on its inner side."


def as_plain(text: str, symbols: str) -> str:
    """The text on one line and with no typesetting, for a list of titles."""
    without_bold = "".join(stretch for stretch, _ in _stretches(text))
    plain = MATHS.sub(lambda maths: _plain_formula(_latex_of(maths), symbols), without_bold)
    return " ".join(plain.replace(r"\$", "$").split())


def _plain_formula(latex: str, symbols: str) -> str:
    """A formula in ordinary characters, without the live numbers under its underbraces."""
    without_live = re.sub(rf"_\{{{LIVE.pattern}\}}", "", latex)
    return text_of(notation.written(without_live, symbols))


class Paragraph:
    """One line of markup, wrapped to a width. A word or a formula that is wider is shrunk to fit.

    `width` is in pixels, and the text's `size` is in the ems of `metrics`.

    Attributes:
        height: The height of all the lines, in pixels.
        least_scale: The scale of the word that was shrunk the most, or 1 if none was.
    """

    def __init__(
        self,
        text: str,
        symbols: str,
        metrics: TextMetrics,
        width: float,
        size: float,
        *,
        bold: bool = False,
        numbers: LiveNumbers = (),
        centred: bool = False,
    ) -> None:
        self._metrics = metrics
        self._width = width
        self._size = size
        self._bold = bold
        self._display_gap = _DISPLAY_GAP * size * metrics.em

        bullet = ""
        item = None if bold or centred else LIST_ITEM.match(text)
        if item:
            bullet = item[1].replace("-", "•")
            text = text[item.end() :]
        if not LIVE.search(text):
            numbers = ()  # The cached words then serve however the numbers change.
        self._lines, self._rows_before_gaps = self._wrap(words_of(text, symbols, numbers), bullet)
        if centred:
            self._lines = [self._centred(line) for line in self._lines]

        self.least_scale = min((placed.scale for line in self._lines for placed in line), default=1)
        last_row = len(self._lines) - 1
        self.height = sum(sum(self._extent(line)) for line in self._lines)
        self.height += self._display_gap * len(self._rows_before_gaps - {last_row})

    def _wrap(self, words: list[_Word], bullet: str) -> tuple[list[_Line], set[int]]:
        """Fill lines with the words. Return them, and the rows that end in a forced break."""
        metrics, width = self._metrics, self._width
        space = metrics.width(" ", self._size, self._bold)
        lines: list[_Line] = [[]]
        rows_before_gaps: set[int] = set()
        indent = 0.0
        if bullet:
            least_indent = _LEAST_LIST_INDENT * self._size * metrics.em
            indent = max(metrics.width(bullet, self._size) + space, least_indent)
            lines[-1].append(_Placed(_Piece(bullet), x=0, scale=1))

        used = indent
        for word in words:
            is_break = not word
            word_width = sum(self._width_of(piece) for piece in word)
            if is_break and lines[-1]:
                rows_before_gaps.add(len(lines) - 1)
            if used > indent and (is_break or used + word_width > width):
                lines.append([])
                used = indent
            if is_break:
                continue
            scale = min(1, max(width - indent, 1) / max(word_width, 1))
            for piece in word:
                x = (width + indent - word_width * scale) / 2 if piece.displayed else used
                lines[-1].append(_Placed(piece, x, scale))
                used += self._width_of(piece) * scale
            used += space
        return [line for line in lines if line], rows_before_gaps

    def _centred(self, line: _Line) -> _Line:
        first, last = line[0], line[-1]
        shift = (self._width - last.x - self._width_of(last.piece) * last.scale - first.x) / 2
        return [placed._replace(x=placed.x + shift) for placed in line]

    def _formula_pixels(self, scale: float = 1) -> float:
        """The font size of a formula, in pixels."""
        return _MATHS_SIZE * self._size * self._metrics.em * scale

    def _width_of(self, piece: _Piece) -> float:
        if piece.formula:
            return piece.formula.shape.width(self._formula_pixels())
        return self._metrics.width(piece.text, self._size, self._bold or piece.bold)

    def _extent(self, line: _Line) -> tuple[float, float]:
        """How far a line reaches above and below its middle."""
        em = self._size * self._metrics.em
        drop = _MEASURED_AXIS_DROP * em
        above = below = _LINE_HEIGHT * em / 2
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
        for row, line in enumerate(self._lines):
            above, below = self._extent(line)
            middle = top + above
            for piece, x, scale in line:
                if piece.formula:
                    axis = middle + _AXIS_DROP * self._size * painter.em
                    pixels = self._formula_pixels(scale)
                    piece.formula.draw(
                        painter, left + x, axis, pixels, colour, painter.theme.accent
                    )
                elif piece.text:
                    bold = self._bold or piece.bold
                    painter.text(
                        left + x, middle, piece.text, colour, self._size * scale, bold=bold
                    )
            gap = self._display_gap if row in self._rows_before_gaps else 0.0
            top += above + below + gap
