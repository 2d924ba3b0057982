"""A notice in place of a plot."""

from PySide6.QtCore import QSizeF

from bandit_explorer.render.painter import Painter


def draw_notice(painter: Painter, size: QSizeF, notice: str) -> None:
    if painter.live:
        painter.block(0, 0, size.width(), size.height(), painter.theme.paper)
    lines = painter.wrapped(notice, room := size.width() - 3 * painter.em, 0.95)
    for row, line in enumerate(lines):
        y = size.height() / 2 + (row - (len(lines) - 1) / 2) * 1.3 * painter.em
        painter.text(size.width() / 2, y, line, painter.theme.muted, 0.95, "centre", room=room + 2)
