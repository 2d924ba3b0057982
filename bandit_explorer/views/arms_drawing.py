"""The whole arms view, drawn alike on screen and in a figure."""

from PySide6.QtCore import QSizeF

from bandit_explorer.core.cursor import Phase
from bandit_explorer.core.framing import Frame, Span, Stages
from bandit_explorer.core.picture import Picture
from bandit_explorer.views import arms_table, arms_words, typeset
from bandit_explorer.views.arms_layout import ArmsLayout
from bandit_explorer.views.arms_marks import Marks
from bandit_explorer.views.arms_pose import Pose
from bandit_explorer.views.ink import Ink, Look, Still


class ArmsDrawing:
    """Made once for a run and its options; it then draws any cursor of that run."""

    def __init__(self, picture: Picture, previous: "ArmsDrawing | None" = None) -> None:
        setting = picture.scenario.setting
        self._stages: Stages = Stages.of(picture.trace, previous._stages if previous else None)
        self._warns = bool(arms_words.warning(picture))
        self._arm_count = setting.arm_count
        self._backdrop = Still()

    def frame(self, picture: Picture) -> Frame:
        widen, stages = picture.options.widen_at_first, self._stages
        y = stages.at(picture.cursor.round) if widen else stages.home
        return Frame(Span(-0.5, self._arm_count - 0.5), y)

    def layout(self, size: QSizeF, look: Look, frame: Frame) -> ArmsLayout:
        return ArmsLayout(size, look, frame, self._arm_count, self._warns)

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
            arms_table.draw_headings(ink, layout, picture)
            arms_words.draw_warning(ink, layout, picture)
            arms_words.draw_key(ink, layout, picture)

        pose = pose or Pose.of(picture)
        self._backdrop.draw(ink, layout.size, (layout, ink.theme), backdrop)
        Marks(ink, layout, picture, pose).draw(hovered)
        arms_table.draw_numbers(ink, layout, picture, pose)
        arms_words.draw_heading(ink, layout, picture)
        arms_words.draw_sentence(ink, layout, picture)
        if typeset.is_loaded() or not ink.live:
            arm = _explained(picture) if hovered is None else hovered
            arms_words.draw_formula(ink, layout, picture, arm)


def _explained(picture: Picture) -> int:
    """The chosen arm; before the choice the first leader, so that no tie-break is given away."""
    comparing = picture.cursor.phase is Phase.COMPARE
    return int(picture.state.indices.argmax()) if comparing else picture.chosen
