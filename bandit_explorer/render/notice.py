"""A notice in place of a plot."""

from PySide6.QtCore import QSizeF

from bandit_explorer.render.painter import ROOM_SLACK, Painter

# These are in ems.
_TEXT_SIZE = 0.95
_LINE_HEIGHT = 1.3
_SIDE_MARGINS = 3  # The two sides share this.


def draw_notice(painter: Painter, size: QSizeF, notice: str) -> None:
    """Draw the text `notice`, wrapped and centred in a plot of the given size."""
    theme = painter.theme
    if painter.live:  # A figure has its background already, but the screen has none.
        painter.block(0, 0, size.width(), size.height(), theme.paper)
    room = size.width() - _SIDE_MARGINS * painter.em
    lines = painter.wrapped(notice, room, _TEXT_SIZE)
    middle_row = (len(lines) - 1) / 2
    x = size.width() / 2
    for row, line in enumerate(lines):
        y = size.height() / 2 + (row - middle_row) * _LINE_HEIGHT * painter.em
        painter.text(x, y, line, theme.muted, _TEXT_SIZE, "centre", room=room + ROOM_SLACK)
