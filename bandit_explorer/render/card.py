"""A lesson page's words, laid out beside or above its plots, or alone."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.lessons.columns import column_starts
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.markup import parsed
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.painter import ROOM_SLACK, Painter
from bandit_explorer.render.prose import TextStyle
from bandit_explorer.render.prose_blocks import LaidLine, laid_out
from bandit_explorer.render.text_metrics import TextMetrics

Placement = Literal["beside", "above", "text", "title", "notes"]

LECTURE_EMS = 58  # A wide screen is this many ems across in a lecture.
WIDE_ASPECT = 1.5  # A screen is wide if its width is more than this many times its height.

# A card beside a plot takes this share of the screen's width, by the page's layout.
_SIDE_SHARES = {"plot": 0.29, "wide": 0.45, "text": 0.38, "title": 0.38}
_NARROW_SCREEN_WIDENING = 1.12
_LARGEST_SIDE_SHARE = 0.5
_LARGEST_TOP_SHARE = 0.3  # A card above the plots takes at most this share of the height.
_TITLE_PAGE_DROP = 0.45  # A title page has this share of its spare height above its words.

# Words that do not fit are laid out again: above the plots in columns, and then in smaller type.
_MOST_COLUMNS = 3
_LEAST_COLUMN_EMS = 12
_SHRINK_FACTOR = 0.94
_MOST_LAYOUTS = 16
_LEAST_EM_PIXELS = 3

# These sizes and lengths are in ems.
_PAGE_NUMBER_ROOM = 7
_COLUMN_GAP = 1.5
_QUESTION_INDENT = 0.7
_QUESTION_BAR_WIDTH = 0.22
_PAGE_NUMBER_SIZE = 0.7
_STRAYED_SIZE = 0.9
_CREDIT_SIZE = 0.62
_CREDIT_LINE_HEIGHT = 0.78
_LEAST_FOOT_SIZE = 0.6
_DOT_PITCH = 0.55
_DOT_HEIGHT = 0.34
_DOTS_ROOM = 4

_STRAYED = "changed"
_WAY_BACK = "Backspace returns"


class _Style(NamedTuple):
    """A placement's lengths and text sizes, in ems."""

    margin: float  # This is left empty at each side.
    top: float
    foot: float
    gap: float  # This follows each paragraph.
    title_size: float
    text_size: float


_STYLES: dict[Placement, _Style] = {
    "beside": _Style(margin=1.0, top=0.8, foot=3.0, gap=0.5, title_size=1.3, text_size=1.1),
    "above": _Style(margin=1.0, top=0.1, foot=0.2, gap=0.0, title_size=1.3, text_size=1.1),
    "text": _Style(margin=4.0, top=1.8, foot=2.5, gap=0.8, title_size=1.9, text_size=1.4),
    "notes": _Style(margin=1.0, top=0.6, foot=0.3, gap=0.4, title_size=1.3, text_size=1.3),
    "title": _Style(margin=4.0, top=0.0, foot=2.5, gap=0.9, title_size=2.6, text_size=1.4),
}


class _Block(NamedTuple):
    """A paragraph in its place on the card."""

    key: str  # This is the page's "title", "caption", "question" or "answer".
    paragraph: LaidLine
    x: float
    y: float
    is_shown: bool


def placement(page: Page, view: ViewState) -> Placement:
    """Where a page's words go. One plot leaves room beside it; two need the width."""
    if page.file and not page.has_plot:
        return "beside" if page.caption or page.question else "above"
    if not page.has_plot:
        return "title" if page.layout == "title" else "text"
    if view.layout == LeaderboardChart.key and page.layout != "wide":  # Its columns need the width.
        return "above"
    has_one_plot = view.enlarged or (view.arms_alone and view.beside is None)
    return "beside" if has_one_plot else "above"


def _side_share(page: Page, area: QSizeF, em: float) -> float:
    """The share of the width that a card takes beside a plot. Larger type gets more."""
    if area.width() > WIDE_ASPECT * area.height():
        widening = max(em * LECTURE_EMS / area.width(), 1)
    else:
        widening = _NARROW_SCREEN_WIDENING
    return min(_SIDE_SHARES[page.layout] * widening, _LARGEST_SIDE_SHARE)


def _caption_share(page: Page) -> float:
    """The share of the width that the caption takes when the question stands beside it.

    The two columns share it by the lengths of their texts, so that they are about equally tall.
    """
    caption = len(page.caption)
    question_and_answer = len(page.question) + len(page.answer)
    weight = 1.3  # The question and the answer are indented, and each starts a line.
    share = caption / (caption + weight * question_and_answer + 1)
    return min(max(share, 0.3), 0.75)


class PageCard:
    """A page's words, laid out in type of the size of `metrics`, or smaller if they do not fit.

    The card takes the part of `area` that its placement, `where`, allows. The room of what is
    still hidden is kept, so that revealing it moves nothing.

    Attributes:
        size: The part of the area that the card takes, from the top left corner.
        metrics: The metrics with which it must be painted.
        shrinkage: The size of its type, as a share of the size asked for.
    """

    def __init__(self, words: Words, area: QSizeF, metrics: TextMetrics, where: Placement) -> None:
        self.words = words
        self.blocks: list[_Block] = []
        self._where = where
        self._style = _STYLES[where]

        width, most_height = area.width(), area.height()
        if where == "beside":
            width *= _side_share(words.page, area, metrics.em)
        elif where == "above":
            most_height *= _LARGEST_TOP_SHARE
        for attempt in range(_MOST_LAYOUTS):
            em = max(metrics.em * _SHRINK_FACTOR**attempt, _LEAST_EM_PIXELS)
            self.metrics = TextMetrics(metrics.theme, em)
            height = self._lay_out(width)
            if height > most_height and where == "above":
                height = self._lay_out_in_columns(width, most_height)
            if height <= most_height:
                break

        self.shrinkage = self.metrics.em / metrics.em
        self.size = QSizeF(width, min(height, most_height) if where == "above" else most_height)
        self._drop = 0.0
        if where == "title":
            self._drop = _TITLE_PAGE_DROP * max(most_height - height, 0)

    def _lay_out_in_columns(self, width: float, most_height: float) -> float:
        """Give the caption the fewest columns with which the card fits, or else one.

        Returns the height that the card then needs.
        """
        for columns in range(2, _MOST_COLUMNS + 1):
            height = self._lay_out(width, columns)
            caption = (block.paragraph for block in self.blocks if block.key == "caption")
            is_formula_squeezed = any(paragraph.least_scale < 1 for paragraph in caption)
            if height <= most_height and not is_formula_squeezed:
                return height
        return self._lay_out(width)

    def _lay_out(self, width: float, columns: int = 1) -> float:
        """Place every paragraph anew, and return the height that the card then needs.

        The caption has at most so many `columns`.
        """
        page, style = self.words.page, self._style
        em = self.metrics.em
        is_above = self._where == "above"
        left = style.margin * em
        inner_width = width - 2 * style.margin * em
        self.blocks = []

        title_width = inner_width - _PAGE_NUMBER_ROOM * em if is_above else inner_width
        body_top = self._add_paragraphs("title", left, style.top * em, title_width)
        if is_above and page.question and page.caption:
            # Height is scarce here, so the question stands in a column beside the caption.
            caption_width = (inner_width - _COLUMN_GAP * em) * _caption_share(page)
            caption_bottom = self._add_paragraphs("caption", left, body_top, caption_width, columns)
            x = left + caption_width + _COLUMN_GAP * em
            y = body_top
        else:
            caption_bottom = self._add_paragraphs("caption", left, body_top, inner_width, columns)
            x = left
            y = caption_bottom + 0.5 * style.gap * em
        indent = _QUESTION_INDENT * em
        for key in ("question", "answer"):
            y = self._add_paragraphs(key, x + indent, y, left + inner_width - x - indent)
        return max(caption_bottom, y) + style.foot * em

    def _add_paragraphs(
        self, key: str, x: float, top: float, width: float, columns: int = 1
    ) -> float:
        """Place a paragraph for each line of one of the page's texts. Return the y below them.

        They share the `width` in at most so many `columns`.
        """
        words, style = self.words, self._style
        is_title = key == "title"
        shown_count = len(words.shown_lines(key))
        text_style = TextStyle(
            self.metrics,
            size=style.title_size if is_title else style.text_size,
            symbols=words.notation,
            numbers=words.numbers,
            bold=is_title,
            alignment="center" if self._where == "title" else "left",
        )
        gap = style.gap * self.metrics.em
        lines = parsed(getattr(words.page, key), words.macros)
        column_gap = _COLUMN_GAP * self.metrics.em
        pitch = (width + column_gap) / columns
        if columns > 1 and pitch < _LEAST_COLUMN_EMS * self.metrics.em:
            return self._add_paragraphs(key, x, top, width, columns - 1)
        column_width = width if columns == 1 else pitch - column_gap
        paragraphs = list(laid_out(lines, text_style, column_width))
        starts = column_starts(lines, [paragraph.height for paragraph in paragraphs], columns)
        y = bottom = top
        for number, paragraph in enumerate(paragraphs):
            if number in starts[1:]:
                x += pitch
                y = top
            elif number > 0:
                y -= (1 - paragraph.gap_share) * gap
            self.blocks.append(_Block(key, paragraph, x, y, is_shown=number < shown_count))
            y += paragraph.height + gap
            bottom = max(bottom, y)
        return bottom

    def draw(self, painter: Painter) -> None:
        """Draw the card, with a painter that has the card's own `metrics`."""
        theme = painter.theme
        background = theme.paper if self._where in ("text", "notes") else theme.panel
        painter.block(0, 0, self.size.width(), self.size.height(), background)
        for block in self.blocks:
            if not block.is_shown:
                continue
            if block.key in ("question", "answer") and self._where != "title":
                self._draw_question_bar(painter, block)
            colour = theme.accent if block.key == "question" else theme.ink
            block.paragraph.draw(painter, block.x, block.y + self._drop, colour)
        self._draw_foot(painter)

    def _draw_question_bar(self, painter: Painter, block: _Block) -> None:
        """Draw the coloured bar to the left of a question or an answer."""
        theme, em = painter.theme, painter.em
        colour = theme.accent if block.key == "question" else theme.success
        left = block.x - _QUESTION_INDENT * em
        inset = 0.1 * em
        height = block.paragraph.height - 2 * inset
        painter.block(left, block.y + inset, _QUESTION_BAR_WIDTH * em, height, colour)

    def _draw_foot(self, painter: Painter) -> None:
        """Draw the page's number, a dot for each beat, and the credit.

        A card above the plots has no foot, so its number and dots stand beside the title.
        """
        em = painter.em
        y = 1.1 * em if self._where == "above" else self.size.height() - 0.9 * em
        right = self.size.width() - em
        number_width = painter.text(
            right, y, self.words.place, painter.theme.muted, _PAGE_NUMBER_SIZE, "right"
        )
        right -= number_width + 0.6 * em
        if self.words.has_strayed:
            self._draw_strayed_mark(painter, right, y)
            return
        if not self.words.is_printed:
            self._draw_beat_dots(painter, right, y)
        if self._where == "title":
            self._draw_centred_credit(painter, y)
        elif self._where != "above":
            self._draw_credit(painter, y)

    def _draw_strayed_mark(self, painter: Painter, right: float, y: float) -> None:
        """Warn that the scene has been changed, so that the words may no longer fit it."""
        theme, em = painter.theme, painter.em
        if self._where != "above":  # The mark then has its own line, over the page's number.
            right = self.size.width() - em
            y -= 1.2 * em
        painter.text(
            right,
            y,
            _STRAYED if self.words.is_printed else f"{_STRAYED}; {_WAY_BACK}",
            theme.paper,
            _STRAYED_SIZE,
            "right",
            room=self.size.width() - 2 * em,
            least=_LEAST_FOOT_SIZE,
            backing=theme.caution,
        )

    def _draw_beat_dots(self, painter: Painter, right: float, y: float) -> None:
        """Draw a dot for each click that the page takes, coloured once the click is made."""
        theme, em = painter.theme, painter.em
        stops = self.words.page.stops[1:]
        pitch = min(_DOT_PITCH * em, _DOTS_ROOM * em / max(len(stops), 1))
        width = 0.62 * pitch
        height = _DOT_HEIGHT * em
        for number, stop in enumerate(stops):
            left = right - (len(stops) - number) * pitch
            colour = theme.accent if stop <= self.words.beats else theme.tint(theme.ink, 0.25)
            painter.pill(QRectF(left, y - height / 2, width, height), colour)

    def _draw_centred_credit(self, painter: Painter, foot_y: float) -> None:
        painter.text(
            self.size.width() / 2,
            foot_y - 2 * painter.em,
            self.words.foot,
            painter.theme.muted,
            align="centre",
            room=self.size.width() - 4 * painter.em,
            least=_LEAST_FOOT_SIZE,
        )

    def _draw_credit(self, painter: Painter, foot_y: float) -> None:
        """Draw the credit in at most two lines, which end just above the page's number."""
        em = painter.em
        room = self.size.width() - 2 * em
        first, *rest = painter.wrapped(self.words.foot, room, _CREDIT_SIZE)
        lines_upwards = [line for line in (" ".join(rest), first) if line]
        for row, line in enumerate(lines_upwards):
            y = foot_y - (0.95 + _CREDIT_LINE_HEIGHT * row) * em
            painter.text(em, y, line, painter.theme.muted, _CREDIT_SIZE, room=room + ROOM_SLACK)
