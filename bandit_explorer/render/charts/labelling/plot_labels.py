"""Painting the labels on a plot, in the places that a `LabelPlan` has chosen."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF

from bandit_explorer.presentation.charts.marks import Mark, Stop
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labelling.label_plan import LabelPlan, StandingLabel
from bandit_explorer.render.charts.labelling.labels import Labels
from bandit_explorer.render.charts.pixels import x_pixel
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.painter import Painter

# These lengths are in ems.
_CLICK_REACH = 1.0  # A click this far to either side of a label still hits it.
_DOT_RADIUS = 0.25
_LEADER_WEIGHT = 0.07


class PlotLabels(Labels):
    """The labels of a plan, with its legend if it has one."""

    def __init__(self, plan: LabelPlan) -> None:
        self._plan = plan
        self.has_legend = plan.legend is not None

    def _shown_at(self, resting: Stop) -> Iterator[StandingLabel]:
        """The labels that stand still, but for notes on what the cursor has yet to uncover."""
        if self._plan.chart.ends_at_cursor() and resting is not None:
            head = self._head_at(resting)
            return (label for label in self._plan.standing if label.shown_from <= head)
        return iter(self._plan.standing)

    def _head_at(self, completed: int) -> float:
        scale = self._plan.chart.scale
        return x_pixel(self._plan.axes, scale, max(completed, scale.first_round))

    def _moving_boxes(self, resting: Stop) -> list[QRectF]:
        if self._plan.tracks is None or resting is None:
            return []
        return self._plan.tracks.boxes_at(resting, self._head_at(resting))

    def mark_at(self, x: float, y: float) -> Mark | None:
        if self._plan.legend:
            return self._plan.legend.mark_at(x, y)
        reach = _CLICK_REACH * self._plan.metrics.em
        for label in self._plan.standing:
            mark = label.spot.text.mark
            if mark.opens and label.spot.box.adjusted(-reach, 0, reach, 0).contains(x, y):
                return mark
        return None

    def top_of(self, mark: Mark, axes: Axes) -> float:
        return self._plan.pole_tops.get(mark, axes.top)

    def gaps_at(self, axes: Axes, x: float, resting: Stop) -> Iterator[tuple[float, float]]:
        boxes = self._moving_boxes(resting)
        for label in self._shown_at(resting):
            text, box = label.spot.text, label.spot.box
            boxes.append(box.adjusted(0, 0, text.resting_width - text.width, 0))
        top = axes.top
        for box in sorted(boxes, key=QRectF.top):
            if box.left() <= x <= box.right():
                yield top, box.top()
                top = box.bottom()
        yield top, axes.bottom

    def draw_names(self, painter: Painter, axes: Axes) -> None:
        if self._plan.legend:
            self._plan.legend.draw_names(painter)
        if axes != self._plan.axes:  # While the axes glide, the curves are not yet in their places.
            return
        for mark, leader in self._plan.leaders.items():
            colour = style_of(mark, painter).colour
            ends = [(leader.x1(), leader.y1()), (leader.x2(), leader.y2())]
            painter.curve(ends, colour, _LEADER_WEIGHT * painter.em)

    def draw_values(self, painter: Painter, axes: Axes, read: Stop, resting: Stop) -> None:
        is_hovered = read != resting
        # On a chart of one run, what stands still is read at its own end, and not at the cursor.
        follows_stop = is_hovered if self._plan.chart.ends_at_cursor() else read is not None
        for label in self._shown_at(resting):
            spot = label.spot
            words = spot.text.resting
            if label.words and follows_stop:
                words = label.words.at(spot.text.mark, read)
            spot.text.draw(painter, spot.box, words, backing=label.backing, at_foot=spot.is_above)
        for text, box in zip(self._plan.riders, self._moving_boxes(resting), strict=True):
            assert resting is not None
            if is_hovered:
                words = self._plan.words.at(text.mark, read)
            else:
                words = self._plan.words.at_cursor(text.mark, resting)
            text.draw(painter, box, words, backing=self._plan.backing_of(box))
        if not is_hovered:
            for mark, dot in self._plan.dots.items():
                colour = style_of(mark, painter).colour
                painter.marker(dot.x(), dot.y(), "circle", _DOT_RADIUS * painter.em, colour)
        if self._plan.legend:
            self._plan.legend.draw_values(painter, read)
