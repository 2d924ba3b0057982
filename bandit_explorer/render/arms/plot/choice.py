"""The round's choice in the arms view: a banner above the arm, and a star for its reward."""

from PySide6.QtCore import QRectF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.mark_meanings import ArmMark
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.plot.free_space import Box
from bandit_explorer.render.arms.plot.plot_context import PlotContext
from bandit_explorer.render.axes import LABEL_SIZE

# These sizes and lengths are in ems.
_BANNER_SIZE = 0.9
_BANNER_RISE = 1.05  # The banner's middle is this far above the plot.
_BANNER_HEIGHT = 1.3
_BANNER_PADDING = 0.65
_POINTER_DROP = 0.72
_POINTER_RADIUS = 0.26
_STAR_RADIUS = 0.5
_SMALL_STAR_RADIUS = 0.38
_ROOMY_COLUMN = 5  # A column that is wider than this has the larger star.
_ARROW_RADIUS = 0.28
_ARROW_ROOM = 0.6
# The star steps aside from a dot or from an index's number that is within this height of it.
_DOT_CLEARANCE = 1.05
_NUMBER_CLEARANCE = 2.2
_STEP_FROM_DOT = 1.2
_STEP_FROM_NUMBER = 2.6

_STAR_REACH = 1.3  # The star's points reach this many radii from its centre.
_BANNER_TINT = 0.3
_LONGEST_POLICY_NAME = 24  # This counts characters.


def draw_choice(plot: PlotContext) -> Box | None:
    """Point out the chosen arm and, once it has been pulled, its reward.

    Returns:
        The place at which the reward's star comes to rest, if it is drawn.
    """
    snapshot, axes = plot.snapshot, plot.axes
    if snapshot.cursor.phase < Phase.CHOOSE:
        return None
    if quiz.final_words(snapshot):  # The winner of a game or a quiz takes the banner's place.
        return None
    x = min(max(plot.layout.centre(snapshot.chosen), axes.left), axes.right)
    y = axes.top - _BANNER_RISE * plot.em
    colour = plot.theme.tint(plot.theme.arm(snapshot.chosen), _BANNER_TINT)
    is_in_view = snapshot.chosen in plot.layout.visible
    if is_in_view:
        pointer_colour = plot.theme.ink if plot.painter.parts.medium == "figure" else colour
        pointer_y = y + _POINTER_DROP * plot.em
        plot.painter.marker(x, pointer_y, "down", _POINTER_RADIUS * plot.em, pointer_colour)
    _draw_banner(plot, x, y, _banner_text(snapshot), colour)
    if is_in_view and snapshot.cursor.phase >= Phase.DRAW:
        return _draw_reward(plot)
    return None


def _banner_text(snapshot: Snapshot) -> str:
    if snapshot.leader is not None:
        return f"{snapshot.scenario.policy_labels[snapshot.leader][:_LONGEST_POLICY_NAME]} pulled"
    if snapshot.cursor.phase >= Phase.DRAW:
        return f"pulled, paid {snapshot.reward_text}"
    return "chosen"


def _draw_banner(plot: PlotContext, x: float, y: float, text: str, colour: str) -> None:
    """Draw the banner centred on a point, or as near to it as the plot's sides allow."""
    painter, em = plot.painter, plot.em
    half_width = painter.width(text, _BANNER_SIZE, bold=True) / 2 + _BANNER_PADDING * em
    x = max(x, plot.axes.left + half_width - _BANNER_PADDING * em)
    x = min(x, plot.layout.size.width() - half_width - 0.2 * em)
    if painter.parts.medium != "figure":  # On paper, a filled banner would look like a button.
        height = _BANNER_HEIGHT * em
        painter.pill(QRectF(x - half_width, y - height / 2, 2 * half_width, height), colour)
    painter.text(x, y, text, plot.theme.ink, _BANNER_SIZE, "centre", bold=True)


def _draw_reward(plot: PlotContext) -> Box:
    """Draw the star on the chosen arm, as far as it has fallen. Return where it comes to rest."""
    axes = plot.axes
    theme = plot.theme
    em = plot.em
    arm = plot.snapshot.chosen
    is_roomy = plot.layout.column > _ROOMY_COLUMN * em
    radius = (_STAR_RADIUS if is_roomy else _SMALL_STAR_RADIUS) * em
    reach = _STAR_REACH * radius
    reward_y = axes.y(plot.snapshot.state.reward)

    # If the reward lies beyond the plot, an arrow says which way, and the star makes room for it.
    is_beyond_plot = not axes.holds_y(reward_y)
    arrow_room = _ARROW_ROOM * em
    inset = reach + arrow_room if is_beyond_plot else 0.0
    rest_y = min(max(reward_y, axes.top + inset), axes.bottom - inset)
    x = plot.layout.centre(arm) - _step_aside(plot, arm, rest_y, reach)
    if is_beyond_plot:
        edge = axes.clamp(reward_y)
        arrow_y = edge + (rest_y - edge) / inset * arrow_room / 2
        arrow = "up" if reward_y < axes.top else "down"
        plot.painter.marker(x, arrow_y, arrow, _ARROW_RADIUS * em, theme.ink)

    y = axes.top + plot.pose.drop * (rest_y - axes.top)
    shape = "open star" if is_beyond_plot else "star"  # A hollow star does not stand at its value.
    plot.painter.marker(x, y, shape, radius, theme.arm(arm), theme.ink)
    star = Box(x, rest_y, reach, reach)
    plot.note(ArmMark.REWARD, arm, *star)
    return star


def _step_aside(plot: PlotContext, arm: int, y: float, reach: float) -> float:
    """How far left of an arm's centre a star at `y` stands, so as not to hide what is there."""
    em = plot.em
    room = max(plot.layout.column / 2 - reach, 0)
    is_at_number = -reach < plot.index_y[arm] - y < _NUMBER_CLEARANCE * em
    if is_at_number and plot.layout.half_mean > _STEP_FROM_NUMBER * em:
        return _STEP_FROM_NUMBER * em
    point_marks = (ArmMark.ESTIMATE, ArmMark.ARROW)
    points = (mark.box for mark in plot.marks if mark.arm == arm and mark.kind in point_marks)
    if any(abs(point.y - y) < _DOT_CLEARANCE * em for point in points):
        return min(_STEP_FROM_DOT * em, room)
    return 0


def name_reward(plot: PlotContext, star: Box) -> None:
    """Write "reward" next to the star, if its column has room. If not, the key names it."""
    arm = plot.snapshot.chosen
    left, right = plot.layout.sides(arm)
    word = plot.word_box(star.x, star.y, "reward", LABEL_SIZE)
    beside = star.half_width + word.half_width
    above = star.half_height + word.half_height
    places = [(beside, 0.0), (-beside, 0.0)]
    if arm == plot.layout.visible[-1]:  # On the right, the word would run into the marks' names.
        places.reverse()
    for rise in (above, -above):
        places += [(0.0, -rise), (star.half_width - word.half_width, -rise)]
    for dx, dy in places:
        x = min(max(star.x + dx, left + word.half_width), right - word.half_width)
        box = word._replace(x=x, y=star.y + dy)
        if 2 * word.half_width <= right - left and plot.space.is_free(arm, box):
            plot.space.take(box)
            plot.write_in(arm, box, "reward", plot.theme.ink, LABEL_SIZE)
            return
    plot.unnamed_star = star
