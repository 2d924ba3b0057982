"""How each mark of a chart looks, in the plot and in the legend."""

from typing import NamedTuple, assert_never

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.marks import Mark, Role
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import MarkerShape, Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import DASHES
from bandit_explorer.theory.bounds import BoundEvaluation, Kind

# Filled and hollow, these give one marker for each of the most policies that there can be.
_SHAPES = ("circle", "square", "up", "diamond", "down", "star", "left", "right")
_MARKERS = [*_SHAPES, *(f"open {shape}" for shape in _SHAPES)]
_PALE_ROLES = (Role.BAND, Role.TOTAL, Role.REALISED, Role.FIT)
_FADED_TEXT_TINT = 0.42

# These lengths are in ems.
_CURVE_WEIGHT = 0.19
_BOUND_WEIGHT = 0.14
_SHADE_WEIGHT = 0.8  # A shade's sample in the legend is a line this thick.
_MARKER_RADIUS = 0.27

_MARKERS_ON_A_CURVE = 4
_GOLDEN_STEP = 0.382  # The fractional parts of this number's multiples keep well apart.


class Style(NamedTuple):
    colour: str
    weight: float  # This is the line's width in pixels.
    dashes: tuple[float, ...] = ()
    shape: MarkerShape | None = None


def style_of(mark: Mark, metrics: TextMetrics) -> Style:
    """The style of a mark's role, made paler if the mark is a ghost or is faded."""
    style = _plain_style(mark, metrics)
    if mark.is_ghost:
        style = Style(metrics.theme.ghost(style.colour), style.weight)
    if mark.is_faded:
        style = style._replace(colour=metrics.theme.faded(style.colour))
    return style


def text_colour(mark: Mark, metrics: TextMetrics) -> str:
    """The colour of a mark's name: its own, unless that is too pale to read."""
    theme = metrics.theme
    if mark.is_faded:
        return theme.tint(theme.ink, _FADED_TEXT_TINT)
    if mark.role in _PALE_ROLES:
        colour = theme.muted
    else:
        colour = theme.legible(_plain_style(mark, metrics).colour)
    return theme.greyed(colour) if mark.is_ghost else colour


def policy_style(position: int, metrics: TextMetrics) -> Style:
    """The style of the main curve of the policy at a position."""
    colour = metrics.theme.policy(position)
    return Style(colour, _CURVE_WEIGHT * metrics.em, shape=_marker_of(position, metrics))


def _marker_of(position: int, metrics: TextMetrics) -> MarkerShape:
    return _MARKERS[metrics.theme.slot(position) % len(_MARKERS)]


def _plain_style(mark: Mark, metrics: TextMetrics) -> Style:
    theme, em = metrics.theme, metrics.em
    position = mark.position
    match mark.role:
        case Role.POLICY:
            return policy_style(position, metrics)
        case Role.ARM:
            shape = _marker_of(position, metrics)
            return Style(theme.arm(position), _CURVE_WEIGHT * em, shape=shape)
        case Role.BOUND:
            assert mark.evaluation is not None
            return _bound_style(mark, mark.evaluation, metrics)
        case Role.CLASS:
            return Style(theme.highlight, 0.32 * em, shape="star")
        case Role.REALISED:
            return Style(theme.tint(theme.policy(position), 0.6), 0.08 * em)
        case Role.FIT:
            return Style(theme.tint(theme.policy(position), 0.3), 0.55 * em)
        case Role.BAND:
            return Style(theme.tint(theme.policy(position), 0.15), _SHADE_WEIGHT * em)
        case Role.QUANTILE:  # It is dashed like the bounds with which it should be compared.
            return Style(theme.policy(position), 0.12 * em, DASHES[Kind.HIGH_PROBABILITY])
        case Role.RUN:
            return Style(theme.highlight, 0.14 * em)
        case Role.MEDIAN:
            return Style(theme.muted, 0.08 * em, shape="diamond")
        case Role.WORST:
            return Style(theme.alert, 0.08 * em, shape="down")
        case Role.MEASURED:
            return Style(theme.bound(position), _CURVE_WEIGHT * em)
        case Role.TOTAL:
            return Style(theme.tint(theme.bound(position), 0.3), 0.6 * em)
        case Role.LIMIT:
            return Style(theme.bound(position), _BOUND_WEIGHT * em, DASHES[Kind.MEAN])
        case Role.TRUTH:
            return Style(theme.arm(position), 0.1 * em, DASHES[Kind.TRIVIAL])
        case Role.CHANGE:
            return Style(theme.muted, 0.07 * em, DASHES[Kind.TRIVIAL])
        case Role.INTERVAL_TOP:
            return Style(theme.arm(position), 0.07 * em)
        case Role.INTERVAL:
            return Style(theme.tint(theme.arm(position), 0.11), _SHADE_WEIGHT * em)
        case _:
            assert_never(mark.role)


def _bound_style(mark: Mark, evaluation: BoundEvaluation, metrics: TextMetrics) -> Style:
    """A bound is dashed by its kind, and is grey if it does not apply."""
    theme, kind = metrics.theme, evaluation.bound.kind
    colour = theme.bound(mark.position) if evaluation.applies else theme.tint(theme.ink, 0.5)
    if mark.is_marker:
        return Style(colour, 0.0, shape="down" if kind.is_guarantee else "up")
    return Style(colour, _BOUND_WEIGHT * metrics.em, DASHES[kind])


def draw_markers(
    painter: Painter, axes: Axes, polylines: list[Floats], style: Style, position: int
) -> None:
    """Draw a few markers along a curve, staggered by position so that two curves' seldom meet."""
    if not style.shape:
        return
    stagger = (position * _GOLDEN_STEP % 1 + 0.5) * axes.width / _MARKERS_ON_A_CURVE
    spacing = axes.width / _MARKERS_ON_A_CURVE
    for x in np.arange(axes.left + stagger, axes.right, spacing).tolist():
        for polyline in polylines:
            xs, ys = polyline.T
            if xs[0] <= x <= xs[-1]:
                y = float(np.interp(x, xs, ys))
                painter.marker(x, y, style.shape, _MARKER_RADIUS * painter.em, style.colour)
