"""The bar above the arms: which of its two modes a policy is in, or each arm's chance."""

from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.policy_base.explanation import Gauge, Lottery
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT


def draw_gauge(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    gauge = snapshot.trace.policy.gauge(snapshot.context)
    if isinstance(gauge, Gauge):
        _draw_modes(painter, layout, gauge)
    elif gauge is not None and not snapshot.concealed:
        _draw_lottery(painter, layout, snapshot, gauge)


def _draw_modes(painter: Painter, layout: ArmsLayout, gauge: Gauge) -> None:
    theme, em, y = painter.theme, painter.em, layout.gauge
    first, second = gauge.names
    side = None if gauge.needle is None else gauge.needle >= gauge.split
    left = layout.left + painter.width(first, 0.85, bold=True) + 0.6 * em
    width = max(layout.right - painter.width(second, 0.85, bold=True) - 0.6 * em - left, em)
    painter.text(layout.left, y, first, theme.accent, 0.85, bold=side is False)
    painter.text(layout.right, y, second, theme.muted, 0.85, "right", bold=bool(side))
    painter.block(left, y - 0.25 * em, width, 0.5 * em, theme.rule)
    painter.block(left, y - 0.25 * em, width * gauge.split, 0.5 * em, theme.accent)
    if gauge.needle is not None:
        painter.marker(left + width * gauge.needle, y, "circle", 0.45 * em, theme.ink, theme.paper)


def _draw_lottery(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, lottery: Lottery
) -> None:
    """Draw [0, 1] cut into the arms' chances. The random draw lands in the chosen arm's stretch."""
    theme, em, axes, y = painter.theme, painter.em, layout.axes, layout.gauge
    painter.text(axes.left - 0.4 * em, y, "chances", theme.muted, 0.85, "right")
    whole = layout.right - axes.left
    left, top, height = axes.left, y - 0.62 * em, 1.24 * em
    needle = None if lottery.needle is None else axes.left + whole * lottery.needle
    for arm, chance in enumerate(lottery.chances.tolist()):
        width, colour = whole * chance, theme.arm(arm)
        is_hit, seam = needle is not None and arm == snapshot.chosen, min(0.08 * em, 0.2 * width)
        shade = theme.tint(colour, BONUS_TINT if is_hit or needle is None else LOWER_TINT)
        painter.block(left, top, width - seam, height, shade)
        painter.block(left, top + height - 0.16 * em, width - seam, 0.16 * em, colour)
        for text in (f"{snapshot.context.name(arm)}  {percent(chance)}", percent(chance)):
            if painter.width(text, 0.85, bold=True) + 0.4 * em < width:
                x, middle = left + width / 2, y - 0.06 * em
                painter.text(x, middle, text, theme.ink, 0.85, "centre", bold=is_hit)
                break
        left += width
    if needle is not None:  # above and below the bar, so that it covers no label
        painter.marker(needle, top - 0.22 * em, "down", 0.3 * em, theme.ink)
        painter.marker(needle, top + height + 0.2 * em, "up", 0.3 * em, theme.ink)
