"""A proof's marks on the arms: the ladder of the slides' three steps, and the line μ* − ε.

The ladder has a bar for each term of μ* − μ ≤ U* − μ ≤ U − μ ≤ width. Here μ, U and width are the
chosen arm's mean, index and interval's width, and a star marks the best arm's.

The line goes with two counts of rounds. Count 1 grows when the best arm's index is at most μ* − ε.
Count 2 grows when a given worse arm is pulled with an index of at least μ* − ε.
"""

from PySide6.QtCore import QLineF

from bandit_explorer.experiments.proofs.ledger import Chain
from bandit_explorer.presentation.charts.proofs.counts import Threshold
from bandit_explorer.presentation.charts.proofs.ledger import Ladder
from bandit_explorer.presentation.charts.registry import overlay_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.plot.plot_context import PlotContext
from bandit_explorer.render.axes import LABEL_SIZE
from bandit_explorer.render.painter import Painter

# These sizes and lengths are in ems.
_PLACEHOLDER_SIZE = 0.8
_PLACEHOLDER_LINE_HEIGHT = 1.1
_GUIDE_WEIGHT = 0.07
_SHORTEST_BAR = 0.1
_ARROW_RADIUS = 0.45
_STEP_BADGE_RADIUS = 0.62
_THRESHOLD_WEIGHT = 0.16
_THRESHOLD_NAME_SIZE = 0.9
_COUNT_LABEL_RISE = 1.6

_GUIDE_DASHES = (1, 2)
_BAR_SHARE = 0.54  # A bar takes this share of the distance from one bar to the next.


def draw_overlay(plot: PlotContext) -> None:
    """Draw the marks that the chart on show puts on the arms, if it has any."""
    painter = plot.painter
    layout = plot.layout
    snapshot = plot.snapshot
    overlay = overlay_of(snapshot)
    if isinstance(overlay, Threshold):
        _draw_threshold(plot, overlay)
    elif isinstance(overlay, Ladder):
        if overlay.chain:
            _draw_ladder(painter, layout, snapshot, overlay.chain)
        else:
            _draw_ladder_placeholder(painter, layout)


def _draw_ladder_placeholder(painter: Painter, layout: ArmsLayout) -> None:
    axes = layout.axes
    x = (axes.right + layout.right) / 2
    middle = axes.top + axes.height / 2
    for row, line in enumerate(("The proof's", "steps come", "with a choice"), start=-1):
        y = middle + row * _PLACEHOLDER_LINE_HEIGHT * painter.em
        painter.text(x, y, line, painter.theme.muted, _PLACEHOLDER_SIZE, "centre")


def _draw_ladder(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, chain: Chain) -> None:
    """Draw a bar for each term of the chain, rising from the chosen arm's mean.

    The first is the gap. Each of the proof's steps gives a bar that is no shorter, and is red if
    it fails to. When a lesson highlights a bar, those after it are not yet drawn.
    """
    theme, em = painter.theme, painter.em
    axes = layout.axes
    pitch = (layout.right - axes.right) / len(chain.terms)
    bar_width = _BAR_SHARE * pitch
    mean = snapshot.scenario.arms[chain.chosen].mean
    base = axes.clamp(axes.y(mean))
    base_left = min(max(layout.centre(chain.chosen), axes.left), axes.right)
    _draw_guide(painter, base_left, layout.right, base, theme.muted)

    # A bar's top is level with a mark of these arms. The last, the interval's width, has none.
    source_arms = (chain.best, chain.best, chain.chosen, None)
    colours = (theme.ink, theme.arm(chain.best), theme.arm(chain.chosen), theme.arm(chain.chosen))
    step_holds = [True, *chain.holds]
    shown_bar_count = snapshot.view.highlight_column  # It counts from 1, and None shows them all.
    for step, term in enumerate(chain.terms[:shown_bar_count]):
        x = axes.right + (step + 0.6) * pitch
        top = axes.clamp(axes.y(mean + term))
        colour = colours[step] if step_holds[step] else theme.alert
        source = source_arms[step]
        if source is not None and source in layout.visible:
            _draw_guide(painter, layout.centre(source), x, top, colour)
        height = max(abs(base - top), _SHORTEST_BAR * em)
        painter.block(x - bar_width / 2, min(top, base), bar_width, height, colour)
        if top == axes.top:  # The bar goes on beyond the plot.
            painter.marker(x, top - 0.2 * em, "up", _ARROW_RADIUS * em, colour)
        _label_bar(painter, x, max(base, top) + em, step, holds=step_holds[step])


def _draw_guide(painter: Painter, left: float, right: float, y: float, colour: str) -> None:
    painter.line(QLineF(left, y, right, y), colour, _GUIDE_WEIGHT * painter.em, _GUIDE_DASHES)


def _label_bar(painter: Painter, x: float, y: float, step: int, *, holds: bool) -> None:
    """Write "gap" under the first bar, and a step's number on a disc under any other."""
    theme = painter.theme
    if step == 0:
        painter.text(x, y, "gap", theme.ink, LABEL_SIZE, "centre", bold=True)
        return
    colour = theme.ink if holds else theme.alert
    painter.marker(x, y, "circle", _STEP_BADGE_RADIUS * painter.em, colour)
    painter.text(x, y, str(step), theme.paper, LABEL_SIZE, "centre", bold=True)


def _draw_threshold(plot: PlotContext, threshold: Threshold) -> None:
    """Draw the line μ* − ε, and say on each of two arms whether this round adds to its count."""
    painter, layout = plot.painter, plot.layout
    theme, em = painter.theme, painter.em
    axes = layout.axes
    y = axes.y(threshold.level)
    if not axes.holds_y(y):
        return
    painter.rule(axes.left, axes.right + 0.3 * em, y, theme.highlight, _THRESHOLD_WEIGHT * em)
    painter.text(axes.right + 0.5 * em, y, "μ* − ε", theme.ink, _THRESHOLD_NAME_SIZE, bold=True)
    if layout.has_numbers:
        _label_count(plot, threshold.best, "count 1", grows=threshold.first)
        _label_count(plot, threshold.arm, "count 2", grows=threshold.second)


def _label_count(plot: PlotContext, arm: int, name: str, *, grows: bool) -> None:
    if arm not in plot.layout.visible:
        return
    painter, theme = plot.painter, plot.theme
    x = plot.layout.centre(arm)
    y = plot.axes.bottom - _COUNT_LABEL_RISE * plot.em
    if not grows:
        plot.write(arm, x, y, name, theme.muted, LABEL_SIZE)
        return
    text = f"{name} + 1"
    if box := plot.space.place(arm, plot.word_box(x, y, text, LABEL_SIZE, bold=True)):
        paper = theme.paper
        painter.text(x, box.y, text, paper, LABEL_SIZE, "centre", bold=True, backing=theme.ink)
