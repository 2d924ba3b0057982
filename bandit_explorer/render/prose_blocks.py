"""The lines of a text, laid out: paragraphs, the items of lists, the rows of tables, and code."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Protocol

from bandit_explorer.lessons.markup import Item, MarkupLine, TextSpan
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.prose import (
    LINE_HEIGHT,
    TextStyle,
    WrappedParagraph,
    draw_span,
    span_width,
)

# These are multiples of the text's size.
_LEAST_LIST_INDENT = 0.9
_CELL_MARGIN = 0.55  # This is left empty at each side of a cell.
_ROW_MARGIN = 0.2
_OUTER_RULE = 0.07
_INNER_RULE = 0.04
_CODE_MARGIN = 0.45

_NESTED_GAP_SHARE = 0.4  # An inner list's items keep this share of the gap between paragraphs.
_LARGEST_INDENT_SHARE = 0.6  # Lists indent a line by at most this share of the width.
_CODE_TINT = 0.07
_TAB_WIDTH = 4
_INNER_BULLET = "–"


class Content(Protocol):
    """What a line shows. The attributes are those of `WrappedParagraph`."""

    height: float
    first_middle: float
    least_scale: float

    def draw(self, painter: Painter, left: float, top: float, colour: str) -> None: ...


class LaidLine:
    """A line's content, after the bullets of its lists.

    Attributes:
        gap_share: How much of the usual gap between paragraphs goes before it.
    """

    def __init__(self, line: MarkupLine, content: Content, style: TextStyle, width: float) -> None:
        self._content = content
        self._style = style
        items = _items_shown(line, style)
        *lefts, self._indent = _indents(items, style, width)
        self._bullets = [
            (left, bullet_of(item, depth))
            for depth, (left, item) in enumerate(zip(lefts, items, strict=True))
            if item.starts_here
        ]
        self.height = max(content.height, LINE_HEIGHT * style.em)
        self.least_scale = content.least_scale
        self.gap_share = 1.0
        if line.kind == "table row":
            self.gap_share = 0.0
        elif len(items) > 1:
            self.gap_share = _NESTED_GAP_SHARE

    def draw(self, painter: Painter, left: float, top: float, colour: str) -> None:
        for x, bullet in self._bullets:
            middle = top + self._content.first_middle
            painter.text(left + x, middle, bullet, colour, self._style.size)
        self._content.draw(painter, left + self._indent, top, colour)


def laid_out(lines: Sequence[MarkupLine], style: TextStyle, width: float) -> Iterator[LaidLine]:
    """Lay out each of a text's lines in a `width` of pixels."""
    for group in _grouped(lines):
        first = group[0]
        room = width - _indents(_items_shown(first, style), style, width)[-1]
        contents: Sequence[Content]
        if first.is_in_table:
            contents = _table_rows(group, style, room)
        elif first.kind == "code":
            contents = [_Code(first.spans[0].text, style, room)]
        else:
            contents = [_paragraph(first, style, room)]
        for position, line in enumerate(group):
            yield LaidLine(line, contents[position], style, width)


def _grouped(lines: Sequence[MarkupLine]) -> list[list[MarkupLine]]:
    """The lines in groups: the rows of a table together, and every other line alone."""
    groups: list[list[MarkupLine]] = []
    for line in lines:
        if line.kind == "table row":
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _has_lists(style: TextStyle) -> bool:
    """Whether lists are set as such. A title, or centred words, show their markers as typed."""
    return not style.bold and style.alignment == "left"


def _items_shown(line: MarkupLine, style: TextStyle) -> tuple[Item, ...]:
    return line.items if _has_lists(style) else ()


def bullet_of(item: Item, depth: int) -> str:
    """The sign before an item, whose list lies inside so many others."""
    return _INNER_BULLET if depth % 2 and item.bullet == "•" else item.bullet


def _indents(items: Sequence[Item], style: TextStyle, width: float) -> list[float]:
    """Where each item's bullet stands, and last where the line's content starts."""
    metrics = style.metrics
    space = metrics.width(" ", style.size)
    steps = (
        max(metrics.width(item.bullet, style.size) + space, _LEAST_LIST_INDENT * style.em)
        for item in items
    )
    return [min(x, _LARGEST_INDENT_SHARE * width) for x in accumulate(steps, initial=0.0)]


def _paragraph(line: MarkupLine, style: TextStyle, width: float) -> WrappedParagraph:
    spans = line.spans if _has_lists(style) else line.spans_with_markers
    if line.kind == "heading":
        style = style._replace(bold=True)
    return WrappedParagraph(spans, style, width)


def _cells(line: MarkupLine, style: TextStyle, widths: Sequence[float]) -> list[WrappedParagraph]:
    bold = style.bold or line.kind == "table head"
    return [
        WrappedParagraph(spans, style._replace(bold=bold, alignment=alignment), width)
        for spans, alignment, width in zip(line.cells, line.alignments, widths, strict=True)
    ]


def _table_rows(lines: Sequence[MarkupLine], style: TextStyle, width: float) -> list["_TableRow"]:
    column_count = len(lines[0].cells)
    margin = min(_CELL_MARGIN * style.em, width / (8 * column_count))
    room = width - 2 * margin * column_count
    trial_rows = [_cells(line, style, [room] * column_count) for line in lines]
    widths = _column_widths(list(zip(*trial_rows, strict=True)), room)
    borders = list(accumulate((column + 2 * margin for column in widths), initial=0.0))
    if style.alignment == "center":
        borders = [border + (width - borders[-1]) / 2 for border in borders]
    return [
        _TableRow(
            _cells(line, style, widths),
            borders,
            margin,
            style.em,
            is_head=position == 0,
            is_last=position == len(lines) - 1,
        )
        for position, line in enumerate(lines)
    ]


def _column_widths(columns: Sequence[Sequence[WrappedParagraph]], room: float) -> list[float]:
    """Each column has room for its widest word first. What is left goes to those that wrap."""
    # The extra pixel keeps a rounding error from breaking a line.
    least = [max(cell.widest_word for cell in column) + 1 for column in columns]
    most = [max(cell.unwrapped_width for cell in column) + 1 for column in columns]
    if sum(most) <= room:
        return most
    if sum(least) >= room:
        return [width * room / sum(least) for width in least]
    share = (room - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


class _TableRow:
    """A row, ruled as in a book: above and below the head, and below the last row."""

    def __init__(
        self,
        cells: Sequence[WrappedParagraph],
        borders: Sequence[float],
        margin: float,
        em: float,
        *,
        is_head: bool,
        is_last: bool,
    ) -> None:
        self._cells = cells
        self._borders = borders
        self._margin = margin
        self._rule_above = _OUTER_RULE * em if is_head else 0.0
        self._rule_below = 0.0
        if is_last:
            self._rule_below = _OUTER_RULE * em
        elif is_head:
            self._rule_below = _INNER_RULE * em
        self.first_middle = _ROW_MARGIN * em + max(cell.first_middle for cell in cells)
        below = max(cell.height - cell.first_middle for cell in cells)
        self.height = self.first_middle + max(below, LINE_HEIGHT * em / 2) + _ROW_MARGIN * em
        self.least_scale = min(cell.least_scale for cell in cells)

    def draw(self, painter: Painter, left: float, top: float, colour: str) -> None:
        for cell, border in zip(self._cells, self._borders, strict=False):
            cell_top = top + self.first_middle - cell.first_middle
            cell.draw(painter, left + border + self._margin, cell_top, colour)
        start = left + self._borders[0]
        width = self._borders[-1] - self._borders[0]
        painter.block(start, top, width, self._rule_above, colour)
        painter.block(start, top + self.height - self._rule_below, width, self._rule_below, colour)


class _Code:
    """A block of code on a tint. It keeps its spaces and lines, and shrinks if it is too wide."""

    def __init__(self, code: str, style: TextStyle, width: float) -> None:
        self._rows = [TextSpan(row, code=True) for row in code.expandtabs(_TAB_WIDTH).split("\n")]
        self._width = width
        self._margin = _CODE_MARGIN * style.em
        metrics = style.metrics
        room = width - 2 * self._margin
        pixels = metrics.pixels(style.size)
        while pixels > 1 and self._widest_row(style, pixels) > room:
            pixels -= 1
        self._size = pixels / metrics.em
        self._pitch = LINE_HEIGHT * pixels
        self.least_scale = pixels / metrics.pixels(style.size)
        self.height = len(self._rows) * self._pitch + 2 * self._margin
        self.first_middle = self._margin + self._pitch / 2

    def _widest_row(self, style: TextStyle, pixels: int) -> float:
        return max(span_width(row, style.metrics, pixels / style.metrics.em) for row in self._rows)

    def draw(self, painter: Painter, left: float, top: float, colour: str) -> None:
        tint = painter.theme.tint(painter.theme.ink, _CODE_TINT)
        painter.block(left, top, self._width, self.height, tint)
        for number, row in enumerate(self._rows):
            middle = top + self.first_middle + number * self._pitch
            draw_span(painter, row, left + self._margin, middle, colour, self._size)
