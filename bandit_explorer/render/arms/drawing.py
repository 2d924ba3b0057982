"""The whole arms view, drawn alike on screen and in a figure."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.model.policy_base.explanation import Lottery
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.view.arms_axis import ArmsAxis
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render import typeset
from bandit_explorer.render.arms import table
from bandit_explorer.render.arms.caveats import are_needed_on_page, caveats, draw_caveats
from bandit_explorer.render.arms.context_row import draw_context_row
from bandit_explorer.render.arms.formula import draw_formula
from bandit_explorer.render.arms.gauge import draw_gauge
from bandit_explorer.render.arms.heading import class_score, draw_heading
from bandit_explorer.render.arms.layout import ArmsLayout, ArmsParts
from bandit_explorer.render.arms.plot import activity, key
from bandit_explorer.render.arms.plot.marks import draw_plot
from bandit_explorer.render.arms.plot.plot_context import PlacedMark, PlotContext
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.notice import draw_notice
from bandit_explorer.render.painter import CachedLayer, Painter
from bandit_explorer.render.text_metrics import TextMetrics


class ArmsDrawing:
    """The drawing of the arms, made once for a run and a view state; it draws any cursor.

    Two policies side by side get the same frame and layout, so that their marks line up. The
    `previous` drawing lends its reward axis, so that a small edit does not move the axis. It also
    hands on its layer, whose memory serves again.
    """

    def __init__(self, snapshot: Snapshot, previous: "ArmsDrawing | None" = None) -> None:
        pair = snapshot.pair
        self._axis: ArmsAxis = ArmsAxis(snapshot, previous._axis if previous else None)
        self._needs = ArmsParts(
            arm_count=len(snapshot.scenario.arms),
            view=_view_with_proof_formula(snapshot),
            caveats=any(caveats(each) for each in pair),
            caveats_on_page=any(are_needed_on_page(each) for each in pair),
            context=snapshot.scenario.context is not None,
            gauge=any(each.trace.policy.gauge(each.explainer) for each in pair),
            paired=len(pair) > 1,
            overlay_margin=max(_overlay_margin(each) for each in pair),
            policy_row=any(_has_hidden_index(each) for each in pair),
            buttons=snapshot.has_activity,
        )
        self._score = class_score(snapshot)
        self._backdrop: CachedLayer = previous._backdrop if previous else CachedLayer()

    def frame(self, snapshot: Snapshot) -> Frame:
        """The usual ranges of the axes at the snapshot's cursor. Arm k stands at x = k."""
        return Frame(Span(-0.5, self._needs.arm_count - 0.5), self._axis.at(snapshot.cursor))

    def outdated_by(self, snapshot: Snapshot) -> bool:
        """Whether another cursor needs a new drawing. A chart's may, but this one never does."""
        return False

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> ArmsLayout:
        """Place the parts in a view of this `size`, whose axes have the ranges of `frame`."""
        return ArmsLayout(size, metrics, frame, self._needs)

    def draw(
        self,
        painter: Painter,
        layout: ArmsLayout,
        snapshot: Snapshot,
        pose: Pose | None = None,
        hovered: int | None = None,
    ) -> list[PlacedMark]:
        """Draw the snapshot, and return the plot's marks, back to front.

        Args:
            pose: Where the marks stand while they ease. By default they are at rest.
            hovered: The arm under the pointer, whose formula is then shown.
        """
        if snapshot.trace.notice:
            draw_notice(painter, layout.size, snapshot.trace.notice)
            return []
        if pose is None:
            pose = Pose.of(snapshot)
        paint_backdrop = partial(_draw_backdrop, layout=layout, snapshot=snapshot)
        self._backdrop.draw(painter, layout.size, (layout, painter.theme), paint_backdrop)
        plot = PlotContext(painter, layout, snapshot, pose, hovered)
        draw_plot(plot)
        if layout.has_buttons and layout.has_numbers:
            activity.draw_buttons(painter, layout, snapshot, hovered)
        table.draw_numbers(painter, layout, snapshot, pose)
        _veil_all_but(painter, layout, snapshot.view.highlight_arm)
        if layout.names_marks:
            key.name_marks(plot)
        if painter.parts.title:
            draw_heading(painter, layout, snapshot, self._score)
        draw_context_row(painter, layout, snapshot)
        draw_gauge(painter, layout, snapshot)
        # The screen does not wait for the typesetter to load, but a figure must.
        if layout.has_formula and (typeset.is_loaded() or not painter.live):
            draw_formula(painter, layout, snapshot, _arm_to_explain(snapshot, hovered))
        return plot.marks


def _draw_backdrop(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Draw the parts that are the same in every round."""
    layout.axes.draw_y(painter, "reward", percent=snapshot.in_percent)
    table.draw_headings(painter, layout, snapshot)
    draw_caveats(painter, layout, snapshot)
    if layout.has_key:
        key.draw_key(painter, layout, snapshot)


def _view_with_proof_formula(snapshot: Snapshot) -> ViewState:
    """The view state, changed to show a proof's own formula unless a level of detail was chosen."""
    view = snapshot.view
    proof_has_formula = (
        CHARTS[view.chart].overlay_type.has_formula and _overlay_margin(snapshot) > 0
    )
    if view.detail == "auto" and proof_has_formula:
        return replace(view, detail="formula")
    return view


def _overlay_margin(snapshot: Snapshot) -> float:
    """The ems that the chart's marks need beside the arms, or 0 if the chart does not apply."""
    chart = CHARTS[snapshot.view.chart]
    return 0 if chart.why_not(snapshot.scenario, snapshot.view) else chart.overlay_type.margin


def _has_hidden_index(snapshot: Snapshot) -> bool:
    """Whether the policy ranks the arms by numbers that neither the plot nor a gauge shows."""
    policy = snapshot.trace.policy
    return policy.has_index and not (policy.index_style.on_axis or policy.gauge(snapshot.explainer))


def _veil_all_but(painter: Painter, layout: ArmsLayout, highlighted: int | None) -> None:
    """Fade the plot and the table on each side of the highlighted arm, if there is one."""
    if highlighted is None or highlighted not in layout.visible:
        return
    axes = layout.axes
    top = axes.top - 0.4 * painter.em
    height = layout.pulls_y + 0.8 * layout.row_height - top
    column_left = layout.centre(highlighted - 0.5)
    column_right = layout.centre(highlighted + 0.5)
    painter.veil(QRectF(axes.left, top, column_left - axes.left, height))
    painter.veil(QRectF(column_right, top, axes.right - column_right, height))


def _arm_to_explain(snapshot: Snapshot, hovered: int | None) -> int:
    """The arm whose formula is shown. Before the choice is made, it must not give that away."""
    if hovered is not None:
        return hovered
    if snapshot.view.highlight_arm is not None:
        return snapshot.view.highlight_arm
    has_chosen = not snapshot.cursor.is_before_choice
    if snapshot.asks and not has_chosen:
        return 0
    heights = snapshot.heights
    if snapshot.leader is not None and heights[snapshot.chosen] < heights.max():
        # The pulls are another policy's. This is the arm that this one would have pulled.
        return int(heights.argmax())
    if has_chosen:
        return snapshot.chosen
    # The choice may be left to chance, so take the likeliest arm, or the first of those tied.
    gauge = snapshot.trace.policy.gauge(snapshot.explainer)
    if isinstance(gauge, Lottery):
        return int(gauge.chances.argmax())
    indices = snapshot.state.indices
    return int(np.argmax(indices == indices[snapshot.chosen]))
