"""How each mark of a chart looks, in the plot and in the legend."""

from functools import cache
from typing import Any, NamedTuple, assert_never

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.presentation.charts.marks import Form, Mark, Role
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import MarkerShape, Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import DASHES, Theme
from bandit_explorer.theory.bounds import BOUNDS, Bound, BoundEvaluation, Kind

# Filled and hollow, these give one marker for each of the most policies that there can be.
_SHAPES = ("circle", "square", "up", "diamond", "down", "star", "left", "right")
_MARKERS = [*_SHAPES, *(f"open {shape}" for shape in _SHAPES)]
_PALE_ROLES = (Role.BAND, Role.TOTAL, Role.REALISED, Role.FIT)
_FADED_TEXT_TINT = 0.42
_INAPPLICABLE_TINT = 0.5
# A policy's bounds take the theme's colours at these positions in turn. Red would look like an
# alarm, so none takes it. Bounds of one kind have their dashes stretched by these factors in turn.
_BOUND_COLOURS = (2, 1, 4, 3, 5)
_DASH_STRETCHES = (1, 2.2, 3.6, 0.5, 1.5)

# These lengths are in ems.
_CURVE_WEIGHT = 0.19
_BOUND_WEIGHT = 0.14
_SHADE_WEIGHT = 0.8  # A shade's sample in the legend is a line this thick.
_MARKER_RADIUS = 0.27
_SAMPLE_MARKER_RADIUS = 0.32
_SAMPLE_GAP = 0.4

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
    elif mark.role == Role.INTERVAL:
        colour = theme.legible(theme.arm(mark.position))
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
    bound = evaluation.bound
    colour = bound_colour(evaluation, metrics.theme)
    if mark.is_marker:
        return Style(colour, 0.0, shape="down" if bound.kind.is_guarantee else "up")
    return Style(colour, _BOUND_WEIGHT * metrics.em, _dashes_of(bound.id))


def bound_colour(evaluation: BoundEvaluation, theme: Theme) -> str:
    """A bound's colour, which is the same on every chart. It is grey if it does not apply."""
    if not evaluation.applies:
        return theme.tint(theme.ink, _INAPPLICABLE_TINT)
    if evaluation.bound.kind is Kind.TRIVIAL:
        return theme.muted
    turn = len(_bounds_ahead_of(evaluation.bound.id))
    if evaluation.bound.policy is Policy:  # These join any policy's, so they count from the end.
        turn = -1 - turn
    return theme.bound(_BOUND_COLOURS[turn % len(_BOUND_COLOURS)])


@cache
def _bounds_ahead_of(bound_id: str) -> list[Bound[Any]]:
    """The bounds for the same policy that choose their styles first: the main and the tightest."""
    (bound,) = (each for each in BOUNDS if each.id == bound_id)
    family = [each for each in BOUNDS if each.policy is bound.policy]
    family.sort(key=lambda each: (not each.headline, not each.uses_gaps))
    return family[: family.index(bound)]


@cache
def _dashes_of(bound_id: str) -> tuple[float, ...]:
    """The dashes of a bound's kind, stretched so that no two bounds on one chart share them."""
    (bound,) = (each for each in BOUNDS if each.id == bound_id)
    turn = sum(each.kind is bound.kind for each in _bounds_ahead_of(bound_id))
    if bound.policy is Policy and bound.kind is Kind.ASYMPTOTIC:
        turn += 1  # A policy may have a rate of its own.
    dash, *rest = DASHES[bound.kind]
    return dash * _DASH_STRETCHES[turn % len(_DASH_STRETCHES)], *rest


def draw_sample(painter: Painter, mark: Mark, left: float, y: float, width: float) -> None:
    """Draw a short piece of a mark's line, with its marker. The `width` includes a gap after it."""
    style = style_of(mark, painter)
    right = left + width - _SAMPLE_GAP * painter.em
    if mark.form == Form.BARS:
        height = _SHADE_WEIGHT * painter.em
        painter.block(left, y - height / 2, right - left, height, style.colour)
        return
    if style.weight:
        painter.line(QLineF(left, y, right, y), style.colour, style.weight, style.dashes)
    if style.shape:
        radius = _SAMPLE_MARKER_RADIUS * painter.em
        painter.marker((left + right) / 2, y, style.shape, radius, style.colour)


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
