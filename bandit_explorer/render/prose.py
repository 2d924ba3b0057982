"""Wrapped text with maths between dollar signs. All else is plain text, never markup."""

import re
from functools import lru_cache
from typing import NamedTuple

from bandit_explorer.presentation.view import notation
from bandit_explorer.render import typeset
from bandit_explorer.render.painter import Painter, TextMetrics

# As in Pandoc, so that "$5 or $6" stays as it is.
_MATHS = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$(?=\S)([^$]*?[^\s\\$])\$(?!\d)", re.DOTALL)
_MATHS_SIZE = 1.13  # its face is smaller than the text's
_LEADING = 1.32


class _Piece(NamedTuple):
    text: str
    formula: typeset.Worked | None = None
    displayed: bool = False


@lru_cache(maxsize=256)
def words_of(text: str, symbols: str) -> list[list[_Piece]]:
    """A text's words, as pieces that stay together on a line. An empty one breaks the line."""
    words: list[list[_Piece]] = [[_Piece("")]]

    def add_plain(plain: str) -> None:
        for part in re.split(r"([^\S\xa0]+)", plain.replace(r"\$", "$")):
            if part.isspace():
                words.extend([[]] * ("\n" in part) + [[_Piece("")]])
            else:
                words[-1].append(_Piece(part))

    end = 0
    for match in _MATHS.finditer(text):
        add_plain(text[end : match.start()])
        displayed, end, latex = match[1] is not None, match.end(), match[1] or match[2]
        if displayed and text[end : end + 1] in (".", ",", ";"):  # it stays on the formula's line
            end, latex = end + 1, latex + text[end]
        formula = typeset.written(notation.written(latex, symbols), inline=not displayed)
        if formula is None:
            add_plain(text[match.start() : end])
        elif displayed:
            words.extend([[], [_Piece("", formula, displayed=True)], [], [_Piece("")]])
        else:
            words[-1].append(_Piece("", formula))
    add_plain(text[end:])
    return [word for word in words if not word or any(p.text or p.formula for p in word)]


def as_plain(text: str, symbols: str) -> str:
    """The text on one line and with no typesetting, for a list of titles."""
    from latex2mathml.symbols_parser import convert_symbol

    def character(command: re.Match[str]) -> str:
        code = "221A" if command[0] == r"\sqrt" else convert_symbol(command[0])
        return chr(int(code, 16)) if code else command[0][1:]

    def flattened(maths: re.Match[str]) -> str:
        latex = re.sub(r"\\[A-Za-z]+", character, notation.written(maths[1] or maths[2], symbols))
        return re.sub(r"[{}]", "", re.sub(r"\{([^{}]{2,})\}", r"(\1)", latex)).strip()

    return " ".join(_MATHS.sub(flattened, text).replace(r"\$", "$").split())


class Paragraph:
    """Text laid out for a width. A word or a formula that is wider is shrunk to fit."""

    def __init__(
        self,
        text: str,
        symbols: str,
        metrics: TextMetrics,
        width: float,
        size: float,
        *,
        bold: bool = False,
    ) -> None:
        self._metrics, self._size, self._bold, self._width = metrics, size, bold, width
        self._lines: list[list[tuple[_Piece, float, float]]] = [[]]  # with its x and its scale
        self._breaks: set[int] = set()  # the lines that end a paragraph
        used, space = 0.0, metrics.width(" ", size, bold)
        for word in words_of(text, symbols):
            whole = sum(self._width_of(piece) for piece in word)
            if not word and self._lines[-1]:
                self._breaks.add(len(self._lines) - 1)
            if self._lines[-1] and (not word or used + whole > width):
                self._lines.append([])
                used = 0.0
            scale = min(1, width / max(whole, 1))
            for piece in word:
                x = (width - whole * scale) / 2 if piece.displayed else used
                self._lines[-1].append((piece, x, scale))
                used += self._width_of(piece) * scale
            used += space * bool(word)
        self._lines = [line for line in self._lines if line]
        self.height = sum(sum(self._extent(line)) for line in self._lines)
        self._gap = 0.4 * size * metrics.em
        self.height += self._gap * len(self._breaks - {len(self._lines) - 1})

    def _pixels(self, scale: float = 1) -> float:
        return _MATHS_SIZE * self._size * self._metrics.em * scale

    def _width_of(self, piece: _Piece) -> float:
        if piece.formula:
            return piece.formula.set.width(self._pixels())
        return self._metrics.width(piece.text, self._size, self._bold)

    def _extent(self, line: list[tuple[_Piece, float, float]]) -> tuple[float, float]:
        """How far a line reaches above and below its middle."""
        em = self._size * self._metrics.em
        above = below = _LEADING * em / 2
        for piece, _, scale in line:
            if piece.formula:
                pixels, margin = self._pixels(scale), 0.1 * piece.displayed * em
                depth = piece.formula.set.axis_depth(pixels)
                above = max(above, depth + margin - 0.06 * em)
                below = max(below, piece.formula.set.height(pixels) - depth + margin + 0.06 * em)
        return above, below

    def draw(self, painter: Painter, left: float, top: float, colour: str) -> None:
        for row, line in enumerate(self._lines):
            above, below = self._extent(line)
            for piece, x, scale in line:
                if piece.formula:
                    axis = top + above + 0.066 * self._size * painter.em
                    piece.formula.draw(painter, left + x, axis, self._pixels(scale), colour)
                elif piece.text:
                    size = self._size * scale
                    painter.text(left + x, top + above, piece.text, colour, size, bold=self._bold)
            top += above + below + self._gap * (row in self._breaks)
