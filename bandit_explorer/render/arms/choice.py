"""The round's choice in the arms view: a banner above the arm, and a star for its reward."""

from PySide6.QtCore import QRectF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.plot_context import PlotContext

# These sizes and lengths are in ems.
_BANNER_SIZE = 0.9
_BANNER_RISE = 1.05  # The banner's middle is this far above the plot.
_BANNER_HEIGHT = 1.24
_BANNER_PADDING = 0.65
_POINTER_DROP = 0.74
_POINTER_RADIUS = 0.32
_STAR_RADIUS = 0.5
_SMALL_STAR_RADIUS = 0.38
_ROOMY_COLUMN = 5  # A column that is wider than this has the larger star.
_ARROW_RADIUS = 0.28
_ARROW_INSET = 0.3

_LONGEST_POLICY_NAME = 24  # This counts characters.


def draw_choice(plot: PlotContext) -> None:
    """Point out the chosen arm and, once it has been pulled, its reward."""
    snapshot, axes = plot.snapshot, plot.axes
    if quiz.final_words(snapshot):  # The winner of a game or a quiz takes the banner's place.
        return
    x = min(max(plot.layout.centre(snapshot.chosen), axes.left), axes.right)
    y = axes.top - _BANNER_RISE * plot.em
    _draw_banner(plot, x, y, _banner_text(snapshot))
    if snapshot.chosen not in plot.layout.visible:
        return
    pointer_y = y + _POINTER_DROP * plot.em
    plot.painter.marker(x, pointer_y, "down", _POINTER_RADIUS * plot.em, plot.theme.ink)
    if snapshot.cursor.phase >= Phase.DRAW:
        _draw_reward(plot)


def _banner_text(snapshot: Snapshot) -> str:
    if snapshot.leader is not None:
        return f"{snapshot.scenario.policy_labels[snapshot.leader][:_LONGEST_POLICY_NAME]} pulled"
    if snapshot.cursor.phase >= Phase.DRAW:
        return f"pulled, paid {snapshot.reward_text}"
    return "chosen"


def _draw_banner(plot: PlotContext, x: float, y: float, text: str) -> None:
    """Draw the banner centred on a point, or as near to it as the view's right edge allows."""
    painter, em = plot.painter, plot.em
    half_width = painter.width(text, _BANNER_SIZE, bold=True) / 2 + _BANNER_PADDING * em
    x = min(x, plot.layout.size.width() - half_width - 0.2 * em)
    if painter.parts.medium == "figure":  # On paper, a filled banner would look like a button.
        painter.text(x, y - 0.2 * em, text, plot.theme.ink, _BANNER_SIZE, "centre", bold=True)
        return
    height = _BANNER_HEIGHT * em
    painter.pill(QRectF(x - half_width, y - height / 2, 2 * half_width, height), plot.theme.ink)
    painter.text(x, y, text, plot.theme.paper, _BANNER_SIZE, "centre", bold=True)


def _draw_reward(plot: PlotContext) -> None:
    """Draw the star to the left of the chosen arm, as far as it has fallen towards its reward."""
    layout, axes = plot.layout, plot.axes
    theme, em = plot.theme, plot.em
    arm = plot.snapshot.chosen
    aside = min(layout.half_mean + 0.6 * em, 0.5 * layout.column)
    x = max(layout.centre(arm) - aside, axes.left + 0.3 * em)
    reward_y = axes.y(plot.snapshot.state.reward)
    y = axes.top + plot.pose.drop * (axes.clamp(reward_y) - axes.top)

    # If the reward lies beyond the plot, an arrow says which way, and the star makes room for it.
    if reward_y < axes.top:
        plot.painter.marker(x, y + _ARROW_INSET * em, "up", _ARROW_RADIUS * em, theme.ink)
        y += 1.2 * em
    elif not axes.holds_y(reward_y):
        plot.painter.marker(x, y - _ARROW_INSET * em, "down", _ARROW_RADIUS * em, theme.ink)
        y -= 1.1 * em
    radius = _STAR_RADIUS if layout.column > _ROOMY_COLUMN * em else _SMALL_STAR_RADIUS
    plot.painter.marker(x, y, "star", radius * em, theme.arm(arm), theme.ink)
