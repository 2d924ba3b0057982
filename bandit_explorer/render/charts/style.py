"""How each mark of a chart looks, in the plot and in the legend."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.marks import Mark
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter, Shape, TextMetrics
from bandit_explorer.render.theme import DASHES
from bandit_explorer.theory.bounds import Kind

# Filled, and then hollow: one marker for each of the most policies that there can be.
_SHAPES = ("circle", "square", "up", "diamond", "down", "star", "left", "right")
_PALE = ("band", "total", "realised", "fit")
_MARKERS = [*_SHAPES, *(f"open {shape}" for shape in _SHAPES)]


class Style(NamedTuple):
    colour: str
    weight: float
    dashes: tuple[float, ...] = ()
    shape: Shape | None = None


def style_of(mark: Mark, metrics: TextMetrics) -> Style:
    style, theme = _style_of_role(mark, metrics), metrics.theme
    if mark.is_ghost:
        style = Style(theme.ghost(style.colour), style.weight)
    return style._replace(colour=theme.faded(style.colour)) if mark.is_faded else style


def text_colour(mark: Mark, metrics: TextMetrics) -> str:
    """The colour of a mark's name: its own, unless that is too pale to read."""
    theme, colour = metrics.theme, _style_of_role(mark, metrics).colour
    colour = theme.muted if mark.role in _PALE else theme.legible(colour)
    colour = theme.greyed(colour) if mark.is_ghost else colour
    return theme.tint(theme.ink, 0.42) if mark.is_faded else colour


def _style_of_role(mark: Mark, metrics: TextMetrics) -> Style:
    theme, em, position = metrics.theme, metrics.em, mark.position
    if (evaluation := mark.evaluation) is not None:
        colour = theme.bound(position) if evaluation.applies else theme.tint(theme.ink, 0.5)
        if mark.is_marker:
            return Style(colour, 0.0, shape="down" if evaluation.bound.kind.is_guarantee else "up")
        return Style(colour, 0.14 * em, DASHES[evaluation.bound.kind])
    own = policy_style(position, metrics)
    return {
        "policy": own,
        "arm": own._replace(colour=theme.arm(position)),
        "realised": Style(theme.tint(own.colour, 0.6), 0.08 * em),
        "fit": Style(theme.tint(own.colour, 0.3), 0.55 * em),
        "band": Style(theme.tint(own.colour, 0.15), 0.8 * em),
        # Dashed like the bounds that it is to be set against.
        "quantile": Style(own.colour, 0.12 * em, DASHES[Kind.HIGH_PROBABILITY]),
        "run": Style(theme.highlight, 0.14 * em),
        "median": Style(theme.muted, 0.08 * em, shape="diamond"),
        "worst": Style(theme.alert, 0.08 * em, shape="down"),
        "measured": Style(theme.bound(position), 0.19 * em),
        "total": Style(theme.tint(theme.bound(position), 0.3), 0.6 * em),
        "limit": Style(theme.bound(position), 0.14 * em, DASHES[Kind.MEAN]),
        "truth": Style(theme.arm(position), 0.1 * em, DASHES[Kind.TRIVIAL]),
        "change": Style(theme.muted, 0.07 * em, DASHES[Kind.TRIVIAL]),
        "interval_top": Style(theme.arm(position), 0.07 * em),
        "interval": Style(theme.tint(theme.arm(position), 0.11), 0.8 * em),
        "class": Style(theme.highlight, 0.32 * em, shape="star"),
    }[mark.role]


def policy_style(position: int, metrics: TextMetrics) -> Style:
    shape = _MARKERS[metrics.theme.slot(position) % len(_MARKERS)]
    return Style(metrics.theme.policy(position), 0.19 * metrics.em, shape=shape)


def draw_markers(
    painter: Painter, axes: Axes, runs: list[Floats], style: Style, position: int
) -> None:
    """Draw a few markers along a curve, staggered by position so that two curves' seldom meet."""
    stagger = (position * 0.382 % 1 + 0.5) * axes.width / 4
    for x in np.arange(axes.left + stagger, axes.right, axes.width / 4).tolist():
        for run in runs:
            if style.shape and run[0, 0] <= x <= run[-1, 0]:
                painter.marker(
                    x, float(np.interp(x, *run.T)), style.shape, 0.27 * painter.em, style.colour
                )
