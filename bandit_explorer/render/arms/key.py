"""The key at the foot of the arms view. It lists only the marks that the policy has."""

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.model.policy_base.explanation import Portrayal
from bandit_explorer.presentation.view.snapshot import Picture
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.painter import Ink
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT, POSTERIOR_TINT

_LABELS = {
    Portrayal.BONUS: ["estimate (exploit)", "bonus (explore)", "interval", "top index"],
    Portrayal.SAMPLE: ["estimate", "posterior", "sample", "top sample"],
    Portrayal.QUANTILE: ["estimate", "posterior", "quantile", "top quantile"],
    Portrayal.ESTIMATE: ["estimate", "top estimate"],
    Portrayal.PLAIN: ["estimate"],
}


def draw_key(ink: Ink, layout: ArmsLayout, picture: Picture) -> None:
    portrayal, room = picture.trace.policy.portrayal, layout.right - layout.left
    labels = [*_LABELS[portrayal]]
    if portrayal is Portrayal.PLAIN and not np.isnan(picture.state.upper).all():
        labels.append("interval")
    labels += ["reward"] if picture.options.means_hidden else ["reward", "true mean"]
    for size in (0.85, 0.8, 0.75, 0.7, 0.62, 0.55):
        em = ink.em * size / 0.85
        if size < 0.75:
            labels = [label.partition(" (")[0] for label in labels]
        if sum(ink.width(label, size) + 2.1 * em for label in labels) - 0.7 * em <= room:
            break
    x = layout.left
    for label in labels:
        _draw_sign(ink, label.split()[0], portrayal, x, layout.key, em)
        x += 2.1 * em + ink.text(x + 1.4 * em, layout.key, label, ink.theme.muted, size)


def _draw_sign(ink: Ink, word: str, portrayal: Portrayal, x: float, y: float, em: float) -> None:
    theme, grey, middle = ink.theme, ink.theme.muted, x + 0.55 * em
    match word:
        case "estimate" if portrayal in (Portrayal.SAMPLE, Portrayal.QUANTILE):
            ink.marker(middle, y, "circle", 0.34 * em, grey)
        case "estimate":
            ink.block(middle - 0.12 * em, y, 0.24 * em, 0.6 * em, grey)
            ink.marker(middle, y - 0.18 * em, "circle", 0.34 * em, grey)
        case "bonus":
            ink.block(x + 0.1 * em, y - 0.45 * em, 0.9 * em, 0.9 * em, theme.tint(grey, BONUS_TINT))
            ink.rule(x + 0.1 * em, x + em, y - 0.45 * em, grey, 0.18 * em)
        case "interval":
            upper = BONUS_TINT if portrayal is Portrayal.BONUS else LOWER_TINT
            for side, tint in ((-1, upper), (1, LOWER_TINT)):
                top = y + min(side, 0) * 0.55 * em
                ink.block(x + 0.25 * em, top, 0.6 * em, 0.55 * em, theme.tint(grey, tint))
                ink.rule(x + 0.25 * em, x + 0.85 * em, y + side * 0.55 * em, grey, 0.1 * em)
        case "posterior":
            along = np.linspace(-2.4, 2.4, 15)
            half = np.column_stack([0.5 * np.exp(-(along**2) / 2), 0.27 * along]) * em
            shape = np.vstack([half, -half]) + np.array([middle, y])
            ink.area(shape, theme.tint(grey, 1.4 * POSTERIOR_TINT))
        case "sample":
            ink.rule(x + 0.2 * em, x + 1.1 * em, y, grey, 0.18 * em)
            ink.marker(x + 0.25 * em, y, "square", 0.3 * em, grey)
        case "quantile":
            ink.rule(x, x + 1.1 * em, y, grey, 0.26 * em)
        case "top":
            ink.line(QLineF(x, y, x + 1.1 * em, y), theme.ink, 0.1 * em, (4, 3))
        case "reward":
            ink.marker(middle, y, "star", 0.42 * em, grey)
        case _:
            ink.rule(x, x + em, y, theme.ink, 0.14 * em)
            ink.marker(x + 0.85 * em, y, "diamond", 0.26 * em, theme.ink)
