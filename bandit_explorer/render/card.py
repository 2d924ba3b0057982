"""A lesson page's words, laid out beside or above what the page shows."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.lessons.lesson import Page
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.painter import Painter, TextMetrics
from bandit_explorer.render.prose import Paragraph
from bandit_explorer.render.theme import Theme

_SIDE_SHARE, _MOST_ABOVE = 0.29, 0.3
_AREA_EMS = (58, 32.6)
_MARGIN, _GAP = 1.0, 0.6  # in ems


class Words(NamedTuple):
    page: Page
    notation: str
    answered: bool
    place: str  # such as "3 / 20"
    beats: tuple[int, int] = (0, 0)  # those taken, and all
    foot: str = ""


def goes_beside(view: ViewState) -> bool:
    """Whether a page's words go beside the plots. One plot leaves room; two need the width."""
    return view.enlarged or (view.arms_alone and view.beside is None)


class Card:
    """A page's words, laid out.

    The answer's room is kept while it is hidden, so that revealing it moves nothing.
    """

    def __init__(
        self, words: Words, area: QSizeF, theme: Theme, *, beside: bool, zoom: float = 1
    ) -> None:
        self._words, self._beside = words, beside
        em = zoom * min(area.width() / _AREA_EMS[0], area.height() / _AREA_EMS[1])
        width = area.width() * (min(_SIDE_SHARE * zoom, 0.4) if beside else 1)
        room = area.height() * (1 if beside else min(_MOST_ABOVE * zoom, 0.42))
        for shrink in range(12):  # until it fits
            self.metrics = TextMetrics(
                theme, max(em * (1.04 if beside else 0.92) * 0.94**shrink, 3)
            )
            if (height := self._lay_out(width)) <= room:
                break
        self.size = QSizeF(width, area.height() if beside else min(height, room))

    def _lay_out(self, width: float) -> float:
        page, em, beside = self._words.page, self.metrics.em, self._beside
        inner, left = width - 2 * _MARGIN * em, _MARGIN * em
        self._blocks: list[tuple[str, Paragraph, float, float]] = []

        def add(key: str, x: float, y: float, room: float, size: float = 1) -> float:
            if not (text := getattr(page, key)):
                return y
            bold = key == "title"
            paragraph = Paragraph(text, self._words.notation, self.metrics, room, size, bold=bold)
            self._blocks.append((key, paragraph, x, y))
            return y + paragraph.height + _GAP * em * (1 if beside else 0.3)

        top = add("title", left, (0.8 if beside else 0.35) * em, inner - 7 * em * (not beside), 1.3)
        split = bool(page.question and page.caption) and not beside
        asked = len(page.question) + len(page.answer)
        share = min(max(len(page.caption) / (len(page.caption) + 1.3 * asked + 1), 0.3), 0.75)
        column = (inner - 1.5 * em) * share if split else inner
        end = add("caption", left, top, column)
        x, y = (left + column + 1.5 * em, top) if split else (left, end + 0.3 * em * beside)
        for key in ("question", "answer"):
            y = add(key, x + 0.7 * em, y, left + inner - x - 0.7 * em)
        return max(end, y) + (3.2 if beside else 0.3) * em

    def draw(self, painter: Painter) -> None:
        theme, em, words = painter.theme, painter.em, self._words
        width, height = self.size.width(), self.size.height()
        painter.block(0, 0, width, height, theme.panel)
        for key, paragraph, x, y in self._blocks:
            if key == "answer" and not words.answered:
                continue
            if key in ("question", "answer"):
                colour = theme.accent if key == "question" else theme.bound(4)
                painter.block(
                    x - 0.7 * em, y + 0.1 * em, 0.22 * em, paragraph.height - 0.2 * em, colour
                )
            paragraph.draw(painter, x, y, theme.accent if key == "question" else theme.ink)
        y = height - 0.9 * em if self._beside else 1.2 * em
        right = width - _MARGIN * em
        right -= painter.text(right, y, words.place, theme.muted, 0.7, "right") + 0.6 * em
        taken, count = words.beats
        pitch = min(0.55 * em, 4 * em / max(count, 1))
        for beat in range(count):
            dot = QRectF(right - (count - beat) * pitch, y - 0.17 * em, 0.62 * pitch, 0.34 * em)
            painter.pill(dot, theme.accent if beat < taken else theme.tint(theme.ink, 0.25))
        if self._beside:
            room = width - 2 * _MARGIN * em
            for row, line in enumerate(reversed(painter.wrapped(words.foot, room, 0.62)[:2])):
                height = y - (0.95 + 0.78 * row) * em
                painter.text(_MARGIN * em, height, line, theme.muted, 0.62, room=room + 2)
