"""How each series of a chart looks, in the plot and in the legend."""

from typing import NamedTuple

from bandit_explorer.core.charts import Series
from bandit_explorer.views.ink import Look, Shape
from bandit_explorer.views.theme import DASHES

_SHAPES: tuple[Shape, ...] = ("circle", "square", "up", "diamond", "down", "star", "circle")


class Style(NamedTuple):
    colour: str
    weight: float
    dashes: tuple[float, ...] = ()
    shape: Shape | None = None


def style_of(series: Series, look: Look) -> Style:
    theme, em, position = look.theme, look.em, series.position
    if series.verdict is not None:
        verdict = series.verdict
        colour = theme.bound(position) if verdict.applies else theme.tint(theme.ink, 0.5)
        if series.horizon_only:
            return Style(colour, 0.0, shape="down" if verdict.bound.kind.is_guarantee else "up")
        return Style(colour, 0.14 * em, DASHES[verdict.bound.kind])
    if series.role == "realised":
        return Style(theme.tint(theme.policy(position), 0.6), 0.08 * em)
    style = policy_style(position, look)
    return style._replace(colour=theme.arm(position)) if series.role == "arm" else style


def policy_style(position: int, look: Look) -> Style:
    shape = _SHAPES[position % len(_SHAPES)]
    return Style(look.theme.policy(position), 0.19 * look.em, shape=shape)
