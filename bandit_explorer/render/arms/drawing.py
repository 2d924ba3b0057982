"""The whole arms view, drawn alike on screen and in a figure."""

import numpy as np
from PySide6.QtCore import QSizeF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.presentation.charts import overlays
from bandit_explorer.presentation.view.ranges import Frame, Span, Stages
from bandit_explorer.presentation.view.snapshot import Picture
from bandit_explorer.render import typeset
from bandit_explorer.render.arms import key, overlay_marks, table, words
from bandit_explorer.render.arms.layout import ArmsLayout, Needs
from bandit_explorer.render.arms.marks import Marks
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import Ink, Look, Still


class ArmsDrawing:
    """Made once for a run and its options; it then draws any cursor of that run.

    Two policies side by side get the same frame and layout, so that their marks line up.
    """

    def __init__(self, picture: Picture, previous: "ArmsDrawing | None" = None) -> None:
        pair, earlier = picture.pair, previous._stages if previous else None
        self._stages: Stages = Stages.of([each.trace for each in pair], earlier)
        self._needs = Needs(
            arm_count=len(picture.scenario.arms),
            warning=any(map(words.warning, pair)),
            gauge=any(each.trace.policy.gauge(each.moment) for each in pair),
            paired=len(pair) > 1,
            margin=max(_margin(each) for each in pair),
        )
        self._standing = words.standing(picture)
        self._backdrop = Still()

    def frame(self, picture: Picture) -> Frame:
        widen, stages = picture.options.widen_at_first, self._stages
        y = stages.at(picture.cursor.round) if widen else stages.home
        return Frame(Span(-0.5, self._needs.arm_count - 0.5), y)

    def outdated_by(self, picture: Picture) -> bool:
        return False

    def layout(self, size: QSizeF, look: Look, frame: Frame) -> ArmsLayout:
        return ArmsLayout(size, look, frame, self._needs)

    def draw(
        self,
        ink: Ink,
        layout: ArmsLayout,
        picture: Picture,
        pose: Pose | None = None,
        hovered: int | None = None,
    ) -> None:
        def backdrop(ink: Ink) -> None:
            layout.axes.draw_y(ink, "reward")
            table.draw_headings(ink, layout, picture)
            words.draw_warning(ink, layout, picture)
            if layout.has_key:
                key.draw_key(ink, layout, picture)

        pose = pose or Pose.of(picture)
        self._backdrop.draw(ink, layout.size, (layout, ink.theme), backdrop)
        Marks(ink, layout, picture, pose).draw(hovered)
        overlay_marks.draw(ink, layout, picture)
        table.draw_numbers(ink, layout, picture, pose)
        if ink.parts.title:
            words.draw_heading(ink, layout, picture, self._standing)
            words.draw_sentence(ink, layout, picture)
        words.draw_gauge(ink, layout, picture)
        if layout.has_formula and (typeset.is_loaded() or not ink.live):
            arm = _explained(picture) if hovered is None else hovered
            words.draw_formula(ink, layout, picture, arm)


def _margin(picture: Picture) -> float:
    return 7.6 * overlays.shows(picture, "ledger") + 3.2 * overlays.shows(picture, "counts")


def _explained(picture: Picture) -> int:
    """The chosen arm; before the choice the first leader, so that no tie-break is given away."""
    if picture.asks and picture.cursor.phase is Phase.COMPARE:
        return 0
    if picture.cursor.phase is not Phase.COMPARE:
        return picture.chosen
    indices = picture.state.indices
    return int(np.argmax(indices == indices[picture.chosen]))
