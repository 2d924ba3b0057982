"""The whole arms view, drawn alike on screen and in a figure."""

import numpy as np
from PySide6.QtCore import QSizeF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policy_base.explanation import Lottery
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.view.ranges import Frame, RewardAxis, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render import typeset
from bandit_explorer.render.arms import gauge, key, overlay_marks, table, words
from bandit_explorer.render.arms.layout import ArmsLayout, Needs
from bandit_explorer.render.arms.marks import Marks
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import CachedLayer, Painter, TextMetrics


class ArmsDrawing:
    """The drawing of the arms, made once for a run and a view state; it draws any cursor.

    Two policies side by side get the same frame and layout, so that their marks line up.
    """

    def __init__(self, snapshot: Snapshot, previous: "ArmsDrawing | None" = None) -> None:
        pair, earlier = snapshot.pair, previous._reward_axis if previous else None
        self._reward_axis: RewardAxis = RewardAxis.of([each.trace for each in pair], earlier)
        self._needs = Needs(
            arm_count=len(snapshot.scenario.arms),
            warning=any(map(words.warning, pair)),
            gauge=any(each.trace.policy.gauge(each.context) for each in pair),
            paired=len(pair) > 1,
            margin=max(_margin(each) for each in pair),
        )
        self._standing = words.standing(snapshot)
        self._backdrop = CachedLayer()

    def frame(self, snapshot: Snapshot) -> Frame:
        widen, reward_axis = snapshot.view.widen, self._reward_axis
        y = reward_axis.at(snapshot.cursor.round) if widen else reward_axis.home
        return Frame(Span(-0.5, self._needs.arm_count - 0.5), y)

    def outdated_by(self, snapshot: Snapshot) -> bool:
        return False

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> ArmsLayout:
        return ArmsLayout(size, metrics, frame, self._needs)

    def draw(
        self,
        painter: Painter,
        layout: ArmsLayout,
        snapshot: Snapshot,
        pose: Pose | None = None,
        hovered: int | None = None,
    ) -> None:
        def backdrop(painter: Painter) -> None:
            layout.axes.draw_y(painter, "reward")
            table.draw_headings(painter, layout, snapshot)
            words.draw_warning(painter, layout, snapshot)
            if layout.has_key:
                key.draw_key(painter, layout, snapshot)

        pose = pose or Pose.of(snapshot)
        self._backdrop.draw(painter, layout.size, (layout, painter.theme), backdrop)
        Marks(painter, layout, snapshot, pose).draw(hovered)
        overlay_marks.draw(painter, layout, snapshot)
        table.draw_numbers(painter, layout, snapshot, pose)
        if painter.parts.title:
            words.draw_heading(painter, layout, snapshot, self._standing)
            words.draw_sentence(painter, layout, snapshot)
        gauge.draw_gauge(painter, layout, snapshot)
        if layout.has_formula and (typeset.is_loaded() or not painter.live):
            arm = _explained(snapshot) if hovered is None else hovered
            words.draw_formula(painter, layout, snapshot, arm)


def _margin(snapshot: Snapshot) -> float:
    chart = CHARTS[snapshot.view.chart]
    return 0 if chart.why_not(snapshot.scenario, snapshot.view) else chart.overlay_margin


def _explained(snapshot: Snapshot) -> int:
    """The arm to explain: the chosen one; before the choice the first leader, to hide the draw."""
    if snapshot.asks and snapshot.cursor.phase is Phase.COMPARE:
        return 0
    if snapshot.cursor.phase is not Phase.COMPARE:
        return snapshot.chosen
    indices = snapshot.state.indices
    if isinstance(snapshot.trace.policy.gauge(snapshot.context), Lottery):
        return int(indices.argmax())
    return int(np.argmax(indices == indices[snapshot.chosen]))
