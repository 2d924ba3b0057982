"""A proof's marks on the arms: the ladder of the slides' three steps, and the line μ* − ε."""

from PySide6.QtCore import QLineF

from bandit_explorer.experiments.proofs.ledger import Chain
from bandit_explorer.presentation.charts.counts import Threshold
from bandit_explorer.presentation.charts.ledger import Ladder
from bandit_explorer.presentation.charts.registry import overlay_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.painter import Painter


def draw(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    overlay = overlay_of(snapshot)
    if isinstance(overlay, Ladder) and overlay.chain:
        _draw_ladder(painter, layout, snapshot, overlay.chain)
    elif isinstance(overlay, Ladder):
        x, y = (layout.axes.right + layout.right) / 2, layout.axes.top + layout.axes.height / 2
        for row, words in enumerate(("The proof's", "steps come", "with a choice")):
            painter.text(
                x, y + (row - 1) * 1.1 * painter.em, words, painter.theme.muted, 0.8, "centre"
            )
    elif isinstance(overlay, Threshold):
        _draw_threshold(painter, layout, overlay)


def _draw_ladder(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, chain: Chain) -> None:
    """Draw four bars from the chosen arm's mean. Each of the steps makes the bar no shorter.

    Those after a highlighted one are still to come.
    """
    theme, em, axes = painter.theme, painter.em, layout.axes
    pitch, mean = (layout.right - axes.right) / 4, snapshot.scenario.arms[chain.chosen].mean
    base, sources = axes.clamp(axes.y(mean)), (chain.best, chain.best, chain.chosen, None)
    start = max(layout.centre(chain.chosen), axes.left)
    painter.line(
        QLineF(min(start, axes.right), base, layout.right, base), theme.muted, 0.07 * em, (1, 2)
    )
    names = ("gap", "1", "2", "3")
    for place, (term, source, holds) in enumerate(
        zip(
            chain.terms[: snapshot.view.highlight_column],
            sources,
            [True, *chain.holds],
            strict=False,
        )
    ):
        x, top = axes.right + (place + 0.6) * pitch, axes.clamp(axes.y(mean + term))
        own = theme.ink if place == 0 else theme.arm(chain.chosen if source is None else source)
        colour = own if holds else theme.alert
        if source is not None and source in layout.visible:
            painter.line(QLineF(layout.centre(source), top, x, top), colour, 0.07 * em, (1, 2))
        painter.block(
            x - 0.27 * pitch, min(top, base), 0.54 * pitch, max(abs(base - top), 0.1 * em), colour
        )
        if top == axes.top:
            painter.marker(x, top - 0.2 * em, "up", 0.45 * em, colour)
        y = min(max(base, top) + 1.0 * em, axes.bottom + 1.0 * em)
        if place:
            painter.marker(x, y, "circle", 0.62 * em, theme.ink if holds else theme.alert)
        painter.text(
            x, y, names[place], theme.paper if place else theme.ink, 0.85, "centre", bold=True
        )


def _draw_threshold(painter: Painter, layout: ArmsLayout, line: Threshold) -> None:
    theme, em, axes = painter.theme, painter.em, layout.axes
    if (y := axes.y(line.level)) != axes.clamp(y):
        return
    painter.rule(axes.left, axes.right + 0.3 * em, y, theme.highlight, 0.16 * em)
    painter.text(axes.right + 0.5 * em, y, "μ* − ε", theme.ink, 0.9, bold=True)
    for arm, name, counts in (
        (line.best, "count 1", line.first),
        (line.arm, "count 2", line.second),
    ):
        if arm in layout.visible and layout.has_numbers:
            x, text = layout.centre(arm), name + " + 1" * counts
            colour, backing = (theme.paper, theme.ink) if counts else (theme.muted, theme.paper)
            y = axes.bottom - 1.6 * em
            painter.text(x, y, text, colour, 0.85, "centre", bold=counts, backing=backing)
