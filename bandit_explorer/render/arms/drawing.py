"""The whole arms view, drawn alike on screen and in a figure."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policy_base.explanation import Lottery
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.view.ranges import Frame, RewardAxis, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render import typeset
from bandit_explorer.render.arms import activity, gauge, key, overlay_marks, table, words
from bandit_explorer.render.arms.layout import ArmsLayout, ArmsParts
from bandit_explorer.render.arms.marks import Marks
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.notice import draw_notice
from bandit_explorer.render.painter import CachedLayer, Painter, TextMetrics


class ArmsDrawing:
    """The drawing of the arms, made once for a run and a view state; it draws any cursor.

    Two policies side by side get the same frame and layout, so that their marks line up.
    """

    def __init__(self, snapshot: Snapshot, previous: "ArmsDrawing | None" = None) -> None:
        pair, earlier = snapshot.pair, previous._reward_axis if previous else None
        self._reward_axis: RewardAxis = RewardAxis.of([each.trace for each in pair], earlier)
        self._observed_axis = snapshot.observed_axis(with_indices=snapshot.view.widen)
        self._needs = ArmsParts(
            arm_count=len(snapshot.scenario.arms),
            view=_with_its_formula(snapshot),
            warning=any(words.warning(each) or words.convention(each) for each in pair),
            gauge=any(each.trace.policy.gauge(each.context) for each in pair),
            paired=len(pair) > 1,
            margin=max(_margin(each) for each in pair),
            policy_row=any(map(_has_hidden_index, pair)),
            buttons=snapshot.has_activity,
        )
        self._standing = words.standing(snapshot)
        self._backdrop = CachedLayer()

    def frame(self, snapshot: Snapshot) -> Frame:
        if self._observed_axis:
            y = self._observed_axis.at(snapshot.cursor)
        elif snapshot.view.widen:
            y = self._reward_axis.at(snapshot.cursor.round)
        else:
            y = self._reward_axis.home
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

        if snapshot.trace.notice:
            draw_notice(painter, layout.size, snapshot.trace.notice)
            return
        pose = pose or Pose.of(snapshot)
        self._backdrop.draw(painter, layout.size, (layout, painter.theme), backdrop)
        Marks(painter, layout, snapshot, pose).draw(hovered)
        overlay_marks.draw(painter, layout, snapshot)
        if layout.has_buttons and layout.has_numbers:
            activity.draw_buttons(painter, layout, snapshot, hovered)
        table.draw_numbers(painter, layout, snapshot, pose)
        _veil_others(painter, layout, snapshot.view.highlight_arm)
        if layout.names_marks:
            key.name_marks(painter, layout, snapshot, pose)
        activity.draw_outcome(painter, layout, snapshot)
        if painter.parts.title:
            words.draw_heading(painter, layout, snapshot, self._standing)
        gauge.draw_gauge(painter, layout, snapshot)
        if layout.has_formula and (typeset.is_loaded() or not painter.live):
            arm = snapshot.view.highlight_arm if hovered is None else hovered
            arm = _explained(snapshot) if arm is None else arm
            words.draw_formula(painter, layout, snapshot, arm)


def _with_its_formula(snapshot: Snapshot) -> ViewState:
    """The view state, in which a proof that has its own formula shows it unless told otherwise."""
    view = snapshot.view
    has_own = view.detail == "auto" and CHARTS[view.chart].has_formula and _margin(snapshot)
    return replace(view, detail="formula") if has_own else view


def _has_hidden_index(snapshot: Snapshot) -> bool:
    """Whether the policy ranks the arms by numbers that neither the plot nor a gauge shows."""
    policy = snapshot.trace.policy
    return policy.has_index and not (policy.index_style.on_axis or policy.gauge(snapshot.context))


def _veil_others(painter: Painter, layout: ArmsLayout, lit: int | None) -> None:
    if lit is None or lit not in layout.visible:
        return
    axes, bottom = layout.axes, layout.pulls_row + 0.8 * layout.row_height
    top = axes.top - 0.4 * painter.em
    for left, right in (
        (axes.left, layout.centre(lit - 0.5)),
        (layout.centre(lit + 0.5), axes.right),
    ):
        painter.veil(QRectF(left, top, right - left, bottom - top))


def _margin(snapshot: Snapshot) -> float:
    chart = CHARTS[snapshot.view.chart]
    return 0 if chart.why_not(snapshot.scenario, snapshot.view) else chart.overlay_margin


def _explained(snapshot: Snapshot) -> int:
    """The arm to explain: the chosen one; before the choice the first leader, to hide the draw."""
    if snapshot.asks and snapshot.cursor.phase is Phase.COMPARE:
        return 0
    heights = snapshot.heights
    if snapshot.leader is not None and heights[snapshot.chosen] < heights.max():
        return int(heights.argmax())  # the one that this policy would have pulled
    if snapshot.cursor.phase is not Phase.COMPARE:
        return snapshot.chosen
    indices = snapshot.state.indices
    if isinstance(gauge := snapshot.trace.policy.gauge(snapshot.context), Lottery):
        return int(gauge.chances.argmax())
    return int(np.argmax(indices == indices[snapshot.chosen]))
