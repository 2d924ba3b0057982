"""The class's part in the arms view: arms to press, a guess marked, and the winner."""

from PySide6.QtCore import QPointF, QRectF

from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.painter import Painter

_KEYS = 9  # the arms that have a number key


def draw_buttons(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, hovered: int | None
) -> None:
    """Draw a button under each arm, with its key and its name. The table's rows lie on it."""
    theme, em, guess = painter.theme, painter.em, quiz.guess(snapshot)
    top, bottom = layout.name_row - 0.85 * em, layout.pulls_row + 0.85 * em
    half = min(0.47 * layout.column, 7 * em)
    side = (2.3 if half > 5 * em else 1.3) * em  # of a key
    for arm in layout.visible:
        x, colour = layout.centre(arm), theme.arm(arm)
        is_pointed = snapshot.asks and arm == snapshot.view.pointed
        strength = 0.55 if is_pointed or (snapshot.asks and arm == hovered) else 0.28
        fill = theme.tint(colour, strength if snapshot.asks else 0.1)
        edge = theme.ink if is_pointed else colour
        edge = _verdict_colour(painter, snapshot, arm) if arm == guess else edge
        painter.plate(QRectF(x - half, top, 2 * half, bottom - top), 0.5 * em, fill, edge)
        if is_pointed:
            painter.marker(x, top - 0.5 * em, "down", 0.6 * em, theme.ink, theme.paper)
        name, is_wide = snapshot.scenario.arm_labels[arm], half > 3.4 * em
        if arm < _KEYS and is_wide:
            cap = QRectF(x - half + 0.3 * em, top + 0.3 * em, side, side)
            painter.plate(
                cap, 0.3 * em, theme.ink if snapshot.asks else theme.tint(theme.ink, 0.35)
            )
            painter.text(
                cap.center().x(),
                cap.center().y(),
                f"{arm + 1}",
                theme.paper,
                0.7 * side / em,
                "centre",
                bold=True,
            )
        elif arm < _KEYS:
            name = f"{arm + 1}: {name}" if snapshot.scenario.arms[arm].name else f"{arm + 1}"
        room = 2 * half - (2 * side + 0.8 * em if is_wide else 0.4 * em)
        painter.text(
            x, layout.name_row, name, theme.ink, 1.05, "centre", bold=True, room=room, least=0.6
        )


def draw_outcome(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Mark the class's guess on its arm, and name the winner at the end."""
    theme, em, axes = painter.theme, painter.em, layout.axes
    if (guess := quiz.guess(snapshot)) is not None and guess in layout.visible:
        x, y, is_right = (
            layout.centre(guess),
            axes.bottom - 1.6 * em,
            quiz.is_right(snapshot, guess),
        )
        painter.marker(
            x, y, "circle", 1.25 * em, _verdict_colour(painter, snapshot, guess), theme.paper
        )
        tick = [[(-0.6, 0.05), (-0.15, 0.5), (0.62, -0.45)]]
        for stroke in (
            tick if is_right else [[(-0.5, -0.5), (0.5, 0.5)], [(-0.5, 0.5), (0.5, -0.5)]]
        ):
            painter.curve(
                [QPointF(x + dx * em, y + dy * em) for dx, dy in stroke], theme.paper, 0.24 * em
            )
    if words := quiz.final_words(snapshot):
        size = painter.fitting(words, room := axes.width - 1.6 * em, 1.45, 0.7, bold=True)
        half = min(painter.width(words, size, bold=True), room) / 2 + 0.8 * em
        x, y = axes.left + axes.width / 2, axes.top - 0.55 * em
        painter.plate(QRectF(x - half, y - 1.15 * em, 2 * half, 2.3 * em), 0.5 * em, theme.accent)
        painter.text(x, y, words, theme.paper, size, "centre", bold=True, room=room)


def _verdict_colour(painter: Painter, snapshot: Snapshot, guess: int) -> str:
    return painter.theme.success if quiz.is_right(snapshot, guess) else painter.theme.alert
