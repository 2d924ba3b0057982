"""A figure: the screen's own drawings, laid out for a chosen size."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPaintDevice, QPainter

from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.ranges import Frame
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.card import Card, Words, goes_beside
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter, Parts, TextMetrics
from bandit_explorer.render.theme import THEMES, Theme

# A figure is laid out at one text size and then scaled, so that it looks the same at any size.
_EM = 20.0
_ARMS_EMS, _PAIRED_EMS, _ASIDE_EMS, _HEIGHT_EMS = 43, 34, 27, 39
_CHART_EMS, _EXPERIMENT_EMS = (30, 28), (34, 30)
_ON_A_PAGE = 0.85  # of that height, where a lesson's words take their share
_TITLE_EMS = (1.8, 4.8)  # of a chart, and of the arms


class Figure(NamedTuple):
    snapshot: Snapshot
    view: str
    frames: Mapping[str, Frame] = MappingProxyType(
        {}
    )  # by view, in place of its own and of any ranges
    words: Words | None = None  # of a lesson's page
    phase: Phase = Phase.DRAW  # of each of several rounds
    drawings: dict[int, Any] | None = None  # by pane; kept here if several rounds are to be drawn

    def at(self, round: int) -> "Figure":
        return self._replace(snapshot=self.snapshot.at(Cursor(round, self.phase)))

    def for_series(self, rounds: Sequence[int]) -> "Figure":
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
    pages: Iterable[Figure],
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
            size = QSizeF(spec.width, spec.height)
            if figure.words:
                size = _draw_card(qpainter, figure, size, theme)
            _draw_panes(qpainter, figure, size, spec)


def _painter(qpainter: QPainter, metrics: TextMetrics) -> Painter:
    """A painter for a figure. An SVG embeds no fonts, so its text is outlined."""
    engine = qpainter.paintEngine()
    return Painter(qpainter, metrics, outline_text=engine.type() == engine.Type.SVG)


def _draw_card(qpainter: QPainter, figure: Figure, size: QSizeF, theme: Theme) -> QSizeF:
    """Draw a page's words, move the painter to the corner of what remains, and give its size."""
    assert figure.words is not None
    beside, scale = goes_beside(figure.snapshot.view), size.height() / 720
    card = Card(figure.words, size / scale, theme, beside=beside)
    qpainter.save()
    qpainter.scale(scale, scale)
    card.draw(_painter(qpainter, card.metrics))
    qpainter.restore()
    taken = QSizeF(card.size.width(), 0) if beside else QSizeF(0, card.size.height())
    qpainter.translate(taken.width() * scale, taken.height() * scale)
    return size - taken * scale


def _draw_panes(qpainter: QPainter, figure: Figure, size: QSizeF, spec: FigureSpec) -> None:
    """Draw the panes side by side, or one above another if that makes their type larger."""
    panes, down = _panes(figure.snapshot, figure.view)
    across, down = sum(ems for _, _, ems in panes), down * (_ON_A_PAGE if figure.words else 1)
    in_a_row = min(size.width() / across, size.height() / down)
    stacked = min(size.width() / panes[0][2], size.height() / len(panes) / _CHART_EMS[1] / 1.25)
    stacks = len(panes) > 1 and stacked > in_a_row
    scale = spec.text_size * (stacked if stacks else in_a_row) / _EM
    qpainter.scale(scale, scale)
    parts = Parts(spec.title, spec.legend, paper=not spec.transparent)
    painter = _painter(qpainter, TextMetrics(THEMES[spec.theme], _EM, parts))
    kept = {} if figure.drawings is None else figure.drawings
    for place, (view, own, ems) in enumerate(panes):
        share = (1, 1 / len(panes)) if stacks else (ems / across, 1)
        pane = QSizeF(size.width() * share[0], size.height() * share[1]) / scale
        if place not in kept or kept[place].outdated_by(own):
            kept[place] = ArmsDrawing(own) if view == "arms" else chart_drawing(own)
        drawing = kept[place]
        usual = drawing.frame(own).with_ranges(own.view.ranges, of_arms=view == "arms")
        frame = figure.frames.get(view, usual)
        # With no title, the pane is laid out taller, and its empty strip lies above its place.
        strip = _EM * _TITLE_EMS[view == "arms"] * (not spec.title)
        qpainter.translate(0, -strip)
        drawing.draw(painter, drawing.layout(pane + QSizeF(0, strip), painter, frame), own)
        qpainter.translate(pane.width() * (not stacks), strip + pane.height() * stacks)


def _panes(snapshot: Snapshot, view: str) -> tuple[list[tuple[str, Snapshot, float]], float]:
    """From the left, each pane's view, snapshot and least width; and the least height, in ems."""
    if view in CHARTS:
        across, down = _CHART_EMS if CHARTS[view].unfolds else _EXPERIMENT_EMS
        return [(view, snapshot.viewed(chart=view), across)], down
    each = _ARMS_EMS if len(snapshot.pair) == 1 else _PAIRED_EMS
    arms: list[tuple[str, Snapshot, float]] = [("arms", own, each) for own in snapshot.pair]
    if view == "arms":
        return arms, _HEIGHT_EMS - 2
    return [*arms, (snapshot.view.chart, snapshot, _ASIDE_EMS)], _HEIGHT_EMS
