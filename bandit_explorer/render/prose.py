"""Wrapped text with maths, bold and list items. All else is plain text, never markup."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bandit_explorer.base.errors import quoted
from bandit_explorer.lessons.markup import BOLD, LIST_ITEM, LIVE, MATHS, masked
from bandit_explorer.presentation.live_numbers import NAMES, UNKNOWN
from bandit_explorer.presentation.view import notation
from bandit_explorer.render import typeset
from bandit_explorer.render.painter import Painter, TextMetrics

_MATHS_SIZE = 1.13  # its face is smaller than the text's
_LEADING = 1.32
LiveNumbers = tuple[tuple[str, str], ...]  # by name


class _Piece(NamedTuple):
    text: str
    formula: typeset.Worked | None = None
    displayed: bool = False
    bold: bool = False


@lru_cache(maxsize=512)
def words_of(line: str, symbols: str, numbers: LiveNumbers = ()) -> list[list[_Piece]]:
    """A line's words, as pieces that stay together. An empty word breaks the line."""
    words: list[list[_Piece]] = [[_Piece("")]]

    def add_plain(plain: str, bold: bool) -> None:
        for part in re.split(r"([^\S\xa0]+)", plain.replace(r"\$", "$")):
            if part.isspace():
                words.append([_Piece("")])
            else:
                words[-1].append(_Piece(part, bold=bold))

    for text, bold in _stretches(line):
        end = 0
        for match in MATHS.finditer(text):
            add_plain(text[end : match.start()], bold)
            displayed, end, latex = match[1] is not None, match.end(), match[1] or match[2]
            if displayed and text[end : end + 1] in (
                ".",
                ",",
                ";",
            ):  # it stays on the formula's line
                end, latex = end + 1, latex + text[end]
            if (formula := _formula(latex, symbols, numbers, inline=not displayed)) is None:
                add_plain(text[match.start() : end], bold)
            elif displayed:
                words.extend([[], [_Piece("", formula, displayed=True)], [], [_Piece("")]])
            else:
                words[-1].append(_Piece("", formula))
        add_plain(text[end:], bold)
    return [word for word in words if not word or any(p.text or p.formula for p in word)]


def _stretches(line: str) -> Iterator[tuple[str, bool]]:
    """A line's stretches, and whether each is bold."""
    end = 0
    for match in BOLD.finditer(masked(line)):
        yield line[end : match.start()], False
        yield line[match.start(1) : match.end(1)], True
        end = match.end()
    yield line[end:], False


def _formula(
    latex: str, symbols: str, numbers: LiveNumbers, *, inline: bool
) -> typeset.Worked | None:
    places: dict[str, str] = {}

    def place(live: re.Match[str]) -> str:
        places[name := f"live{len(places)}"] = dict(numbers).get(live[1], UNKNOWN)
        return rf"{{\displaystyle{{<{name}>}}}}"

    return typeset.written(notation.written(LIVE.sub(place, latex), symbols), places, inline=inline)


def problems(text: str, symbols: str) -> Iterator[str]:
    """A sentence for each formula of a text that will not come out as its author meant."""
    for match in MATHS.finditer(text):
        latex = match[1] or match[2]
        plain = notation.written(LIVE.sub("0", latex), symbols)
        if _formula(latex, symbols, (), inline=match[1] is None) is None:
            yield f"{quoted(match[0])} cannot be typeset, and is shown as typed."
        elif unknown := typeset.unknown_commands(plain):
            yield f"{unknown[0]} is no command that can be typeset."
        elif (bare := re.sub(r"\\.", "", latex)).count("{") != bare.count("}"):
            yield f"{quoted(match[0])} has a brace without its partner."
        for name in (name for name in LIVE.findall(latex) if not NAMES.fullmatch(name)):
            yield f"{quoted(name)} is no live number; try round, curve 1 or step 1."
    if re.search(r"(?<!\\)\$(?!\d)", masked(text)):
        yield "A dollar sign has no partner, or has a space on its inner side."


def as_plain(text: str, symbols: str) -> str:
    """The text on one line and with no typesetting, for a list of titles."""
    from latex2mathml.symbols_parser import convert_symbol

    def character(command: re.Match[str]) -> str:
        code = "221A" if command[0] == r"\sqrt" else convert_symbol(command[0])
        return chr(int(code, 16)) if code else command[0][1:]

    def flattened(maths: re.Match[str]) -> str:
        latex = re.sub(rf"\\underbrace|_\{{{LIVE.pattern}\}}|\\text\b", "", maths[1] or maths[2])
        latex = re.sub(r"\\[A-Za-z]+", character, notation.written(latex, symbols))
        return re.sub(r"[{}]", "", re.sub(r"\{([^{}]{2,})\}", r"(\1)", latex)).strip()

    return " ".join(
        MATHS.sub(flattened, "".join(part for part, _ in _stretches(text)))
        .replace(r"\$", "$")
        .split()
    )


class Paragraph:
    """One line of text, wrapped to a width. A word or a formula that is wider is shrunk to fit."""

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
        self._metrics, self._size, self._bold, self._width = metrics, size, bold, width
        self._lines: list[list[tuple[_Piece, float, float]]] = [[]]  # with its x and its scale
        self._breaks: set[int] = set()  # the lines that a displayed formula starts or ends
        used, space, hang = 0.0, metrics.width(" ", size, bold), 0.0
        if not (bold or centred) and (item := LIST_ITEM.match(text)):
            text, sign = text[item.end() :], item[1].replace("-", "•")
            used = hang = max(metrics.width(sign, size) + space, 0.9 * size * metrics.em)
            self._lines[-1].append((_Piece(sign), 0, 1))
        for word in words_of(text, symbols, numbers if LIVE.search(text) else ()):
            whole = sum(self._width_of(piece) for piece in word)
            if not word and self._lines[-1]:
                self._breaks.add(len(self._lines) - 1)
            if used > hang and (not word or used + whole > width):
                self._lines.append([])
                used = hang
            scale = min(1, max(width - hang, 1) / max(whole, 1))
            for piece in word:
                x = (width + hang - whole * scale) / 2 if piece.displayed else used
                self._lines[-1].append((piece, x, scale))
                used += self._width_of(piece) * scale
            used += space * bool(word)
        self._lines = [self._centred(line) if centred else line for line in self._lines if line]
        self.least_scale = min((scale for line in self._lines for _, _, scale in line), default=1)
        self.height = sum(sum(self._extent(line)) for line in self._lines)
        self._gap = 0.2 * size * metrics.em
        self.height += self._gap * len(self._breaks - {len(self._lines) - 1})

    def _centred(
        self, line: list[tuple[_Piece, float, float]]
    ) -> list[tuple[_Piece, float, float]]:
        last, x, scale = line[-1]
        shift = (self._width - x - self._width_of(last) * scale - line[0][1]) / 2
        return [(piece, x + shift, scale) for piece, x, scale in line]

    def _pixels(self, scale: float = 1) -> float:
        return _MATHS_SIZE * self._size * self._metrics.em * scale

    def _width_of(self, piece: _Piece) -> float:
        if piece.formula:
            return piece.formula.set.width(self._pixels())
        return self._metrics.width(piece.text, self._size, self._bold or piece.bold)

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
                    pixels, live = self._pixels(scale), painter.theme.accent
                    piece.formula.draw(painter, left + x, axis, pixels, colour, live)
                elif piece.text:
                    size, bold = self._size * scale, self._bold or piece.bold
                    painter.text(left + x, top + above, piece.text, colour, size, bold=bold)
            top += above + below + self._gap * (row in self._breaks)
