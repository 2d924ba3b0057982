"""The class's part in the arms view: arms to press, a guess marked, and the winner."""

from PySide6.QtCore import QRectF

from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.plot.free_space import Box
from bandit_explorer.render.arms.plot.plot_context import PlotContext
from bandit_explorer.render.painter import Painter

_NUMBER_KEYS = 9  # The first so many arms have a key each.

# These are the strengths of an arm's colour in its button.
_LIT_TINT = 0.55
_ENABLED_TINT = 0.28
_DISABLED_TINT = 0.1

# These sizes and lengths are in ems.
_CORNER_RADIUS = 0.5
_BUTTON_OVERHANG = 0.85  # A button reaches this far past the middles of the first and last rows.
_WIDEST_HALF_BUTTON = 7
_HALF_BUTTON_FOR_KEYCAP = 3.4
_HALF_BUTTON_FOR_LARGE_KEYCAP = 5
_SMALL_KEYCAP = 1.3
_LARGE_KEYCAP = 2.3
_KEYCAP_INSET = 0.3
_NAME_SIZE = 1.05
_LEAST_NAME_SIZE = 0.6
_VERDICT_RISE = 1.6
_VERDICT_RADIUS = 1.25
_VERDICT_WEIGHT = 0.24
_WINNER_SIZE = 1.45
_LEAST_WINNER_SIZE = 0.7
_WINNER_PADDING = 0.8
_WINNER_HEIGHT = 2.3
_WINNER_RISE = 0.55
# A sign is a list of strokes, and a stroke is a list of points from the sign's centre.
_TICK = [[(-0.6, 0.05), (-0.15, 0.5), (0.62, -0.45)]]
_CROSS = [[(-0.5, -0.5), (0.5, 0.5)], [(-0.5, 0.5), (0.5, -0.5)]]


def draw_buttons(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, hovered: int | None
) -> None:
    """Draw a button under each arm, with its key and its name. The table's rows lie on it.

    The button of the `hovered` arm is lit, as is the one that a clicker points at.
    """
    theme, em = painter.theme, painter.em
    guess = quiz.guess(snapshot)
    top = layout.names_y - _BUTTON_OVERHANG * em
    bottom = layout.pulls_y + _BUTTON_OVERHANG * em
    half_width = min(0.47 * layout.column, _WIDEST_HALF_BUTTON * em)
    for arm in layout.visible:
        is_pointed = snapshot.asks and arm == snapshot.view.pointed
        if not snapshot.asks:
            strength = _DISABLED_TINT
        elif is_pointed or arm == hovered:
            strength = _LIT_TINT
        else:
            strength = _ENABLED_TINT
        if arm == guess:
            edge = _verdict_colour(painter, snapshot, arm)
        elif is_pointed:
            edge = theme.ink
        else:
            edge = theme.arm(arm)

        x = layout.centre(arm)
        button = QRectF(x - half_width, top, 2 * half_width, bottom - top)
        painter.plate(button, _CORNER_RADIUS * em, theme.tint(theme.arm(arm), strength), edge)
        if is_pointed:
            painter.marker(x, top - 0.5 * em, "down", 0.6 * em, theme.ink, theme.paper)
        _label_button(painter, layout, snapshot, arm, button)


def _label_button(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, arm: int, button: QRectF
) -> None:
    """Write an arm's name and its key. The key is on a keycap if there is room for one."""
    em = painter.em
    half_width = button.width() / 2
    name = snapshot.scenario.arm_labels[arm]
    key = str(arm + 1) if arm < _NUMBER_KEYS else ""
    if half_width > _HALF_BUTTON_FOR_KEYCAP * em:
        is_large = half_width > _HALF_BUTTON_FOR_LARGE_KEYCAP * em
        side = (_LARGE_KEYCAP if is_large else _SMALL_KEYCAP) * em
        if key:
            inset = _KEYCAP_INSET * em
            keycap = QRectF(button.left() + inset, button.top() + inset, side, side)
            _draw_keycap(painter, keycap, key, enabled=snapshot.asks)
        padding = 2 * side + 0.8 * em  # The name is centred, so it spares the keycap's room twice.
    else:
        if key:
            name = f"{key}: {name}" if snapshot.scenario.arms[arm].name else key
        padding = 0.4 * em
    painter.text(
        layout.centre(arm),
        layout.names_y,
        name,
        painter.theme.ink,
        _NAME_SIZE,
        "centre",
        bold=True,
        room=button.width() - padding,
        least=_LEAST_NAME_SIZE,
    )


def _draw_keycap(painter: Painter, keycap: QRectF, key: str, *, enabled: bool) -> None:
    theme, em = painter.theme, painter.em
    painter.plate(keycap, 0.3 * em, theme.ink if enabled else theme.tint(theme.ink, 0.35))
    centre = keycap.center()
    size = 0.7 * keycap.height() / em
    painter.text(centre.x(), centre.y(), key, theme.paper, size, "centre", bold=True)


def draw_verdict(plot: PlotContext) -> None:
    """Draw a disc on the arm that the class guessed, with a tick or a cross in it."""
    painter = plot.painter
    layout = plot.layout
    snapshot = plot.snapshot
    guess = quiz.guess(snapshot)
    if guess is None or guess not in layout.visible:
        return
    paper, em = painter.theme.paper, painter.em
    radius = _VERDICT_RADIUS * em
    wanted = Box(layout.centre(guess), layout.axes.bottom - _VERDICT_RISE * em, radius, radius)
    free_place = plot.space.place(guess, wanted)
    x, y, _, _ = wanted if free_place is None else free_place
    colour = _verdict_colour(painter, snapshot, guess)
    painter.marker(x, y, "circle", radius, colour, edge=paper)
    sign = _TICK if quiz.is_right(snapshot, guess) else _CROSS
    for stroke in sign:
        points = [(x + dx * em, y + dy * em) for dx, dy in stroke]
        painter.curve(points, paper, _VERDICT_WEIGHT * em)


def draw_winner(plot: PlotContext) -> None:
    """At the end of a game or a quiz, name the winner on a banner across the top of the plot."""
    text = quiz.final_words(plot.snapshot)
    if not text:
        return
    painter, axes = plot.painter, plot.axes
    theme, em = plot.theme, plot.em
    room = axes.width - 2 * _WINNER_PADDING * em
    size = painter.fitting(text, room, _WINNER_SIZE, _LEAST_WINNER_SIZE, bold=True)
    half_width = min(painter.width(text, size, bold=True), room) / 2 + _WINNER_PADDING * em
    height = _WINNER_HEIGHT * em
    x = axes.left + axes.width / 2
    y = axes.top - _WINNER_RISE * em
    banner = QRectF(x - half_width, y - height / 2, 2 * half_width, height)
    painter.plate(banner, _CORNER_RADIUS * em, theme.accent)
    painter.text(x, y, text, theme.paper, size, "centre", bold=True, room=room)
    plot.space.take(Box(x, y, half_width, height / 2))


def _verdict_colour(painter: Painter, snapshot: Snapshot, guess: int) -> str:
    return painter.theme.success if quiz.is_right(snapshot, guess) else painter.theme.alert
