"""The bar above the arms: which of its two modes a policy is in, or each arm's chance."""

from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.policy_base.explanation import Gauge, Lottery
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.axes import LABEL_GAP, LABEL_SIZE
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT

# These lengths are in ems.
_MODE_NAME_GAP = 0.6
_MODE_BAR_HEIGHT = 0.5
_MODE_NEEDLE_RADIUS = 0.45
_LOTTERY_HEIGHT = 1.24
_LOTTERY_SEAM = 0.08  # This parts one arm's stretch from the next.
_LOTTERY_STRIPE = 0.16  # Each stretch has a stripe of its arm's full colour along the bottom.
_LOTTERY_LABEL_PADDING = 0.4
_LOTTERY_NEEDLE_RADIUS = 0.3


def draw_gauge(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Draw the policy's bar, if it has one. Chances are hidden while the class predicts."""
    gauge = snapshot.trace.policy.gauge(snapshot.explainer)
    if isinstance(gauge, Gauge):
        _draw_modes(painter, layout, gauge)
    elif gauge is not None and not snapshot.concealed:
        _draw_lottery(painter, layout, snapshot, gauge)


def _draw_modes(painter: Painter, layout: ArmsLayout, gauge: Gauge) -> None:
    """Draw a bar in two parts between their names. The part that the needle is in is bold."""
    theme, em = painter.theme, painter.em
    y = layout.gauge_y
    first, second = gauge.names
    in_second = gauge.needle is not None and gauge.needle >= gauge.split
    in_first = gauge.needle is not None and not in_second
    painter.text(layout.left, y, first, theme.accent, LABEL_SIZE, bold=in_first)
    painter.text(layout.right, y, second, theme.muted, LABEL_SIZE, "right", bold=bool(in_second))

    left = layout.left + painter.width(first, LABEL_SIZE, bold=True) + _MODE_NAME_GAP * em
    right = layout.right - painter.width(second, LABEL_SIZE, bold=True) - _MODE_NAME_GAP * em
    width = max(right - left, em)
    height = _MODE_BAR_HEIGHT * em
    painter.block(left, y - height / 2, width, height, theme.rule)
    painter.block(left, y - height / 2, width * gauge.split, height, theme.accent)
    if gauge.needle is not None:
        x = left + width * gauge.needle
        painter.marker(x, y, "circle", _MODE_NEEDLE_RADIUS * em, theme.ink, edge=theme.paper)


def _draw_lottery(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, lottery: Lottery
) -> None:
    """Draw [0, 1] cut into the arms' chances. The random draw lands in the chosen arm's stretch."""
    theme, em = painter.theme, painter.em
    bar_left, y = layout.axes.left, layout.gauge_y
    bar_width = layout.right - bar_left
    height = _LOTTERY_HEIGHT * em
    top = y - height / 2
    bottom = top + height
    stripe = _LOTTERY_STRIPE * em
    is_decided = lottery.needle is not None
    painter.text(bar_left - LABEL_GAP * em, y, "chances", theme.muted, LABEL_SIZE, "right")

    left = bar_left
    for arm, chance in enumerate(lottery.chances.tolist()):
        width = bar_width * chance
        painted_width = width - min(_LOTTERY_SEAM * em, 0.2 * width)
        has_won = is_decided and arm == snapshot.chosen
        strength = BONUS_TINT if has_won or not is_decided else LOWER_TINT
        painter.block(left, top, painted_width, height, theme.tint(theme.arm(arm), strength))
        painter.block(left, bottom - stripe, painted_width, stripe, theme.arm(arm))
        if label := _chance_label(painter, snapshot.explainer.name(arm), chance, width):
            x = left + width / 2
            painter.text(x, y - 0.06 * em, label, theme.ink, LABEL_SIZE, "centre", bold=has_won)
        left += width

    if lottery.needle is not None:
        # The needle is a pair of arrows outside the bar, so that it covers no label.
        x = bar_left + bar_width * lottery.needle
        radius = _LOTTERY_NEEDLE_RADIUS * em
        painter.marker(x, top - 0.22 * em, "down", radius, theme.ink)
        painter.marker(x, bottom + 0.2 * em, "up", radius, theme.ink)


def _chance_label(painter: Painter, name: str, chance: float, room: float) -> str:
    """The most that fits of an arm's name and chance, which may be nothing."""
    for label in (f"{name}  {percent(chance)}", percent(chance)):
        width = painter.width(label, LABEL_SIZE, bold=True)
        if width + _LOTTERY_LABEL_PADDING * painter.em < room:
            return label
    return ""
