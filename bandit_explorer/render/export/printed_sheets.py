"""A problem set's sheet or key on A4 paper, in black on white. It needs no LaTeX."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QMarginsF, QSize, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.io.exports.round_cells import Cell, MathsCell
from bandit_explorer.io.problem_sets.blocks import (
    Blank,
    Block,
    Document,
    Heading,
    Paragraph,
    RuledTable,
    Working,
)
from bandit_explorer.render.buffers import bytes_in, open_buffer
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import PRINT
from bandit_explorer.render.typeset import TypesetFormula

# Lengths are in dots. The foot of the page stays clear, so that it also fits Letter paper.
_DPI = 300
PAGE = QSize(2480, 3508)
_MARGIN = 236
_FOOT = 3120
_PAGE_NUMBER_Y = 3200
_WIDTH = PAGE.width() - 2 * _MARGIN
_EM = 42
_LINE = 58
_ROW = 70
_CLOSE_ROW = 56
_CELL_PADDING = 26
_WRITING_ROOM = 360
_BLANK_LENGTH = 700
_INDENT = 42
_BLOCK_GAP = 20
_SECTION_GAP = 56
_RULE_WEIGHT = 2
_HEADING_SIZE = 1.15  # in ems
_MATHS_EM = 46  # The typeface of the formulas runs smaller than that of the text.
_INK = "#000000"
_METRICS = TextMetrics(PRINT, _EM)


class _Box(NamedTuple):
    """A block that has been measured. `draw` takes a painter and the y of the box's top."""

    height: float
    draw: Callable[[Painter, float], None]


def encode(document: Document, progress: Progress = ignore_progress) -> bytes:
    """The bytes of the document's PDF."""
    buffer = open_buffer()
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(document.title)
    writer.setCreator("Bandit Explorer")
    pages = _pages(document, lambda: progress(0))
    with QPainter(writer) as qpainter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            _draw_page(qpainter, page, number)
            progress(number / len(pages))
    return bytes_in(buffer)


def first_page(document: Document, size: QSize) -> QImage:
    """A picture of the document's first page, as large as fits in `size`."""
    size = PAGE.scaled(size, Qt.AspectRatioMode.KeepAspectRatio)
    picture = QImage(size, QImage.Format.Format_RGB32)
    picture.fill(PRINT.paper)
    with QPainter(picture) as qpainter:
        scale = size.width() / PAGE.width()
        qpainter.scale(scale, scale)
        _draw_page(qpainter, _pages(document, lambda: None)[0], 1)
    return picture


def _pages(document: Document, waiting: Callable[[], None]) -> list[list[tuple[float, _Box]]]:
    """Each page's boxes, with the y of their tops. `waiting` is called after every section."""
    pages: list[list[tuple[float, _Box]]] = []
    for part in document.parts:
        pages.append([])
        top: float = _MARGIN
        for section in part:
            boxes = [_box_of(block) for block in section]
            height = sum(box.height + _BLOCK_GAP for box in boxes)
            if pages[-1] and top + height > _FOOT:
                pages.append([])
                top = _MARGIN
            for box in boxes:
                pages[-1].append((top, box))
                top += box.height + _BLOCK_GAP
            top += _SECTION_GAP
            waiting()
    return pages


def _draw_page(qpainter: QPainter, page: list[tuple[float, _Box]], number: int) -> None:
    painter = Painter(qpainter, _METRICS)
    for top, box in page:
        box.draw(painter, top)
    painter.text(PAGE.width() / 2, _PAGE_NUMBER_Y, str(number), _INK, align="centre")


def _box_of(block: Block) -> _Box:
    match block:
        case Heading():
            return _Box(_LINE, partial(_draw_heading, block))
        case Paragraph(text):
            lines = _METRICS.wrapped(text, _WIDTH)
            return _Box(_LINE * len(lines), partial(_draw_lines, lines))
        case Working():
            return _working_box(block)
        case RuledTable(rows):
            return _Box(_row_height(block) * len(rows), partial(_draw_table, block))
        case Blank():
            return _Box(_ROW + _BLOCK_GAP, partial(_draw_blank, block))


def _draw_heading(heading: Heading, painter: Painter, top: float) -> None:
    y = top + _LINE / 2
    painter.text(_MARGIN, y, heading.text, _INK, _HEADING_SIZE, bold=True)
    painter.text(_MARGIN + _WIDTH, y, heading.remark, _INK, align="right")


def _draw_lines(lines: list[str], painter: Painter, top: float) -> None:
    for number, line in enumerate(lines):
        painter.text(_MARGIN, top + (number + 0.5) * _LINE, line, _INK)


def _draw_blank(blank: Blank, painter: Painter, top: float) -> None:
    y = top + _BLOCK_GAP + _ROW / 2
    left = _MARGIN + painter.text(_MARGIN, y, blank.question, _INK) + _EM
    painter.rule(left, left + _BLANK_LENGTH, y + _EM / 2, _INK, _RULE_WEIGHT)


def _working_box(working: Working) -> _Box:
    """The box of a labelled formula, which shrinks if it is wider than the page."""
    formula = TypesetFormula(working.latex, working.numbers)
    label_width = _METRICS.width(working.label) if working.label else 3 * _INDENT
    indent = _INDENT + label_width + _EM
    pixels = _MATHS_EM * min((_WIDTH - indent) / formula.shape.width(_MATHS_EM), 1)
    above_axis = max(formula.shape.axis_depth(pixels), _LINE / 2)
    below_axis = max(formula.shape.height(pixels) - above_axis, _LINE / 2)

    def draw(painter: Painter, top: float) -> None:
        painter.text(_MARGIN + _INDENT, top + above_axis, working.label, _INK)
        formula.draw(painter, _MARGIN + indent, top + above_axis, pixels, _INK)

    return _Box(above_axis + below_axis, draw)


def _row_height(table: RuledTable) -> int:
    return _CLOSE_ROW if table.is_long else _ROW


def _draw_table(table: RuledTable, painter: Painter, top: float) -> None:
    row_height = _row_height(table)
    widths = [max(map(_cell_width, cells)) for cells in zip(*table.rows, strict=True)]
    for column in range(len(widths) - table.worked_count, len(widths)):
        widths[column] = max(widths[column], _WRITING_ROOM)
    widths[0] -= max(sum(widths) - _WIDTH, 0)  # Only the names can shrink.
    bottom = top + row_height * len(table.rows)
    left: float = _MARGIN
    painter.line(QLineF(left, top, left, bottom), _INK, _RULE_WEIGHT)
    for column, width in enumerate(widths):
        for number, row in enumerate(table.rows):
            y = top + (number + 0.5) * row_height
            if column == 0:
                room = width - 2 * _CELL_PADDING + 1
                painter.text(left + _CELL_PADDING, y, str(row[0]), _INK, room=room, least=0.6)
            else:
                _draw_cell(row[column], painter, left + width - _CELL_PADDING, y)
        left += width
        painter.line(QLineF(left, top, left, bottom), _INK, _RULE_WEIGHT)
    for number in range(len(table.rows) + 1):
        painter.rule(_MARGIN, left, top + number * row_height, _INK, _RULE_WEIGHT)


def _cell_width(cell: Cell) -> float:
    if isinstance(cell, MathsCell):
        return _formula_of(cell).shape.width(_MATHS_EM) + 2 * _CELL_PADDING
    return _METRICS.width(cell if isinstance(cell, str) else cell.text) + 2 * _CELL_PADDING


def _draw_cell(cell: Cell, painter: Painter, right: float, y: float) -> None:
    if isinstance(cell, MathsCell):
        formula = _formula_of(cell)
        formula.draw(painter, right - formula.shape.width(_MATHS_EM), y, _MATHS_EM, _INK)
    else:
        painter.text(right, y, cell if isinstance(cell, str) else cell.text, _INK, align="right")


def _formula_of(cell: MathsCell) -> TypesetFormula:
    """A cell's formula, with its numbers in slots so that cells of one shape are typeset once."""
    numbers: dict[str, str] = {}

    def placeholder_for(number: re.Match[str]) -> str:
        name = f"n{len(numbers)}"
        numbers[name] = number[0]
        return f"<{name}>"

    template = re.sub(r"(?<!\^)\d+(\.\d+)?", placeholder_for, cell.latex)
    return TypesetFormula(template, numbers, inline=True)
