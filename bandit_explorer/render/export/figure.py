"""A figure: the screen's own drawings, laid out for a chosen size."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPaintDevice, QPainter, QPainterStateGuard

from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.card import PageCard
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.slide import card_for, lecture_type, panes_of, panes_on, places
from bandit_explorer.render.text_metrics import Parts, TextMetrics
from bandit_explorer.render.theme import THEMES

if TYPE_CHECKING:
    from bandit_explorer.render.pictures.drawing import PlaceSlide

# A figure is laid out at one text size and then scaled, so that it looks the same at any size.
_EM = 20.0

# These are the least widths and heights of the panes, in ems.
_ARMS_WIDTH = 43
_PAIRED_ARMS_WIDTH = 34
_SIDE_CHART_WIDTH = 27
_ARMS_HEIGHT = 37
_PICTURE_HEIGHT = 27  # The arms need only this much with no table and no formula.
_HEIGHT_ADDED_BY_SIDE_CHART = 2
_RUN_CHART_WIDTH = 30
_RUN_CHART_HEIGHT = 28
_EXPERIMENT_CHART_WIDTH = 34
_EXPERIMENT_CHART_HEIGHT = 30

_SCREEN_WIDTH = 1280  # A lesson's page is laid out as on a screen of this many pixels.
_SLIDE_SCALE_WITH_NOTES = 0.66
_NOTES_SIZE = 0.6  # This is a share of the lecture's text size.

_FEWEST_CHART_ROUNDS = 10
_MOST_AXIS_RATIO = 3  # A series holds its reward axis still, unless it would narrow this much.


class FigureContent(NamedTuple):
    """What a figure shows.

    Attributes:
        view: This is "dashboard", "arms" or the key of a chart.
        frames: Frames by view, which override both the usual ones and the view state's ranges.
        words: The words of a lesson's page, if the figure is one.
        phase: The phase in which each round of a series is shown.
        drawings: In a series, this keeps each pane's drawing from round to round, by position.
        with_notes: Whether the speaker's notes are printed below a lesson's page.
        place_slide: If given, a page's slide is not painted, and this is told where it belongs.
    """

    snapshot: Snapshot
    view: str
    frames: Mapping[str, Frame] = MappingProxyType({})
    words: Words | None = None
    phase: Phase = Phase.DRAW
    drawings: dict[int, Any] | None = None
    with_notes: bool = False
    place_slide: "PlaceSlide | None" = None

    def at(self, round: int) -> "FigureContent":
        """This figure in another round."""
        snapshot = self.snapshot.at(Cursor(round, self.phase))
        words = None if self.words is None else self.words.at(snapshot)
        return self._replace(snapshot=snapshot, words=words)

    def with_frames_stored(self) -> "FigureContent":
        """This figure, with each of its `frames` that a fresh plot would lack in the view state.

        A plot on screen keeps its axes through small edits, and its figure must reopen with those.
        """
        snapshot = self.snapshot
        chart = snapshot.view.chart
        ranges = dict(snapshot.view.ranges)
        if "arms" in self.frames and self.view not in CHARTS:
            reward = self.frames["arms"].y
            if reward != ArmsDrawing(snapshot).frame(snapshot).y:
                ranges["reward"] = reward
        if chart in self.frames and self.view in ("dashboard", chart):
            frame = self.frames[chart]
            if frame != chart_drawing(snapshot).frame(snapshot):
                ranges |= {"x": frame.x, "y": frame.y}
        return self._replace(snapshot=snapshot.viewed(ranges=ranges))

    def for_series(self, rounds: Sequence[int]) -> "FigureContent":
        """This figure, with ranges that suit all these rounds wherever none was chosen."""
        snapshot = self.snapshot.viewed(chart=self.view) if self.view in CHARTS else self.snapshot
        ranges = dict(snapshot.view.ranges)
        if self.view != "arms" and "x" not in ranges and not snapshot.view.follow:
            ranges |= _chart_ranges_for(snapshot, rounds)
        if self.view not in CHARTS and "reward" not in ranges:
            ranges |= _reward_range_for(snapshot, rounds)
        return self._replace(snapshot=self.snapshot.viewed(ranges=ranges), drawings={})


def _chart_ranges_for(snapshot: Snapshot, rounds: Sequence[int]) -> dict[str, Span]:
    """The ranges that end a chart of one run with the last of the rounds."""
    chart = chart_of(snapshot)
    if not isinstance(chart, OneRunChart):
        return {}
    last = min(max(*rounds, _FEWEST_CHART_ROUNDS), snapshot.scenario.horizon)
    frame = chart.frame_until(last)
    return {"x": frame.x, "y": frame.y}


def _reward_range_for(snapshot: Snapshot, rounds: Sequence[int]) -> dict[str, Span]:
    """The first round's range of rewards, unless that would dwarf the last round's intervals."""
    arms = ArmsDrawing(snapshot)
    first = arms.frame(snapshot.at(Cursor(min(rounds)))).y
    last = arms.frame(snapshot.at(Cursor(max(rounds)))).y
    return {"reward": first} if first.length < _MOST_AXIS_RATIO * last.length else {}


class _Pane(NamedTuple):
    """One plot of a figure."""

    view: str  # This is "arms" or the key of a chart.
    snapshot: Snapshot
    # These two are in ems. A slide has its own rule for sizes.
    least_width: float = 0
    least_height: float = 0


def paint(
    device: QPaintDevice,
    pages: Iterable[FigureContent],
    spec: FigureSpec,
    turn_page: Callable[[], object] = lambda: None,
) -> None:
    """Paint figures on a device of the size of `spec`, and call `turn_page` between them."""
    theme = THEMES[spec.theme]
    with QPainter(device) as qpainter:
        for number, figure in enumerate(pages):
            if number > 0:
                turn_page()
            qpainter.resetTransform()
            if not spec.transparent:
                qpainter.fillRect(QRectF(0, 0, spec.width + 1, spec.height + 1), theme.paper)
            if figure.words:
                _draw_page(qpainter, figure, spec)
            else:
                _draw_panes(qpainter, figure, spec)


def _painter(qpainter: QPainter, metrics: TextMetrics) -> Painter:
    """A painter for a figure. An SVG embeds no fonts, so its text is outlined."""
    engine = qpainter.paintEngine()
    return Painter(qpainter, metrics, outline_text=engine.type() == engine.Type.SVG)


def _draw_page(qpainter: QPainter, figure: FigureContent, spec: FigureSpec) -> None:
    """Draw a lesson's page as on a screen of the usual width, scaled to the figure."""
    assert figure.words is not None
    screen = QSize(_SCREEN_WIDTH, max(round(_SCREEN_WIDTH * spec.height / spec.width), 1))
    qpainter.scale(spec.width / screen.width(), spec.height / screen.height())
    if figure.with_notes:
        _draw_notes_and_shrink(qpainter, figure.words.notes, screen, spec)
    draw_slide(qpainter, figure, screen, spec)


def _draw_notes_and_shrink(
    qpainter: QPainter, notes: Words, screen: QSize, spec: FigureSpec
) -> None:
    """Draw the notes with a box above them, and leave `qpainter` set to draw the slide in it."""
    theme = THEMES[spec.theme]
    em = lecture_type(screen)
    slide_size = QSizeF(screen) * _SLIDE_SCALE_WITH_NOTES
    notes_size = QSizeF(screen.width(), screen.height() - slide_size.height() - em)
    card = PageCard(notes, notes_size, TextMetrics(theme, _NOTES_SIZE * em), "notes")
    painter = _painter(qpainter, TextMetrics(theme, em))

    qpainter.translate(0, screen.height() - notes_size.height())
    card.draw(_painter(qpainter, card.metrics))
    gap = 0.3 * em
    qpainter.translate((screen.width() - slide_size.width()) / 2, -slide_size.height() - gap)
    painter.plate(QRectF(QPointF(), slide_size), radius=0, colour=theme.paper, edge=theme.muted)
    qpainter.scale(_SLIDE_SCALE_WITH_NOTES, _SLIDE_SCALE_WITH_NOTES)


def draw_slide(
    qpainter: QPainter,
    figure: FigureContent,
    screen: QSize,
    spec: FigureSpec,
    height: int | None = None,
) -> None:
    """Draw a page's words and plots as a lecture shows them.

    Args:
        figure: The page, which must have `words`.
        screen: The size of the screen, which sets the size of the type.
        spec: The theme and the optional parts. Its size is not used.
        height: How much of the screen's height the page takes, if not all.
    """
    words = figure.words
    assert words is not None
    area = screen if height is None else QSize(screen.width(), height)
    snapshot = figure.snapshot.laid_out(figure.view)
    view = snapshot.view
    theme = replace(THEMES[spec.theme], policy_slots=words.policy_slots)
    theme = theme.reslotted(view.policy_slots)
    parts = Parts(spec.title, spec.legend, paper=not spec.transparent, medium="lecture")
    parts = parts._replace(page_run=words.page.opening.view.run)
    metrics = TextMetrics(theme, lecture_type(screen, spec.text_size), parts)

    card = card_for(words, view, area, metrics)
    if card:
        card.draw(_painter(qpainter, card.metrics))
    rects = places(panes_on(words.page, panes_of(view)), area, card)
    if "picture" in rects:
        # It is imported on first use, since it loads PDFium and Pillow.
        from bandit_explorer.render.pictures.drawing import draw_picture

        rect = rects.pop("picture")
        with QPainterStateGuard(qpainter):
            qpainter.translate(rect.topLeft())
            size = QSizeF(rect.size())
            draw_picture(_painter(qpainter, metrics), size, words, figure.place_slide)
    for position, (name, rect) in enumerate(rects.items()):
        if name == "chart":
            pane = _Pane(view.chart, snapshot)
        else:
            pane = _Pane("arms", snapshot.pair[position])
        with QPainterStateGuard(qpainter):
            qpainter.translate(rect.topLeft())
            _draw_pane(_painter(qpainter, metrics), figure, position, pane, QSizeF(rect.size()))


def _draw_pane(
    painter: Painter, figure: FigureContent, position: int, pane: _Pane, size: QSizeF
) -> None:
    snapshot = pane.snapshot
    is_arms = pane.view == "arms"
    drawings = {} if figure.drawings is None else figure.drawings
    if position not in drawings or drawings[position].outdated_by(snapshot):
        drawings[position] = ArmsDrawing(snapshot) if is_arms else chart_drawing(snapshot)
    drawing = drawings[position]
    usual_frame = drawing.frame(snapshot).with_ranges(snapshot.view.ranges, of_arms=is_arms)
    frame = figure.frames.get(pane.view, usual_frame)
    drawing.draw(painter, drawing.layout(size, painter, frame), snapshot)


def _draw_panes(qpainter: QPainter, figure: FigureContent, spec: FigureSpec) -> None:
    """Draw the panes side by side, or one above another if that makes their type larger."""
    panes = _panes(figure.snapshot, figure.view)
    row_width = sum(pane.least_width for pane in panes)
    row_height = panes[0].least_height
    if figure.view == "dashboard":
        row_height += _HEIGHT_ADDED_BY_SIDE_CHART
    stack_height = sum(pane.least_height for pane in panes)
    em_in_a_row = min(spec.width / row_width, spec.height / row_height)
    em_stacked = min(spec.width / panes[0].least_width, spec.height / stack_height)
    is_stacked = len(panes) > 1 and em_stacked > em_in_a_row
    scale = spec.text_size * (em_stacked if is_stacked else em_in_a_row) / _EM
    qpainter.scale(scale, scale)

    parts = Parts(
        spec.title, spec.legend, paper=not spec.transparent, cursor=spec.cursor, medium="figure"
    )
    theme = THEMES[spec.theme].reslotted(figure.snapshot.view.policy_slots)
    painter = _painter(qpainter, TextMetrics(theme, _EM, parts))
    for position, pane in enumerate(panes):
        if is_stacked:
            size = QSizeF(spec.width, spec.height * (pane.least_height / stack_height)) / scale
            step = QPointF(0, size.height())
        else:
            size = QSizeF(spec.width * (pane.least_width / row_width), spec.height) / scale
            step = QPointF(size.width(), 0)
        _draw_pane(painter, figure, position, pane, size)
        qpainter.translate(step)


def _panes(snapshot: Snapshot, view: str) -> list[_Pane]:
    """The panes of a view, from the left or from the top."""
    snapshot = snapshot.laid_out(view)
    if view in CHARTS:
        if CHARTS[view].ends_at_cursor():
            return [_Pane(view, snapshot, _RUN_CHART_WIDTH, _RUN_CHART_HEIGHT)]
        return [_Pane(view, snapshot, _EXPERIMENT_CHART_WIDTH, _EXPERIMENT_CHART_HEIGHT)]
    width = _ARMS_WIDTH if len(snapshot.pair) == 1 else _PAIRED_ARMS_WIDTH
    height = _PICTURE_HEIGHT if snapshot.view.detail == "picture" else _ARMS_HEIGHT
    arms = [_Pane("arms", each, width, height) for each in snapshot.pair]
    if view == "arms":
        return arms
    return [*arms, _Pane(snapshot.view.chart, snapshot, _SIDE_CHART_WIDTH, _RUN_CHART_HEIGHT)]
