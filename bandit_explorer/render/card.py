"""A lesson page's words, laid out beside or above its plots, or alone."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.markup import lines_of
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.painter import Painter, TextMetrics
from bandit_explorer.render.prose import Paragraph

Placement = Literal["beside", "above", "text", "title", "notes"]
_SIDE_SHARES = {"plot": 0.29, "wide": 0.45}
_STRAYED = "changed"
_WAY_BACK = "Backspace returns"
_MOST_ABOVE = 0.3
LECTURE_EMS = 58  # across a wide screen


class _Style(NamedTuple):
    """A placement's lengths, in ems."""

    margin: float
    top: float
    foot: float
    gap: float
    title: float
    text: float


_STYLES: dict[Placement, _Style] = {
    "beside": _Style(1.0, 0.8, 3.0, 0.5, 1.3, 1.1),
    "above": _Style(1.0, 0.1, 0.2, 0.0, 1.3, 1.1),
    "text": _Style(4.0, 1.8, 2.5, 0.8, 1.9, 1.4),
    "notes": _Style(1.0, 0.6, 0.3, 0.4, 1.3, 1.3),
    "title": _Style(4.0, 0.0, 2.5, 0.9, 2.6, 1.4),
}


class _Block(NamedTuple):
    key: str
    paragraph: Paragraph
    x: float
    y: float
    is_shown: bool


def placement(page: Page, view: ViewState) -> Placement:
    """Where a page's words go. One plot leaves room beside it; two need the width."""
    if not page.has_plot:
        return "title" if page.layout == "title" else "text"
    return "beside" if view.enlarged or (view.arms_alone and view.beside is None) else "above"


class Card:
    """A page's words, laid out in type of the size of `metrics`, or smaller if they do not fit.

    The room of what is still hidden is kept, so that revealing it moves nothing.
    """

    def __init__(self, words: Words, area: QSizeF, metrics: TextMetrics, where: Placement) -> None:
        self.words, self._where, self._style = words, where, _STYLES[where]
        width, room = area.width(), area.height()
        if where == "beside":
            zoom = max(metrics.em * LECTURE_EMS / width, 1) if width > 1.5 * room else 1.12
            width *= min(_SIDE_SHARES[words.page.layout] * zoom, 0.5)
        elif where == "above":
            room *= _MOST_ABOVE
        for shrink in range(16):
            self.metrics = TextMetrics(metrics.theme, max(metrics.em * 0.94**shrink, 3))
            if (height := self._lay_out(width)) <= room:
                break
        self.shrinkage = self.metrics.em / metrics.em
        self.size = QSizeF(width, min(height, room) if where == "above" else room)
        self._drop = 0.45 * max(room - height, 0) * (where == "title")

    def _lay_out(self, width: float) -> float:
        words, page, style, em = self.words, self.words.page, self._style, self.metrics.em
        left, inner = style.margin * em, width - 2 * style.margin * em
        is_above = self._where == "above"
        self.blocks: list[_Block] = []

        def add(key: str, x: float, y: float, room: float) -> float:
            is_title = key == "title"
            shown = len(words.shown_lines(key))
            for number, line in enumerate(lines_of(getattr(page, key))):
                paragraph = Paragraph(
                    *(line, words.notation, self.metrics, room),
                    style.title if is_title else style.text,
                    bold=is_title,
                    numbers=words.numbers,
                    centred=self._where == "title",
                )
                self.blocks.append(_Block(key, paragraph, x, y, number < shown))
                y += paragraph.height + style.gap * em
            return y

        top = add("title", left, style.top * em, inner - 7 * em * is_above)
        split = bool(page.question and page.caption) and is_above
        asked = len(page.question) + len(page.answer)
        share = min(max(len(page.caption) / (len(page.caption) + 1.3 * asked + 1), 0.3), 0.75)
        column = (inner - 1.5 * em) * share if split else inner
        end = add("caption", left, top, column)
        x, y = (left + column + 1.5 * em, top) if split else (left, end + 0.5 * style.gap * em)
        for key in ("question", "answer"):
            y = add(key, x + 0.7 * em, y, left + inner - x - 0.7 * em)
        return max(end, y) + style.foot * em

    def draw(self, painter: Painter) -> None:
        theme, em = painter.theme, painter.em
        ground = theme.paper if self._where in ("text", "notes") else theme.panel
        painter.block(0, 0, self.size.width(), self.size.height(), ground)
        for key, paragraph, x, y, is_shown in self.blocks:
            if not is_shown:
                continue
            if key in ("question", "answer") and self._where != "title":
                colour = theme.accent if key == "question" else theme.success
                painter.block(
                    x - 0.7 * em, y + 0.1 * em, 0.22 * em, paragraph.height - 0.2 * em, colour
                )
            paragraph.draw(
                painter, x, y + self._drop, theme.accent if key == "question" else theme.ink
            )
        self._draw_foot(painter)

    def _draw_foot(self, painter: Painter) -> None:
        """Draw the page's number, a dot for each beat, and the credit."""
        theme, em, words, is_above = painter.theme, painter.em, self.words, self._where == "above"
        y, right = 1.1 * em if is_above else self.size.height() - 0.9 * em, self.size.width() - em
        right -= painter.text(right, y, words.place, theme.muted, 0.7, "right") + 0.6 * em
        if words.has_strayed:  # so the words may no longer fit the picture
            at = (right, y) if is_above else (self.size.width() - em, y - 1.2 * em)
            room, paper = self.size.width() - 2 * em, theme.paper
            mark = _STRAYED if words.is_printed else f"{_STRAYED}; {_WAY_BACK}"
            painter.text(
                *at, mark, paper, 0.9, "right", room=room, least=0.6, backing=theme.caution
            )
            return
        stops = [] if words.is_printed else words.page.stops[1:]
        count = len(stops)
        pitch = min(0.55 * em, 4 * em / max(count, 1))
        for beat, stop in enumerate(stops):
            dot = QRectF(right - (count - beat) * pitch, y - 0.17 * em, 0.62 * pitch, 0.34 * em)
            painter.pill(dot, theme.accent if stop <= words.beats else theme.tint(theme.ink, 0.25))
        if self._where == "title":
            middle, room = self.size.width() / 2, self.size.width() - 4 * em
            painter.text(
                middle, y - 2 * em, words.foot, theme.muted, 1, "centre", room=room, least=0.6
            )
        elif not is_above:
            room = self.size.width() - 2 * em
            first, *rest = painter.wrapped(words.foot, room, 0.62) or [""]
            for row, line in enumerate(filter(None, (" ".join(rest), first))):
                painter.text(
                    em, y - (0.95 + 0.78 * row) * em, line, theme.muted, 0.62, room=room + 2
                )
