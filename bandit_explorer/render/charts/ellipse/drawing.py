"""The drawing of the view `ellipse`: its layout, its words, and what the pointer finds in it."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSizeF

from bandit_explorer.presentation.charts.ellipse import words
from bandit_explorer.presentation.charts.ellipse.chart import EllipseChart
from bandit_explorer.presentation.charts.ellipse.framing import Framing, enlarged
from bandit_explorer.presentation.charts.ellipse.picture import PlanePicture
from bandit_explorer.presentation.charts.ellipse.words import Method
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import (
    X_AXIS_HEIGHT,
    Y_AXIS_WIDTH,
    ChartDrawing,
    ChartLayout,
)
from bandit_explorer.render.charts.ellipse import pointing
from bandit_explorer.render.charts.ellipse.geometry import box_around, pixels_of, with_equal_scales
from bandit_explorer.render.charts.ellipse.key import Key
from bandit_explorer.render.charts.ellipse.labels import ArmNames
from bandit_explorer.render.charts.ellipse.marks import MARKER_RADIUS, PlanePainter, named_squares
from bandit_explorer.render.charts.ellipse.point_labels import PointLabel, point_labels
from bandit_explorer.render.charts.handles import Handle
from bandit_explorer.render.charts.labelling.labels import Labels
from bandit_explorer.render.charts.posed import PosedDrawing
from bandit_explorer.render.charts.title import LEFT_MARGIN, draw_title, head_height
from bandit_explorer.render.painter import ROOM_SLACK, Painter
from bandit_explorer.render.text_metrics import TextMetrics, at_most

# Lengths and sizes of type are in ems.
_MARGIN = 0.4
_RIGHT_MARGIN = 1.3
_SENTENCE_SIZE = 0.95
_SENTENCE_LEAST_SIZE = 0.7
_SENTENCE_LINE = 1.2
_ONE_LINE_WIDTH = 44  # In a chart of this width, a sentence needs only one line.
_BADGE_RIM = 0.1  # A badge is this much larger than its name, all round.

_ZERO_LINE_TINT = 0.4
_BADGE_TINT = 0.1
_CHOSEN_BADGE_TINT = 0.35
_MOST_WHOLE_NAMES = 6  # With more arms, those that have no name of their own get a number.
_MOST_NAMED_ARMS = 24
_FURTHEST_PAN = 1000  # The user can pan over so many times the usual width.


class _Words(Labels):
    """All the words that hold still through a run."""

    def __init__(self, names: ArmNames, key: Key, sentence_lines: int) -> None:
        self.names = names
        self.key = key
        self.sentence_lines = sentence_lines


def _words_of(layout: ChartLayout) -> _Words:
    assert isinstance(layout.labels, _Words)
    return layout.labels


class EllipseDrawing(PosedDrawing[PlanePicture]):
    """The plane of two features, with the same scale on both axes."""

    chart: EllipseChart

    has_equal_scales = True

    def __init__(
        self, chart: EllipseChart, snapshot: Snapshot, previous: ChartDrawing | None
    ) -> None:
        super().__init__(chart, snapshot, previous)
        self._snapshot = snapshot
        earlier_home = None
        if isinstance(previous, EllipseDrawing) and self._is_comparable_with(previous):
            earlier_home = previous._framing.home
        self._framing: Framing = Framing.of(snapshot, chart.columns, earlier_home)
        self._labelled: tuple[PlanePicture, Labels, list[PointLabel]] | None = None

    def frame(self, snapshot: Snapshot) -> Frame:
        return self._framing.at(snapshot.cursor.round)

    def reach(self) -> Span:
        return enlarged(self._framing.at(1).x, _FURTHEST_PAN)

    def pose(self, snapshot: Snapshot) -> PlanePicture:
        return self.chart.picture(snapshot)

    def on_the_way(self, layout: ChartLayout, frame: Frame) -> ChartLayout:
        return replace(layout, axes=with_equal_scales(layout.axes, frame))

    def _lay_out(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> tuple[Axes, Labels]:
        em = metrics.em
        key = Key(self._snapshot, self.chart.method, metrics, size.width())
        sentence_lines = self._sentence_lines(metrics, size.width())
        left = Y_AXIS_WIDTH * em
        top = head_height(metrics, []) + (sentence_lines * _SENTENCE_LINE + _MARGIN) * em
        right = max(size.width() - _RIGHT_MARGIN * em, left + em)
        bottom = max(size.height() - key.height - (X_AXIS_HEIGHT + _MARGIN) * em, top + em)
        axes = with_equal_scales(Axes(left, top, right, bottom, frame), frame)
        return axes, _Words(self._arm_names(axes, metrics), key, sentence_lines)

    def _sentence_lines(self, metrics: TextMetrics, width: float) -> int:
        """How many lines are kept for the sentence. It is left out where other words explain."""
        parts = metrics.parts
        is_beside_a_sentence = parts.medium == "lecture" and not self.chart.view.enlarged
        if parts.on_page or not parts.title:
            return 0
        if is_beside_a_sentence and self.chart.method is not Method.NO_FIT:
            return 0
        return 1 if width >= _ONE_LINE_WIDTH * metrics.em else 2

    def _arm_names(self, axes: Axes, metrics: TextMetrics) -> ArmNames:
        scenario = self._snapshot.scenario
        picture = self.pose(self._snapshot)
        radius = MARKER_RADIUS * metrics.em
        markers = [box_around(pixel, radius) for pixel in pixels_of(axes, picture.truths)]
        if scenario.environment.has_context:  # The one arrow moves, and is labelled as it goes.
            return ArmNames(axes, picture.vectors[:0], {}, metrics, markers)
        arms = list(range(len(scenario.arms))) if len(scenario.arms) <= _MOST_NAMED_ARMS else []
        if self.chart.view.highlight_arm is not None:
            arms.insert(0, self.chart.view.highlight_arm)
        names = {arm: scenario.arm_labels[arm] for arm in arms}
        if len(arms) > _MOST_WHOLE_NAMES:
            names = {arm: scenario.arms[arm].one_line_name or str(arm + 1) for arm in arms}
        return ArmNames(axes, picture.vectors, names, metrics, markers)

    def _draw_pose(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, pose: PlanePicture
    ) -> None:
        chart, axes = self.chart, layout.axes
        fixed_words = _words_of(layout)
        width, height = layout.size.width(), layout.size.height()
        if painter.live:  # A figure has its background already, but the screen has none.
            painter.block(0, 0, width, height, painter.theme.paper)
        labels = self._point_labels(layout, snapshot, painter)
        marks = PlanePainter(painter, axes, pose)
        marks.fill_ellipse()
        self._draw_axes(painter, axes)
        boxes = [box for _, box in fixed_words.names.placed(axes).values()]
        marks.draw_level(boxes + [each.box(axes, pose) for each in labels])
        marks.outline_ellipses()
        marks.draw_arrows(chart.view.highlight_arm)
        names = fixed_words.names
        squares = named_squares(pose, chart.method, axes, names, painter)
        _draw_names(painter, axes, names, pose.chosen)
        marks.draw_points(chart.method, squares, names.texts)
        for label in labels:
            label.draw(painter, axes, pose)
        subtitle = f"in round {snapshot.cursor.round:,}, {chart.subtitle(None)}"
        draw_title(painter, width, chart.title, subtitle, hovered=False)
        text = words.sentence(snapshot, self.pose(snapshot), chart.method)
        _draw_sentence(painter, text, width, fixed_words.sentence_lines)
        fixed_words.key.draw(painter, axes.bottom + X_AXIS_HEIGHT * painter.em)

    def _point_labels(
        self, layout: ChartLayout, snapshot: Snapshot, metrics: TextMetrics
    ) -> list[PointLabel]:
        """The labels of the marks that move. They are placed for the picture at rest."""
        picture = self.pose(snapshot)
        if self._labelled is None or self._labelled[:2] != (picture, layout.labels):
            names = _words_of(layout).names
            labels = point_labels(names, snapshot, picture, self.chart.method, metrics)
            self._labelled = (picture, layout.labels, labels)
        return self._labelled[2]

    def _draw_axes(self, painter: Painter, axes: Axes) -> None:
        axes.draw_y(painter, self.chart.y_axis.title)
        axes.draw_x(painter, self.chart.x_axis.title, log=False, whole=False)
        zero = math.floor(axes.x(0.0))
        if axes.left <= zero <= axes.right:
            colour = painter.theme.tint(painter.theme.ink, _ZERO_LINE_TINT)
            painter.block(zero, axes.top, 1, axes.height, colour)

    def handle_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> Handle | None:
        return pointing.handle_at(self.chart, layout.axes, snapshot, em, np.array([x, y]))

    def meaning_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> str:
        return pointing.meaning_at(self.chart, layout.axes, snapshot, em, np.array([x, y]))


def _draw_names(painter: Painter, axes: Axes, names: ArmNames, chosen: int | None) -> None:
    theme = painter.theme
    rim = _BADGE_RIM * painter.em
    for arm, (label, box) in names.placed(axes).items():
        if not axes.rect.contains(box):  # The axes are still gliding.
            continue
        colour = theme.legible(theme.arm(arm))
        if names.are_on_arrows:
            tint = _CHOSEN_BADGE_TINT if arm == chosen else _BADGE_TINT
            badge = box.adjusted(-rim, -rim, rim, rim)
            painter.plate(
                badge, badge.height() / 2, theme.tint(theme.arm(arm), tint), theme.arm(arm)
            )
            colour = theme.ink
        x, y = box.center().x(), box.center().y()
        painter.text(x, y, label.text, colour, label.size, "centre", bold=True)


def _draw_sentence(painter: Painter, text: str, width: float, line_count: int) -> None:
    """Write a sentence under the title, in at most so many lines."""
    if not line_count:
        return
    em = painter.em
    room = width - (LEFT_MARGIN + _MARGIN) * em
    lines = at_most(painter.wrapped(text, room, _SENTENCE_SIZE), line_count)
    for row, line in enumerate(lines):
        y = head_height(painter, []) + (row + 0.5) * _SENTENCE_LINE * em
        painter.text(
            LEFT_MARGIN * em,
            y,
            line,
            painter.theme.ink,
            _SENTENCE_SIZE,
            room=room + ROOM_SLACK,
            least=_SENTENCE_LEAST_SIZE,
        )
