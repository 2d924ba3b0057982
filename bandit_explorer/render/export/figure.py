"""A figure: the screen's own drawings, laid out for a chosen size."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPaintDevice, QPainter, QPainterStateGuard

from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.ranges import Frame
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.card import Card
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter, Parts, TextMetrics
from bandit_explorer.render.slide import card_for, lecture_type, panes_of, places
from bandit_explorer.render.theme import THEMES

# A figure is laid out at one text size and then scaled, so that it looks the same at any size.
_EM = 20.0
_ARMS_EMS, _PAIRED_EMS, _ASIDE_EMS, _HEIGHT_EMS = 43, 34, 27, 39
_CHART_EMS, _EXPERIMENT_EMS = (30, 28), (34, 30)
_PICTURE_EMS = 29  # the height of the arms with no table and no formula
_SCREEN_WIDTH = 1280
_WITH_NOTES = 0.66  # the share of its size that a page keeps


class FigureContent(NamedTuple):
    snapshot: Snapshot
    view: str
    frames: Mapping[str, Frame] = MappingProxyType(
        {}
    )  # by view, in place of its own and of any ranges
    words: Words | None = None  # of a lesson's page
    phase: Phase = Phase.DRAW  # of each of several rounds
    drawings: dict[int, Any] | None = None  # by pane; kept here if several rounds are to be drawn

    with_notes: bool = False

    def at(self, round: int) -> "FigureContent":
        snapshot = self.snapshot.at(Cursor(round, self.phase))
        return self._replace(snapshot=snapshot, words=self.words and self.words.at(snapshot))

    def for_series(self, rounds: Sequence[int]) -> "FigureContent":
        """This figure, with ranges fit for drawing several rounds.

        Where no range was chosen, the chart ends with these rounds, and the arms' axis holds.
        The axis does close in if the first round's range would dwarf the last round's intervals.
        """
        snapshot = self.snapshot.viewed(chart=self.view) if self.view in CHARTS else self.snapshot
        ranges = dict(snapshot.view.ranges)
        is_free = not (snapshot.view.follow or "x" in ranges or self.view == "arms")
        if is_free and isinstance(chart := chart_of(snapshot), OneRunChart):
            last = min(max(*rounds, 10), snapshot.scenario.horizon)
            ranges |= dict(zip("xy", chart.frame_until(last), strict=True))
        if self.view not in CHARTS and "reward" not in ranges:
            arms = ArmsDrawing(snapshot)
            wide, narrow = (arms.frame(snapshot.at(Cursor(end(rounds)))).y for end in (min, max))
            ranges |= {"reward": wide} if wide.length < 3 * narrow.length else {}
        return self._replace(snapshot=self.snapshot.viewed(ranges=ranges), drawings={})


def paint(
    device: QPaintDevice,
    pages: Iterable[FigureContent],
    spec: FigureSpec,
    turn: Callable[[], object] = lambda: None,
) -> None:
    theme = THEMES[spec.theme]
    with QPainter(device) as qpainter:
        for number, figure in enumerate(pages):
            if number:
                turn()
            qpainter.resetTransform()
            if not spec.transparent:
                qpainter.fillRect(QRectF(0, 0, spec.width + 1, spec.height + 1), theme.paper)
            if figure.words:
                _draw_page(qpainter, figure, spec)
            else:
                _draw_panes(qpainter, figure, QSizeF(spec.width, spec.height), spec)


def _painter(qpainter: QPainter, metrics: TextMetrics) -> Painter:
    """A painter for a figure. An SVG embeds no fonts, so its text is outlined."""
    engine = qpainter.paintEngine()
    return Painter(qpainter, metrics, outline_text=engine.type() == engine.Type.SVG)


def _draw_page(qpainter: QPainter, figure: FigureContent, spec: FigureSpec) -> None:
    """Draw a lesson's page as on a screen of one width, scaled; and its notes, if wanted."""
    assert figure.words is not None
    area = QSize(_SCREEN_WIDTH, max(round(_SCREEN_WIDTH * spec.height / spec.width), 1))
    qpainter.scale(spec.width / area.width(), spec.height / area.height())
    if figure.with_notes:
        metrics = TextMetrics(THEMES[spec.theme], lecture_type(area))
        painter, em, slide = _painter(qpainter, metrics), metrics.em, QSizeF(area) * _WITH_NOTES
        below = QSizeF(area.width(), area.height() - slide.height() - em)
        card = Card(figure.words.notes, below, TextMetrics(metrics.theme, 0.6 * em), "notes")
        qpainter.translate(0, area.height() - below.height())
        card.draw(_painter(qpainter, card.metrics))
        qpainter.translate((area.width() - slide.width()) / 2, -slide.height() - 0.3 * em)
        painter.plate(QRectF(QPointF(), slide), 0, metrics.theme.paper, metrics.theme.muted)
        qpainter.scale(_WITH_NOTES, _WITH_NOTES)
    draw_slide(qpainter, figure, area, spec)


def draw_slide(
    qpainter: QPainter, figure: FigureContent, screen: QSize, spec: FigureSpec, height: int = 0
) -> None:
    """Draw a page's words and plots as a lecture's screen shows them, or its top `height`."""
    area = QSize(screen.width(), height or screen.height())
    words = figure.words
    assert words is not None
    snapshot = figure.snapshot.laid_out(figure.view)
    view = snapshot.view
    theme = replace(THEMES[spec.theme], policy_slots=words.policy_slots)
    parts = Parts(spec.title, spec.legend, paper=not spec.transparent, medium="lecture")
    metrics = TextMetrics(theme, lecture_type(screen, spec.text_size), parts)
    card = card_for(words, view, area, metrics)
    card.draw(_painter(qpainter, card.metrics))
    for place, (pane, rect) in enumerate(places(panes_of(view), area, card).items()):
        name, own = (view.chart, snapshot) if pane == "chart" else ("arms", snapshot.pair[place])
        with QPainterStateGuard(qpainter):
            qpainter.translate(rect.topLeft())
            _draw_pane(_painter(qpainter, metrics), figure, place, name, own, QSizeF(rect.size()))


def _draw_pane(
    painter: Painter, figure: FigureContent, place: int, view: str, snapshot: Snapshot, size: QSizeF
) -> None:
    kept = {} if figure.drawings is None else figure.drawings
    if place not in kept or kept[place].outdated_by(snapshot):
        kept[place] = ArmsDrawing(snapshot) if view == "arms" else chart_drawing(snapshot)
    drawing = kept[place]
    usual = drawing.frame(snapshot).with_ranges(snapshot.view.ranges, of_arms=view == "arms")
    drawing.draw(painter, drawing.layout(size, painter, figure.frames.get(view, usual)), snapshot)


def _draw_panes(qpainter: QPainter, figure: FigureContent, size: QSizeF, spec: FigureSpec) -> None:
    """Draw the panes side by side, or one above another if that makes their type larger."""
    panes, down = _panes(figure.snapshot, figure.view)
    across = sum(ems for _, _, ems in panes)
    in_a_row = min(size.width() / across, size.height() / down)
    stacked = min(size.width() / panes[0][2], size.height() / len(panes) / _CHART_EMS[1] / 1.25)
    stacks = len(panes) > 1 and stacked > in_a_row
    scale = spec.text_size * (stacked if stacks else in_a_row) / _EM
    qpainter.scale(scale, scale)
    parts = Parts(spec.title, spec.legend, not spec.transparent, spec.cursor, "figure")
    painter = _painter(qpainter, TextMetrics(THEMES[spec.theme], _EM, parts))
    for place, (view, own, ems) in enumerate(panes):
        share = (1, 1 / len(panes)) if stacks else (ems / across, 1)
        pane = QSizeF(size.width() * share[0], size.height() * share[1]) / scale
        _draw_pane(painter, figure, place, view, own, pane)
        qpainter.translate(pane.width() * (not stacks), pane.height() * stacks)


def _panes(snapshot: Snapshot, view: str) -> tuple[list[tuple[str, Snapshot, float]], float]:
    """From the left, each pane's view, snapshot and least width; and the least height, in ems."""
    snapshot = snapshot.laid_out(view)
    if view in CHARTS:
        across, down = _CHART_EMS if CHARTS[view].unfolds else _EXPERIMENT_EMS
        return [(view, snapshot, across)], down
    each = _ARMS_EMS if len(snapshot.pair) == 1 else _PAIRED_EMS
    arms: list[tuple[str, Snapshot, float]] = [("arms", own, each) for own in snapshot.pair]
    height = _PICTURE_EMS if snapshot.view.detail == "picture" else _HEIGHT_EMS
    if view == "arms":
        return arms, height - 2
    return [*arms, (snapshot.view.chart, snapshot, _ASIDE_EMS)], height
